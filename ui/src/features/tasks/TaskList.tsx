import { Badge, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { statusName } from "../../words";

export type Status = Schemas["TaskView"]["status"];

const colours: Partial<Record<Status, string>> = {
  running: "indigo",
  waiting_human: "yellow",
  waiting_external: "yellow",
  waiting_task: "indigo",
  done: "green",
  failed: "red",
};

export const StatusBadge = ({ status }: { status: Status }) => (
  <Badge color={colours[status] ?? "gray"}>{statusName(status)}</Badge>
);

export const titleOf = (task: Schemas["TaskView"]) =>
  task.readable ? task.title : t("A restricted task", "Uma tarefa restrita");

export const useTasks = (query: { employee?: string; project?: string; status?: Status[]; limit?: number }) =>
  usePages(["task", "list", query], (after) => must(api.GET("/api/tasks", { params: { query: { ...query, after } } })));

export function TaskList({ status, project, empty }: { status?: Status; project?: string; empty: string }) {
  const tasks = useTasks({ status: status && [status], project });
  return (
    <Stack gap="xs">
      <Loaded query={tasks}>
        {({ pages }) => (
          <Rows empty={empty}>
            {pages
              .flatMap((page) => page.items)
              .map((task) => (
                <TaskRow key={task.id} task={task} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={tasks} />
    </Stack>
  );
}

export function TaskRow({ task, note }: { task: Schemas["TaskView"]; note?: string }) {
  const { time } = useFormats();
  return (
    <Link to={`/tasks/${task.id}`} className="row">
      <Group wrap="nowrap" gap="sm">
        <Text truncate flex={1} fw={500}>
          {titleOf(task)}
        </Text>
        <StatusBadge status={task.status} />
        <Text c="dimmed" truncate w={110} visibleFrom="sm">
          {task.employee_name}
        </Text>
        <Text c="dimmed" size="xs" visibleFrom="xs">
          {time(task.updated)}
        </Text>
      </Group>
      {note && (
        <Text c="dimmed" size="xs" lineClamp={2} className="verbatim">
          {note}
        </Text>
      )}
    </Link>
  );
}
