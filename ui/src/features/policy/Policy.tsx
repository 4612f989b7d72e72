import { Alert, Anchor, Box, Button, Group, Tabs, Text } from "@mantine/core";
import { useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { hub, must, usePages } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { PolicyForm, type Version } from "./PolicyForm";
import { useProposals } from "./queries";
import { RolloutTable, useRollout } from "./Rollout";
import { audience, kindName, versioned } from "./words";

export default function Policy() {
  const { name } = useParams();
  if (name) return <Published key={name} name={name} />;
  return (
    <Page title={t("New policy", "Nova política")}>
      <PolicyForm />
    </Page>
  );
}

function Published({ name }: { name: string }) {
  const pages = usePages(["hub", "policy", name], (after) =>
    must(hub.GET("/api/hub/policies/{name}/versions", { params: { path: { name }, query: { after } } })),
  );
  const rollout = useRollout();
  const [from, setFrom] = useState<Version>();
  const [query, setQuery] = useSearchParams();
  const [editsProposal] = useState(query.has("proposal"));
  const proposed = useProposals().data?.find(({ policy }) => policy.name === name)?.policy;
  const { time } = useFormats();
  const who = useNames();
  const versions = pages.data?.pages.flatMap(({ items }) => items);
  const latest = versions?.[0];
  const shown = from ?? (editsProposal ? proposed : undefined) ?? latest ?? proposed;
  const open = (version: Version) => {
    setFrom(version);
    setQuery({ tab: "content" }, { replace: true });
  };
  return (
    <Page
      title={latest ? versioned(latest) : name}
      about={
        from
          ? t(
              `Showing version ${from.version}. Publishing makes it the newest.`,
              `Mostrando a versão ${from.version}. Publicar a torna a mais nova.`,
            )
          : latest?.withdrawn && t("Withdrawn", "Retirada")
      }
    >
      {proposed && (
        <Alert color="yellow" title={t("A proposal waits for a second admin", "Uma proposta aguarda um segundo admin")}>
          {shown?.waits
            ? t(
                "You are editing it. Once you change it, you cannot approve it.",
                "Você a está editando. Depois de alterá-la, você não poderá aprová-la.",
              )
            : t(
                "It is not shown below. Another change that needs approval takes its place.",
                "Ela não aparece abaixo. Outra alteração que precise de aprovação a substitui.",
              )}{" "}
          <Anchor component={Link} to="/policies" inherit c="inherit" underline="always">
            {t("See what waits", "Ver o que aguarda")}
          </Anchor>
        </Alert>
      )}
      <Loaded query={{ ...pages, data: versions }}>
        {(all) => (
          <PageTabs
            tabs={{
              content: t("Content", "Conteúdo"),
              rollout: t("Roll-out", "Distribuição"),
              versions: t("Versions", "Versões"),
            }}
          >
            <Tabs.Panel value="content">
              <PolicyForm key={[shown?.version, shown?.digest].join()} latest={latest} from={shown} />
            </Tabs.Panel>
            <Tabs.Panel value="rollout">
              <Loaded query={rollout}>
                {(sites) => (
                  <RolloutTable
                    sites={sites.filter((s) => [...s.wanted, ...s.in_force].some((p) => p.name === name))}
                  />
                )}
              </Loaded>
            </Tabs.Panel>
            <Tabs.Panel value="versions">
              <Rows empty={t("It has never been published.", "Nunca foi publicada.")}>
                {all.map((version) => (
                  <div key={version.version} className="row">
                    <Group gap="xs">
                      <Box flex="1 1 240px" miw={0}>
                        <Text fw={600} className="verbatim">
                          {`v${version.version} ${version.withdrawn ? t("Withdrawn", "Retirada") : version.note}`}
                        </Text>
                        <Text c="dimmed" size="xs">
                          {[
                            time(version.at),
                            who(version.by),
                            ...(version.approved_by
                              ? [
                                  t(
                                    `approved by ${who(version.approved_by)}`,
                                    `aprovada por ${who(version.approved_by)}`,
                                  ),
                                ]
                              : []),
                            audience(version.groups),
                            ...version.kinds.map(kindName),
                          ].join(" · ")}
                        </Text>
                      </Box>
                      {!version.withdrawn && (
                        <Button size="xs" variant="default" onClick={() => open(version)}>
                          {t("Open", "Abrir")}
                        </Button>
                      )}
                    </Group>
                  </div>
                ))}
              </Rows>
              <More query={pages} />
            </Tabs.Panel>
          </PageTabs>
        )}
      </Loaded>
    </Page>
  );
}
