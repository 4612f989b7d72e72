import { Checkbox, Group, MultiSelect, NumberInput, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { t } from "../../i18n";
import { useOwners } from "./owners";
import type { Values } from "./values";
import { evidenceName, start } from "./words";

export const untitled = (position: number) => t(`Step ${position + 1}`, `Etapa ${position + 1}`);

export function StepFields({ form, at }: { form: UseFormReturnType<Values>; at: number }) {
  const owners = useOwners();
  const field = (name: string) => form.getInputProps(`steps.${at}.${name}`);
  const others = form.values.steps
    .map(({ key, title }, i) => ({ value: key, label: title || untitled(i) }))
    .filter((_, i) => i !== at);
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label={t("Step", "Etapa")} withAsterisk maxLength={200} {...field("title")} />
        <Select label={t("Owner", "Responsável")} withAsterisk searchable data={owners} {...field("owner")} />
      </SimpleGrid>
      <Textarea label={t("What to do", "O que fazer")} autosize maxLength={10000} {...field("instructions")} />
      <MultiSelect
        label={t("Starts after", "Começa depois de")}
        description={t("It receives their results and files.", "Ela recebe os resultados e os arquivos delas.")}
        searchable
        data={others}
        {...field("depends_on")}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select
          label={t("Deadline counts from", "O prazo conta a partir de")}
          data={[
            { value: "", label: t("No deadline", "Sem prazo") },
            { value: start, label: t("The start of the run", "O início da execução") },
            ...others.map(({ value, label }) => ({ value, label: t(`The end of “${label}”`, `O fim de “${label}”`) })),
          ]}
          {...field("deadline")}
        />
        {form.values.steps[at]?.deadline && (
          <NumberInput
            label={t("Business days", "Dias úteis")}
            max={999}
            allowDecimal={false}
            allowNegative={false}
            hideControls
            {...field("days")}
          />
        )}
      </SimpleGrid>
      <Textarea
        label={t("Done when", "Concluída quando")}
        description={t(
          "One criterion to a line. An employee's step fails unless it reports each as met.",
          "Um critério por linha. A etapa de um funcionário falha se ele não informar que cumpriu todos.",
        )}
        autosize
        maxLength={2000}
        {...field("done_criteria")}
      />
      <Checkbox.Group label={t("Evidence that it needs", "Evidência exigida")} {...field("evidence")}>
        <Group mt={6}>
          {evidenceName.options().map((option) => (
            <Checkbox key={option.value} {...option} />
          ))}
        </Group>
      </Checkbox.Group>
    </>
  );
}
