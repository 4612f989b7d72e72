import { Alert, Button, Group, Paper, Stack, Tabs, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { api, must, useChange, usePages } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { OnOff, RunNow } from "./Controls";
import { alsoEvery, type Standing } from "./queries";
import { Runs } from "./Runs";
import { StandingForm } from "./StandingForm";
import { useTriggers } from "./StandingList";
import { Webhook } from "./Webhook";
import { hindranceName } from "./words";

export default function StandingTask() {
  const id = useParams().id ?? "";
  const query = useQuery({
    ...alsoEvery,
    queryKey: ["standing_task", id],
    queryFn: () => must(api.GET("/api/standing-tasks/{id}", { params: { path: { id } } })),
  });
  return <Loaded query={query}>{(task) => <Opened key={id} task={task} />}</Loaded>;
}

function Opened({ task }: { task: Standing }) {
  const owner = useNames()(task.owner);
  const triggers = useTriggers();
  const navigate = useNavigate();
  const [editing, setEditing] = useState(false);
  const remove = useChange(() => must(api.DELETE("/api/standing-tasks/{id}", { params: { path: { id: task.id } } })), {
    done: () => navigate(`/employees/${task.employee_slug}?tab=standing`),
  });
  const actions = (
    <>
      <OnOff task={task} />
      <RunNow task={task} />
      {task.can_change && (
        <Button size="xs" variant="default" onClick={() => setEditing(true)}>
          {t("Edit", "Editar")}
        </Button>
      )}
      {task.can_delete && (
        <Delete
          onConfirm={() => remove.mutate()}
          warning={t(
            "An open run stops, and the queue is dropped. Finished runs stay.",
            "Uma execução aberta para, e a fila é descartada. As concluídas ficam.",
          )}
        />
      )}
    </>
  );
  return (
    <Page
      title={task.title}
      actions={actions}
      about={`${task.employee_name} · ${triggers(task)} · ${t("Owner:", "Responsável:")} ${owner}`}
    >
      {task.blocked && (
        <Alert color="yellow" title={hindranceName(task.blocked)}>
          {task.blocked === "owner_left"
            ? t("Edit and save it to take it over.", "Edite e salve para assumi-la.")
            : t("Events wait in the queue meanwhile.", "Enquanto isso, os eventos esperam na fila.")}
        </Alert>
      )}
      {task.narrowed && (
        <Alert color="yellow">
          {t(
            `The service account holds more than ${owner} does, so runs use only what both hold. Someone who holds it all can edit and save this to take it over.`,
            `A conta de serviço tem mais acessos que ${owner}, então as execuções usam só o que ambos têm. Quem tem todos pode editar e salvar para assumi-la.`,
          )}
        </Alert>
      )}
      {task.folder_problem && (
        <Alert color="red" title={t("Folder problem", "Problema na pasta")}>
          {task.folder_problem}
        </Alert>
      )}
      <Paper p="sm">
        <Text className="verbatim" style={{ whiteSpace: "pre-wrap" }}>
          {task.instruction}
        </Text>
      </Paper>
      <PageTabs tabs={{ runs: t("Runs", "Execuções"), skips: t("Skipped", "Puladas"), webhook: "Webhook" }}>
        <Tabs.Panel value="runs">
          <Runs standing_task={task.id} />
        </Tabs.Panel>
        <Tabs.Panel value="skips">
          <Skips id={task.id} />
        </Tabs.Panel>
        <Tabs.Panel value="webhook">
          <Webhook task={task} />
        </Tabs.Panel>
      </PageTabs>
      {editing && <StandingForm employee={task.employee_slug} task={task} onClose={() => setEditing(false)} />}
    </Page>
  );
}

function Skips({ id }: { id: string }) {
  const { time } = useFormats();
  const skips = usePages(["standing_task", id, "skips"], (after) =>
    must(api.GET("/api/standing-tasks/{id}/skips", { params: { path: { id }, query: { after } } })),
  );
  return (
    <Stack gap="xs">
      <Loaded query={skips}>
        {({ pages }) => (
          <Rows empty={t("Every moment of the schedule got its run.", "Todo momento da agenda teve sua execução.")}>
            {pages
              .flatMap((page) => page.items)
              .map((skip) => (
                <Group key={skip.id} className="row" display="flex" justify="space-between">
                  <Text>
                    {time(skip.due)}
                    {!!skip.earlier && t(`, and ${skip.earlier} before it`, `, e ${skip.earlier} antes`)}
                  </Text>
                  <Text c="dimmed">{hindranceName(skip.reason)}</Text>
                </Group>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={skips} />
    </Stack>
  );
}
