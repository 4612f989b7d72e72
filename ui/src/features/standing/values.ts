import { newSpec } from "../schedules/cadence";
import type { Standing } from "./queries";

export const events = ["started", "completed", "needs_attention", "failed"] as const;
type Event = (typeof events)[number];

/** One picker holds members and teams, so a team's id has this before it. */
export const teamMark = "team:";

export function valuesOf(me: string, task?: Standing) {
  const told = (event: Event, usual: string[]) =>
    task
      ? [...(task.notify[event]?.members ?? []), ...(task.notify[event]?.teams ?? []).map((id) => teamMark + id)]
      : usual;
  return {
    title: task?.title ?? "",
    instruction: task?.instruction ?? "",
    scheduled: !task || !!task.schedule,
    ...(task?.schedule ? { schedule: task.schedule, timezone: task.timezone ?? "" } : newSpec()),
    folder: task?.folder || null,
    pattern: task?.pattern ?? "",
    criteria: task?.criteria.join("\n") ?? "",
    variables: task?.variables.map((each) => ({ name: each.name, default: each.default ?? "" })) ?? [],
    asks: task?.approval.on ?? false,
    words: task?.approval.words ?? "",
    started: told("started", []),
    completed: told("completed", []),
    needs_attention: told("needs_attention", [me]),
    failed: told("failed", [me]),
    remind_hours: String(task?.remind_hours ?? 24),
    actions: task?.limits.actions ?? 100,
    minutes: task?.limits.minutes ?? 60,
    cost: task?.limits.cost ?? "2",
  };
}

export type Values = ReturnType<typeof valuesOf>;

export function bodyOf(values: Values) {
  const audience = (event: Event) => ({
    members: values[event].filter((id) => !id.startsWith(teamMark)),
    teams: values[event].filter((id) => id.startsWith(teamMark)).map((id) => id.slice(teamMark.length)),
  });
  return {
    title: values.title,
    instruction: values.instruction,
    schedule: values.scheduled ? values.schedule : "",
    timezone: values.timezone,
    folder: values.folder ?? "",
    pattern: values.folder ? values.pattern : "",
    criteria: values.criteria.split("\n").filter((line) => line.trim()),
    variables: values.variables.filter(({ name }) => name),
    approval: { on: values.asks, words: values.words },
    notify: Object.fromEntries(events.map((event) => [event, audience(event)])),
    remind_hours: Number(values.remind_hours) as Standing["remind_hours"],
    limits: {
      actions: Number(values.actions),
      minutes: Number(values.minutes),
      cost: values.cost.trim().replace(",", "."),
    },
  };
}
