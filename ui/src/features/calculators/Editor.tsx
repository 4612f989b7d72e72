import { Alert, Checkbox, Group, Select, Stack, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { Add, Remove } from "../../components/Buttons";
import { Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { Cases } from "./Cases";
import { problemAt, usePreview, type Outcome } from "./preview";
import { newKey, patched, typeName, type Editing, type InputType } from "./sheet";
import { code, Steps } from "./Steps";
import { ValueField } from "./Value";

/** A calculator's fields, at a site and at a hub. children stand beside its title. */
export function Editor({ children, ...editing }: Editing & { children?: ReactNode }) {
  const { sheet, change, readOnly } = editing;
  const { data: outcome, error } = usePreview(sheet);
  const trouble = error?.message ?? (sheet.steps.length > 0 && problemAt(outcome, "steps")?.message);
  return (
    <Stack gap="lg">
      <Stack gap="sm">
        <Group gap="sm" align="flex-start">
          <TextInput
            flex="2 1 240px"
            label={t("Title", "Título")}
            maxLength={200}
            readOnly={readOnly}
            value={sheet.title}
            onChange={(event) => change({ title: event.currentTarget.value })}
          />
          {children}
        </Group>
        <Textarea
          label={t("When an employee should use it", "Quando um funcionário deve usá-la")}
          autosize
          maxLength={1000}
          readOnly={readOnly}
          value={sheet.description}
          onChange={(event) => change({ description: event.currentTarget.value })}
        />
        <Checkbox
          label={t("A person reviews every task that used it", "Uma pessoa revisa toda tarefa que a usou")}
          disabled={readOnly}
          checked={sheet.requires_review}
          onChange={(event) => change({ requires_review: event.currentTarget.checked })}
        />
      </Stack>
      <Inputs {...editing} outcome={outcome} />
      {trouble && <Alert color="red">{trouble}</Alert>}
      <Steps {...editing} outcome={outcome} />
      <Cases {...editing} outcome={outcome} />
    </Stack>
  );
}

function Inputs({ sheet: { inputs, tried }, change, readOnly, outcome }: Editing & { outcome?: Outcome }) {
  const blank = () => ({ key: newKey(), name: "", type: "number" as const, description: "" });
  return (
    <Section
      title={t("Inputs", "Entradas")}
      about={t(
        "Type a value to try, and each step shows its result.",
        "Digite um valor de teste, e cada passo mostra o resultado.",
      )}
    >
      <Rows empty={t("It takes no inputs.", "Não recebe entradas.")}>
        {inputs.map((input, i) => (
          <div key={input.key} className="row">
            <Group gap="xs" align="flex-start">
              <TextInput
                flex="1 1 130px"
                styles={code}
                aria-label={`${t("Name of input", "Nome da entrada")} ${i + 1}`}
                placeholder={t("Name", "Nome")}
                required
                maxLength={64}
                readOnly={readOnly}
                value={input.name}
                error={input.name && problemAt(outcome, `inputs[${i}].name`)?.message}
                onChange={(event) => change({ inputs: patched(inputs, i, { name: event.currentTarget.value }) })}
              />
              <Select
                w={130}
                aria-label={`${t("Type of input", "Tipo da entrada")} ${i + 1}`}
                data={typeName.options()}
                readOnly={readOnly}
                value={input.type}
                onChange={(type) =>
                  change({
                    inputs: patched(inputs, i, { type: type as InputType }),
                    tried: { ...tried, [input.key]: undefined },
                  })
                }
              />
              <TextInput
                flex="5 1 180px"
                aria-label={`${t("Meaning of input", "Significado da entrada")} ${i + 1}`}
                placeholder={readOnly ? "" : t("What it is, and its unit", "O que é, e em que unidade")}
                maxLength={300}
                readOnly={readOnly}
                value={input.description}
                onChange={(event) => change({ inputs: patched(inputs, i, { description: event.currentTarget.value }) })}
              />
              <ValueField
                flex="0 1 190px"
                aria-label={`${t("Value to try for", "Valor de teste para")} ${input.name}`}
                placeholder={t("Value to try", "Valor de teste")}
                type={input.type}
                value={tried[input.key]}
                error={tried[input.key] !== undefined && problemAt(outcome, `inputs.${input.name}`)?.message}
                onChange={(value) => change({ tried: { ...tried, [input.key]: value } })}
              />
              {!readOnly && <Remove onClick={() => change({ inputs: inputs.toSpliced(i, 1) })} />}
            </Group>
          </div>
        ))}
      </Rows>
      {!readOnly && (
        <Add onClick={() => change({ inputs: [...inputs, blank()] })}>{t("Add an input", "Adicionar uma entrada")}</Add>
      )}
    </Section>
  );
}
