import { Checkbox, Group, MultiSelect, Paper, Select, SimpleGrid, Stack, TagsInput, TextInput } from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";
import { useNavigate } from "react-router";
import { api, must, useChange } from "../../api/client";
import { choices, useEmployees, useFormats, useNames } from "../../api/session";
import { Add, Delete, Remove } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { addressOf } from "../organisation/address";
import { useTeamChoices } from "../projects/ProjectForm";
import type { Queue } from "./queries";

type Category = { name: string; keywords: string[]; sla_hours: string; employees: string[]; evidence: Evidence };
type Evidence = { file: boolean; approval: boolean };
type Values = Pick<Queue, "name" | "description" | "team" | "team_only" | "classification"> & {
  categories: Category[];
  /** The default category's place, which survives its renaming. */
  fallback: string;
};

const blank = (name = ""): Category => ({
  name,
  keywords: [],
  sla_hours: "",
  employees: [],
  evidence: { file: false, approval: false },
});

const pair = { cols: { base: 1, xs: 2 }, spacing: "sm" };

export function QueueForm({ queue, onClose }: { queue?: Queue; onClose: () => void }) {
  const navigate = useNavigate();
  const { number, readNumber } = useFormats();
  const teams = useTeamChoices().filter(({ value }) => value);
  const form = useForm<Values>({
    initialValues: {
      name: queue?.name ?? "",
      description: queue?.description ?? "",
      team: queue?.team ?? teams[0]?.value ?? "",
      team_only: queue?.team_only ?? false,
      classification: queue?.classification ?? "internal",
      categories: queue?.categories.map((category) => ({
        ...blank(),
        ...category,
        sla_hours: category.sla_hours ? number(category.sla_hours) : "",
        evidence: { ...blank().evidence, ...category.evidence },
      })) ?? [blank(t("General", "Geral"))],
      fallback: String(queue?.categories.findIndex(({ name }) => name === queue.default_category) ?? 0),
    },
    validate: {
      categories: {
        sla_hours: (typed) =>
          !!typed.trim() &&
          !((readNumber(typed) ?? -1) >= 0) &&
          `${t("Write it like", "Escreva como")} ${number("1.5")}`,
      },
    },
  });
  const { fallback, categories, ...rest } = form.values;
  const { path, header } = addressOf(queue, rest.name);
  const params = { path: { slug: path.name }, header };
  const save = useChange(
    () => {
      const body = {
        ...rest,
        categories: categories.map((category) => ({ ...category, sla_hours: readNumber(category.sla_hours) ?? 0 })),
        default_category: categories[Number(fallback)]?.name ?? "",
      };
      return must(api.PUT("/api/queues/{slug}", { params, body }));
    },
    { form, done: ({ slug }) => (queue ? onClose() : navigate(`/queues/${slug}`)) },
  );
  const remove = useChange(() => must(api.DELETE("/api/queues/{slug}", { params: { path: params.path } })), {
    done: () => navigate("/tasks?tab=queues"),
  });
  const drop = (i: number) => {
    form.removeListItem("categories", i);
    if (Number(fallback) >= i) form.setFieldValue("fallback", String(Number(fallback) > i ? Number(fallback) - 1 : -1));
  };
  return (
    <Dialog
      title={queue?.name ?? t("New queue", "Nova fila")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={
        queue && (
          <Delete
            warning={t("Its closed items stay.", "Seus itens encerrados permanecem.")}
            onConfirm={() => remove.mutate()}
          />
        )
      }
    >
      <SimpleGrid {...pair}>
        <TextInput label={t("Name", "Nome")} required maxLength={200} data-autofocus {...form.getInputProps("name")} />
        <Select label={t("Team", "Equipe")} required disabled={!!queue} data={teams} {...form.getInputProps("team")} />
      </SimpleGrid>
      <TextInput
        label={t("What to send here", "O que enviar para cá")}
        maxLength={2000}
        {...form.getInputProps("description")}
      />
      {categories.map((_, i) => (
        <CategoryFields key={i} form={form} at={i} onRemove={() => drop(i)} />
      ))}
      <Add onClick={() => form.insertListItem("categories", blank())}>{t("Add a category", "Adicionar categoria")}</Add>
      <SimpleGrid {...pair}>
        <Select
          label={t("When no keyword matches", "Quando nenhuma palavra-chave coincide")}
          data={[
            ...categories.map(({ name }, i) => ({ value: String(i), label: name })).filter(({ label }) => label),
            { value: "-1", label: t("No category", "Sem categoria") },
          ]}
          {...form.getInputProps("fallback")}
        />
        <Select
          label={t("Classification", "Classificação")}
          data={classificationName.options().slice(1)}
          {...form.getInputProps("classification")}
        />
      </SimpleGrid>
      <Checkbox
        label={t("Only the team can send requests", "Só a equipe pode enviar pedidos")}
        {...form.getInputProps("team_only", { type: "checkbox" })}
      />
    </Dialog>
  );
}

function CategoryFields({ form, at, onRemove }: { form: UseFormReturnType<Values>; at: number; onRemove: () => void }) {
  const name = useNames();
  const chosen = form.values.categories[at]?.employees ?? [];
  const offered = choices(useEmployees().data?.filter(({ access }) => access === "team"));
  const gone = chosen.filter((id) => !offered.some(({ value }) => value === id));
  const field = (path: string, type?: "checkbox") => form.getInputProps(`categories.${at}.${path}`, type && { type });
  return (
    <Paper p="sm" className="quiet">
      <Stack gap="xs">
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <TextInput label={t("Category", "Categoria")} required maxLength={100} flex={1} {...field("name")} />
          <Remove onClick={onRemove} />
        </Group>
        <TagsInput
          label={t("Keywords", "Palavras-chave")}
          placeholder={t("Separate them with commas", "Separe com vírgulas")}
          {...field("keywords")}
        />
        <SimpleGrid {...pair}>
          <MultiSelect
            label={t("Goes to the least busy of", "Vai para o menos ocupado entre")}
            placeholder={chosen.length > 0 ? "" : t("The team's people", "As pessoas da equipe")}
            data={[...offered, ...gone.map((id) => ({ value: id, label: name(id) }))]}
            {...field("employees")}
          />
          <TextInput
            label={t("Deadline in working hours", "Prazo em horas úteis")}
            placeholder={t("None", "Nenhum")}
            inputMode="decimal"
            {...field("sla_hours")}
          />
        </SimpleGrid>
        <Group>
          <Checkbox label={t("Needs a file", "Exige um arquivo")} {...field("evidence.file", "checkbox")} />
          <Checkbox label={t("Needs approval", "Exige aprovação")} {...field("evidence.approval", "checkbox")} />
        </Group>
      </Stack>
    </Paper>
  );
}
