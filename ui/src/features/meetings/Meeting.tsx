import { Alert, Anchor, Button, Group, List, Paper, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Link, useParams } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { FactList } from "../../components/FactList";
import { Loaded } from "../../components/Loaded";
import { Markdown } from "../../components/Markdown";
import { Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { StatusBadge } from "../tasks/TaskList";
import { Actions } from "./Actions";
import { BookingBadge, BookingProblem } from "./Booking";
import { MeetingForm } from "./MeetingForm";
import { useAttendeeName, type Meeting } from "./queries";
import { SendTranscript } from "./Transcript";

export default function MeetingPage() {
  const { id = "" } = useParams();
  const meeting = useQuery({
    queryKey: ["meeting", id],
    queryFn: () => must(api.GET("/api/meetings/{id}", { params: { path: { id } } })),
  });
  return <Loaded query={meeting}>{(loaded) => <Shown key={id} meeting={loaded} />}</Loaded>;
}

function Shown({ meeting }: { meeting: Meeting }) {
  const [form, setForm] = useState<{ meeting?: Meeting; after?: Meeting }>();
  const { time } = useFormats();
  const about = (
    <Group gap="xs">
      {time(meeting.starts_at)} · {meeting.duration_minutes} min
      <BookingBadge meeting={meeting} />
    </Group>
  );
  const actions = meeting.can_change && !meeting.cancelling && (
    <>
      {meeting.series && !meeting.next && (
        <Button size="xs" variant="default" onClick={() => setForm({ after: meeting })}>
          {t("Plan the next", "Planejar a próxima")}
        </Button>
      )}
      <Button size="xs" variant="default" onClick={() => setForm({ meeting })}>
        {t("Edit", "Editar")}
      </Button>
    </>
  );
  return (
    <Page title={meeting.title} about={about} actions={actions}>
      <BookingProblem meeting={meeting} />
      <Facts meeting={meeting} />
      {meeting.open_actions.length > 0 && (
        <Section title={t("Still open from earlier meetings", "Em aberto de reuniões anteriores")}>
          <Actions actions={meeting.open_actions} earlier />
        </Section>
      )}
      <Briefing meeting={meeting} />
      <Minutes meeting={meeting} />
      {(meeting.minutes || meeting.actions.length > 0) && (
        <Section title={t("Actions", "Ações")}>
          <Actions actions={meeting.actions} />
        </Section>
      )}
      {form && <MeetingForm {...form} onClose={() => setForm(undefined)} />}
    </Page>
  );
}

function Facts({ meeting }: { meeting: Meeting }) {
  const { time } = useFormats();
  const nameOf = useNames();
  const attendee = useAttendeeName();
  const other = (link?: Schemas["MeetingsLink"]) =>
    link && (
      <Anchor component={Link} to={`/meetings/${link.id}`}>
        {time(link.starts_at)}
      </Anchor>
    );
  const call = meeting.booking?.link;
  const facts: [string, ReactNode][] = [
    [t("Organizer", "Organiza"), nameOf(meeting.organizer)],
    [
      t("Attendees", "Participantes"),
      meeting.attendees
        .filter((address) => !meeting.outsiders.includes(address))
        .map(attendee)
        .join(", "),
    ],
    [t("From outside", "De fora"), meeting.outsiders.join(", ")],
    [t("Place", "Local"), meeting.location],
    [
      t("Call", "Chamada"),
      call?.startsWith("https://") && (
        <Anchor href={call} target="_blank" rel="noreferrer">
          {t("Join", "Entrar")}
        </Anchor>
      ),
    ],
    [t("Agenda", "Pauta"), meeting.agenda],
    [t("Employee", "Funcionário"), meeting.employee_name],
    [t("Team", "Equipe"), meeting.team && nameOf(meeting.team)],
    [t("Series", "Série"), meeting.series],
    [t("Previous", "Anterior"), other(meeting.previous)],
    [t("Next", "Próxima"), other(meeting.next)],
  ];
  return (
    <Paper p="md">
      <FactList facts={facts} />
    </Paper>
  );
}

const isOver = (work?: Schemas["MeetingsWork"]) => !work || ["done", "failed", "stopped"].includes(work.status);

/** How the employee's task stands. */
function Progress({ work }: { work: Schemas["MeetingsWork"] }) {
  return (
    <Group gap="xs">
      {work.status !== "done" && <StatusBadge status={work.status} />}
      {work.error}
      {!work.readable && t("It holds something that you may not read.", "Contém algo que você não pode ler.")}
      {work.task && (
        <Anchor component={Link} to={`/tasks/${work.task}`}>
          {t("Open the task", "Abrir a tarefa")}
        </Anchor>
      )}
    </Group>
  );
}

function Briefing({ meeting }: { meeting: Meeting }) {
  const { briefing, briefing_at } = meeting;
  const { time } = useFormats();
  const prepare = useChange(() =>
    must(api.POST("/api/meetings/{id}/briefing", { params: { path: { id: meeting.id } } })),
  );
  if (!briefing && !meeting.employee) return null;
  const planned = briefing_at
    ? `${t("It will be prepared at", "Será feita em")} ${time(briefing_at)}.`
    : t("None is planned.", "Nenhuma está prevista.");
  return (
    <Section
      title={t("Briefing", "Preparação")}
      about={briefing ? <Progress work={briefing} /> : planned}
      actions={
        meeting.takes_part &&
        meeting.employee &&
        isOver(briefing) && (
          <Button size="xs" variant="default" loading={prepare.isPending} onClick={() => prepare.mutate()}>
            {briefing ? t("Prepare it again", "Preparar de novo") : t("Prepare it now", "Preparar agora")}
          </Button>
        )
      }
    >
      {meeting.unbriefed && (
        <Alert color="yellow">
          {t(
            "It was not prepared, since the organizer can no longer give work to its employee. Edit the meeting to mend that.",
            "Não foi feita, pois quem organiza já não pode dar trabalho ao funcionário. Edite a reunião para corrigir.",
          )}
        </Alert>
      )}
      {briefing?.text && (
        <Paper p="md">
          <Markdown>{briefing.text}</Markdown>
        </Paper>
      )}
    </Section>
  );
}

function Minutes({ meeting }: { meeting: Meeting }) {
  const { minutes, minutes_task } = meeting;
  return (
    <Section
      title={t("Minutes", "Ata")}
      about={
        minutes_task ? (
          <Progress work={minutes_task} />
        ) : (
          t("An employee writes them from the transcript.", "Um funcionário a escreve a partir da transcrição.")
        )
      }
      actions={meeting.takes_part && <SendTranscript meeting={meeting} />}
    >
      {minutes && (
        <Paper p="md">
          <Markdown>{minutes.summary ?? ""}</Markdown>
          {minutes.decisions && (
            <>
              <Title order={3} mt="md" mb={4}>
                {t("Decisions", "Decisões")}
              </Title>
              <List>
                {minutes.decisions.map((decision, i) => (
                  <List.Item key={i}>
                    <Text className="verbatim">{decision}</Text>
                  </List.Item>
                ))}
              </List>
            </>
          )}
        </Paper>
      )}
    </Section>
  );
}
