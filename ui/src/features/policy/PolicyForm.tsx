import { Button, Fieldset, Stack, TagsInput, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useState } from "react";
import { useNavigate } from "react-router";
import { hub, ifMatch, must, useChange, type HubSchemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Add, Delete, Remove } from "../../components/Buttons";
import { Rows } from "../../components/Loaded";
import { Form, Section } from "../../components/Page";
import { t } from "../../i18n";
import { PolicyCalculators, type Published } from "../calculators/InPolicy";
import { DemandFields, demandsOfData, type DataDemands } from "../governance/DemandFields";
import { groupsOf, useFleet } from "../hub/queries";
import { PolicyTemplates, type Wordings } from "../outreach/InPolicy";
import { CalendarFields, noRules, type Rules } from "../schedules/CalendarFields";
import { FloorFields, noDemands, type Demands } from "./FloorFields";
import { blankRole, RoleEditor, RoleRow, type Draft } from "./RoleEditor";
import { kindName } from "./words";

export type Version = HubSchemas["Policy"];

type Content = {
  floor?: Demands;
  governance?: DataDemands;
  calendar?: Rules;
  starting_roles?: { roles: Draft[] };
  calculators?: Published;
  message_templates?: Wordings;
};

const demandsAnything = ({ rules, always_ask }: Demands) =>
  always_ask.length > 0 || rules.some(({ mode, separation }) => mode !== "auto" || separation);

/** Publishes the version after latest, starting from the content of any. */
export function PolicyForm({ latest, from }: { latest?: Version; from?: Version }) {
  const navigate = useNavigate();
  const configures = useSession().can("configure");
  const known = groupsOf(useFleet().data);
  const content = (from?.content ?? {}) as Content;
  const form = useForm({
    initialValues: {
      name: from?.name ?? "",
      groups: from?.groups ?? [],
      note: from?.waits ? from.note : "",
      floor: content.floor ?? noDemands,
      calendar: content.calendar ?? noRules,
      governance: content.governance ?? {},
      calculators: content.calculators ?? {},
      templates: content.message_templates ?? {},
      roles: content.starting_roles?.roles ?? [],
    },
  });
  const { name, groups, note, floor, roles } = form.values;
  const [editing, setEditing] = useState<Draft>();
  const live = latest && !latest.withdrawn;
  const options = { form, saved: true, done: () => navigate("/policies") };
  const publish = useChange(
    () =>
      must(
        hub.PUT("/api/hub/policies/{name}", {
          params: { path: { name }, header: live ? ifMatch(String(latest.version)) : { "If-None-Match": "*" } },
          body: {
            groups,
            note,
            content: {
              ...content,
              floor: demandsAnything(floor) ? floor : null,
              calendar: Object.values(form.values.calendar).some(({ length }) => length > 0)
                ? form.values.calendar
                : null,
              governance: demandsOfData(form.values.governance) ? form.values.governance : null,
              calculators: Object.keys(form.values.calculators).length > 0 ? form.values.calculators : null,
              message_templates: Object.keys(form.values.templates).length > 0 ? form.values.templates : null,
              starting_roles: roles.length > 0 ? { roles } : null,
            },
          },
        }),
      ),
    {
      form,
      done: ({ waits }: Version) => {
        notifications.show({
          message: waits
            ? t("Not published yet: it waits for a second admin.", "Ainda não publicada: aguarda um segundo admin.")
            : t("Saved.", "Salvo."),
          withCloseButton: false,
          autoClose: waits ? 6000 : 2000,
        });
        return options.done();
      },
    },
  );
  const withdraw = useChange(
    () => must(hub.DELETE("/api/hub/policies/{name}", { params: { path: { name } } })),
    options,
  );
  const others = (key: string) => roles.filter(({ role }) => role !== key);
  const fields = (
    <Fieldset variant="unstyled" disabled={!configures} miw={0}>
      <Stack gap="lg">
        {!from && (
          <TextInput
            label={t("Name", "Nome")}
            description={t("Small letters, digits and hyphens", "Letras minúsculas, dígitos e hifens")}
            required
            {...form.getInputProps("name")}
          />
        )}
        <TagsInput
          label={t("Groups", "Grupos")}
          description={t("With none, it is for every site.", "Sem nenhum, vale para todas as instalações.")}
          data={known}
          {...form.getInputProps("groups")}
        />
        <Section
          title={kindName("floor")}
          about={t(
            "The least that a site may set. Where policies differ, the strictest holds.",
            "O mínimo que uma instalação pode definir. Onde as políticas diferem, vale a mais rigorosa.",
          )}
        >
          <FloorFields value={floor} onChange={(next) => form.setFieldValue("floor", next)} />
        </Section>
        <Section title={kindName("starting_roles")}>
          <Rows
            empty={t(
              "None. Sites keep the built-in ones and their own.",
              "Nenhuma. As instalações mantêm as embutidas e as próprias.",
            )}
          >
            {roles.map((role) => (
              <RoleRow key={role.role} role={role}>
                <Button size="xs" variant="default" onClick={() => setEditing(role)}>
                  {t("Edit", "Editar")}
                </Button>
                <Remove onClick={() => form.setFieldValue("roles", others(role.role))} />
              </RoleRow>
            ))}
          </Rows>
          <Add onClick={() => setEditing(blankRole)}>{t("Add a role", "Adicionar uma função")}</Add>
        </Section>
        <Section
          title={kindName("calculators")}
          about={t("Sites use them as certified by the hub.", "As instalações as usam como certificadas pelo hub.")}
        >
          <PolicyCalculators
            value={form.values.calculators}
            onChange={(next) => form.setFieldValue("calculators", next)}
          />
        </Section>
        <Section
          title={kindName("message_templates")}
          about={t("Sites use them as approved by the hub.", "As instalações os usam como aprovados pelo hub.")}
        >
          <PolicyTemplates value={form.values.templates} onChange={(next) => form.setFieldValue("templates", next)} />
        </Section>
        <Section
          title={kindName("calendar")}
          about={t("A site can add holidays of its own.", "Uma instalação pode adicionar os próprios feriados.")}
        >
          <CalendarFields value={form.values.calendar} onChange={(next) => form.setFieldValue("calendar", next)} />
        </Section>
        <Section title={kindName("governance")}>
          <DemandFields value={form.values.governance} onChange={(next) => form.setFieldValue("governance", next)} />
        </Section>
        {configures && (
          <TextInput
            label={t("Why this version", "Motivo desta versão")}
            maxLength={500}
            {...form.getInputProps("note")}
          />
        )}
      </Stack>
    </Fieldset>
  );
  if (!configures) return fields;
  return (
    <>
      <Form
        onSubmit={form.onSubmit(() => publish.mutate())}
        busy={publish.isPending}
        submit={t("Publish to sites", "Publicar para as instalações")}
        beside={
          live && (
            <Delete
              verb={["Withdraw", "Retirar"]}
              warning={t("Its sites go back to their own settings.", "As instalações voltam aos próprios ajustes.")}
              onConfirm={() => withdraw.mutate()}
            />
          )
        }
      >
        {fields}
        <Text c="dimmed" size="xs">
          {t(
            "If this adds or changes a calculator or a template, or takes one to more groups, all of it waits for a second admin. Publish an urgent change by itself.",
            "Se isto adiciona ou altera uma calculadora ou um modelo, ou os leva a mais grupos, tudo aguarda um segundo admin. Publique uma alteração urgente em separado.",
          )}
        </Text>
      </Form>
      {editing && (
        <RoleEditor
          role={editing}
          taken={roles.map(({ role }) => role)}
          submit={t("Put in the policy", "Incluir na política")}
          save={(role) => {
            const at = roles.findIndex((other) => other.role === role.role);
            return Promise.resolve(form.setFieldValue("roles", at < 0 ? [...roles, role] : roles.with(at, role)));
          }}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
