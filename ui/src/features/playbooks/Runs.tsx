import { Badge, Box, Group, Progress, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { everyMinute, type Summary } from "./queries";

export const RunMarks = ({ run }: { run: Summary }) => (
  <>
    {run.status === "done" && <Badge color="green">{t("Finished", "Concluída")}</Badge>}
    {run.status === "cancelled" && <Badge color="gray">{t("Cancelled", "Cancelada")}</Badge>}
    {run.steps_stuck > 0 && <Badge color="red">{t("Held up", "Travada")}</Badge>}
    {run.late && <Badge color="yellow">{t("Late", "Atrasada")}</Badge>}
  </>
);

export const progressOf = ({ steps_done, steps_total }: Summary) =>
  t(`${steps_done} of ${steps_total} steps done`, `${steps_done} de ${steps_total} etapas concluídas`);

/** One playbook's runs or, without a name, the open ones of all. */
export function Runs({ name, empty }: { name?: string; empty: string }) {
  const { date } = useFormats();
  const runs = usePages(
    ["playbook", "runs", name],
    (after) => {
      const query = { after, limit: 12 };
      return must(
        name
          ? api.GET("/api/playbooks/{name}/runs", { params: { path: { name }, query } })
          : api.GET("/api/playbook-runs", { params: { query } }),
      );
    },
    everyMinute,
  );
  return (
    <>
      <Loaded query={runs}>
        {({ pages }) => (
          <Rows empty={empty}>
            {pages
              .flatMap(({ items }) => items)
              .map((run) => (
                <Link key={run.id} to={`/playbook-runs/${run.id}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {run.title}
                      </Text>
                      <Text c="dimmed" size="xs">
                        {date(run.anchor)} · {progressOf(run)}
                      </Text>
                    </Box>
                    <RunMarks run={run} />
                    <Progress w={100} value={(100 * run.steps_done) / run.steps_total} aria-label={progressOf(run)} />
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={runs} />
    </>
  );
}
