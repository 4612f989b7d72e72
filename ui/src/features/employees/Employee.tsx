import { Alert, Badge, Button, Group, Stack, Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "react-router";
import { api, must, type Schemas } from "../../api/client";
import { statusEvery, useNames, useWorkspaces } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { levelName, toolName } from "../../words";
import { Feed } from "../activity/Feed";
import { NeedsInput, Watch } from "../activity/Watching";
import { Chats } from "../chats/Chats";
import { Critic } from "../memos/Critic";
import { DecisionRecord } from "../memos/DecisionRecord";
import { Runs } from "../standing/Runs";
import { Triggers } from "../standing/Triggers";
import { Board } from "../tasks/Board";
import { Workspace } from "../workspace/Workspace";
import { Authority } from "./Authority";
import { NewTask } from "./NewTask";
import { usePause } from "./queries";
import { Settings } from "./Settings";
import { reasonText, Status, statusColour, takesWork } from "./Status";

export default function Employee() {
  const slug = useParams().slug ?? "";
  const query = useQuery({
    queryKey: ["employee", "one", slug],
    queryFn: () => must(api.GET("/api/employees/{slug}", { params: { path: { slug } } })),
    refetchInterval: ({ state }) => statusEvery(state.data && [state.data]),
  });
  return <Loaded query={query}>{(employee) => <Opened key={slug} employee={employee} />}</Loaded>;
}

function Standing({ employee }: { employee: Schemas["Profile"] }) {
  const name = useNames();
  const workspaces = useWorkspaces().data ?? [];
  return (
    <Stack gap={6}>
      {employee.description}
      <Group gap={6}>
        <Status employee={employee} />
        {workspaces.length > 1 && (
          <Badge color="gray">{workspaces.find(({ id }) => id === employee.workspace)?.name}</Badge>
        )}
        <Badge color="gray">{employee.team ? name(employee.team) : t("Private", "Privado")}</Badge>
        <Badge color="gray">{levelName(employee.level)}</Badge>
        {employee.shadow && <Badge color="yellow">{t("Shadow mode", "Modo sombra")}</Badge>}
        {employee.connected.length > 0 &&
          `${t("Sources:", "Fontes:")} ${employee.connected.map((source) => toolName(source)).join(", ")}`}
      </Group>
    </Stack>
  );
}

function Opened({ employee }: { employee: Schemas["Profile"] }) {
  const { slug, can_manage } = employee;
  const pause = usePause(slug);
  const actions = (
    <>
      {employee.team && employee.can_see && <Watch slug={slug} />}
      {can_manage && (
        <Button size="xs" variant="default" onClick={() => pause.mutate(!employee.paused)}>
          {employee.paused ? t("Resume", "Retomar") : t("Pause", "Pausar")}
        </Button>
      )}
    </>
  );
  return (
    <Page title={employee.name} about={<Standing employee={employee} />} actions={actions}>
      {employee.reason && (
        <Alert color={statusColour[employee.status]} py="xs">
          {reasonText(employee.reason)}
        </Alert>
      )}
      <NeedsInput slug={slug} />
      <PageTabs
        tabs={{
          work: t("Tasks", "Tarefas"),
          chats: t("Chats", "Conversas"),
          standing: t("Standing tasks", "Tarefas permanentes"),
          runs: t("Runs", "Execuções"),
          memos: t("Memos", "Memorandos"),
          activity: t("Activity", "Atividade"),
          files: employee.can_see && t("Files", "Arquivos"),
          authority: can_manage && t("Authority", "Alçada"),
          settings: can_manage && t("Settings", "Configurações"),
        }}
      >
        <Tabs.Panel value="work" keepMounted>
          <Stack>
            {takesWork(employee) && <NewTask employee={employee} />}
            <Board employee={slug} />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="chats" keepMounted>
          <Chats employee={employee} />
        </Tabs.Panel>
        <Tabs.Panel value="standing">
          <Triggers slug={slug} />
        </Tabs.Panel>
        <Tabs.Panel value="runs">
          <Runs employee={slug} />
        </Tabs.Panel>
        <Tabs.Panel value="memos">
          <Stack gap="xl">
            <DecisionRecord slug={slug} />
            {can_manage && <Critic slug={slug} />}
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="activity">
          <Feed employee={employee} />
        </Tabs.Panel>
        <Tabs.Panel value="files">
          <Workspace
            place={{ slug }}
            top={t("Files", "Arquivos")}
            empty={t(
              "Nothing yet. Ask it to keep a file in its home, and later tasks can use it.",
              "Nada ainda. Peça que ele guarde um arquivo na pasta pessoal, e as próximas tarefas poderão usá-lo.",
            )}
          />
        </Tabs.Panel>
        <Tabs.Panel value="authority" keepMounted={can_manage}>
          <Authority key={JSON.stringify(employee.rules)} employee={employee} />
        </Tabs.Panel>
        <Tabs.Panel value="settings" keepMounted={can_manage}>
          <Settings employee={employee} />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}
