import {
  Alert,
  Button,
  Checkbox,
  Fieldset,
  Group,
  NumberInput,
  Paper,
  Select,
  SimpleGrid,
  Stack,
  TagsInput,
  TextInput,
} from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "react-router";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useTeams } from "../../api/session";
import { Add, Delete, Remove } from "../../components/Buttons";
import { Loaded } from "../../components/Loaded";
import { Form, Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { plain } from "../../words";
import { useBuilding } from "./queries";
import { invoiceStarter } from "./starter";
import { dateOrderName, decimalName, typeName, type Field, type Schema } from "./words";

type Values = Omit<Schema, "id" | "version" | "archived">;

const filled = (field: Partial<Field> = {}): Field => ({
  ...{ name: "", label: "", type: "text", rule: "", options: [], printed_as: [], required: false, identifies: false },
  ...field,
});

const keyOf = (label: string, joiner: string) =>
  plain(label)
    .replace(/[^a-z0-9]+/g, joiner)
    .replace(/^[^a-z]+|[^a-z0-9]+$/g, "")
    .slice(0, 40);

/** Lists each input by its path, so that a refusal shows only beside it. */
const byPath = (values: Values) => ({
  ...values,
  ...Object.fromEntries(
    (["fields", "lines", "checks"] as const).flatMap((list) =>
      values[list].flatMap((item, i) => Object.keys(item).map((part) => [`${list}.${i}.${part}`, true] as const)),
    ),
  ),
});

export default function SchemaEditor() {
  const { name } = useParams();
  const teams = useTeams();
  const schema = useQuery({
    queryKey: ["extraction_schema", "one", name],
    queryFn: () => (name ? must(api.GET("/api/extraction/schemas/{name}", { params: { path: { name } } })) : null),
  });
  return (
    <Loaded query={teams}>
      {() => <Loaded query={schema}>{(found) => <Editor key={name} schema={found ?? undefined} />}</Loaded>}
    </Loaded>
  );
}

function Editor({ schema }: { schema?: Schema }) {
  const navigate = useNavigate();
  const { admin, teams, edits } = useBuilding();
  const all = useTeams().data;
  const editable = edits(schema?.team);
  const form = useForm<Values & { seen: string }>({
    initialValues: {
      ...{ name: "", title: "", min_confidence: 0.8, date_order: "unstated", decimal: "unstated" },
      team: admin ? "" : (teams?.[0]?.id ?? ""),
      ...schema,
      seen: schema?.version ?? "",
      fields: schema?.fields.map(filled) ?? [filled()],
      lines: schema?.lines.map(filled) ?? [],
      checks: schema?.checks.map((check) => ({ label: "", each_line: false, ...check })) ?? [],
    },
  });
  const { seen, ...values } = form.values;
  const save = useChange(
    () =>
      must(
        api.PUT("/api/extraction/schemas", {
          params: { header: schema ? ifMatch(seen) : { "If-None-Match": "*" } },
          body: { ...values, archived: false },
        }),
      ),
    {
      form: { setErrors: form.setErrors, getValues: () => byPath(values) },
      saved: true,
      done: () => navigate("/extraction"),
    },
  );
  const archive = useChange(
    () => must(api.DELETE("/api/extraction/schemas/{name}", { params: { path: { name: values.name } } })),
    {
      done: () => navigate("/extraction"),
    },
  );
  const start = () => {
    const { fields, lines, checks, ...names } = invoiceStarter();
    form.setValues({
      ...names,
      fields: fields.map(filled),
      lines: lines.map(filled),
      checks: checks.map((check) => ({ ...check, each_line: false })),
    });
  };
  const pick = (field: string, label: string, data: { value: string; label: string }[]) => (
    <Select label={label} allowDeselect={false} data={data} {...form.getInputProps(field)} />
  );
  const body = (
    <Fieldset variant="unstyled" disabled={!editable} miw={0}>
      <Stack gap="lg">
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
          <TextInput
            label={t("Title", "Título")}
            required
            {...form.getInputProps("title")}
            onChange={({ currentTarget: { value } }) =>
              form.setValues({
                title: value,
                name: !schema && values.name === keyOf(values.title, "-") ? keyOf(value, "-") : values.name,
              })
            }
          />
          <TextInput
            label={t("Name for employees", "Nome para os funcionários")}
            required
            disabled={!!schema}
            {...form.getInputProps("name")}
          />
          {pick("team", t("Edited by", "Editado por"), [
            ...(admin || !editable ? [{ value: "", label: t("Admins only", "Só admins") }] : []),
            ...choices(editable ? teams : all),
          ])}
          {pick(
            "date_order",
            t("03/04, if nothing else tells", "03/04, se nada mais indicar"),
            dateOrderName.options(),
          )}
          {pick("decimal", t("1.500, if nothing else tells", "1.500, se nada mais indicar"), decimalName.options())}
          <NumberInput
            label={t("Least confidence", "Confiança mínima")}
            suffix="%"
            min={1}
            max={100}
            allowDecimal={false}
            value={Math.round(values.min_confidence * 100) || ""}
            error={form.errors.min_confidence}
            onChange={(percent) => form.setFieldValue("min_confidence", Number(percent) / 100)}
          />
        </SimpleGrid>
        <Section
          title={t("Fields", "Campos")}
          about={t(
            "A value passes only under its label, so write labels as documents do.",
            "Um valor só passa sob o seu rótulo, então escreva os rótulos como nos documentos.",
          )}
        >
          <FieldList form={form} list="fields" add={t("Add a field", "Incluir campo")} />
        </Section>
        <Section
          title={t("Line items", "Itens")}
          about={t(
            "The columns of the document's table, if it has one.",
            "As colunas da tabela do documento, se houver.",
          )}
        >
          <FieldList form={form} list="lines" add={t("Add a column", "Incluir coluna")} />
        </Section>
        <Section
          title={t("Checks", "Verificações")}
          about={t(
            "Formulas that must hold. A column's name is the list of its values, as in sum(amount) == total.",
            "Fórmulas que precisam valer. O nome de uma coluna é a lista dos seus valores, como em sum(valor) == total.",
          )}
        >
          {values.checks.map((_, i) => (
            <Group key={i} gap="xs" align="flex-start">
              <TextInput
                flex="1 1 180px"
                aria-label={t("What it checks", "O que verifica")}
                placeholder={t("What it checks", "O que verifica")}
                {...form.getInputProps(`checks.${i}.label`)}
              />
              <TextInput
                flex="2 1 260px"
                required
                aria-label={t("Formula", "Fórmula")}
                placeholder={t("Formula", "Fórmula")}
                styles={{ input: { fontFamily: "monospace" } }}
                {...form.getInputProps(`checks.${i}.formula`)}
              />
              <Checkbox
                mt={8}
                label={t("On each line", "Em cada item")}
                {...form.getInputProps(`checks.${i}.each_line`, { type: "checkbox" })}
              />
              <Remove onClick={() => form.removeListItem("checks", i)} />
            </Group>
          ))}
          <Add onClick={() => form.insertListItem("checks", { label: "", formula: "", each_line: false })}>
            {t("Add a check", "Incluir verificação")}
          </Add>
        </Section>
      </Stack>
    </Fieldset>
  );
  return (
    <Page
      title={schema?.title ?? t("New schema", "Novo esquema")}
      about={
        !editable &&
        t("Admins and its team's developers can change it.", "Admins e os desenvolvedores da equipe podem alterá-lo.")
      }
      actions={
        !schema && (
          <Button size="xs" variant="default" onClick={start}>
            {t("Start from an invoice", "Partir de uma nota fiscal")}
          </Button>
        )
      }
    >
      {schema?.archived && (
        <Alert color="gray">
          {t("It is archived, and takes no new work.", "Está arquivado e não recebe trabalho novo.")}
        </Alert>
      )}
      {editable ? (
        <Form
          onSubmit={() => save.mutate()}
          busy={save.isPending}
          submit={schema?.archived ? t("Save and restore", "Salvar e restaurar") : undefined}
          beside={
            schema && !schema.archived && <Delete verb={["Archive", "Arquivar"]} onConfirm={() => archive.mutate()} />
          }
        >
          {body}
        </Form>
      ) : (
        body
      )}
    </Page>
  );
}

type ListProps = { form: UseFormReturnType<Values & { seen: string }>; list: "fields" | "lines"; add: string };

function FieldList({ form, list, add }: ListProps) {
  return (
    <>
      {form.errors[list] && <Alert color="red">{form.errors[list]}</Alert>}
      {form.values[list].map((field, i) => {
        const props = (part: keyof Field) =>
          form.getInputProps(
            `${list}.${i}.${part}`,
            part === "required" || part === "identifies" ? { type: "checkbox" } : undefined,
          );
        const relabel = (label: string) =>
          form.replaceListItem(list, i, {
            ...field,
            label,
            name: field.name === keyOf(field.label ?? "", "_") ? keyOf(label, "_") : field.name,
          });
        return (
          <Paper key={i} p="xs">
            <Group gap="xs" align="flex-start">
              <TextInput
                size="xs"
                flex="2 1 130px"
                label={t("Label", "Rótulo")}
                required
                {...props("label")}
                onChange={(event) => relabel(event.currentTarget.value)}
              />
              <TextInput size="xs" flex="1 1 100px" label={t("Name", "Nome")} required {...props("name")} />
              <Select
                size="xs"
                flex="1 1 100px"
                label={t("Type", "Tipo")}
                allowDeselect={false}
                data={typeName.options()}
                {...props("type")}
              />
              {field.type === "enum" ? (
                <TagsInput size="xs" flex="1 1 110px" label={t("Options", "Opções")} {...props("options")} />
              ) : (
                <TextInput size="xs" flex="1 1 110px" label={t("Rule (regex)", "Regra (regex)")} {...props("rule")} />
              )}
              <TagsInput
                size="xs"
                flex="2 1 130px"
                label={t("Also printed as", "Também aparece como")}
                {...props("printed_as")}
              />
              <Stack gap={4} mt={list === "fields" ? 14 : 30}>
                <Checkbox size="xs" label={t("Required", "Obrigatório")} {...props("required")} />
                {list === "fields" && (
                  <Checkbox size="xs" label={t("Tells duplicates", "Indica duplicatas")} {...props("identifies")} />
                )}
              </Stack>
              <Group mt={20}>
                <Remove onClick={() => form.removeListItem(list, i)} />
              </Group>
            </Group>
          </Paper>
        );
      })}
      <Add onClick={() => form.insertListItem(list, filled())}>{add}</Add>
    </>
  );
}
