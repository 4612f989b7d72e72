import { Accordion, Anchor, Stack, Text } from "@mantine/core";
import { Fragment } from "react";
import { Link } from "react-router";
import { api, must, usePages, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { useApprovedBy } from "../../components/Revision";
import { t } from "../../i18n";
import { certification } from "./sheet";
import { useShown } from "./Value";

type Run = Schemas["CalculatorsRun"];

export function Runs({ name }: { name: string }) {
  const runs = usePages(["task", "calculator", name], (after) =>
    must(api.GET("/api/calculators/{name}/runs", { params: { path: { name }, query: { after, limit: 25 } } })),
  );
  const [nameOf, shown, { time, number }] = [useNames(), useShown(), useFormats()];
  const summary = ({ outputs, table }: Run) =>
    [
      table && `${number(table.rows)} ${t("rows", "linhas")}`,
      table?.failed && `${number(table.failed)} ${t("not calculated", "sem cálculo")}`,
      ...Object.entries(outputs).map(
        ([output, value]) => `${table?.result ? t("sum of ", "soma de ") : ""}${output} = ${shown(value)}`,
      ),
    ]
      .filter(Boolean)
      .join(" · ");
  return (
    <Accordion order={2}>
      <Loaded query={runs}>
        {({ pages }) => (
          <Rows
            empty={t(
              "No runs in tasks that you can read. Once it is certified, ask an employee to use it.",
              "Nenhuma execução em tarefas que você pode ler. Depois de certificada, peça a um funcionário que a use.",
            )}
          >
            {pages
              .flatMap(({ items }) => items)
              .map((run) => (
                <Accordion.Item key={run.id} value={run.id}>
                  <Accordion.Control>
                    <Text span display="block" fw={600} truncate>
                      {summary(run)}
                    </Text>
                    <Text span display="block" c="dimmed" size="xs" truncate>
                      {[time(run.at), nameOf(run.employee_id), `v${run.version}`, run.task_title].join(" · ")}
                    </Text>
                  </Accordion.Control>
                  <Accordion.Panel>
                    <Record run={run} />
                  </Accordion.Panel>
                </Accordion.Item>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={runs} />
    </Accordion>
  );
}

function Record({ run }: { run: Run }) {
  const [shown, certifiedBy] = [useShown(Infinity), useApprovedBy(certification())];
  const { table } = run;
  const facts = [
    ...Object.entries(table?.columns ?? {}).map(([name, column]) => [name, `${t("Column", "Coluna")} “${column}”`]),
    ...Object.entries(run.inputs).flatMap(([name, value]) => (table?.columns[name] ? [] : [[name, shown(value)]])),
    ...run.steps.map(({ name, formula, value }) => [name, value === undefined ? "" : shown(value), formula]),
  ];
  return (
    <Stack gap="xs">
      <dl className="fields">
        {facts.map(([name, value, formula]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd className="verbatim">
              {formula && <div className="typed">{formula}</div>}
              <b>{value}</b>
            </dd>
          </Fragment>
        ))}
      </dl>
      {table && (
        <Text size="xs" className="verbatim">
          {[[table.file, table.sheet, table.result && `→ ${table.result}`].join(" "), ...(table.notes ?? [])].join(
            "\n",
          )}
        </Text>
      )}
      <Text size="xs" c="dimmed">
        {certifiedBy({ approved_by: run.certified_by, approved_at: run.certified_at })} ·{" "}
        <Anchor component={Link} to={`/tasks/${run.task}`} size="xs" underline="always">
          {t("Open the task", "Abrir a tarefa")}
        </Anchor>
      </Text>
    </Stack>
  );
}
