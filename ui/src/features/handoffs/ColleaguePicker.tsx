import { MultiSelect } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { useEmployees } from "../../api/session";
import { t } from "../../i18n";

type Props = { employee: Schemas["Profile"]; value?: string[]; onChange: (ids: string[]) => void; error?: ReactNode };

export const unknownColleague = () => t("Deleted, or hidden from you", "Excluído, ou oculto para você");

/** Whom an employee can hand work to. */
export function ColleaguePicker({ employee, value = [], onChange, error }: Props) {
  const [choosing, list] = useDisclosure();
  const known = useEmployees().data ?? [];
  const offered = known
    .filter(({ id, can_use, workspace, team }) => {
      const eligible = can_use && workspace === employee.workspace && (team || !employee.team);
      return id !== employee.id && (eligible || employee.colleagues.includes(id));
    })
    .map(({ id, name }) => ({ value: id, label: name }));
  const unknown = employee.colleagues
    .filter((id) => !known.some((other) => other.id === id))
    .map((id) => ({ value: id, label: unknownColleague() }));
  return (
    <MultiSelect
      label={t("Hands work to", "Repassa trabalho a")}
      description={t(
        "They do it with no more authority than this employee has, and ask before using a tool that it lacks",
        "Eles o fazem sem mais alçada do que este funcionário tem, e perguntam antes de usar uma ferramenta que ele não tem",
      )}
      searchable
      maxValues={20}
      dropdownOpened={choosing}
      onDropdownOpen={list.open}
      onDropdownClose={list.close}
      onOptionSubmit={list.close} // or the list would cover Save
      nothingFoundMessage={t("No other employee that you can use", "Nenhum outro funcionário que você possa usar")}
      data={[...offered, ...unknown]}
      value={value}
      onChange={onChange}
      error={error}
    />
  );
}
