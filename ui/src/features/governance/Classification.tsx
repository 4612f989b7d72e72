import { Badge, Select } from "@mantine/core";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { classificationName } from "../../words";

type Level = Schemas["ClassificationClearance"]["max_classification"];
type Props = { label: string; level: Level; save?: (level: Level) => Promise<unknown> };

/** A level, which those who may change it can raise, and admins can lower. */
export function LevelPicker({ label, level, save }: Props) {
  const { can } = useSession();
  const change = useChange(async (chosen: Level) => save?.(chosen), { saved: true });
  if (!save) return <Badge color="gray">{classificationName(level)}</Badge>;
  const lowest = can("configure") ? 0 : classificationName.codes.indexOf(level);
  return (
    <Select
      size="xs"
      w={124}
      aria-label={label}
      title={lowest > 0 ? t("Only an admin can lower it", "Só um administrador pode baixá-la") : label}
      value={change.isPending ? change.variables : level}
      data={classificationName.options().map((option, i) => ({ ...option, disabled: i < lowest }))}
      onChange={(chosen) => chosen && change.mutate(chosen)}
    />
  );
}

export function TaskLevel({ task }: { task: Schemas["TaskView"] }) {
  const save = (classification: Level) =>
    must(api.PUT("/api/tasks/{id}/classification", { params: { path: { id: task.id } }, body: { classification } }));
  return (
    task.classification && (
      <LevelPicker
        label={t("Classification", "Classificação")}
        level={task.classification}
        save={task.can_steer ? save : undefined}
      />
    )
  );
}

type FileProps = { id: string; name: string; level: Level; editable: boolean };

export function FileLevel({ id, name, level, editable }: FileProps) {
  const save = (classification: Level) =>
    must(api.PUT("/api/files/{id}/classification", { params: { path: { id } }, body: { classification } }));
  return (
    <LevelPicker
      label={t(`Classification of ${name}`, `Classificação de ${name}`)}
      level={level}
      save={editable ? save : undefined}
    />
  );
}

/** A change of level, in a task's conversation. */
export function classified(who: string, entry: Schemas["TaskEntry"]) {
  const level = classificationName(entry.classification).toLowerCase();
  const file = entry.files?.[0];
  return t(
    `${who} classified ${file ?? "the task"} as ${level}`,
    `${who} mudou a classificação ${file ? `de ${file}` : "da tarefa"} para “${level}”`,
  );
}
