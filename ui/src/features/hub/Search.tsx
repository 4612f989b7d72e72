import { Anchor, Button, Select, SimpleGrid, Table, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { hub, must, usePages, type HubSchemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded, More } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { describe, thingName, withNames } from "../admin/Audit";
import { startOf } from "./days";
import { useFilters } from "./filters";
import { Grid } from "./Grid";
import { SitePicker } from "./SitePicker";

const names = ["site", "who", "action", "from", "to", "subject"] as const;
type Filters = Record<(typeof names)[number], string>;

export default function Search() {
  const [filters, filter] = useFilters(...names);
  const { timezone } = useSession().site;
  const query = {
    ...filters,
    from: filters.from ? startOf(filters.from, timezone) : undefined,
    to: filters.to ? startOf(filters.to, timezone, 1) : undefined,
  };
  // It is not read again by itself, which would move the rows under the reader.
  const entries = usePages(
    ["search", query],
    (after) => must(hub.GET("/api/hub/audit", { params: { query: { ...query, after } } })),
    { staleTime: 0 },
  );
  const search = (next: Filters) =>
    names.every((name) => next[name] === filters[name]) ? void entries.refetch() : filter(next);
  return (
    <Page
      title={t("Search audit", "Buscar na auditoria")}
      about={t(
        "Who did what at every site, newest first by the sites' own clocks.",
        "Quem fez o quê em cada instalação, do mais recente ao mais antigo, pelo relógio de cada uma.",
      )}
    >
      <Question key={JSON.stringify(filters)} filters={filters} search={search} />
      <Loaded query={entries}>
        {({ pages }) => (
          <Grid
            headings={[
              t("When", "Quando"),
              t("Site", "Instalação"),
              t("Who", "Quem"),
              t("What", "O quê"),
              t("About", "Sobre"),
            ]}
            empty={t("No entry matches. Try fewer filters.", "Nenhuma entrada corresponde. Tente menos filtros.")}
          >
            {pages
              .flatMap((page) => page.items)
              .map((entry) => (
                <Row key={`${entry.site} ${entry.epoch} ${entry.position}`} entry={entry} />
              ))}
          </Grid>
        )}
      </Loaded>
      <More query={entries} />
    </Page>
  );
}

function Question({ filters, search }: { filters: Filters; search: (filters: Filters) => void }) {
  const form = useForm({ initialValues: filters });
  const things = thingName.options().map(({ value, label }) => ({ value: `${value}.`, label }));
  const clear = Object.values(filters).some(Boolean) && (
    <Button variant="subtle" component={Link} to="/search">
      {t("Clear", "Limpar")}
    </Button>
  );
  return (
    <Form onSubmit={form.onSubmit(search)} busy={false} submit={t("Search", "Buscar")} beside={clear}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        <TextInput
          label={t("Who", "Quem")}
          placeholder={t("A person's or an employee's name", "Nome de pessoa ou funcionário")}
          maxLength={200}
          {...form.getInputProps("who")}
        />
        <SitePicker value={form.values.site} onChange={(site) => form.setValues({ site })} />
        <Select
          label={t("What", "O quê")}
          placeholder={t("Anything", "Qualquer coisa")}
          searchable
          clearable
          data={[
            { value: "task.", label: t("Tasks", "Tarefas") },
            ...things.sort((a, b) => a.label.localeCompare(b.label)),
          ]}
          value={form.values.action || null}
          onChange={(action) => form.setValues({ action: action ?? "" })}
        />
        <TextInput label={t("From", "De")} type="date" min="2000-01-01" {...form.getInputProps("from")} />
        <TextInput
          label={t("Through", "Até")}
          type="date"
          min={form.values.from || "2000-01-01"}
          {...form.getInputProps("to")}
        />
        <TextInput
          label={t("About", "Sobre")}
          placeholder="task/12"
          maxLength={200}
          {...form.getInputProps("subject")}
        />
      </SimpleGrid>
    </Form>
  );
}

function Row({ entry }: { entry: HubSchemas["HubFound"] }) {
  const { time } = useFormats();
  const { site, actor = "", subject = "" } = entry;
  const name = (id: string) => entry.names[id] ?? id;
  return (
    <Table.Tr>
      <Table.Td w={170}>{time(entry.at, true)}</Table.Td>
      <Table.Td className="verbatim" miw={110}>
        <Anchor component={Link} to={`/fleet/${site}`}>
          {entry.site_name}
        </Anchor>{" "}
        <Text span c="dimmed" size="xs" style={{ whiteSpace: "nowrap" }}>
          #{entry.position}
        </Text>
      </Table.Td>
      <Table.Td className="verbatim" miw={110}>
        {["", "system"].includes(actor) ? "Deskhand" : name(actor)}
      </Table.Td>
      <Table.Td w={160}>{describe(entry.action)}</Table.Td>
      <Table.Td className="verbatim">
        {subject && (
          <Anchor
            component={Link}
            to={`?${new URLSearchParams({ site, subject }).toString()}`}
            underline="always"
            c="inherit"
          >
            {withNames(subject, name)}
          </Anchor>
        )}{" "}
        <Text span c="dimmed" size="xs">
          {withNames(entry.detail, name)}
        </Text>
      </Table.Td>
    </Table.Tr>
  );
}
