import { Anchor, Badge, Box, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { useFormats } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { useScheduleLabel } from "../schedules/words";
import { OnOff, RunNow } from "./Controls";
import { useStandingTasks, type Standing } from "./queries";
import { hindranceName } from "./words";

/** What starts a standing task, and what it does next. */
export function useTriggers() {
  const label = useScheduleLabel();
  const { time } = useFormats();
  return (task: Standing) =>
    [
      task.schedule && label(task),
      task.folder && t("When a file arrives", "Quando chega um arquivo"),
      task.webhook && "Webhook",
      task.next_run && `${t("Next:", "Próxima:")} ${time(task.next_run)}`,
      task.queued > 0 && t(`${task.queued} in the queue`, `${task.queued} na fila`),
    ]
      .filter(Boolean)
      .join(" · ") || t("Only by hand", "Só manualmente");
}

export function StandingList({ employee, empty }: { employee?: string; empty: string }) {
  const triggers = useTriggers();
  return (
    <Loaded query={useStandingTasks(employee)}>
      {(tasks) => (
        <Rows empty={empty}>
          {[...tasks]
            .sort((a, b) => a.title.localeCompare(b.title))
            .map((task) => (
              <div key={task.id} className="row">
                <Group gap="sm">
                  <OnOff task={task} />
                  <Box flex="1 1 200px" miw={0}>
                    <Anchor component={Link} to={`/standing/${task.id}`} fw={600} c="inherit" className="verbatim">
                      {task.title}
                    </Anchor>
                    <Text c="dimmed" size="xs">
                      {!employee && `${task.employee_name} · `}
                      {triggers(task)}
                    </Text>
                  </Box>
                  {task.blocked && <Badge color="yellow">{hindranceName(task.blocked)}</Badge>}
                  {task.folder_problem && <Badge color="red">{t("Folder problem", "Problema na pasta")}</Badge>}
                  <RunNow task={task} />
                </Group>
              </div>
            ))}
        </Rows>
      )}
    </Loaded>
  );
}
