import { Alert, Anchor, SimpleGrid, Stack, Tabs, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";
import { api, must, useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded } from "../../components/Loaded";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { Graph } from "./Graph";
import { everyMinute, type Board, type Stage } from "./queries";
import { progressOf, RunMarks } from "./Runs";
import { StageCard } from "./StageCard";
import { lateBy, stageColour, stageName } from "./words";

export default function RunPage() {
  const { id = "" } = useParams();
  const run = useQuery({
    queryKey: ["playbook", "run", id],
    queryFn: () => must(api.GET("/api/playbook-runs/{id}", { params: { path: { id } } })),
    ...everyMinute,
  });
  return <Loaded query={run}>{(loaded) => <Shown run={loaded} />}</Loaded>;
}

function Shown({ run }: { run: Board }) {
  const { date } = useFormats();
  const nameOf = useNames();
  const cancel = useChange(() =>
    must(api.POST("/api/playbook-runs/{id}/cancel", { params: { path: { id: run.id } } })),
  );
  const facts = [
    t(`Version ${run.revision}`, `Versão ${run.revision}`),
    t(`Counts from ${date(run.anchor)}`, `Conta a partir de ${date(run.anchor)}`),
    run.opened_by
      ? t(`Opened by ${nameOf(run.opened_by)}`, `Aberta por ${nameOf(run.opened_by)}`)
      : t("Opened by the schedule", "Aberta pela agenda"),
    progressOf(run),
  ];
  const about = (
    <>
      {run.playbook && (
        <Anchor component={Link} to={`/playbooks/${run.playbook}`} underline="always">
          {run.playbook_title}
        </Anchor>
      )}
      {run.playbook && " · "}
      {facts.join(" · ")}
    </>
  );
  return (
    <Page title={run.title} about={about} actions={<RunMarks run={run} />}>
      {!!run.missed && (
        <Alert color="yellow">
          {t(
            `Earlier runs that did not open while the site was down: ${run.missed}. Open by hand those that you still need.`,
            `Execuções anteriores que não abriram enquanto o site estava fora do ar: ${run.missed}. Abra manualmente as que ainda forem necessárias.`,
          )}
        </Alert>
      )}
      <PageTabs tabs={{ board: t("Board", "Quadro"), graph: t("Graph", "Grafo") }}>
        <Tabs.Panel value="board">
          <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} spacing="xs">
            <Column run={run} title={t("To come", "A fazer")} statuses={["pending"]} />
            <Column
              run={run}
              title={t("Under way", "Em andamento")}
              statuses={["waiting", "assigned", "in_progress", "with_employee", "in_review"]}
            />
            <Column run={run} title={t("Stopped", "Paradas")} statuses={["failed", "cancelled", "blocked"]} />
            <Column run={run} title={t("Done", "Concluídas")} statuses={["done"]} />
          </SimpleGrid>
        </Tabs.Panel>
        <Tabs.Panel value="graph">
          <Graph steps={run.steps} colour={stageColour}>
            {(stage) => (
              <>
                <Text size="xs" fw={600} lineClamp={2} title={stage.title} className="verbatim">
                  {stage.title}
                </Text>
                <Text size="xs" c="dimmed" truncate>
                  {stageName(stage)}
                </Text>
                {stage.late_days > 0 && (
                  <Text size="xs" c="var(--mantine-color-error)" truncate>
                    {lateBy(stage.late_days)}
                  </Text>
                )}
              </>
            )}
          </Graph>
        </Tabs.Panel>
      </PageTabs>
      {run.can_cancel && (
        <Delete
          verb={["Cancel the run", "Cancelar a execução"]}
          warning={t("Its steps that are not done are cancelled.", "As etapas não concluídas são canceladas.")}
          onConfirm={() => cancel.mutate()}
        />
      )}
    </Page>
  );
}

function Column({ run, title, statuses }: { run: Board; title: string; statuses: Stage["status"][] }) {
  const stages = statuses.flatMap((status) => run.steps.filter((stage) => stage.status === status));
  return (
    <Stack component="section" aria-label={title} gap={6} p={8} className="quiet" bdrs="md">
      <Title order={2} fz="xs" px={4}>
        {title} · {stages.length}
      </Title>
      {stages.map((stage) => (
        <StageCard key={stage.key} run={run} stage={stage} />
      ))}
    </Stack>
  );
}
