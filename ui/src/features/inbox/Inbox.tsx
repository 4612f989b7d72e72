import { Alert, Button, Group } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { useEmployees, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { toolName } from "../../words";
import { MyWork } from "../mywork/MyWork";
import { owed, useItems } from "../mywork/queries";
import { Notices } from "../notices/Notices";
import { DecisionCard } from "./DecisionCard";
import { GroupReview, type Review } from "./GroupReview";
import { useMyDecisions } from "./queries";

export default function Inbox() {
  const decisions = useMyDecisions();
  const nobodyHired = useEmployees().data?.length === 0;
  const hasWork = !!useItems(owed).data?.pages[0]?.items.length;
  const name = useNames();
  const [review, setReview] = useState<Review>();
  return (
    <Page title={t("Inbox", "Caixa de entrada")}>
      <Loaded query={decisions}>
        {({ pages }) =>
          pages[0]?.items.length === 0 && !hasWork ? (
            <Rows
              empty={
                <>
                  {t("Nothing is waiting for you.", "Nada espera por você.")}
                  <br />
                  <Button component={Link} to="/employees" variant="light" mt="sm">
                    {nobodyHired
                      ? t("Start with an employee", "Comece por um funcionário")
                      : t("Give an employee work", "Dar trabalho a um funcionário")}
                  </Button>
                </>
              }
            >
              {[]}
            </Rows>
          ) : (
            pages.flatMap(({ items, groups }) => [
              ...groups.map((group) => (
                <Alert key={group.decisions.join()} py="xs">
                  <Group justify="space-between">
                    {`${name(group.employee_id)}: ${group.decisions.length} × ${toolName(group.tool)}`}
                    <Button
                      size="xs"
                      onClick={() =>
                        setReview({ group, decisions: items.filter(({ id }) => group.decisions.includes(id)) })
                      }
                    >
                      {t("Review together", "Revisar em conjunto")}
                    </Button>
                  </Group>
                </Alert>
              )),
              ...items.map((decision) => <DecisionCard key={decision.id} decision={decision} linked />),
            ])
          )
        }
      </Loaded>
      <More query={decisions} />
      {review && <GroupReview {...review} onClose={() => setReview(undefined)} />}
      <MyWork />
      <Notices />
    </Page>
  );
}
