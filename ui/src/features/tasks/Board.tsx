import { Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { Link } from "react-router";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More } from "../../components/Loaded";
import { t } from "../../i18n";
import { StatusBadge, titleOf, useTasks, type Status } from "./TaskList";

export const Board = ({ employee }: { employee: string }) => (
  <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} spacing="xs">
    <Column
      employee={employee}
      title={t("In progress", "Em andamento")}
      statuses={["queued", "running", "waiting_external", "waiting_task"]}
    />
    <Column employee={employee} title={t("Needs a person", "Aguarda uma pessoa")} statuses={["waiting_human"]} />
    <Column employee={employee} title={t("Done", "Concluídas")} statuses={["done"]} />
    <Column
      employee={employee}
      title={t("Failed or stopped", "Com falha ou paradas")}
      statuses={["failed", "stopped"]}
    />
  </SimpleGrid>
);

function Column({ employee, title, statuses }: { employee: string; title: string; statuses: Status[] }) {
  const tasks = useTasks({ employee, status: statuses, limit: 10 });
  const name = useNames();
  const { time } = useFormats();
  return (
    <Stack component="section" aria-label={title} gap={6} p={8} className="quiet" bdrs="md">
      <Title order={2} fz="xs" px={4}>
        {title}
      </Title>
      <Loaded query={tasks}>
        {({ pages }) =>
          pages[0]?.items.length === 0 ? (
            <Text c="dimmed" size="xs" px={4}>
              {t("None", "Nenhuma")}
            </Text>
          ) : (
            pages
              .flatMap((page) => page.items)
              .map((task) => (
                <Paper key={task.id} style={{ overflow: "hidden" }}>
                  <Link to={`/tasks/${task.id}`} className="row">
                    <Text fw={500} lineClamp={3} className="verbatim">
                      {titleOf(task)}
                    </Text>
                    <Text c="dimmed" size="xs">
                      {name(task.requester)} · {time(task.updated)}
                    </Text>
                    {statuses.length > 1 && <StatusBadge status={task.status} />}
                  </Link>
                </Paper>
              ))
          )
        }
      </Loaded>
      <More query={tasks} />
    </Stack>
  );
}
