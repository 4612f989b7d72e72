import { Tabs } from "@mantine/core";
import { Rows } from "../../components/Loaded";
import { Page, PageTabs, Section } from "../../components/Page";
import { t } from "../../i18n";
import { useAttention } from "./queries";
import { RunRow, Runs } from "./Runs";
import { StandingList } from "./StandingList";

export default function Cockpit() {
  const waiting = useAttention().data?.items ?? [];
  return (
    <Page title={t("Cockpit", "Cockpit")} about={t("Work that starts by itself.", "O trabalho que começa sozinho.")}>
      {waiting.length > 0 && (
        <Section title={t("Waiting on you", "Esperando por você")}>
          <Rows empty="">
            {waiting.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </Rows>
        </Section>
      )}
      <PageTabs tabs={{ runs: t("Runs", "Execuções"), standing: t("Standing tasks", "Tarefas permanentes") }}>
        <Tabs.Panel value="runs">
          <Runs />
        </Tabs.Panel>
        <Tabs.Panel value="standing">
          <StandingList
            empty={t(
              "None yet. Open an employee, and add one under Standing tasks.",
              "Nenhuma ainda. Abra um funcionário e adicione uma em Tarefas permanentes.",
            )}
          />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}
