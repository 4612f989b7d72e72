import { Select, SimpleGrid } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { hub, must, type HubSchemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { Bars } from "./Bars";
import { dayMillis } from "./days";
import { useFilters } from "./filters";
import { refetchInterval } from "./queries";
import { SitePicker } from "./SitePicker";

const periods = [7, 30, 90, 365];

const lastDays = (count: number) =>
  Array.from({ length: count }, (_, i) =>
    new Date(Date.now() - (count - 1 - i) * dayMillis).toISOString().slice(0, 10),
  );

export default function Usage() {
  const [{ site, days }, filter] = useFilters("site", "days");
  const period = periods.find((each) => each === Number(days)) ?? 30;
  const usage = useQuery({
    queryKey: ["hub", "usage", site, period],
    async queryFn() {
      const calendar = lastDays(period);
      const counted = await must(hub.GET("/api/hub/usage", { params: { query: { site, from: calendar[0] } } }));
      // A site whose clock is ahead has days that have not come yet.
      return { ...counted, calendar: [...new Set([...calendar, ...counted.days.map(({ day }) => day)])] };
    },
    refetchInterval,
  });
  return (
    <Page title={t("Usage", "Uso")}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        <SitePicker value={site} onChange={(next) => filter({ site: next })} />
        <Select
          label={t("Period", "Período")}
          data={periods.map((value) => ({ value, label: t(`Last ${value} days`, `Últimos ${value} dias`) }))}
          value={period}
          onChange={(next) => filter({ days: String(next) })}
        />
      </SimpleGrid>
      <Loaded query={usage}>{(counted) => <Charts {...counted} />}</Loaded>
    </Page>
  );
}

type Day = HubSchemas["HubDay"];

function Charts({ calendar, days, months }: HubSchemas["HubUsage"] & { calendar: string[] }) {
  const { date } = useFormats();
  const byDay = new Map(days.map((day) => [day.day, day]));
  const daily = (count: Exclude<keyof Day, "day">, label: string, colour = "indigo") => ({
    label,
    colour,
    data: calendar.map((day) => byDay.get(day)?.[count] ?? 0),
  });
  const monthly = (count: "calls" | "input_tokens" | "output_tokens", label: string, colour = "indigo") => ({
    label,
    colour,
    data: months.map((month) => month[count]),
  });
  const [dayLabels, monthLabels] = [calendar.map(date), months.map(({ month }) => month)];
  return (
    <>
      <Section
        title={t("Work by day", "Trabalho por dia")}
        about={t(
          "Counted from the sites' audit logs. Days are in UTC.",
          "Contado nos registros de auditoria das instalações. Os dias são em UTC.",
        )}
      >
        {days.length === 0 ? (
          <Rows empty={t("Nothing has arrived for this period.", "Nada chegou para este período.")}>{[]}</Rows>
        ) : (
          <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
            <Bars
              title={t("Tasks", "Tarefas")}
              labels={dayLabels}
              series={[
                daily("tasks_done", t("Done", "Concluídas")),
                daily("tasks_failed", t("Failed", "Com falha"), "orange"),
              ]}
            />
            <Bars
              title={t("Actions and decisions", "Ações e decisões")}
              labels={dayLabels}
              series={[
                daily("writes", t("Outside changes", "Alterações externas")),
                daily("decisions", t("Decisions", "Decisões"), "teal"),
              ]}
            />
            <Bars
              title={t("Model turns", "Turnos do modelo")}
              labels={dayLabels}
              series={[daily("turns", t("Turns", "Turnos"))]}
            />
            <Bars
              title={t("Audit entries", "Entradas de auditoria")}
              labels={dayLabels}
              series={[daily("entries", t("Entries", "Entradas"))]}
            />
          </SimpleGrid>
        )}
      </Section>
      <Section
        title={t("Models by month", "Modelos por mês")}
        about={t(
          "Every month that the sites report, whatever the period.",
          "Todos os meses que as instalações informam, seja qual for o período.",
        )}
      >
        {months.length === 0 ? (
          <Rows empty={t("No use of a model has been reported.", "Nenhum uso de modelo foi informado.")}>{[]}</Rows>
        ) : (
          <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
            <Bars
              title={t("Tokens", "Tokens")}
              labels={monthLabels}
              series={[
                monthly("input_tokens", t("Read", "Lidos")),
                monthly("output_tokens", t("Written", "Escritos"), "teal"),
              ]}
            />
            <Bars
              title={t("Model calls", "Chamadas ao modelo")}
              labels={monthLabels}
              series={[monthly("calls", t("Calls", "Chamadas"))]}
            />
          </SimpleGrid>
        )}
      </Section>
    </>
  );
}
