export const dayMillis = 86_400_000;

/** When a day, or one so many days later, begins in a time zone. What is no date is passed on, for the server to refuse. */
export function startOf(day: string, timeZone?: string, later = 0) {
  const midnight = Date.parse(day) + later * dayMillis;
  // Swedish happens to write the ISO order.
  const past = (moment: number) =>
    Date.parse(`${new Date(moment).toLocaleString("sv", { timeZone }).replace(" ", "T")}Z`) - midnight;
  const guess = midnight - past(midnight);
  const mended = guess - past(guess); // the offset may change in between
  const start = past(mended) < 0 ? guess : mended; // and midnight itself may be skipped
  return Number.isNaN(start) ? day : new Date(start).toISOString();
}
