import { Anchor, Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { t } from "../../i18n";
import { toolName } from "../../words";
import { useStandingTasks } from "./queries";
import { criterionName, triggerName } from "./words";

const colours = { met: "green", unmet: "red", unreported: "gray" };

/** What a task's page adds for a run. A deleted one has nothing. */
export function AboutRun({ task }: { task: Schemas["TaskView"] }) {
  const name = useNames();
  const navigate = useNavigate();
  const { time, money } = useFormats();
  const params = { path: { id: task.id } };
  const run = useQuery({
    queryKey: ["task", task.id, "run"],
    queryFn: () => must(api.GET("/api/runs/{id}", { params })),
  }).data;
  const standing = useStandingTasks().data?.find(({ id }) => id === run?.standing_task);
  const stop = useChange(() => must(api.POST("/api/runs/{id}/stop", { params })));
  const again = useChange(() => must(api.POST("/api/runs/{id}/again", { params })), {
    done: ({ id }) => navigate(`/tasks/${id}`),
  });
  const remove = useChange(() => must(api.DELETE("/api/runs/{id}", { params })), { done: () => navigate("/cockpit") });
  if (!run) return null;
  const facts = [
    triggerName(run.trigger),
    task.run?.started_by && name(task.run.started_by),
    run.readable && `${t("Actions:", "Ações:")} ${run.usage.actions ?? 0}`,
    run.usage.cost && money(run.usage.cost),
  ];
  return (
    <Paper p="sm">
      <Stack gap={6}>
        <Group gap="xs">
          <Text flex="1 1 200px">
            {standing && (
              <>
                <Anchor component={Link} to={`/standing/${standing.id}`} underline="always">
                  {t("Standing task", "Tarefa permanente")}
                </Anchor>
                {" · "}
              </>
            )}
            {facts.filter(Boolean).join(" · ")}
          </Text>
          {run.can_stop && !run.can_steer && (
            <Button size="xs" variant="default" onClick={() => stop.mutate()}>
              {t("Stop", "Parar")}
            </Button>
          )}
          {run.can_rerun && (
            <Button size="xs" variant="default" loading={again.isPending} onClick={() => again.mutate()}>
              {t("Run again", "Executar de novo")}
            </Button>
          )}
          {run.can_delete && (
            <Delete
              onConfirm={() => remove.mutate()}
              warning={t(
                "Its history and files are erased for good.",
                "O histórico e os arquivos são apagados para sempre.",
              )}
            />
          )}
        </Group>
        {run.criteria.map((criterion, i) => (
          <Group key={i} gap="xs" wrap="nowrap" align="baseline">
            <Badge color={colours[criterion.status]} flex="none">
              {criterionName(criterion.status)}
            </Badge>
            <Text className="verbatim">
              {criterion.text}
              {criterion.note && (
                <Text span c="dimmed">
                  {` · ${criterion.note}`}
                </Text>
              )}
            </Text>
          </Group>
        ))}
        {run.waits.map((wait) => (
          <Text key={wait.decision} c="dimmed" size="xs">
            {[
              wait.until
                ? t(
                    `Waited from ${time(wait.since)} to ${time(wait.until)}`,
                    `Esperou de ${time(wait.since)} a ${time(wait.until)}`,
                  )
                : t(`Waiting since ${time(wait.since)}`, `Esperando desde ${time(wait.since)}`),
              wait.tool && toolName(wait.tool),
              wait.by && name(wait.by),
            ]
              .filter(Boolean)
              .join(" · ")}
          </Text>
        ))}
      </Stack>
    </Paper>
  );
}
