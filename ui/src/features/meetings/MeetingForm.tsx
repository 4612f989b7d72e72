import {
  Autocomplete,
  Checkbox,
  Group,
  MultiSelect,
  NumberInput,
  Select,
  SimpleGrid,
  TagsInput,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, ifMatch, must, randomKey, useChange } from "../../api/client";
import { choices, useEmployees, useMembers, useSession, useTeams } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { useProjects } from "../projects/queries";
import { FindTime } from "./FindTime";
import { useChoices, useSiteClock, type Meeting } from "./queries";

type Props = {
  meeting?: Meeting;
  /** A meeting that the new one follows in its series. */
  after?: Meeting;
  onClose: () => void;
};

const week = 7 * 24 * 3600 * 1000;

export function MeetingForm({ meeting, after, onClose }: Props) {
  const navigate = useNavigate();
  const { me, can } = useSession();
  const clock = useSiteClock();
  const options = useChoices().data;
  const members = useMembers().data?.filter(({ active }) => active) ?? [];
  const employees = useEmployees().data?.filter(({ can_use }) => can_use);
  const projects = useProjects().data?.filter(({ can_assign }) => can_assign) ?? [];
  const teams = useTeams().data?.filter(
    ({ id, maintainers, developers, members }) =>
      can("change") || id === meeting?.team || [maintainers, developers, members].flat().includes(me.id),
  );
  const [key] = useState(randomKey); // a second try makes no second meeting
  const from = meeting ?? after;
  const nextStart = (last: Meeting) => {
    const onClock = (moment: string) => Date.parse(`${clock.local(moment)}Z`);
    const gap = last.previous ? onClock(last.starts_at) - onClock(last.previous.starts_at) : week;
    return new Date(onClock(last.starts_at) + gap).toISOString().slice(0, 16);
  };
  const form = useForm({
    initialValues: {
      title: from?.title ?? "",
      starts_at: meeting ? clock.local(meeting.starts_at) : after ? nextStart(after) : "",
      duration_minutes: from?.duration_minutes ?? 30,
      attendees: from?.attendees ?? [me.email],
      agenda: from?.agenda ?? "",
      location: from?.location ?? "",
      online: from?.online ?? false,
      series: from?.series ?? "",
      team: from?.team ?? "",
      project: from?.project ?? "",
      classification: from?.classification ?? "internal",
      employee: from?.employee ?? "",
      prep_hours: from?.prep_hours ?? 24,
      schedule: from?.schedule,
    },
  });
  const { values } = form;
  const start = values.starts_at && clock.moment(values.starts_at);
  const [opened] = useState(Date.now);
  const isPast = Date.parse(start) < opened;
  const schedule = values.schedule ?? (!!options?.can_book && !isPast);
  const params = { path: { id: meeting?.id ?? "" } };
  const save = useChange(
    () => {
      const body = { ...values, schedule, starts_at: start, prep_hours: Number(values.prep_hours) };
      return must(
        meeting
          ? api.PUT("/api/meetings/{id}", { params: { ...params, header: ifMatch(meeting.version) }, body })
          : api.POST("/api/meetings", { body: { ...body, dedupe_key: key } }),
      );
    },
    {
      form,
      done: ({ id }) => {
        onClose();
        if (!meeting) void navigate(`/meetings/${id}`);
      },
    },
  );
  const remove = useChange(() => must(api.DELETE("/api/meetings/{id}", { params })), {
    done: () => navigate("/tasks?tab=meetings"),
  });
  const isMember = (address: string) => members.some(({ email }) => email === address);
  const colleagues = values.attendees.filter(isMember);
  const guests = values.attendees.filter((address) => !isMember(address));
  const pick = (
    field: string,
    label: string,
    none: string,
    data: { value: string; label: string }[],
    more?: object,
  ) => (
    <Select
      label={label}
      allowDeselect={false}
      data={[{ value: "", label: none }, ...data]}
      {...more}
      {...form.getInputProps(field)}
    />
  );
  const pair = { cols: { base: 1, xs: 2 }, spacing: "sm" };
  return (
    <Dialog
      title={meeting ? meeting.title : t("New meeting", "Nova reunião")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      submit={
        meeting && meeting.organizer !== me.id
          ? t("Save and take it over", "Salvar e assumir")
          : schedule && !meeting?.schedule
            ? t("Save and invite", "Salvar e convidar")
            : undefined
      }
      beside={
        meeting && (
          <Delete
            warning={t(
              "Invitations are cancelled. Its tasks and actions stay.",
              "Os convites são cancelados. As tarefas e as ações permanecem.",
            )}
            onConfirm={() => remove.mutate()}
          />
        )
      }
    >
      <SimpleGrid {...pair}>
        <TextInput
          label={t("Title", "Título")}
          required
          maxLength={200}
          data-autofocus
          {...form.getInputProps("title")}
        />
        <Autocomplete
          label={t("Series", "Série")}
          placeholder={t("Open actions pass on to its next meeting", "Ações em aberto passam à próxima reunião")}
          maxLength={200}
          data={options?.series}
          {...form.getInputProps("series")}
        />
        <MultiSelect
          label={t("Attendees", "Participantes")}
          searchable
          hidePickedOptions
          limit={50}
          data={members.map(({ email, name }) => ({ value: email, label: name }))}
          value={colleagues}
          onChange={(next) => form.setFieldValue("attendees", [...next, ...guests])}
        />
        <TagsInput
          label={t("Other attendees", "Outros participantes")}
          placeholder={t("E-mail addresses", "Endereços de e-mail")}
          splitChars={[",", ";"]}
          value={guests}
          error={form.errors.attendees}
          onChange={(next) => form.setFieldValue("attendees", [...new Set([...colleagues, ...next])])}
        />
        <TextInput
          label={t("Starts", "Início")}
          description={clock.timeZone}
          inputWrapperOrder={["label", "input", "description", "error"]}
          type="datetime-local"
          max="2200-01-01T00:00"
          required
          {...form.getInputProps("starts_at")}
        />
        <NumberInput
          label={t("Length in minutes", "Duração em minutos")}
          required
          min={5}
          max={1440}
          step={15}
          allowDecimal={false}
          {...form.getInputProps("duration_minutes")}
        />
      </SimpleGrid>
      {options && options.calendar !== "none" && (
        <FindTime
          key={`${values.attendees.join()} ${values.duration_minutes}`}
          search={{
            attendees: values.attendees,
            duration_minutes: Number(values.duration_minutes),
            from: values.starts_at.slice(0, 10) || undefined,
          }}
          onPick={(moment) => form.setFieldValue("starts_at", clock.local(moment))}
        />
      )}
      <Textarea label={t("Agenda", "Pauta")} autosize minRows={2} maxRows={10} {...form.getInputProps("agenda")} />
      <SimpleGrid {...pair}>
        {pick("employee", t("Employee", "Funcionário"), t("None", "Nenhum"), choices(employees), {
          description: t("Prepares it and writes the minutes", "Prepara a reunião e escreve a ata"),
        })}
        <NumberInput
          label={t("Briefing, hours before", "Preparação, horas antes")}
          description={t("0 for none", "0 para nenhuma")}
          disabled={!values.employee}
          min={0}
          max={720}
          allowDecimal={false}
          {...form.getInputProps("prep_hours")}
        />
        <TextInput label={t("Place", "Local")} maxLength={500} {...form.getInputProps("location")} />
        {pick("team", t("Who else sees it", "Quem mais vê"), t("Nobody", "Ninguém"), choices(teams))}
        <Select
          label={t("Classification", "Classificação")}
          allowDeselect={false}
          data={classificationName.options().slice(1)}
          {...form.getInputProps("classification")}
        />
        {projects.length > 0 &&
          pick("project", t("Project", "Projeto"), t("None", "Nenhum"), choices(projects), { disabled: !!meeting })}
      </SimpleGrid>
      {(options?.can_book || schedule) && (
        <Group>
          <Checkbox
            label={t("Book it and invite the attendees", "Agendar e convidar os participantes")}
            checked={schedule}
            error={form.errors.schedule}
            onChange={(event) => form.setFieldValue("schedule", event.currentTarget.checked)}
          />
          {schedule && !meeting?.schedule && options?.calendar !== "caldav" && (
            <Checkbox
              label={t("With a link to a call", "Com link para chamada")}
              {...form.getInputProps("online", { type: "checkbox" })}
            />
          )}
        </Group>
      )}
    </Dialog>
  );
}
