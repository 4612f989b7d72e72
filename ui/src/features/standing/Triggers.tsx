import { Button, Stack } from "@mantine/core";
import { useState } from "react";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { ActAs } from "./ActAs";
import { useAccount } from "./queries";
import { StandingForm } from "./StandingForm";
import { StandingList } from "./StandingList";

/** An employee's standing tasks, and the account that they run as. */
export function Triggers({ slug }: { slug: string }) {
  const account = useAccount(slug);
  const [adding, setAdding] = useState(false);
  return (
    <Stack gap="xl">
      <Section
        title={t("Standing tasks", "Tarefas permanentes")}
        actions={
          account.data?.can_change && (
            <Button size="xs" onClick={() => setAdding(true)}>
              {t("New standing task", "Nova tarefa permanente")}
            </Button>
          )
        }
      >
        <StandingList
          employee={slug}
          empty={t(
            "None yet. A standing task starts by itself: on a schedule, when a file arrives, or from a webhook.",
            "Nenhuma ainda. Uma tarefa permanente começa sozinha: por agenda, quando chega um arquivo ou por webhook.",
          )}
        />
      </Section>
      <Loaded query={account}>{(view) => <ActAs slug={slug} account={view} />}</Loaded>
      {adding && <StandingForm employee={slug} onClose={() => setAdding(false)} />}
    </Stack>
  );
}
