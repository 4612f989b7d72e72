import { Accordion, Select, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { hub, must, usePages, type HubSchemas } from "../../api/client";
import { choices, useFormats, useSession } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { refetchInterval, useFleet } from "../hub/queries";
import { Confirmed } from "../sync/Confirmed";
import { Differences } from "./Differences";
import { RolloutTable } from "./Rollout";
import { kindName, noDemand } from "./words";

/** A site's configuration as its hub sees it: roll-out, drift, history and present values. */
export default function Configuration({ site }: { site: string }) {
  const [like, setLike] = useState<string | null>(null);
  const configures = useSession().can("configure");
  const others = choices(useFleet().data).filter(({ value }) => value !== site);
  const view = useQuery({
    queryKey: ["hub", "configuration", site, like],
    queryFn: () =>
      must(
        hub.GET("/api/hub/sites/{site}/configuration", {
          params: { path: { site }, query: { like: like ?? undefined } },
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
  const policies = t("Its policies", "As políticas dela");
  return (
    <Loaded query={view}>
      {({ rollout, drift, reported }) => (
        <Stack gap="lg">
          <RolloutTable sites={[rollout]} />
          {rollout.state === "ahead" && configures && (
            <Confirmed
              grave
              title={t("This hub was restored", "Este hub foi restaurado")}
              about={t(
                "The site keeps policies that are newer than this hub remembers, until something is published to it.",
                "A instalação mantém políticas mais novas do que este hub se lembra, até que algo seja publicado para ela.",
              )}
              verb={t("Replace them with this hub's", "Substituir pelas deste hub")}
              change={() => must(hub.POST("/api/hub/sites/{site}/resend", { params: { path: { site } } }))}
            />
          )}
          <Section
            title={t("Drift", "Desvio")}
            about={t(
              "Where it differs from its policies, by being stricter or adding its own, or from another site.",
              "Onde ela difere das políticas, por ser mais rigorosa ou acrescentar o que é seu, ou de outra instalação.",
            )}
            actions={
              <Select
                size="xs"
                aria-label={t("Compare with", "Comparar com")}
                placeholder={t("Compare with a site", "Comparar com uma instalação")}
                searchable
                allowDeselect
                limit={50}
                data={others}
                value={like}
                onChange={setLike}
              />
            }
          >
            <Differences
              of={drift.map((d) =>
                !like && d.field === "mode" && d.before === "auto" ? { ...d, before: noDemand() } : d,
              )}
              sides={[others.find(({ value }) => value === like)?.label ?? policies, rollout.name]}
              empty={t("No difference has been reported.", "Nenhuma diferença foi informada.")}
            />
          </Section>
          <History site={site} />
          <Present reported={reported} />
        </Stack>
      )}
    </Loaded>
  );
}

function History({ site }: { site: string }) {
  const { time } = useFormats();
  const pages = usePages(
    ["hub", "configuration-history", site],
    (after) =>
      must(
        hub.GET("/api/hub/sites/{site}/configuration/history", {
          params: { path: { site }, query: { after, limit: 10 } },
        }),
      ),
    { refetchInterval },
  );
  const nothing = t("Nothing until its first bundle arrives.", "Nada até chegar o primeiro pacote.");
  return (
    <Section
      title={t("History", "Histórico")}
      about={t(
        "By when it reached the hub. Its audit log says who did it.",
        "Pela chegada ao hub. O registro de auditoria diz quem fez.",
      )}
    >
      <Loaded query={{ ...pages, data: pages.data?.pages.flatMap(({ items }) => items) }}>
        {(revisions) =>
          revisions.length === 0 ? (
            <Rows empty={nothing}>{[]}</Rows>
          ) : (
            <Folds
              open={revisions.length > 1 ? String(revisions[0]?.number) : undefined}
              items={revisions.map(({ number, at, changes }) => ({
                key: String(number),
                title: `${time(at)} · ${number === 1 ? t("First report", "Primeiro relato") : [...new Set(changes.map(({ kind }) => kindName(kind)))].join(", ")}`,
                changes,
              }))}
              sides={[t("Before", "Antes"), t("After", "Depois")]}
            />
          )
        }
      </Loaded>
      <More query={pages} />
    </Section>
  );
}

function Present({ reported }: Pick<HubSchemas["PolicyConfiguration"], "reported">) {
  const items = Object.entries(reported)
    .map(([kind, all]) => ({
      key: kind,
      title: kindName(kind),
      changes: Object.entries(all).flatMap(([item, fields]) =>
        Object.entries(fields).map(([field, after]) => ({ kind, item, field, after })),
      ),
    }))
    .filter(({ changes }) => changes.length > 0);
  return (
    items.length > 0 && (
      <Section title={t("As last reported", "Conforme o último relato")}>
        <Folds items={items} sides={[t("Value", "Valor")]} />
      </Section>
    )
  );
}

type FoldsProps = {
  items: { key: string; title: string; changes: HubSchemas["PolicyDifference"][] }[];
  sides: [string, string] | [string];
  open?: string;
};

/** Draws only the table that is open, since a report can have thousands of fields. */
function Folds({ items, sides, open }: FoldsProps) {
  const [opened, setOpened] = useState(open ?? null);
  return (
    <Accordion variant="contained" value={opened} onChange={setOpened}>
      {items.map(({ key, title, changes }) => (
        <Accordion.Item key={key} value={key}>
          <Accordion.Control>
            <Text span>{title}</Text>
          </Accordion.Control>
          <Accordion.Panel>{opened === key && <Differences of={changes} sides={sides} />}</Accordion.Panel>
        </Accordion.Item>
      ))}
    </Accordion>
  );
}
