import { Alert, Button, Tabs, Text, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Link, useParams } from "react-router";
import { api, must, useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { FactList } from "../../components/FactList";
import { Loaded, Rows } from "../../components/Loaded";
import { Page, PageTabs, Section } from "../../components/Page";
import { t } from "../../i18n";
import { useScheduleLabel } from "../schedules/words";
import { Graph } from "./Graph";
import { Lateness } from "./Lateness";
import { OpenRun } from "./OpenRun";
import { usePlaybook, type Playbook, type Step } from "./queries";
import { Runs } from "./Runs";
import { deadlineInWords, evidenceName, ownerInWords, titleIn } from "./words";

export default function PlaybookPage() {
  const { name = "" } = useParams();
  return <Loaded query={usePlaybook(name)}>{(playbook) => <Shown playbook={playbook} />}</Loaded>;
}

function Shown({ playbook }: { playbook: Playbook }) {
  const { name, steps, archived, can_change, next_run } = playbook;
  const params = { path: { name } };
  const [opening, dialog] = useDisclosure();
  const nameOf = useNames();
  const label = useScheduleLabel();
  const { time } = useFormats();
  const archive = useChange(() => must(api.DELETE("/api/playbooks/{name}", { params })));
  const restore = useChange(() => must(api.PUT("/api/playbooks/{name}", { params, body: { archived: false } })));
  const about = [
    nameOf(playbook.team),
    t(`Version ${playbook.revision}`, `Versão ${playbook.revision}`),
    playbook.schedule && label(playbook),
    next_run && t(`Next run: ${time(next_run)}`, `Próxima execução: ${time(next_run)}`),
  ];
  const actions = (
    <>
      {can_change && (
        <Button size="xs" variant="default" component={Link} to={`/playbooks/${name}/edit`}>
          {t("Edit", "Editar")}
        </Button>
      )}
      {can_change && archived && (
        <Button size="xs" loading={restore.isPending} onClick={() => restore.mutate()}>
          {t("Restore", "Restaurar")}
        </Button>
      )}
      {playbook.can_run && (
        <Button size="xs" onClick={dialog.open}>
          {t("Open a run", "Abrir uma execução")}
        </Button>
      )}
    </>
  );
  return (
    <Page title={playbook.title} about={about.filter(Boolean).join(" · ")} actions={actions}>
      {archived && (
        <Alert color="gray">
          {t(
            "This playbook is archived, so no run opens.",
            "Este playbook está arquivado, então nenhuma execução abre.",
          )}
        </Alert>
      )}
      <PageTabs tabs={{ overview: t("Overview", "Visão geral"), steps: t("Steps", "Etapas") }}>
        <Tabs.Panel value="overview">
          <Stack gap="lg">
            <Graph steps={steps.map((step) => ({ ...step, key: step.key! }))}>
              {(step) => (
                <>
                  <Text size="xs" fw={600} lineClamp={2} title={step.title} className="verbatim">
                    {step.title}
                  </Text>
                  <Text size="xs" c="dimmed" truncate>
                    {ownerInWords(step)}
                  </Text>
                </>
              )}
            </Graph>
            <Section title={t("Runs", "Execuções")}>
              <Runs name={name} empty={t("It has not run yet.", "Ainda não foi executado.")} />
            </Section>
            <Lateness name={name} />
            {can_change && !archived && (
              <Delete
                verb={["Archive", "Arquivar"]}
                warning={t("Runs that are open go on.", "As execuções abertas continuam.")}
                onConfirm={() => archive.mutate()}
              />
            )}
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="steps">
          <Rows empty={null}>
            {steps.map((step) => (
              <Details key={step.key} step={step} steps={steps} />
            ))}
          </Rows>
        </Tabs.Panel>
      </PageTabs>
      {opening && <OpenRun playbook={playbook} onClose={dialog.close} />}
    </Page>
  );
}

function Details({ step, steps }: { step: Step; steps: Step[] }) {
  const facts = [
    [t("Owner", "Responsável"), ownerInWords(step)],
    [t("What to do", "O que fazer"), step.instructions],
    [t("Starts after", "Começa depois de"), step.depends_on?.map(titleIn(steps)).join(", ")],
    [t("Deadline", "Prazo"), step.deadline && deadlineInWords(step.deadline, steps)],
    [t("Done when", "Concluída quando"), step.done_criteria],
    [t("Evidence", "Evidência"), step.evidence?.map(evidenceName).join(", ")],
  ] as const;
  return (
    <div className="row">
      <Text fw={600} mb={6} className="verbatim">
        {step.title}
      </Text>
      <FactList facts={facts} />
    </div>
  );
}
