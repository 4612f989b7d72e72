import { randomKey } from "../../api/client";
import { useSession, useTeams } from "../../api/session";
import { plain } from "../../words";
import type { Playbook, Step } from "./queries";
import { start } from "./words";

/** A step as the form has it. deadline is only what it counts from, and a new step's key starts with a plus. */
export type StepValues = Required<Omit<Step, "owner_name">> & { days: number | string };

export function stepValues(step: Partial<Step>): StepValues {
  const [deadline = "", days = "1"] = (step.deadline ?? "").split("+");
  const { key = `+${randomKey()}`, title = "", owner = "", instructions = "", done_criteria = "" } = step;
  const { depends_on = [], evidence = [] } = step;
  return { key, title, owner, instructions, done_criteria, depends_on, evidence, deadline, days: Number(days) };
}

export const valuesOf = (playbook: Partial<Playbook>) => ({
  title: playbook.title ?? "",
  team: playbook.team ?? "",
  run_title: playbook.run_title ?? "",
  classification: playbook.classification ?? "internal",
  schedule: playbook.schedule ?? "",
  timezone: playbook.timezone ?? "",
  scheduled: !!playbook.schedule,
  steps: (playbook.steps ?? [{}]).map(stepValues),
});

export type Values = ReturnType<typeof valuesOf>;

/** A key made of a title. One with no Latin letter or digit gets a number. */
export const keyOf = (title: string) =>
  plain(title)
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 56)
    .replace(/^-|-$/g, "") || randomKey();

/** Gives new steps their keys, which then stay through every change of title. */
export function bodyOf({ scheduled, steps, ...rest }: Values) {
  const taken = new Set([start, ...steps.map(({ key }) => key)]);
  const keys = new Map<string, string>();
  for (const { key, title } of steps.filter((step) => step.key.startsWith("+"))) {
    const wanted = keyOf(title);
    let free = wanted;
    for (let n = 2; taken.has(free); n++) free = `${wanted}-${n}`;
    taken.add(free);
    keys.set(key, free);
  }
  const settled = (key: string) => keys.get(key) ?? key;
  return {
    ...rest,
    schedule: scheduled ? rest.schedule : "",
    steps: steps.map(({ days, ...step }) => ({
      ...step,
      key: settled(step.key),
      depends_on: step.depends_on.map(settled),
      deadline: step.deadline && `${settled(step.deadline)}+${days}`,
    })),
  };
}

/** Those that waited for a removed step wait for what it did, and count from where it did. */
export const without = (steps: StepValues[], gone: StepValues) =>
  steps
    .filter(({ key }) => key !== gone.key)
    .map((step) => ({
      ...step,
      depends_on: [...new Set(step.depends_on.flatMap((key) => (key === gone.key ? gone.depends_on : key)))],
      ...(step.deadline === gone.key && { deadline: gone.deadline, days: Number(gone.days) + Number(step.days) }),
    }));

/** The teams for which the member may write playbooks. */
export function useWritersTeams() {
  const { me, can } = useSession();
  return useTeams().data?.filter((team) => can("change") || [team.maintainers, team.developers].flat().includes(me.id));
}
