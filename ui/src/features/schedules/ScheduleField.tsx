import { Select, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { zones } from "../../components/LocaleFields";
import { t } from "../../i18n";
import { intervals, read, write, type Cadence, type Kind, type Spec } from "./cadence";
import { Moments } from "./Moments";
import { businessDayName, cadenceName, intervalName, isFeminine, ordinal, week, weekdayName } from "./words";

type Props = {
  value: Spec;
  onChange: (spec: Spec) => void;
  /** Why the schedule was refused when it was saved. */
  error?: string;
  /** The fewest minutes between two moments. */
  closest?: number;
};

const upTo = (n: number) => Array.from({ length: n }, (_, i) => i + 1);

/** Chooses a cadence and a time zone, and shows the next moments. */
export function ScheduleField({ value, onChange, error, closest = 5 }: Props) {
  // The form keeps more than the schedule says: a half-typed date, or cron that happens to spell a simple cadence.
  const [typed, setTyped] = useState(() => read(value.schedule));
  const cadence = write(typed) === value.schedule ? typed : read(value.schedule);
  const { kind } = cadence;
  const change = (part: Partial<Cadence>) => {
    const next = { ...cadence, cron: value.schedule, ...part };
    setTyped(next);
    onChange({ timezone: value.timezone, schedule: write(next) });
  };
  const pick = (
    field: "minutes" | "weekday" | "day" | "nth" | "businessDay",
    label: string,
    values: number[],
    name: (n: number) => string,
  ) => (
    <Select
      label={label}
      allowDeselect={false}
      data={[...new Set([...values, cadence[field]])].map((n) => ({ value: String(n), label: name(n) }))}
      value={String(cadence[field])}
      onChange={(n) => change({ [field]: Number(n) })}
    />
  );
  const text = (field: "time" | "date" | "cron", label: string) => (
    <TextInput
      label={label}
      type={field === "cron" ? "text" : field}
      placeholder={field === "cron" ? "0 9 * * 1-5" : undefined}
      value={cadence[field]}
      onChange={(event) => change({ [field]: event.currentTarget.value })}
    />
  );
  const allowed = intervals.filter((minutes) => minutes >= closest);
  return (
    <Stack gap="xs">
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="xs">
        <Select
          label={t("Repeat", "Repetir")}
          allowDeselect={false}
          maxDropdownHeight={400}
          data={cadenceName.options()}
          value={kind}
          onChange={(next) => change({ kind: next as Kind })}
        />
        {kind === "interval" && pick("minutes", t("How often", "Frequência"), allowed, intervalName)}
        {kind === "month_weekday" &&
          pick("nth", t("Which", "Qual"), [1, 2, 3, 4, -1], (n) => ordinal(n, isFeminine(cadence.weekday)))}
        {(kind === "weekly" || kind === "month_weekday") &&
          pick("weekday", t("Weekday", "Dia da semana"), week, weekdayName)}
        {kind === "month_day" && pick("day", t("Day of the month", "Dia do mês"), upTo(28), String)}
        {kind === "month_business_day" &&
          pick("businessDay", t("Business day", "Dia útil"), [...upTo(20), -5, -4, -3, -2, -1], businessDayName)}
        {kind === "once" && text("date", t("Date", "Data"))}
        {kind === "cron" &&
          text("cron", t("Minute, hour, day, month, weekday", "Minuto, hora, dia, mês, dia da semana"))}
        {kind !== "cron" && kind !== "interval" && text("time", t("Time of day", "Horário"))}
        <Select
          label={t("Time zone", "Fuso horário")}
          searchable
          allowDeselect={false}
          data={zones(value.timezone)}
          value={value.timezone}
          onChange={(timezone) => onChange({ schedule: value.schedule, timezone: timezone ?? value.timezone })}
        />
      </SimpleGrid>
      <Moments spec={value} closest={closest} error={error} />
    </Stack>
  );
}
