import { Button, Paper, Text } from "@mantine/core";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { humanise } from "../../words";
import { Effect } from "./Effect";

/** A group as it was when the review opened. What arrives later is not approved unseen. */
export type Review = { group: Schemas["DecisionGroup"]; decisions: Schemas["DecisionView"][] };

export function GroupReview({ group, decisions, onClose }: Review & { onClose: () => void }) {
  const { number } = useFormats();
  const decide = useChange(async (choice: string) => {
    const { items } = await must(
      api.POST("/api/decisions", { body: { items: decisions.map(({ id, digest }) => ({ id, digest, choice })) } }),
    );
    const refused = items.filter((item) => item.status !== 200);
    onClose();
    if (refused.length > 0)
      throw new Error(
        `${refused.length} / ${items.length} ${t("were not decided", "não foram decididas")}: ${refused[0]?.message}`,
      );
  });
  return (
    <Dialog
      title={humanise(group.tool)}
      onClose={onClose}
      busy={decide.isPending}
      submit={t(`Approve all ${decisions.length}`, `Aprovar as ${decisions.length}`)}
      onSubmit={(event) => {
        event.preventDefault();
        decide.mutate("approve");
      }}
      beside={
        <Button variant="default" onClick={() => decide.mutate("reject")}>
          {t("Reject all", "Rejeitar todas")}
        </Button>
      }
    >
      {decisions.map((decision) => (
        <Paper key={decision.id} p="sm">
          <Text fw={500} mb={6}>
            {decision.title}
          </Text>
          <Effect effect={decision.effect} content={decision.arguments} />
        </Paper>
      ))}
      {group.totals.map((total) => (
        <Text key={total.field + total.currency} fw={600}>
          {`${t("Total", "Total")} (${humanise(total.field)}): ${total.currency ?? ""} ${number(total.sum.replace(/\.\d$/, "$&0"))}`}
          {total.unread > 0 &&
            t(
              `, without ${total.unread} that cannot be read as numbers`,
              `, sem ${total.unread} que não são números legíveis`,
            )}
        </Text>
      ))}
    </Dialog>
  );
}
