/** A schedule as the API has it. */
export type Spec = { schedule: string; timezone: string };

/** A schedule as the form has it. Every field stays filled, so changing the kind keeps the time. */
export type Cadence = {
  kind: Kind;
  time: string;
  minutes: number;
  weekday: number;
  day: number;
  /** 1 to 4, or -1 for the last. */
  nth: number;
  /** Negative from the month's end. */
  businessDay: number;
  date: string;
  cron: string;
};

export type Kind =
  | "interval"
  | "daily"
  | "weekdays"
  | "business_days"
  | "weekly"
  | "month_day"
  | "month_weekday"
  | "month_end"
  | "month_business_day"
  | "once"
  | "cron";

export const intervals = [5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720];

export const detectedZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** What a new form starts with: weekday mornings, where the member is. */
export const newSpec = (schedule = "0 9 * * 1-5"): Spec => ({ schedule, timezone: detectedZone() });

function every(minutes: number) {
  if (minutes < 60) return `*/${minutes} * * * *`;
  return minutes === 60 ? "0 * * * *" : `0 */${minutes / 60} * * *`;
}

export function write({ kind, time, minutes, weekday, day, nth, businessDay, date, cron }: Cadence): string {
  if (kind === "cron") return cron;
  if (kind === "interval") return every(minutes);
  if (!time || (kind === "once" && !date)) return "";
  const at = time.split(":").map(Number).reverse().join(" ");
  return {
    daily: `${at} * * *`,
    weekdays: `${at} * * 1-5`,
    business_days: `@bdaily ${time}`,
    weekly: `${at} * * ${weekday}`,
    month_day: `${at} ${day} * *`,
    month_weekday: `${at} * * ${weekday}#${nth < 0 ? "L" : nth}`,
    month_end: `${at} L * *`,
    month_business_day: `@bd ${businessDay} ${time}`,
    once: `@once ${date} ${time}`,
  }[kind];
}

const at = String.raw`(?<minute>\d\d?) (?<hour>\d\d?)`;
const clock = String.raw`(?<hour>\d\d?):(?<minute>\d\d)`;

const spellings: [Kind, string][] = [
  ["daily", String.raw`${at} \* \* \*`],
  ["weekdays", String.raw`${at} \* \* (1-5|MON-FRI)`],
  ["weekly", String.raw`${at} \* \* (?<weekday>[0-7])`],
  ["month_day", String.raw`${at} (?<day>[1-9]|1\d|2[0-8]) \* \*`],
  ["month_weekday", String.raw`${at} \* \* (?<weekday>[0-7])#(?<nth>[1-4L])`],
  ["month_end", String.raw`${at} L \* \*`],
  ["business_days", `@bdaily ${clock}`],
  ["month_business_day", String.raw`@bd (?<businessDay>-?\d+) ${clock}`],
  ["once", String.raw`@once (?<date>\d{4}-\d\d-\d\d)[ T]${clock}`],
];

/** The cadence that a schedule spells, or else cron. */
export function read(schedule: string): Cadence {
  const minutes = intervals.find((each) => every(each) === schedule);
  const found = spellings
    .map(([kind, pattern]) => ({ kind, parts: new RegExp(`^${pattern}$`, "i").exec(schedule)?.groups }))
    .find(({ parts }) => parts);
  const { hour = "9", minute = "0", weekday = 1, day = 1, nth = 1, businessDay = 1, date = "" } = found?.parts ?? {};
  return {
    kind: found?.kind ?? (minutes ? "interval" : "cron"),
    time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`,
    minutes: minutes ?? 60,
    weekday: Number(weekday) % 7,
    day: Number(day),
    nth: Number(nth) || -1,
    businessDay: Number(businessDay),
    date,
    cron: schedule,
  };
}
