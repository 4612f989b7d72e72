import { Anchor, Badge, Button, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { everything, hub, must, type HubSchemas } from "../../api/client";
import { t, words } from "../../i18n";
import { Grid } from "../hub/Grid";
import { refetchInterval } from "../hub/queries";
import { heldName, kindName, versioned } from "./words";

export type Rollout = HubSchemas["PolicyRollout"];

export const useRollout = () =>
  useQuery({
    queryKey: ["hub", "rollout"],
    queryFn: () => everything((after) => must(hub.GET("/api/hub/rollout", { params: { query: { after } } }))),
    refetchInterval,
  });

/** What needs a person comes first. */
const stateName = words<Rollout["state"]>({
  refused: ["Refused", "Recusada"],
  ahead: ["Newer than the hub's", "Mais nova que a do hub"],
  confirming: ["Waits for its admin", "Aguarda o admin local"],
  pending: ["On its way", "A caminho"],
  current: ["Up to date", "Em dia"],
  left: ["Left the hub", "Saiu do hub"],
  revoked: ["Revoked", "Revogada"],
});

const colours = {
  refused: "red",
  ahead: "red",
  confirming: "yellow",
  pending: "gray",
  current: "green",
  left: "gray",
  revoked: "gray",
};

function remarks({ held, clashes, left_out }: Rollout) {
  return [
    ...held.map((one) => `${heldName(one)}: ${one.detail ?? t("would erase data", "apagaria dados")}`),
    ...clashes.map(({ kind, item }) => `${t("Clash in", "Conflito em")} ${kindName(kind)}: ${item}`),
    ...left_out.map((kind) => `${t("Its version lacks", "A versão dela não tem")} ${kindName(kind)}`),
  ];
}

const pageSize = 50;

export function RolloutTable({ sites }: { sites: Rollout[] }) {
  const [shown, setShown] = useState(pageSize);
  const urgency = ({ state }: Rollout) => stateName.codes.indexOf(state);
  return (
    <>
      <Grid
        headings={[
          t("Site", "Instalação"),
          t("State", "Estado"),
          t("Published to it", "Publicadas para ela"),
          t("In force", "Em vigor"),
          t("Remarks", "Observações"),
        ]}
        empty={t("No site is reached yet.", "Nenhuma instalação é alcançada ainda.")}
      >
        {sites
          .toSorted((a, b) => urgency(a) - urgency(b))
          .slice(0, shown)
          .map((site) => (
            <Table.Tr key={site.site}>
              <Table.Td>
                <Anchor component={Link} to={`/fleet/${site.site}?tab=configuration`}>
                  {site.name}
                </Anchor>
              </Table.Td>
              <Table.Td>
                <Badge color={colours[site.state]} miw="max-content">
                  {stateName(site.state)}
                </Badge>
              </Table.Td>
              <Table.Td>{site.wanted.map(versioned).join(", ") || "–"}</Table.Td>
              <Table.Td>{site.in_force.map(versioned).join(", ") || "–"}</Table.Td>
              <Table.Td>
                <Text size="xs" className="verbatim">
                  {remarks(site).join("\n")}
                </Text>
              </Table.Td>
            </Table.Tr>
          ))}
      </Grid>
      {sites.length > shown && (
        <Button variant="subtle" onClick={() => setShown(shown + pageSize)}>
          {t("Show more", "Mostrar mais")}
        </Button>
      )}
    </>
  );
}
