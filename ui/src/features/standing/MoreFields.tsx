import {
  Checkbox,
  Divider,
  Group,
  Input,
  MultiSelect,
  NumberInput,
  Select,
  SimpleGrid,
  TextInput,
  Textarea,
} from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import { choices, useMembers, useSession, useTeams } from "../../api/session";
import { Add, Remove } from "../../components/Buttons";
import { t } from "../../i18n";
import { events, teamMark, type Values } from "./values";
import { eventName } from "./words";

export function MoreFields({ form }: { form: UseFormReturnType<Values> }) {
  const { currency } = useSession().site;
  const people = [
    { group: t("Members", "Membros"), items: choices(useMembers().data) },
    {
      group: t("Teams", "Equipes"),
      items: choices(useTeams().data).map((team) => ({ ...team, value: teamMark + team.value })),
    },
  ];
  const limit = { min: 1, allowDecimal: false, hideControls: true };
  return (
    <>
      <Textarea
        label={t("Criteria for a successful run", "Critérios de uma execução bem-sucedida")}
        description={t(
          "One on each line. The run fails unless the employee reports each as met.",
          "Um por linha. A execução falha se o funcionário não relatar cada um como atendido.",
        )}
        autosize
        minRows={2}
        {...form.getInputProps("criteria")}
      />
      {form.values.variables.map((_, i) => (
        <Group key={i} align="flex-end" gap="xs" wrap="nowrap">
          <TextInput flex={1} label={t("Variable", "Variável")} {...form.getInputProps(`variables.${i}.name`)} />
          <TextInput flex={1} label={t("Default", "Valor padrão")} {...form.getInputProps(`variables.${i}.default`)} />
          <Remove onClick={() => form.removeListItem("variables", i)} />
        </Group>
      ))}
      {form.errors.variables && <Input.Error>{form.errors.variables}</Input.Error>}
      <Add onClick={() => form.insertListItem("variables", { name: "", default: "" })}>
        {t("Add a variable", "Adicionar uma variável")}
      </Add>
      <Divider />
      <Checkbox
        label={t("Human approval", "Aprovação humana")}
        description={t(
          "On top of what the employee's authority already asks for.",
          "Além do que a alçada do funcionário já exige.",
        )}
        {...form.getInputProps("asks", { type: "checkbox" })}
      />
      {form.values.asks && (
        <Textarea
          label={t("When to ask", "Quando perguntar")}
          description={t(
            "Only these words guide the employee, so be plain. Left empty, it asks before every change.",
            "Só estas palavras orientam o funcionário, então seja claro. Em branco, ele pergunta antes de toda alteração.",
          )}
          autosize
          {...form.getInputProps("words")}
        />
      )}
      <Divider
        labelPosition="left"
        label={t(
          "Who is told. They see the runs, and can answer their waits",
          "Quem é avisado. Vê as execuções e pode responder às esperas",
        )}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="xs">
        {events.map((event) => (
          <MultiSelect key={event} label={eventName(event)} searchable data={people} {...form.getInputProps(event)} />
        ))}
        <Select
          label={t("One reminder after", "Um lembrete após")}
          allowDeselect={false}
          data={["1", "4", "24"].map((value) => ({ value, label: `${value} h` }))}
          {...form.getInputProps("remind_hours")}
        />
      </SimpleGrid>
      <Divider labelPosition="left" label={t("Limits of one run", "Limites de uma execução")} />
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm" verticalSpacing="xs">
        <NumberInput
          label={t("Actions, up to 250", "Ações, até 250")}
          {...limit}
          max={250}
          {...form.getInputProps("actions")}
        />
        <NumberInput
          label={t("Minutes, up to 120", "Minutos, até 120")}
          {...limit}
          max={120}
          {...form.getInputProps("minutes")}
        />
        <TextInput
          label={t(`Cost, up to ${currency} 25`, `Custo, até ${currency} 25`)}
          inputMode="decimal"
          {...form.getInputProps("cost")}
        />
      </SimpleGrid>
    </>
  );
}
