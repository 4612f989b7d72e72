import { Alert, Anchor, Badge, Button, Group, Select, Stack, Tabs, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { Link, Navigate, useParams } from "react-router";
import { api, everything, must, queries, useChange, type Schemas } from "../../api/client";
import { choices, useEmployees, useFormats, useMembers, useNames, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { AddToTasks } from "../chats/Posting";
import { ExportEvidence } from "../evidence/ExportEvidence";
import { Extracted } from "../extraction/InTask";
import { Files } from "../files/Files";
import { Erased, LegalHold } from "../governance/Erasure";
import { TaskLevel } from "../governance/Classification";
import { HandedOff, Handoffs } from "../handoffs/Handoffs";
import { DecisionCard } from "../inbox/DecisionCard";
import { MemosOfTask } from "../memos/Memos";
import { Conversations, useConversations } from "../outreach/Conversations";
import { InProject } from "../projects/Marks";
import { AboutRun } from "../standing/AboutRun";
import { Workspace } from "../workspace/Workspace";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { RequestApproval } from "./RequestApproval";
import { TakenIn } from "./TakenIn";
import { StatusBadge, titleOf } from "./TaskList";
import { Timeline } from "./Timeline";
import { waitText } from "./waits";

type View = Schemas["TaskView"];

export default function Task() {
  const id = useParams().id ?? "";
  const task = useQuery({
    queryKey: ["task", id],
    queryFn: () => must(api.GET("/api/tasks/{id}", { params: { path: { id } } })),
  });
  // The site's own tasks only carry a decision, and a notice about one leads here.
  if (task.data?.employee_id === "system")
    return <Navigate to={task.data.confidential ? "/inbox" : "/admin/governance"} replace />;
  return <Loaded query={task}>{(view) => <Opened key={id} task={view} />}</Loaded>;
}

function Opened({ task }: { task: View }) {
  const name = useNames();
  const { me } = useSession();
  const { time } = useFormats();
  const params = { path: { id: task.id } };
  const stop = useChange(() => must(api.POST("/api/tasks/{id}/stop", { params })));
  const share = useChange((member: string) => must(api.POST("/api/tasks/{id}/share", { params, body: { member } })), {
    saved: true,
  });
  const others = choices(useMembers().data).filter(({ value }) => value !== me.id && !task.shared_with.includes(value));
  const reachable = useEmployees().data?.some(({ id }) => id === task.employee_id);
  const about = (
    <Group gap={8} mt={4}>
      {task.chat && <Badge color="gray">{t("Private chat", "Conversa privada")}</Badge>}
      {!(task.chat && task.status === "done") && <StatusBadge status={task.status} />}
      {task.mode === "copilot" && <Badge color="gray">{t("Pair mode", "Modo par")}</Badge>}
      {task.mode === "shadow" && <Badge color="gray">{t("Shadow mode", "Modo sombra")}</Badge>}
      <InProject task={task} />
      <HandedOff task={task} />
      <span>
        {reachable ? (
          <Anchor component={Link} to={`/employees/${task.employee}`} underline="always">
            {task.employee_name}
          </Anchor>
        ) : (
          task.employee_name
        )}{" "}
        {t("for", "para")} {name(task.requester)} · {time(task.created)}
        {task.shared_with.length > 0 &&
          ` · ${t("shared with", "compartilhada com")} ${task.shared_with.map((id) => name(id)).join(", ")}`}
      </span>
    </Group>
  );
  const actions = (
    <>
      {(task.chat || task.from_chat) && reachable && task.requester === me.id && (
        <Button size="xs" variant="default" component={Link} to={`/employees/${task.employee}?tab=chats`}>
          {t("Start fresh", "Nova conversa")}
        </Button>
      )}
      {task.chat && task.can_steer && task.requester === me.id && <AddToTasks task={task} />}
      {!task.chat &&
        task.can_steer &&
        task.status === "done" &&
        (task.decision ? (
          <Button size="xs" variant="default" onClick={() => stop.mutate()}>
            {t("Withdraw the request", "Retirar o pedido")}
          </Button>
        ) : (
          <RequestApproval task={task} />
        ))}
      <LegalHold task={task} />
      <TaskLevel task={task} />
      {task.readable && <ExportEvidence task={task.id} />}
      {(task.run?.owner ?? (task.requester.startsWith("account:") ? task.intake?.owner : task.requester)) === me.id &&
        !task.erased &&
        others.length > 0 &&
        (!task.confidential || task.sources) && (
          <Select
            size="xs"
            w={150}
            searchable
            value={null}
            data={others}
            onChange={(member) => member && share.mutate(member)}
            placeholder={t("Share with…", "Compartilhar com…")}
            aria-label={t("Share with", "Compartilhar com")}
          />
        )}
      {(task.can_steer || task.requester === me.id) && !["done", "failed", "stopped"].includes(task.status) && (
        <Button size="xs" variant="default" loading={stop.isPending} onClick={() => stop.mutate()}>
          {t("Stop", "Parar")}
        </Button>
      )}
    </>
  );
  return (
    <Page title={titleOf(task)} about={about} actions={actions}>
      {task.intake && !task.from && <TakenIn {...task.intake} />}
      {task.requester.startsWith("account:") && !task.from && !task.intake && <AboutRun task={task} />}
      {task.erased ? (
        <Erased erased={task.erased} />
      ) : task.readable ? (
        <Content task={task} />
      ) : (
        <Alert>
          {t(
            "This task holds something that you may not read. Whoever asked for it can share it with you.",
            "Esta tarefa contém algo que você não pode ler. Quem a pediu pode compartilhá-la com você.",
          )}
        </Alert>
      )}
    </Page>
  );
}

/** The journal only grows, so each reload asks for what is new. */
async function journal(id: string) {
  const known = queries.getQueryData<Schemas["TaskEntry"][]>(["task", id, "events"]) ?? [];
  const added = await everything((after) =>
    must(
      api.GET("/api/tasks/{id}/events", { params: { path: { id }, query: { after: Number(after ?? known.length) } } }),
    ),
  );
  return [...known, ...added];
}

function Content({ task }: { task: View }) {
  const events = useQuery({ queryKey: ["task", task.id, "events"], queryFn: () => journal(task.id) });
  // A reply approves only the request that was on the screen when it was begun.
  const seen = useRef("0");
  const send = (text: string, files: Schemas["Upload"][]) =>
    must(
      api.POST("/api/tasks/{id}/messages", {
        params: { path: { id: task.id } },
        body: { text, files, seen_decision: seen.current },
      }),
    );
  const talks = !!useConversations(task.id).data?.length;
  const decision = useDecision(task.decision).data;
  const { me } = useSession();
  // While a call is being edited, a reply would approve the original, which is no longer on the screen.
  const [edited, setEdited] = useState<string>();
  const approvable = decision?.kind === "approval" && decision.can_vote && task.requester === me.id;
  return (
    <Tabs defaultValue="conversation" keepMounted={false}>
      <Tabs.List mb="md">
        <Tabs.Tab value="conversation">{t("Conversation", "Conversa")}</Tabs.Tab>
        {talks && <Tabs.Tab value="outside">{t("Outside messages", "Mensagens externas")}</Tabs.Tab>}
        <Tabs.Tab value="timeline">{t("Timeline", "Linha do tempo")}</Tabs.Tab>
        <Tabs.Tab value="files">{t("Files", "Arquivos")}</Tabs.Tab>
        <Tabs.Tab value="folder">{t("Folder", "Pasta")}</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="conversation" keepMounted>
        <Stack>
          <Loaded query={events}>{(entries) => <Conversation task={task} entries={entries} />}</Loaded>
          {events.data?.some(({ tool }) => tool === "submit_decision_memo") && <MemosOfTask task={task.id} />}
          <Handoffs task={task} entries={events.data ?? []} />
          <Extracted task={task} entries={events.data} />
          {task.status === "waiting_external" && (
            <Alert color="yellow" title={waitText(task.reason)}>
              {task.detail}
            </Alert>
          )}
          {task.decision && (
            <Pending
              task={task}
              id={task.decision}
              onEditing={(editing) => setEdited(editing ? task.decision : undefined)}
            />
          )}
          {!task.can_steer && task.requester === me.id && (
            <Text c="dimmed">
              {t(
                "You cannot write to this any more: the employee was deleted, or you no longer have access to it.",
                "Você não pode mais escrever aqui: o funcionário foi excluído, ou você não tem mais acesso a ele.",
              )}
            </Text>
          )}
          {task.can_steer && (
            <div hidden={!!edited && edited === task.decision}>
              {" "}
              <Composer
                label={
                  approvable
                    ? t("Reply “approve” to send it as shown", "Responda “aprovo” para enviar como está")
                    : t("Reply, or say what to do next", "Responda ou diga o que fazer em seguida")
                }
                onBegin={() => (seen.current = decision?.id ?? "0")}
                submit={t("Send", "Enviar")}
                send={send}
              />
              {decision?.kind === "sign_off" && (
                <Text c="dimmed" size="xs" mt={4}>
                  {t(
                    "A message continues the task, which withdraws the request.",
                    "Uma mensagem continua a tarefa, o que retira o pedido.",
                  )}
                </Text>
              )}
            </div>
          )}
        </Stack>
      </Tabs.Panel>
      <Tabs.Panel value="outside">
        <Conversations task={task} />
      </Tabs.Panel>
      <Tabs.Panel value="timeline">
        <Loaded query={events}>{(entries) => <Timeline task={task} entries={entries} />}</Loaded>
      </Tabs.Panel>
      <Tabs.Panel value="files">
        <Files task={task.id} editable={task.can_steer} />
      </Tabs.Panel>
      <Tabs.Panel value="folder">
        <Workspace
          place={{ id: task.id }}
          top={t("Folder", "Pasta")}
          empty={t(
            "The folder is made when the employee first runs code in this task.",
            "A pasta é criada quando o funcionário executa código nesta tarefa pela primeira vez.",
          )}
        />
      </Tabs.Panel>
    </Tabs>
  );
}

const useDecision = (id = "") =>
  useQuery({
    queryKey: ["decision", id],
    queryFn: () => must(api.GET("/api/decisions/{id}", { params: { path: { id } } })),
    enabled: !!id,
  });

function Pending({ task, id, onEditing }: { task: View; id: string; onEditing: (editing: boolean) => void }) {
  const params = { path: { id } };
  const decision = useDecision(id);
  const askAgain = useChange(() => must(api.POST("/api/decisions/{id}/ask-again", { params })));
  if (task.reason !== "expired")
    return (
      <Loaded query={decision}>
        {(view) => view.status === "open" && <DecisionCard key={id} decision={view} onEditing={onEditing} />}
      </Loaded>
    );
  return (
    <Alert color="yellow">
      <Group justify="space-between">
        {t("Nobody decided in time, which counts as no.", "Ninguém decidiu a tempo, o que vale como não.")}
        {task.can_steer && (
          <Button size="xs" variant="default" onClick={() => askAgain.mutate()}>
            {t("Ask again", "Perguntar de novo")}
          </Button>
        )}
      </Group>
    </Alert>
  );
}
