import { Accordion, Button, Group, Select, SimpleGrid, Stack, Switch, Text, TextInput } from "@mantine/core";
import { useForm, type FormErrors } from "@mantine/form";
import { useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useTeams } from "../../api/session";
import { Add } from "../../components/Buttons";
import { Loaded } from "../../components/Loaded";
import { Form, Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { newSpec } from "../schedules/cadence";
import { ScheduleField } from "../schedules/ScheduleField";
import { Graph } from "./Graph";
import { usePlaybook, type Playbook } from "./queries";
import { StepFields, untitled } from "./StepFields";
import { bodyOf, keyOf, stepValues, useWritersTeams, valuesOf, without } from "./values";

export default function EditorPage() {
  const { name } = useParams();
  const teams = useTeams();
  return <Loaded query={teams}>{() => (name ? <Existing name={name} /> : <Editor />)}</Loaded>;
}

const Existing = ({ name }: { name: string }) => (
  <Loaded query={usePlaybook(name)}>{(playbook) => <Editor playbook={playbook} />}</Loaded>
);

const required = (text: string) => !text.trim() && t("Is required", "Obrigatório");

function Editor({ playbook }: { playbook?: Playbook }) {
  const navigate = useNavigate();
  const teams = choices(useWritersTeams());
  const [version] = useState(playbook?.version); // the one that the form was filled from
  const form = useForm({
    initialValues: valuesOf(playbook ?? { team: teams.length === 1 ? teams[0]!.value : "" }),
    validate: {
      title: required,
      team: required,
      schedule: (schedule, { scheduled }) => scheduled && required(schedule),
      steps: { title: required, owner: required },
    },
  });
  const { steps, scheduled } = form.values;
  const [shown, show] = useState<string | null>(playbook ? null : steps[0]!.key);
  const point = (errors: FormErrors) => {
    const at = Object.keys(errors)
      .find((field) => field.startsWith("steps."))
      ?.split(".")[1];
    if (at) show(steps[Number(at)]!.key);
    setTimeout(() => document.querySelector("[data-error]")?.scrollIntoView({ block: "center" }), 100);
  };
  const save = useChange(
    () => {
      const params = {
        path: { name: playbook?.name ?? keyOf(form.values.title) },
        header: playbook ? ifMatch(version) : { "If-None-Match": "*" },
      };
      return must(api.PUT("/api/playbooks/{name}", { params, body: bodyOf(form.values) }));
    },
    {
      done: ({ name }) => navigate(`/playbooks/${name}`),
      form: {
        getValues: () => ({
          ...form.values,
          name: "",
          ...Object.fromEntries(steps.flatMap((step, i) => Object.keys(step).map((key) => [`steps.${i}.${key}`, ""]))),
        }),
        setErrors({ name, ...errors }) {
          form.setErrors({
            title: name && t("Another playbook has this name", "Outro playbook tem este nome"),
            ...errors,
          });
          point(errors);
        },
      },
    },
  );
  const add = () => {
    const step = stepValues({ depends_on: steps.slice(-1).map(({ key }) => key) });
    form.insertListItem("steps", step);
    show(step.key);
  };
  const small = { size: "xs", variant: "subtle" };
  return (
    <Page
      title={playbook?.title ?? t("New playbook", "Novo playbook")}
      about={
        playbook &&
        t(
          "Runs that are open keep the steps that they began with.",
          "As execuções abertas mantêm as etapas com que começaram.",
        )
      }
    >
      <Form
        onSubmit={form.onSubmit(() => save.mutate(), point)}
        busy={save.isPending}
        beside={
          <Button
            variant="subtle"
            component={Link}
            to={playbook ? `/playbooks/${playbook.name}` : "/tasks?tab=playbooks"}
          >
            {t("Cancel", "Cancelar")}
          </Button>
        }
      >
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput label={t("Name", "Nome")} withAsterisk maxLength={200} {...form.getInputProps("title")} />
          <Select label={t("Team", "Equipe")} withAsterisk data={teams} {...form.getInputProps("team")} />
          <TextInput
            label={t("Title of each run", "Título de cada execução")}
            placeholder={t("Closing {month}/{year}", "Fechamento {mes}/{ano}")}
            description={t(
              "Can hold {day}, {month}, {year}, {previous_month} and {previous_month_year}.",
              "Pode conter {dia}, {mes}, {ano}, {mes_anterior} e {ano_mes_anterior}.",
            )}
            inputWrapperOrder={["label", "input", "description", "error"]}
            maxLength={200}
            {...form.getInputProps("run_title")}
          />
          <Select
            label={t("Classification", "Classificação")}
            data={classificationName.options()}
            {...form.getInputProps("classification")}
          />
        </SimpleGrid>
        <Switch
          label={t("Open runs on a schedule", "Abrir execuções conforme uma agenda")}
          checked={scheduled}
          onChange={({ currentTarget: { checked } }) =>
            form.setValues({ scheduled: checked, ...(!form.values.schedule && newSpec("@bd 1 08:00")) })
          }
        />
        {scheduled && (
          <ScheduleField
            value={{ schedule: form.values.schedule, timezone: form.values.timezone }}
            onChange={form.setValues}
            error={form.errors.schedule as string}
          />
        )}
        <Section title={t("Steps", "Etapas")}>
          <Accordion variant="contained" value={shown} onChange={show} transitionDuration={0}>
            {steps.map((step, i) => (
              <Accordion.Item key={step.key} value={step.key}>
                <Accordion.Control fz="sm">{`${i + 1}. ${step.title || untitled(i)}`}</Accordion.Control>
                <Accordion.Panel>
                  {shown === step.key && (
                    <Stack gap="sm">
                      <StepFields form={form} at={i} />
                      <Group gap="xs">
                        <Button
                          {...small}
                          disabled={i === 0}
                          onClick={() => form.reorderListItem("steps", { from: i, to: i - 1 })}
                        >
                          {t("Move up", "Subir")}
                        </Button>
                        <Button
                          {...small}
                          color="red"
                          disabled={steps.length === 1}
                          onClick={() => {
                            form.clearErrors();
                            form.setFieldValue("steps", without(steps, step));
                          }}
                        >
                          {t("Remove this step", "Remover esta etapa")}
                        </Button>
                      </Group>
                    </Stack>
                  )}
                </Accordion.Panel>
              </Accordion.Item>
            ))}
          </Accordion>
          <Add onClick={add}>{t("Add a step", "Adicionar uma etapa")}</Add>
          {steps.length > 1 && (
            <Graph steps={steps} colour={({ key }) => (key === shown ? "indigo" : undefined)}>
              {(step) => (
                <Text size="xs" fw={600} lineClamp={3} className="verbatim">
                  {step.title || untitled(steps.indexOf(step))}
                </Text>
              )}
            </Graph>
          )}
        </Section>
      </Form>
    </Page>
  );
}
