import { Badge, Button, Group, Paper, Stack, Table, Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "react-router";
import { hub, must, useChange } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page, PageTabs, Section } from "../../components/Page";
import { t } from "../../i18n";
import { Confirmed } from "../sync/Confirmed";
import { Facts, Key } from "../sync/Facts";
import { AlertList } from "./AlertList";
import { Grid } from "./Grid";
import { Health, healthMeaning, LastSeen } from "./Health";
import { refetchInterval, type Site } from "./queries";
import { intervalName, TermsForm } from "./Terms";
import { NewToken } from "./Token";

export default function SitePage() {
  const { site = "" } = useParams();
  const found = useQuery({
    queryKey: ["hub", "site", site],
    queryFn: () => must(hub.GET("/api/hub/sites/{site}", { params: { path: { site } } })),
    refetchInterval,
  });
  return <Loaded query={found}>{(view) => <Shown key={view.id} site={view} />}</Loaded>;
}

function Shown({ site }: { site: Site }) {
  const { can } = useSession();
  const link = (page: string, label: string) => (
    <Button size="xs" variant="default" component={Link} to={`/${page}?site=${site.id}`}>
      {label}
    </Button>
  );
  return (
    <Page
      title={site.name}
      about={
        <>
          <Health of={site.health} /> {healthMeaning(site.health)}
        </>
      }
      actions={
        <>
          {link("search", t("Its audit log", "Registro de auditoria"))}
          {link("usage", t("Its usage", "Uso"))}
        </>
      }
    >
      <PageTabs
        tabs={{
          overview: t("Overview", "Visão geral"),
          settings: can("configure") && t("Settings", "Ajustes"),
        }}
      >
        <Tabs.Panel value="overview">
          <Overview site={site} />
        </Tabs.Panel>
        <Tabs.Panel value="settings">
          <Settings site={site} />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}

function Overview({ site }: { site: Site }) {
  const { number, time } = useFormats();
  return (
    <Stack gap="lg">
      <Paper p="md">
        <Facts
          of={[
            [t("Last seen", "Último contato"), <LastSeen site={site} />],
            [t("Expected interval", "Intervalo esperado"), intervalName(site.expect_minutes)],
            [t("Entries checked", "Entradas verificadas"), number(site.verified_size)],
            [t("Entries behind", "Entradas em atraso"), number(site.lag)],
            [t("Version", "Versão"), site.version],
            [t("Groups", "Grupos"), site.groups.join(", ")],
            [t("Pinned key", "Chave fixada"), site.key && <Key>{site.key}</Key>],
            [t("Unused token expires", "Token não usado expira"), site.token_expires && time(site.token_expires)],
          ]}
        />
      </Paper>
      <Section title={t("Alerts", "Alertas")}>
        <AlertList site={site.id} />
      </Section>
      <Section
        title={t("Epochs", "Épocas")}
        about={t(
          "Each restore from a backup starts a branch of its history. The hub keeps them all.",
          "Cada restauração de backup inicia um ramo do histórico. O hub guarda todos.",
        )}
      >
        <Grid
          headings={[
            t("Epoch", "Época"),
            t("Begun", "Início"),
            t("Entries", "Entradas"),
            t("Shared with the one before", "Em comum com a anterior"),
            t("Root hash", "Hash da raiz"),
          ]}
          empty={t("None until its first bundle arrives.", "Nenhuma até chegar o primeiro pacote.")}
        >
          {site.epochs.map(({ epoch, origin, begun, size, shared, root, current }, i) => (
            <Table.Tr key={origin + epoch}>
              <Table.Td>
                <Group gap="xs">
                  <Key>{epoch}</Key>
                  {current && <Badge miw="max-content">{t("Present", "Atual")}</Badge>}
                </Group>
              </Table.Td>
              <Table.Td>{time(begun)}</Table.Td>
              <Table.Td>{number(size)}</Table.Td>
              <Table.Td>{i > 0 && number(shared)}</Table.Td>
              <Table.Td w={200}>
                <Key>{root}</Key>
              </Table.Td>
            </Table.Tr>
          ))}
        </Grid>
      </Section>
    </Stack>
  );
}

function Settings({ site }: { site: Site }) {
  const params = { path: { site: site.id } };
  const token = useChange(() => must(hub.POST("/api/hub/sites/{site}/token", { params })));
  return (
    <Stack gap="xl">
      <TermsForm key={JSON.stringify([site.name, site.groups, site.expect_minutes])} site={site} />
      <Section
        title={t("Token", "Token")}
        about={t(
          "With a new token the site enrols a new key and keeps its history. An unused token stops working.",
          "Com um novo token, a instalação inscreve uma nova chave e mantém o histórico. Um token não usado deixa de valer.",
        )}
        actions={
          <Button size="xs" variant="default" loading={token.isPending} onClick={() => token.mutate()}>
            {t("Make a new token", "Criar um novo token")}
          </Button>
        }
      >
        {token.data && <NewToken made={token.data} onClose={token.reset} />}
      </Section>
      {site.health !== "revoked" && (
        <Confirmed
          grave
          title={t("Revocation", "Revogação")}
          about={t(
            "The hub takes nothing more from the site. Its history stays, and a new token brings it back.",
            "O hub não aceita mais nada da instalação. O histórico fica, e um novo token a traz de volta.",
          )}
          verb={t("Revoke the site", "Revogar a instalação")}
          change={() => must(hub.POST("/api/hub/sites/{site}/revoke", { params }))}
        />
      )}
    </Stack>
  );
}
