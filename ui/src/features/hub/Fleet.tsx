import {
  Anchor,
  Badge,
  Button,
  Group,
  Paper,
  Select,
  SimpleGrid,
  Table,
  Text,
  TextInput,
  UnstyledButton,
} from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { memo, useState } from "react";
import { Link } from "react-router";
import { useFormats, useSession } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { plain } from "../../words";
import { useFilters } from "./filters";
import { Grid } from "./Grid";
import { Health, healthName, LastSeen } from "./Health";
import { groupsOf, useFleet, type Site } from "./queries";
import { AddSite } from "./Terms";

const pageSize = 50;

export default function Fleet() {
  const { can } = useSession();
  const [adding, dialog] = useDisclosure();
  const add = (
    <Button size="xs" onClick={dialog.open}>
      {t("Add a site", "Adicionar uma instalação")}
    </Button>
  );
  return (
    <Page title={t("Fleet", "Frota")} actions={can("configure") && add}>
      {can("audit") ? (
        <Sites />
      ) : (
        <Rows
          empty={t(
            "This is a hub, which gathers the audit logs of other sites. Your role does not let you read them. An admin can make you an auditor.",
            "Este é um hub, que reúne os registros de auditoria de outras instalações. Seu papel não permite lê-los. Um admin pode tornar você auditor.",
          )}
        >
          {[]}
        </Rows>
      )}
      {adding && <AddSite onClose={dialog.close} />}
    </Page>
  );
}

function Sites() {
  const empty = t(
    "No sites yet. An admin adds one, and takes its token to it.",
    "Ainda não há instalações. Um admin adiciona uma e leva o token até ela.",
  );
  return (
    <Loaded query={useFleet()}>
      {(sites) => (sites.length > 0 ? <Listing sites={sites} /> : <Rows empty={empty}>{[]}</Rows>)}
    </Loaded>
  );
}

/** Any site with an open alert comes before any without. */
const urgency = ({ health, alerts }: Site) =>
  healthName.codes.indexOf(health) - (alerts.length > 0 ? healthName.codes.length : 0);

function Listing({ sites }: { sites: Site[] }) {
  const [{ health, group, version }, filter] = useFilters("health", "group", "version");
  const [sought, setSought] = useState("");
  const [shown, setShown] = useState(pageSize);
  const { number } = useFormats();
  const order = new Intl.Collator(undefined, { numeric: true });
  const text = plain(sought.trim());
  const matching = sites.filter(
    (site) =>
      (!group || site.groups.includes(group)) &&
      (!version || site.version === version) &&
      plain(`${site.name} ${site.groups.join(" ")}`).includes(text),
  );
  const found = matching
    .filter((site) => !health || site.health === health)
    .sort((a, b) => urgency(a) - urgency(b) || order.compare(a.name, b.name));
  const versions = new Map<string, number>();
  for (const site of sites) if (site.version) versions.set(site.version, (versions.get(site.version) ?? 0) + 1);
  const find = t("Find a site", "Buscar uma instalação");
  return (
    <>
      <SimpleGrid cols={{ base: 2, xs: 4 }} spacing="xs">
        {healthName.codes.map((code) => (
          <UnstyledButton
            key={code}
            bdrs="md"
            aria-pressed={health === code}
            onClick={() => filter({ health: health === code ? "" : code })}
          >
            <Paper p="sm" bd={health === code ? "1px solid var(--mantine-primary-color-filled)" : undefined}>
              <Health of={code} />
              <Text size="xl" fw={600} mt={4}>
                {number(matching.filter((site) => site.health === code).length)}
              </Text>
            </Paper>
          </UnstyledButton>
        ))}
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        <TextInput
          type="search"
          aria-label={find}
          placeholder={find}
          value={sought}
          onChange={(event) => setSought(event.currentTarget.value)}
        />
        <Select
          aria-label={t("Group", "Grupo")}
          data={[{ value: "", label: t("All groups", "Todos os grupos") }, ...groupsOf(sites)]}
          value={group}
          onChange={(next) => filter({ group: next ?? "" })}
        />
        <Select
          aria-label={t("Version", "Versão")}
          data={[
            { value: "", label: t(`All versions (${versions.size})`, `Todas as versões (${versions.size})`) },
            ...[...versions]
              .sort(([a], [b]) => order.compare(b, a))
              .map(([value, count]) => ({
                value,
                label: `${value} · ${number(count)} ${count === 1 ? t("site", "instalação") : t("sites", "instalações")}`,
              })),
          ]}
          value={version}
          onChange={(next) => filter({ version: next ?? "" })}
        />
      </SimpleGrid>
      <Grid
        headings={[
          t("Site", "Instalação"),
          t("Health", "Saúde"),
          t("Groups", "Grupos"),
          t("Version", "Versão"),
          t("Entries behind", "Entradas em atraso"),
          t("Last seen", "Último contato"),
        ]}
        empty={t("No site matches.", "Nenhuma instalação corresponde.")}
      >
        {found.slice(0, shown).map((site) => (
          <Row key={site.id} site={site} />
        ))}
      </Grid>
      {found.length > shown && (
        <Button variant="subtle" onClick={() => setShown(shown + pageSize)}>
          {t(
            `Show more (${number(found.length - shown)} left)`,
            `Mostrar mais (faltam ${number(found.length - shown)})`,
          )}
        </Button>
      )}
    </>
  );
}

/** Most rows stay as they are at a keystroke, and when the fleet is read again. */
const Row = memo(function Row({ site }: { site: Site }) {
  const { number } = useFormats();
  const alerts = site.alerts.length;
  return (
    <Table.Tr>
      <Table.Td className="verbatim">
        <Anchor component={Link} to={`/fleet/${site.id}`} fw={500}>
          {site.name}
        </Anchor>
      </Table.Td>
      <Table.Td>
        <Group gap={4} wrap="nowrap">
          <Health of={site.health} />
          {alerts > 0 && (
            <Badge color="red" miw="max-content">
              {alerts} {alerts === 1 ? t("alert", "alerta") : t("alerts", "alertas")}
            </Badge>
          )}
        </Group>
      </Table.Td>
      <Table.Td c="dimmed">{site.groups.join(", ")}</Table.Td>
      <Table.Td className="verbatim">{site.version}</Table.Td>
      <Table.Td>{site.last_seen && number(site.lag)}</Table.Td>
      <Table.Td>
        <LastSeen site={site} />
      </Table.Td>
    </Table.Tr>
  );
});
