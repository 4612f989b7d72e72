import { Button, Group, Paper, Radio, Select, SimpleGrid, Stepper, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useNames, useWorkspaces } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { groupName, levelName, toolName } from "../../words";
import { roleTitle } from "../policy/words";
import { Persona } from "./Persona";
import { useHiring, useSources } from "./queries";
import { Sources } from "./Sources";

type Profile = Schemas["Profile"];

export default function Hire() {
  const nowhere = t(
    "You cannot hire. Admins, operators and workspace admins can, and so can a team's maintainers.",
    "Você não pode contratar. Admins, operadores e admins de espaço podem, assim como os mantenedores de uma equipe.",
  );
  return (
    <Page
      title={t("Hire an employee", "Contratar um funcionário")}
      about={t("You will be its manager.", "Você será o gestor dele.")}
    >
      <Loaded query={useHiring()}>
        {(hiring) => (hiring.openings.length > 0 ? <Steps {...hiring} /> : <Rows empty={nowhere}>{[]}</Rows>)}
      </Loaded>
    </Page>
  );
}

const placeIn = (opening: Schemas["Opening"]) => ({
  workspace: opening.workspace,
  team: opening.private ? "" : (opening.teams[0] ?? ""),
  sources: [] as string[],
});

const draftOf = ({ role, name, description, instructions }: Schemas["EmployeeStartingRole"]) => ({
  role,
  name,
  description,
  instructions,
});

const Option = ({ value, title, children }: { value: string; title: string; children: string }) => (
  <Radio.Card value={value} p="sm" aria-label={title} display="flex">
    <Group wrap="nowrap" align="flex-start" gap="sm">
      <Radio.Indicator size="xs" mt={2} />
      <div>
        <Text fw={600}>{title}</Text>
        <Text c="dimmed" size="xs">
          {children}
        </Text>
      </div>
    </Group>
  </Radio.Card>
);

function Steps({ openings, roles }: Schemas["Hiring"]) {
  const navigate = useNavigate();
  const name = useNames();
  const [step, setStep] = useState(0);
  const form = useForm({
    initialValues: {
      ...placeIn(openings[0]!),
      ...draftOf(roles[0]!),
      level: "intern" as Profile["level"],
      selected_only: false,
    },
  });
  const { values } = form;
  const hire = useChange(() => must(api.POST("/api/employees", { body: values })), {
    done: ({ slug }) => navigate(`/employees/${slug}`),
  });
  // What was typed over a role's text stays when another role is chosen.
  const startFrom = (chosen: string) => {
    const [last, next] = [values.role, chosen].map((wanted) => draftOf(roles.find(({ role }) => role === wanted)!));
    const texts = ["name", "description", "instructions"] as const;
    const typed = texts.filter((field) => values[field].trim() && values[field] !== last![field]);
    form.setValues({ ...next, ...Object.fromEntries(typed.map((field) => [field, values[field]])) });
  };
  const several = (useWorkspaces().data?.length ?? 0) > 1;
  const opening = openings.find(({ workspace }) => workspace === values.workspace) ?? openings[0]!;
  const sources = (useSources(values.team).data?.items ?? []).filter(({ id }) => values.sources.includes(id));
  const chosen = roles.find(({ role }) => role === values.role);
  const review = [
    several && [t("Workspace", "Espaço"), opening.name],
    [t("Access", "Acesso"), values.team ? name(values.team) : t("Private, only me", "Privado, só eu")],
    [t("Name", "Nome"), values.name],
    [t("Starting role", "Função inicial"), chosen && roleTitle(chosen)],
    [t("Level", "Nível"), levelName(values.level)],
    [t("Tools", "Ferramentas"), chosen?.groups.map(groupName).join(", ")],
    [
      t("Sources", "Fontes"),
      values.selected_only
        ? sources.map((source) => toolName(source.name)).join(", ") || t("None", "Nenhuma")
        : t("Every source that is open to it", "Todas as fontes abertas a ele"),
    ],
    [t("Its desk", "A mesa dele"), t("A folder of its own, with no network", "Uma pasta própria, sem rede")],
    [t("Instructions", "Instruções"), values.instructions || "–"],
  ].filter((line) => !!line);
  return (
    <Form
      onSubmit={() => {
        if (step === 1 && !values.name.trim()) form.setFieldError("name", t("Give it a name", "Dê um nome a ele"));
        else if (step < 2) setStep(step + 1);
        else hire.mutate();
      }}
      busy={hire.isPending}
      submit={step < 2 ? t("Next", "Avançar") : t("Hire", "Contratar")}
      beside={
        step > 0 && (
          <Button variant="subtle" onClick={() => setStep(step - 1)}>
            {t("Back", "Voltar")}
          </Button>
        )
      }
    >
      <Stepper active={step} onStepClick={setStep} allowNextStepsSelect={false} size="xs" mb="xs">
        <Stepper.Step label={t("Access", "Acesso")} />
        <Stepper.Step label={t("Role and sources", "Função e fontes")} />
        <Stepper.Step label={t("Review", "Revisão")} />
      </Stepper>
      {step === 0 && several && (
        <Select
          label={t("Workspace", "Espaço")}
          data={openings.map((each) => ({ value: each.workspace, label: each.name }))}
          value={values.workspace}
          onChange={(next) => form.setValues(placeIn(openings.find(({ workspace }) => workspace === next) ?? opening))}
        />
      )}
      {step === 0 && (
        <Radio.Group
          label={t("Who does it work for?", "Para quem ele trabalha?")}
          description={t("This cannot be changed later.", "Isto não pode ser alterado depois.")}
          value={values.team || "private"}
          onChange={(team) => form.setValues({ team: team === "private" ? "" : team, sources: [] })}
        >
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" mt="xs">
            {opening.private && (
              <Option value="private" title={t("Private, only me", "Privado, só eu")}>
                {t(
                  "Nobody else sees it or its work, not even admins.",
                  "Ninguém mais vê ele nem o trabalho, nem admins.",
                )}
              </Option>
            )}
            {opening.teams.map((team) => (
              <Option key={team} value={team} title={name(team)}>
                {t("The team gives it work and sees its tasks.", "A equipe dá trabalho a ele e vê as tarefas.")}
              </Option>
            ))}
          </SimpleGrid>
        </Radio.Group>
      )}
      {step === 1 && (
        <>
          <Radio.Group label={t("Starting role", "Função inicial")} value={values.role} onChange={startFrom}>
            <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs" mt="xs">
              {roles.map((role) => (
                <Option key={role.role} value={role.role} title={roleTitle(role)}>
                  {role.description || t("Describe the job yourself.", "Descreva você o trabalho.")}
                </Option>
              ))}
            </SimpleGrid>
          </Radio.Group>
          <Persona input={form.getInputProps} />
          <Sources team={values.team} value={values} onChange={form.setValues} />
        </>
      )}
      {step === 2 && (
        <Paper p="md">
          <dl className="fields">
            {review.flatMap(([label, text]) => [
              <dt key={label}>{label}</dt>,
              <dd key={`${label}:`} className="verbatim">
                {text}
              </dd>,
            ])}
          </dl>
        </Paper>
      )}
    </Form>
  );
}
