import { Checkbox, Group, Select, SimpleGrid, Stack, TagsInput, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";
import { Add, Remove } from "../../components/Buttons";
import { zones } from "../../components/LocaleFields";
import { currentLanguage, t } from "../../i18n";
import { week, weekdayName } from "./words";

export type Rules = Required<Schemas["CalendarRules"]>;
type Holiday = Rules["holidays"][number];

export const noRules: Rules = {
  country: "",
  timezone: "",
  workdays: [],
  opens: "",
  closes: "",
  holidays: [],
  worked: [],
};

function countryName(code: string) {
  const [country = "", state] = code.split("-");
  const name = new Intl.DisplayNames(currentLanguage(), { type: "region" }).of(country) ?? code;
  return state ? `${name} (${state})` : name;
}

type Props = {
  value: Rules;
  onChange: (rules: Rules) => void;
  /** At a site, what its hub sets. A hub's own form has none, and may leave anything to the site. */
  hub?: Partial<Rules>;
  errors?: Record<string, unknown>;
};

/** The calendar's settings, at a site and in a hub's policy. */
export function CalendarFields({ value, onChange, hub, errors = {} }: Props) {
  const countries = useQuery({
    queryKey: ["countries"],
    queryFn: () => must(api.GET("/api/calendar/countries")),
  }).data?.items;
  const change = (part: Partial<Rules>) => onChange({ ...value, ...part });
  const open = t("Left to the site", "A critério da instalação");
  const byHub = t("The hub sets this", "Definido pelo hub");
  const field = (name: "country" | "timezone" | "opens" | "closes") => ({
    disabled: !!hub?.[name],
    description: hub?.[name] && byHub,
    inputWrapperOrder: ["label" as const, "input" as const, "description" as const, "error" as const],
    error: errors[name] as string,
  });
  return (
    <Stack gap="sm">
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select
          label={t("National holidays", "Feriados nacionais")}
          placeholder={hub ? t("None", "Nenhum") : open}
          searchable
          allowDeselect
          data={countries
            ?.map(({ code }) => ({ value: code, label: countryName(code) }))
            .sort((a, b) => a.label.localeCompare(b.label))}
          value={value.country || null}
          onChange={(country) => change({ country: country ?? "" })}
          {...field("country")}
        />
        <Select
          label={t("Time zone", "Fuso horário")}
          placeholder={hub ? t("The site's", "O da instalação") : open}
          searchable
          allowDeselect
          data={zones(value.timezone)}
          value={value.timezone || null}
          onChange={(timezone) => change({ timezone: timezone ?? "" })}
          {...field("timezone")}
        />
        {(["opens", "closes"] as const).map((name) => (
          <TextInput
            key={name}
            type="time"
            label={name === "opens" ? t("Work starts", "Início do expediente") : t("Work ends", "Fim do expediente")}
            value={value[name]}
            onChange={(event) => change({ [name]: event.currentTarget.value })}
            {...field(name)}
          />
        ))}
      </SimpleGrid>
      <Checkbox.Group
        label={t("Working days", "Dias de trabalho")}
        description={hub?.workdays?.length ? byHub : value.workdays.length === 0 && !hub && open}
        error={errors.workdays as string}
        value={value.workdays.map(String)}
        onChange={(days) => change({ workdays: days.map(Number) })}
      >
        <Group mt={6}>
          {week.map((day) => (
            <Checkbox
              key={day}
              value={String(day)}
              label={weekdayName(day, "short")}
              disabled={!!hub?.workdays?.length}
            />
          ))}
        </Group>
      </Checkbox.Group>
      <TagsInput
        label={t("Holidays that are worked", "Feriados trabalhados")}
        description={t(
          "Pick a national holiday, or type one date as in 2027-11-15.",
          "Escolha um feriado nacional ou digite uma data, como 2027-11-15.",
        )}
        splitChars={[]}
        data={countries?.find(({ code }) => code === value.country)?.holidays}
        error={Object.entries(errors).find(([name]) => name.startsWith("worked"))?.[1] as string}
        value={value.worked}
        onChange={(worked) => change({ worked })}
      />
      {value.holidays.map((holiday, i) => (
        <HolidayRow
          key={i}
          holiday={holiday}
          onChange={(next) =>
            change({ holidays: next ? value.holidays.with(i, next) : value.holidays.toSpliced(i, 1) })
          }
        />
      ))}
      <Add onClick={() => change({ holidays: [...value.holidays, { date: "", name: "" }] })}>
        {t("Add a holiday", "Adicionar um feriado")}
      </Add>
    </Stack>
  );
}

function HolidayRow({ holiday, onChange }: { holiday: Holiday; onChange: (next?: Holiday) => void }) {
  const yearly = holiday.date.length === 5;
  const year = holiday.date === "02-29" ? 2028 : new Date().getFullYear();
  const date = yearly ? `${year}-${holiday.date}` : holiday.date;
  const set = (day: string, everyYear: boolean) => onChange({ ...holiday, date: everyYear ? day.slice(-5) : day });
  return (
    <Group gap="xs" align="flex-end">
      <TextInput
        type="date"
        required
        max="9999-12-31"
        label={t("Holiday", "Feriado")}
        value={date}
        onChange={(event) => set(event.currentTarget.value, yearly)}
      />
      <TextInput
        flex="1 1 140px"
        label={t("Its name", "Nome")}
        maxLength={120}
        value={holiday.name}
        onChange={(event) => onChange({ ...holiday, name: event.currentTarget.value })}
      />
      <Checkbox
        mb={8}
        label={t("Every year", "Todo ano")}
        disabled={!date}
        checked={yearly}
        onChange={(event) => set(date, event.currentTarget.checked)}
      />
      <Remove onClick={() => onChange()} />
    </Group>
  );
}
