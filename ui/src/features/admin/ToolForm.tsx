import {
  Autocomplete,
  Checkbox,
  Fieldset,
  Group,
  Input,
  MultiSelect,
  NumberInput,
  Select,
  SimpleGrid,
  Stack,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { choices, useTeams } from "../../api/session";
import { Add, Delete, Remove } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t, words } from "../../i18n";
import { actionName, classificationName } from "../../words";
import { useSecretReferences } from "./Secrets";

type Tool = Schemas["HttptoolsEndpoint"];
type Property = { type?: unknown; description?: string; format?: string };
type Schema = { properties?: Record<string, Property>; required?: string[] };

const typeName = words({
  string: ["Text", "Texto"],
  number: ["Number", "Número"],
  integer: ["Whole number", "Número inteiro"],
  boolean: ["Yes or no", "Sim ou não"],
  file: ["File", "Arquivo"],
});
// A parameter of this format takes the name of one of the task's files.
const fileFormat = "task-file";

const blank: Tool = {
  id: "",
  version: "",
  name: "",
  description: "",
  method: "POST",
  url: "",
  headers: {},
  action_type: "write_internal",
  teams: [],
  parameters: { type: "object", additionalProperties: false },
  classification: "internal",
  lookup_url: "",
  timeout_seconds: 60,
};

// The form shows the schema's top level as rows, and keeps whatever else a script put in it.
function toValues(tool: Tool) {
  const { properties = {}, required = [] } = tool.parameters as Schema;
  return {
    ...tool,
    parameters: Object.entries(properties).map(([name, property]) => ({
      name,
      required: required.includes(name),
      property: { description: "", ...property, ...(property.format === fileFormat && { type: "file" }) },
    })),
    headers: Object.entries(tool.headers).map(([name, value]) => ({ name, value })),
  };
}

function toTool({ parameters, headers, ...rest }: ReturnType<typeof toValues>, before: Tool): Tool {
  const properties = Object.fromEntries(
    parameters.map(({ name, property }) => [
      name.trim(),
      {
        ...property,
        description: property.description || undefined,
        format: property.format === fileFormat ? undefined : property.format,
        ...(property.type === "file" && { type: "string", format: fileFormat }),
      },
    ]),
  );
  return {
    ...rest,
    parameters: {
      ...(before.parameters as Schema),
      properties,
      required: parameters.filter((row) => row.required).map((row) => row.name.trim()),
    },
    headers: Object.fromEntries(headers.map(({ name, value }) => [name.trim(), value])),
  };
}

export function ToolForm({ tool, onClose }: { tool?: Tool; onClose: () => void }) {
  const teams = choices(useTeams().data);
  const secrets = useSecretReferences().flatMap((reference) => [reference, `Bearer ${reference}`]);
  const form = useForm({ initialValues: toValues(tool ?? blank) });
  const path = { name: form.values.name };
  const header = tool ? ifMatch(tool.version) : { "If-None-Match": "*" };
  const save = useChange(
    () =>
      must(api.PUT("/api/http-tools/{name}", { params: { path, header }, body: toTool(form.values, tool ?? blank) })),
    { form, done: onClose },
  );
  const remove = useChange(() => must(api.DELETE("/api/http-tools/{name}", { params: { path } })), { done: onClose });
  return (
    <Dialog
      title={tool?.name ?? t("Add a tool", "Adicionar uma ferramenta")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={tool && <Delete onConfirm={() => remove.mutate()} />}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label={t("Name", "Nome")}
          placeholder="register_address"
          required
          disabled={!!tool}
          data-autofocus
          {...form.getInputProps("name")}
        />
        <Select
          label={t("Type of action", "Tipo de ação")}
          data={actionName.options().filter(({ value }) => value !== "sandbox")}
          {...form.getInputProps("action_type")}
        />
      </SimpleGrid>
      <TextInput
        label={t("What it does", "O que faz")}
        description={t(
          "One sentence, from which the model knows when to use it",
          "Uma frase, pela qual o modelo sabe quando usá-la",
        )}
        required
        {...form.getInputProps("description")}
      />
      <Group gap="xs" align="flex-start">
        <Select
          w={110}
          label={t("Method", "Método")}
          data={["GET", "POST", "PUT", "PATCH", "DELETE"]}
          {...form.getInputProps("method")}
        />
        <TextInput
          flex="1 1 200px"
          label={t("Address", "Endereço")}
          placeholder="https://erp.example.com/suppliers/address"
          required
          {...form.getInputProps("url")}
        />
      </Group>
      <Fieldset legend={t("What the employee fills in", "O que o funcionário preenche")} p="sm">
        <Stack gap="xs">
          {form.values.parameters.map((_, i) => (
            <Group key={i} gap={6}>
              <TextInput
                flex="1 1 100px"
                aria-label={t("Field name", "Nome do campo")}
                placeholder={t("Name", "Nome")}
                required
                {...form.getInputProps(`parameters.${i}.name`)}
              />
              <Select
                w={110}
                aria-label={t("Type", "Tipo")}
                data={typeName.options()}
                {...form.getInputProps(`parameters.${i}.property.type`)}
              />
              <TextInput
                flex="2 1 120px"
                aria-label={t("Hint", "Dica")}
                placeholder={t("Hint", "Dica")}
                {...form.getInputProps(`parameters.${i}.property.description`)}
              />
              <Checkbox
                size="xs"
                label={t("Required", "Obrigatório")}
                {...form.getInputProps(`parameters.${i}.required`, { type: "checkbox" })}
              />
              <Remove onClick={() => form.removeListItem("parameters", i)} />
            </Group>
          ))}
          <Input.Error>{form.errors.parameters}</Input.Error>
          <Add
            onClick={() =>
              form.insertListItem("parameters", {
                name: "",
                required: true,
                property: { type: "string", description: "" },
              })
            }
          >
            {t("Add a field", "Adicionar um campo")}
          </Add>
        </Stack>
      </Fieldset>
      <Fieldset legend={t("Headers", "Cabeçalhos")} p="sm">
        <Stack gap="xs">
          {form.values.headers.map((_, i) => (
            <Group key={i} gap={6}>
              <TextInput
                flex={1}
                aria-label={t("Header name", "Nome do cabeçalho")}
                placeholder="Authorization"
                required
                {...form.getInputProps(`headers.${i}.name`)}
              />
              <Autocomplete
                flex={2}
                aria-label={t("Header value", "Valor do cabeçalho")}
                placeholder="Bearer secret://erp"
                data={secrets}
                {...form.getInputProps(`headers.${i}.value`)}
              />
              <Remove onClick={() => form.removeListItem("headers", i)} />
            </Group>
          ))}
          <Input.Error>{form.errors.headers}</Input.Error>
          <Add onClick={() => form.insertListItem("headers", { name: "", value: "" })}>
            {t("Add a header", "Adicionar um cabeçalho")}
          </Add>
        </Stack>
      </Fieldset>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
        <MultiSelect
          label={t("Only for teams", "Só para as equipes")}
          placeholder={form.values.teams.length > 0 ? "" : t("Everyone", "Todos")}
          data={teams}
          {...form.getInputProps("teams")}
        />
        <Select
          label={t("Its answers are", "As respostas são")}
          data={classificationName.options()}
          {...form.getInputProps("classification")}
        />
        <NumberInput
          label={t("Seconds to wait", "Segundos de espera")}
          min={1}
          max={300}
          allowDecimal={false}
          {...form.getInputProps("timeout_seconds")}
        />
      </SimpleGrid>
      {form.values.action_type !== "read" && (
        <TextInput
          label={t("Look-up address (optional)", "Endereço de consulta (opcional)")}
          placeholder="https://erp.example.com/requests/{key}"
          description={t(
            "Asked after a lost answer, so that a person need not check",
            "Consultado após uma resposta perdida, para que ninguém precise conferir",
          )}
          {...form.getInputProps("lookup_url")}
        />
      )}
    </Dialog>
  );
}
