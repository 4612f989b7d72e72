import { Button, Group, Select, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, must, usePages, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { Bars } from "../hub/Bars";
import { withCents } from "../projects/Marks";
import { at, type Project } from "../projects/queries";
import { Figures } from "../standing/Figures";
import { TaskRow } from "../tasks/TaskList";
import { waitText } from "../tasks/waits";
import { AutonomyForm } from "./AutonomyForm";
import { useAutonomy } from "./queries";

const period = words({
  "1": ["Today", "Hoje"],
  "7": ["7 days", "7 dias"],
  "30": ["30 days", "30 dias"],
  "90": ["90 days", "90 dias"],
});

function useFigures() {
  const { number, money } = useFormats();
  return (of: Omit<Schemas["MaximizerReport"], "id">): [string, string][] => [
    [t("Delivered", "Entregues"), number(of.delivered)],
    [t("Waiting for a person", "Aguardando uma pessoa"), number(of.waiting_for_a_person)],
    [t("Stuck", "Travadas"), number(of.stuck)],
    [t("Failed", "Com falha"), number(of.failed)],
    [t("Cost", "Custo"), money(withCents(of.cost))],
    [t("Hand-offs", "Repasses"), number(of.handoffs)],
    [t("Retries", "Novas tentativas"), number(of.retries)],
    [t("Decisions by people", "Decisões de pessoas"), number(of.decisions)],
    [t("Supervising people", "Pessoas supervisionando"), number(of.supervisors)],
    [t("Deliveries per person", "Entregas por pessoa"), number(of.deliveries_per_supervisor)],
  ];
}

function whyStuck({ readable, status, reason, error }: Schemas["TaskView"]) {
  if (!readable) return "";
  if (status === "failed") return error;
  if (status === "stopped") return t("Nobody decided in time.", "Ninguém decidiu a tempo.");
  if (status === "waiting_external") return waitText(reason);
  return t("Nothing has happened for over four hours.", "Nada acontece há mais de quatro horas.");
}

export default function Supervision({ project }: { project: Project }) {
  const [days, setDays] = useState("7");
  const [editing, edit] = useState<Schemas["MaximizerAutonomy"]>();
  const autonomy = useAutonomy(project).data;
  const figures = useFigures();
  const { date } = useFormats();
  const panel = useQuery({
    queryKey: ["task", "supervision", project.id, days],
    queryFn: () =>
      must(api.GET("/api/projects/{slug}/supervision", { params: { ...at(project), query: { days: Number(days) } } })),
    placeholderData: keepPreviousData,
    refetchInterval: 300_000, // no event tells that a task has stood for too long
  });
  return (
    <Stack>
      <Group gap="xs">
        <Text c="dimmed" flex="1 1 200px">
          {autonomy &&
            (autonomy.mode === "maximizer"
              ? t("Maximizer mode is on.", "O modo maximizador está ligado.")
              : t("Maximizer mode is off.", "O modo maximizador está desligado."))}{" "}
          {panel.data?.whole === false &&
            t("Only the tasks that you can see are counted.", "Só contam as tarefas que você pode ver.")}
        </Text>
        <Select
          size="xs"
          w={110}
          aria-label={t("Period", "Período")}
          data={period.options()}
          value={days}
          onChange={(next) => setDays(next ?? days)}
        />
        {project.can_manage && autonomy && (
          <Button size="xs" variant="default" onClick={() => edit(autonomy)}>
            {t("Set maximizer mode", "Configurar o modo maximizador")}
          </Button>
        )}
      </Group>
      <Loaded query={panel}>
        {(view) => (
          <>
            <Figures of={figures(view)} />
            <Section title={t("What is stuck", "O que está travado")}>
              <Rows empty={t("Nothing is stuck.", "Nada está travado.")}>
                {view.stuck_tasks.map((task) => (
                  <TaskRow key={task.id} task={task} note={whyStuck(task)} />
                ))}
              </Rows>
              {view.stuck > view.stuck_tasks.length && (
                <Text c="dimmed">{t("These have stood longest.", "Estas estão paradas há mais tempo.")}</Text>
              )}
            </Section>
            {view.days.length > 1 && (
              <Bars
                title={t("By day", "Por dia")}
                labels={view.days.map((day) => date(day.date))}
                series={[
                  { label: t("Delivered", "Entregues"), colour: "green", data: view.days.map((day) => day.delivered) },
                  { label: t("Failed", "Com falha"), colour: "red", data: view.days.map((day) => day.failed) },
                ]}
              />
            )}
            {view.whole && <Reports project={project} />}
          </>
        )}
      </Loaded>
      {editing && <AutonomyForm project={project} saved={editing} onClose={() => edit(undefined)} />}
    </Stack>
  );
}

function Reports({ project }: { project: Project }) {
  const reports = usePages(["project_autonomy", project.id, "reports"], (after) =>
    must(api.GET("/api/projects/{slug}/reports", { params: { ...at(project), query: { after, limit: 5 } } })),
  );
  const figures = useFigures();
  const { time } = useFormats();
  return (
    <Section title={t("Reports", "Relatórios")}>
      <Loaded query={reports}>
        {({ pages }) => (
          <Rows
            empty={t(
              "In maximizer mode, the owner gets a report at the interval that is set.",
              "No modo maximizador, o responsável recebe um relatório no intervalo definido.",
            )}
          >
            {pages
              .flatMap((page) => page.items)
              .map((report) => (
                <div key={report.id} className="row">
                  <Text fw={500}>{`${time(report.from)} – ${time(report.to)}`}</Text>
                  <Text c="dimmed">
                    {figures(report)
                      .map(([label, value]) => `${label}: ${value}`)
                      .join(" · ")}
                  </Text>
                </div>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={reports} />
    </Section>
  );
}
