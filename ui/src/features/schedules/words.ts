import { useFormats, useSession } from "../../api/session";
import { currentLanguage, t, words } from "../../i18n";
import { read, type Kind, type Spec } from "./cadence";

export const cadenceName = words<Kind>({
  interval: ["Several times a day", "Várias vezes ao dia"],
  daily: ["Every day", "Todo dia"],
  weekdays: ["Weekdays", "De segunda a sexta"],
  business_days: ["Every business day", "Todo dia útil"],
  weekly: ["Every week", "Toda semana"],
  month_day: ["Every month, on a day", "Todo mês, em um dia"],
  month_weekday: ["Every month, on a weekday", "Todo mês, em um dia da semana"],
  month_end: ["Every month, on its last day", "Todo mês, no último dia"],
  month_business_day: ["Every month, on a business day", "Todo mês, em um dia útil"],
  once: ["Once", "Uma vez"],
  cron: ["Advanced (cron)", "Avançado (cron)"],
});

/** Monday first, with 0 for Sunday. */
export const week = [1, 2, 3, 4, 5, 6, 0];

// 1 January 2023 was a Sunday.
export const weekdayName = (weekday: number, width: "long" | "short" = "long") =>
  new Date(2023, 0, 1 + weekday).toLocaleDateString(currentLanguage(), { weekday: width });

const suffixes: Record<string, string> = { one: "st", two: "nd", few: "rd" };

/** A place in an order, from its end when negative. */
export function ordinal(n: number, feminine = false): string {
  const last = t("last", feminine ? "última" : "último");
  if (n === -1) return last;
  if (n < 0) return t(`${ordinal(-n)} to last`, `${ordinal(-n, feminine)} de trás para frente`);
  return n + t(suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(n)] ?? "th", feminine ? "ª" : "º");
}

/** In Portuguese, Saturday and Sunday are masculine and the other days feminine. */
export const isFeminine = (weekday: number) => weekday % 6 !== 0;

export function intervalName(minutes: number) {
  if (minutes < 60) return t(`Every ${minutes} minutes`, `A cada ${minutes} minutos`);
  return minutes === 60
    ? t("Every hour", "A cada hora")
    : t(`Every ${minutes / 60} hours`, `A cada ${minutes / 60} horas`);
}

export const businessDayName = (n: number) =>
  n < -1
    ? t(`${ordinal(n)} business day`, `${ordinal(-n)} dia útil de trás para frente`)
    : t(`${ordinal(n)} business day`, `${ordinal(n)} dia útil`);

function inWords(schedule: string, formatDate: (day: string) => string) {
  const { kind, time, minutes, weekday, day, nth, businessDay, date } = read(schedule);
  if (kind === "cron") return undefined;
  if (kind === "interval") return intervalName(minutes);
  const [name, feminine] = [weekdayName(weekday), isFeminine(weekday)];
  const monthly = (what: string, article = "no") => t(`Every month on the ${what}`, `Todo mês, ${article} ${what}`);
  const days = {
    daily: cadenceName(kind),
    weekdays: cadenceName(kind),
    business_days: cadenceName(kind),
    weekly: t(`Every ${name}`, `${feminine ? "Toda" : "Todo"} ${name}`),
    month_day: monthly(t(ordinal(day), `dia ${day}`)),
    month_weekday: monthly(`${ordinal(nth, feminine)} ${name}`, feminine ? "na" : "no"),
    month_end: monthly(t("last day", "último dia")),
    month_business_day: monthly(businessDayName(businessDay)),
    once: t(`Once, on ${formatDate(date)}`, `Uma vez, em ${formatDate(date)}`),
  }[kind];
  return t(`${days} at ${time}`, `${days}, às ${time}`);
}

/**
 * Labels a schedule in the reader's language, with its time zone where that is not the site's.
 * Cron that the form has no words for shows its author's own label, or else as it is.
 */
export function useScheduleLabel() {
  const { site } = useSession();
  const { date } = useFormats();
  return ({ schedule = "", timezone }: Partial<Spec>, own?: string) =>
    (inWords(schedule, date) ?? (own || schedule)) + (timezone && timezone !== site.timezone ? ` (${timezone})` : "");
}
