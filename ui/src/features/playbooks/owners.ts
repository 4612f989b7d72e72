import { choices, useEmployees, useMembers } from "../../api/session";
import { t } from "../../i18n";
import { useQueues } from "../queues/queries";

/** The choices of a step's owner. */
export function useOwners() {
  const group = (name: string, kind: string, items?: Parameters<typeof choices>[0]) => ({
    group: name,
    items: choices(items).map(({ value, label }) => ({ value: `${kind}:${value}`, label })),
  });
  const team = { value: "team", label: t("Anyone in the team", "Qualquer pessoa da equipe") };
  const employees = useEmployees().data?.filter(({ access }) => access === "team");
  const people = group(t("People", "Pessoas"), "person", useMembers().data);
  const queues = useQueues().data?.filter(({ can_send }) => can_send);
  return [
    group(t("Employees", "Funcionários"), "employee", employees),
    { ...people, items: [team, ...people.items] },
    group(t("Queues", "Filas"), "queue", queues),
  ];
}
