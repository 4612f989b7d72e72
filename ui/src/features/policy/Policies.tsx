import { Box, Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { everything, hub, must } from "../../api/client";
import { useSession } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { Proposal } from "./Proposal";
import { useProposals } from "./queries";
import { RolloutTable, useRollout } from "./Rollout";
import { audience, kindName, versioned } from "./words";

export default function Policies() {
  const policies = useQuery({
    queryKey: ["hub", "policies"],
    queryFn: () => everything((after) => must(hub.GET("/api/hub/policies", { params: { query: { after } } }))),
  });
  const rollout = useRollout();
  const proposals = useProposals();
  const progress = (name: string, digest: string) => {
    const reached =
      rollout.data?.filter((s) => !["left", "revoked"].includes(s.state) && s.wanted.some((p) => p.name === name)) ??
      [];
    const done = reached.filter((s) => s.in_force.some((p) => p.name === name && p.digest === digest)).length;
    return t(`In force at ${done} of ${reached.length}`, `Em vigor em ${done} de ${reached.length}`);
  };
  return (
    <Page
      title={t("Policies", "Políticas")}
      about={t(
        "What sites must keep to. A site may be stricter, and add its own.",
        "O que as instalações devem seguir. Uma instalação pode ser mais rigorosa e acrescentar o que é seu.",
      )}
      actions={
        useSession().can("configure") && (
          <Button size="xs" component={Link} to="/new-policy">
            {t("New policy", "Nova política")}
          </Button>
        )
      }
    >
      <Loaded query={proposals}>
        {(waiting) => (
          <>
            {waiting.map((proposal) => (
              <Proposal key={proposal.digest} proposal={proposal} />
            ))}
          </>
        )}
      </Loaded>
      <Loaded query={policies}>
        {(list) => (
          <Rows
            empty={t(
              "No policies yet. An admin publishes one to set the floor or starting roles at sites.",
              "Ainda não há políticas. Um admin publica uma para definir o piso ou funções iniciais nas instalações.",
            )}
          >
            {list.map((policy) => (
              <Link key={policy.name} to={`/policies/${policy.name}`} className="row">
                <Group gap="xs">
                  <Box flex="1 1 240px" miw={0}>
                    <Text fw={600}>{versioned(policy)}</Text>
                    <Text c="dimmed" size="xs">
                      {`${policy.kinds.map(kindName).join(", ")} · ${audience(policy.groups)}`}
                    </Text>
                  </Box>
                  {rollout.data && <Text c="dimmed">{progress(policy.name, policy.digest)}</Text>}
                </Group>
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
      <Section title={t("Roll-out", "Distribuição")}>
        <Loaded query={rollout}>{(sites) => <RolloutTable sites={sites} />}</Loaded>
      </Section>
    </Page>
  );
}
