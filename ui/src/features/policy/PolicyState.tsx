import { Alert, Anchor, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { heldName, kindName, versioned } from "./words";

/** The hub's policies, as a site sees them. */
export default function PolicyState() {
  const state = useQuery({ queryKey: ["policy"], staleTime: 0, queryFn: () => must(api.GET("/api/policy")) });
  const { time } = useFormats();
  const since = state.data?.since;
  return (
    <Section
      title={t("Policy in force", "Política em vigor")}
      about={since && `${t("Last changed", "Última alteração em")} ${time(since)}`}
    >
      <Loaded query={state}>
        {(loaded) => (
          <>
            <Attention state={loaded} />
            <Rows empty={t("No policy of the hub's is in force here.", "Nenhuma política do hub vigora aqui.")}>
              {loaded.in_force.map((policy) => (
                <div key={policy.name} className="row">
                  <Group justify="space-between" gap="xs">
                    <Text fw={600}>{versioned(policy)}</Text>
                    <Text c="dimmed">{policy.kinds.map(kindName).join(", ")}</Text>
                  </Group>
                </div>
              ))}
            </Rows>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Attention({ state: { held, clashes, digest } }: { state: Schemas["PolicyState"] }) {
  const configures = useSession().can("configure");
  const confirm = useChange(() => must(api.POST("/api/policy/confirm", { body: { digest } })));
  const lines = (why: string) =>
    held
      .filter((one) => one.why === why)
      .map((one) => <Text key={one.policy} className="verbatim">{`${heldName(one)}: ${one.detail}`}</Text>);
  return (
    <>
      {lines("erases").length > 0 && (
        <Alert
          color="yellow"
          title={t("Waiting for an admin: data would be erased", "Aguarda um admin: dados seriam apagados")}
        >
          <Stack gap="xs">
            {lines("erases")}
            {configures && <Delete verb={["Erase and apply", "Apagar e aplicar"]} onConfirm={() => confirm.mutate()} />}
          </Stack>
        </Alert>
      )}
      {lines("refused").length > 0 && (
        <Alert color="red" title={t("Refused, and the hub is told", "Recusada, e o hub é avisado")}>
          {lines("refused")}
        </Alert>
      )}
      {clashes.length > 0 && (
        <Alert
          color="yellow"
          title={t("The hub uses the same names as this site", "O hub usa os mesmos nomes que esta instalação")}
        >
          <Text>
            {t(
              "The hub's are in use. This site's own are kept, and come back if the hub withdraws its.",
              "Os do hub estão em uso. Os desta instalação ficam guardados e voltam se o hub retirar os dele.",
            )}
          </Text>
          {clashes.map(({ kind, item }) => (
            <Text key={kind + item} fw={600}>
              {`${kindName(kind)}: `}
              {configures && kind === "starting_roles" ? (
                <Anchor component={Link} to="/admin/roles" c="inherit" underline="always">
                  {item}
                </Anchor>
              ) : (
                item
              )}
            </Text>
          ))}
        </Alert>
      )}
    </>
  );
}
