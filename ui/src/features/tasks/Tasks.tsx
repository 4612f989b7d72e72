import { Select, Stack, Tabs } from "@mantine/core";
import { useSearchParams } from "react-router";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { statusName } from "../../words";
import { Batches } from "../extraction/Batches";
import { Memos } from "../memos/Memos";
import { Playbooks } from "../playbooks/Playbooks";
import { Meetings } from "../meetings/Meetings";
import { Outbox } from "../outreach/Outbox";
import { Projects } from "../projects/Projects";
import { Queues } from "../queues/Queues";
import { TaskList } from "./TaskList";

export default function Work() {
  return (
    <Page title={t("Work", "Trabalho")}>
      <PageTabs
        tabs={{
          tasks: t("Tasks", "Tarefas"),
          queues: t("Queues", "Filas"),
          playbooks: "Playbooks",
          projects: t("Projects", "Projetos"),
          meetings: t("Meetings", "Reuniões"),
          batches: t("Batches", "Lotes"),
          memos: t("Decision memos", "Memorandos de decisão"),
          outbox: t("Outbox", "Caixa de saída"),
        }}
      >
        <Tabs.Panel value="tasks">
          <Tasks />
        </Tabs.Panel>
        <Tabs.Panel value="queues">
          <Queues />
        </Tabs.Panel>
        <Tabs.Panel value="playbooks">
          <Playbooks />
        </Tabs.Panel>
        <Tabs.Panel value="projects">
          <Projects />
        </Tabs.Panel>
        <Tabs.Panel value="memos">
          <Memos />
        </Tabs.Panel>
        <Tabs.Panel value="meetings">
          <Meetings />
        </Tabs.Panel>
        <Tabs.Panel value="batches">
          <Batches />
        </Tabs.Panel>
        <Tabs.Panel value="outbox">
          <Outbox />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}

function Tasks() {
  const [query, setQuery] = useSearchParams();
  const status = statusName.codes.find((code) => code === query.get("status"));
  const filter = (
    <Select
      aria-label={t("Status", "Situação")}
      size="xs"
      ml="auto"
      value={status ?? ""}
      onChange={(next) => setQuery(next ? { status: next } : {})}
      data={[{ value: "", label: t("Any status", "Qualquer situação") }, ...statusName.options()]}
    />
  );
  return (
    <Stack gap="xs">
      {filter}
      <TaskList
        status={status}
        empty={
          status
            ? t("No task has this status.", "Nenhuma tarefa está nesta situação.")
            : t(
                "No tasks yet. Open an employee and tell it what to do.",
                "Ainda não há tarefas. Abra um funcionário e diga o que fazer.",
              )
        }
      />
    </Stack>
  );
}
