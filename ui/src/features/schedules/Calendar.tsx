import { ActionIcon, Badge, Group, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Form, Page, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { CalendarFields, noRules } from "./CalendarFields";
import { weekdayName } from "./words";

const originName = words({
  national: ["National", "Nacional"],
  hub: ["From the hub", "Do hub"],
  site: ["Local", "Local"],
});

export default function Calendar() {
  const calendar = useQuery({ queryKey: ["calendar"], queryFn: () => must(api.GET("/api/calendar")) });
  return (
    <Page
      title={t("Business calendar", "Calendário de dias úteis")}
      about={t(
        "Schedules on business days follow it, and move when it changes.",
        "As agendas em dias úteis o seguem, e mudam quando ele muda.",
      )}
    >
      <Loaded query={calendar}>{(saved) => <CalendarForm key={saved.version} saved={saved} />}</Loaded>
      <Year />
    </Page>
  );
}

function CalendarForm({ saved }: { saved: Schemas["Calendar"] }) {
  const form = useForm({
    initialValues: { ...noRules, ...saved },
    validate: { workdays: (days) => days.length === 0 && t("Choose at least one.", "Escolha ao menos um.") },
  });
  const save = useChange(
    () => must(api.PUT("/api/calendar", { params: { header: ifMatch(saved.version) }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <CalendarFields value={form.values} onChange={form.setValues} hub={saved.hub} errors={form.errors} />
    </Form>
  );
}

function Year() {
  const { date } = useFormats();
  const [year, setYear] = useState(new Date().getFullYear());
  const holidays = useQuery({
    queryKey: ["calendar", year],
    queryFn: () => must(api.GET("/api/calendar/holidays", { params: { query: { year } } })),
  });
  const step = (by: number, label: string, Symbol: typeof IconChevronLeft) => (
    <ActionIcon variant="default" aria-label={label} onClick={() => setYear(year + by)}>
      <Symbol size={16} />
    </ActionIcon>
  );
  return (
    <Section
      title={t(`Holidays in ${year}`, `Feriados em ${year}`)}
      actions={
        <>
          {step(-1, t("Year before", "Ano anterior"), IconChevronLeft)}
          {step(1, t("Year after", "Ano seguinte"), IconChevronRight)}
        </>
      }
    >
      <Loaded query={holidays}>
        {({ items }) => (
          <Rows empty={t("None. Choose a country, or add your own.", "Nenhum. Escolha um país ou adicione os seus.")}>
            {items.map((holiday, i) => (
              <Group key={i} className="row" display="flex" gap="xs">
                <Text w={130} c="dimmed">
                  {date(holiday.date)} {weekdayName(new Date(holiday.date).getUTCDay(), "short")}
                </Text>
                <Text flex="1 1 120px" className="verbatim">
                  {holiday.name}
                </Text>
                {holiday.worked && <Badge>{t("Worked", "Trabalhado")}</Badge>}
                <Badge color="gray">{originName(holiday.origin)}</Badge>
              </Group>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
