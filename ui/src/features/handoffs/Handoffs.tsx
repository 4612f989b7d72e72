import { Anchor, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import type { Journal } from "../tasks/journal";
import { TaskRow } from "../tasks/TaskList";

/** Where a task came from, on that task's page. */
export function HandedOff({ task }: { task: Journal["task"] }) {
  const name = useNames();
  if (!task.from) return null;
  const giver = name(task.from.employees.at(-1));
  return (
    <span>
      <Anchor component={Link} to={`/tasks/${task.from.task}`} underline="always">
        {t(`Handed off by ${giver}`, `Repassada por ${giver}`)}
      </Anchor>{" "}
      ·
    </span>
  );
}

/** The tasks that a task handed off, if any. */
export function Handoffs({ task, entries }: Journal) {
  const any = entries.some(({ tool, outcome }) => tool === "handoff_task" && outcome === "ok");
  const handed = usePages(
    ["task", task.id, "handoffs"],
    (after) => must(api.GET("/api/tasks/{id}/handoffs", { params: { path: { id: task.id }, query: { after } } })),
    { enabled: any },
  );
  if (!any) return null;
  return (
    <Stack gap={4}>
      <Text fw={600}>
        {task.reason === "other_tasks"
          ? t("Waiting for what it handed off", "Esperando o que repassou")
          : t("What it handed off", "O que repassou")}
      </Text>
      <Loaded query={handed}>
        {({ pages }) => (
          <Rows empty={t("Those tasks are not shared with you.", "Essas tarefas não foram compartilhadas com você.")}>
            {pages
              .flatMap((page) => page.items)
              .map((child) => (
                <TaskRow key={child.id} task={child} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={handed} />
    </Stack>
  );
}
