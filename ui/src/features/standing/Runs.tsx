import { Box, Group, Paper, Select, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, usePages, type Schemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { statusName } from "../../words";
import { StatusBadge, titleOf, type Status } from "../tasks/TaskList";
import { Figures } from "./Figures";
import { triggerName } from "./words";

const day = 86_400_000;
const statuses: Status[] = [
  "running",
  "waiting_human",
  "waiting_external",
  "waiting_task",
  "done",
  "failed",
  "stopped",
];

export function RunRow({ run }: { run: Schemas["StandingRun"] }) {
  const { time, money } = useFormats();
  return (
    <Link to={`/tasks/${run.id}`} className="row">
      <Group wrap="nowrap" gap="sm">
        <Box flex={1} miw={0}>
          <Text truncate fw={500}>
            {run.erased ? t("An erased run", "Uma execução apagada") : titleOf(run)}
          </Text>
          <Text c="dimmed" size="xs" truncate>
            {[run.employee_name, triggerName(run.trigger), time(run.created), run.usage.cost && money(run.usage.cost)]
              .filter(Boolean)
              .join(" · ")}
          </Text>
        </Box>
        <StatusBadge status={run.status} />
      </Group>
    </Link>
  );
}

function Bars({ summary, days }: { summary: Schemas["StandingSummary"]; days: number }) {
  const { timezone } = useSession().site;
  const { date } = useFormats();
  const most = Math.max(1, ...summary.days.map(({ total }) => total));
  const first = Date.parse(new Date(summary.from).toLocaleDateString("sv", { timeZone: timezone }));
  const spanned = Array.from({ length: days + 1 }, (_, i) => new Date(first + i * day).toISOString().slice(0, 10));
  const dates = [...new Set([...spanned, ...summary.days.map((each) => each.date)])];
  return (
    <Paper p="sm">
      <Group
        gap={2}
        h={80}
        align="flex-end"
        wrap="nowrap"
        role="img"
        aria-label={t("Runs by day", "Execuções por dia")}
      >
        {dates.map((each) => {
          const { total = 0, done = 0, failed = 0 } = summary.days.find((counts) => counts.date === each) ?? {};
          const parts = { "gray.5": total - done - failed, "red.6": failed, "green.6": done };
          return (
            <Box key={each} flex={1} title={`${date(each)}: ${total}`}>
              {Object.entries(parts).map(([colour, count]) => (
                <Box key={colour} bg={colour} h={(80 * count) / most} />
              ))}
            </Box>
          );
        })}
      </Group>
      <Group justify="space-between" c="dimmed" fz="xs" mt={4}>
        <span>{date(dates[0] ?? "")}</span>
        <span>{date(dates.at(-1) ?? "")}</span>
      </Group>
    </Paper>
  );
}

/** The runs of a period, with their summary. */
export function Runs(scope: { employee?: string; standing_task?: string }) {
  const [now] = useState(() => Date.now());
  const [days, setDays] = useState(30);
  const [status, setStatus] = useState<Status>();
  const { number, money } = useFormats();
  const query = { ...scope, from: new Date(now - days * day).toISOString() };
  const summary = useQuery({
    queryKey: ["task", "runs", "summary", query],
    queryFn: () => must(api.GET("/api/runs/summary", { params: { query } })),
  });
  const runs = usePages(["task", "runs", query, status], (after) =>
    must(api.GET("/api/runs", { params: { query: { ...query, status: status && [status], after } } })),
  );
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Select
          size="xs"
          aria-label={t("Period", "Período")}
          allowDeselect={false}
          data={[1, 7, 30, 90, 365].map((n) => ({
            value: String(n),
            label: n === 1 ? t("Last 24 hours", "Últimas 24 horas") : t(`Last ${n} days`, `Últimos ${n} dias`),
          }))}
          value={String(days)}
          onChange={(n) => setDays(Number(n))}
        />
        <Select
          size="xs"
          aria-label={t("Status", "Situação")}
          allowDeselect={false}
          data={[
            { value: "", label: t("Any status", "Qualquer situação") },
            ...statuses.map((value) => ({ value, label: statusName(value) })),
          ]}
          value={status ?? ""}
          onChange={(chosen) => setStatus(statuses.find((each) => each === chosen))}
        />
      </Group>
      <Loaded query={summary}>
        {(counts) => (
          <>
            <Figures
              of={[
                [t("Runs", "Execuções"), number(counts.total)],
                [t("Completed", "Concluídas"), number(counts.done)],
                [t("Failed", "Falharam"), number(counts.failed)],
                [t("Waiting for a person", "Esperando alguém"), number(counts.waiting)],
                [t("Cost", "Custo"), !!counts.cost && money(counts.cost)],
              ]}
            />
            {counts.total > 0 && days > 1 && days < 365 && <Bars summary={counts} days={days} />}
          </>
        )}
      </Loaded>
      <Loaded query={runs}>
        {({ pages }) => (
          <Rows
            empty={t(
              "No such runs in this period. Each start of a standing task shows here.",
              "Nenhuma execução assim neste período. Cada início de uma tarefa permanente aparece aqui.",
            )}
          >
            {pages
              .flatMap((page) => page.items)
              .map((run) => (
                <RunRow key={run.id} run={run} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={runs} />
    </Stack>
  );
}
