import { Button, Checkbox, NumberInput, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useNavigate } from "react-router";
import { api, must, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { t, words } from "../../i18n";
import { classificationName, priorityName } from "../../words";
import { ProjectPicker } from "../projects/ProjectPicker";
import { Composer } from "../tasks/Composer";

const modeName = words({
  normal: ["Do the work", "Fazer o trabalho"],
  copilot: ["Pair: advise, change nothing", "Par: orientar, sem alterar nada"],
  shadow: ["Shadow: simulate changes", "Sombra: simular alterações"],
});

export function NewTask({ employee }: { employee: Schemas["Profile"] }) {
  const navigate = useNavigate();
  const { site } = useSession();
  const [open, { toggle }] = useDisclosure();
  const form = useForm<Schemas["NewTask"]>({
    initialValues: {
      mode: "normal",
      priority: "normal",
      classification: "internal",
      review: false,
      limits: { actions: 100, minutes: 60, cost: "2" },
    },
  });
  const send = async (body: string, files: Schemas["Upload"][]) => {
    const task = await must(
      api.POST("/api/employees/{slug}/tasks", {
        params: { path: { slug: employee.slug } },
        body: { ...form.values, body, files },
      }),
    );
    await navigate(`/tasks/${task.id}`);
  };
  return (
    <Composer
      label={t(`What should ${employee.name} do?`, `O que ${employee.name} deve fazer?`)}
      submit={t("Assign", "Atribuir")}
      send={send}
      starters={employee.starters}
      beside={
        <>
          <Checkbox
            size="xs"
            label={t("Pair mode", "Modo par")}
            title={modeName("copilot")}
            checked={form.values.mode === "copilot"}
            onChange={(event) => form.setFieldValue("mode", event.currentTarget.checked ? "copilot" : "normal")}
          />
          <Button size="xs" variant="subtle" onClick={toggle} aria-expanded={open}>
            {t("Options", "Opções")}
          </Button>
        </>
      }
    >
      <ProjectPicker value={form.values.project ?? ""} onChange={(id) => form.setFieldValue("project", id)} />
      {open && (
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
          <Select label={t("Mode", "Modo")} data={modeName.options()} {...form.getInputProps("mode")} />
          <Select
            label={t("Priority", "Prioridade")}
            data={priorityName.options()}
            {...form.getInputProps("priority")}
          />
          <Select
            label={t("Classification", "Classificação")}
            data={classificationName.options().slice(1)}
            {...form.getInputProps("classification")}
          />
          <NumberInput
            label={t("Most actions", "Máximo de ações")}
            min={1}
            max={250}
            allowDecimal={false}
            {...form.getInputProps("limits.actions")}
          />
          <NumberInput
            label={t("Most minutes", "Máximo de minutos")}
            min={1}
            max={120}
            allowDecimal={false}
            {...form.getInputProps("limits.minutes")}
          />
          <TextInput
            label={`${t("Highest cost", "Custo máximo")} (${site.currency})`}
            inputMode="decimal"
            {...form.getInputProps("limits.cost")}
          />
          <Checkbox
            label={t("I will review the result", "Vou revisar o resultado")}
            {...form.getInputProps("review", { type: "checkbox" })}
          />
        </SimpleGrid>
      )}
    </Composer>
  );
}
