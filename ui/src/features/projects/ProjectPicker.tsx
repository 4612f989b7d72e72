import { Select } from "@mantine/core";
import { t } from "../../i18n";
import { useProjects } from "./queries";

/** Chooses a new task's project, and says who will then read the task. It is left out for a member who has none. */
export function ProjectPicker({ value, onChange }: { value: string; onChange: (id: string) => void }) {
  const projects = useProjects().data?.filter(({ can_assign }) => can_assign) ?? [];
  const chosen = projects.find(({ id }) => id === value);
  if (projects.length === 0 && !value) return null;
  const readers = chosen?.confidential
    ? t("Only you and its members will read this task.", "Só você e os membros dele lerão esta tarefa.")
    : t("Its members will read this task too.", "Os membros dele também lerão esta tarefa.");
  const waits = t("Its budget is used up, so the task will wait.", "O orçamento acabou, então a tarefa vai esperar.");
  return (
    <Select
      size="xs"
      maw={360}
      searchable
      clearable
      clearButtonProps={{ "aria-label": t("No project", "Sem projeto") }}
      aria-label={t("Project", "Projeto")}
      placeholder={t("No project", "Sem projeto")}
      description={chosen && (chosen.over_budget ? `${readers} ${waits}` : readers)}
      inputWrapperOrder={["input", "description"]}
      data={projects.map(({ id, name }) => ({ value: id, label: name }))}
      value={value || null}
      onChange={(id) => onChange(id ?? "")}
    />
  );
}
