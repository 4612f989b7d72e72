import { Select, TagsInput, TextInput } from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";
import { hub, must, useChange } from "../../api/client";
import { Dialog, Form } from "../../components/Page";
import { currentLanguage, t } from "../../i18n";
import { groupsOf, useFleet, type Site } from "./queries";
import { NewToken } from "./Token";

type Terms = Pick<Site, "name" | "groups" | "expect_minutes">;

const [hour, day] = [60, 24 * 60];
const usualMinutes = [0, 15, hour, 6 * hour, day, 3 * day, 7 * day, 14 * day, 31 * day, 92 * day, 183 * day, 366 * day];

export function intervalName(minutes: number) {
  if (minutes === 0) return t("1 hour over a link, 7 days by file", "1 hora por conexão, 7 dias por arquivo");
  const [unit, size] = minutes % day === 0 ? ["day", day] : minutes % hour === 0 ? ["hour", hour] : ["minute", 1];
  return (minutes / size).toLocaleString(currentLanguage(), {
    style: "unit",
    unit,
    unitDisplay: "long",
    useGrouping: false,
  });
}

function Fields({ form }: { form: UseFormReturnType<Terms> }) {
  const minutes = [...new Set([...usualMinutes, form.values.expect_minutes])].sort((a, b) => a - b);
  return (
    <>
      <TextInput label={t("Name", "Nome")} required maxLength={200} data-autofocus {...form.getInputProps("name")} />
      <TagsInput
        label={t("Groups", "Grupos")}
        description={t(
          "Policy is published to groups. Pick one, or type a new one.",
          "As políticas são publicadas para grupos. Escolha um ou digite um novo.",
        )}
        data={groupsOf(useFleet().data)}
        {...form.getInputProps("groups")}
      />
      <Select
        label={t("Expected interval", "Intervalo esperado")}
        description={t("A longer silence raises an alert.", "Um silêncio mais longo gera um alerta.")}
        data={minutes.map((value) => ({ value, label: intervalName(value) }))}
        {...form.getInputProps("expect_minutes")}
      />
    </>
  );
}

export function AddSite({ onClose }: { onClose: () => void }) {
  const form = useForm<Terms>({ initialValues: { name: "", groups: [], expect_minutes: 0 } });
  const add = useChange(() => must(hub.POST("/api/hub/sites", { body: form.values })), { form });
  if (add.data) return <NewToken made={add.data} onClose={onClose} />;
  return (
    <Dialog
      title={t("Add a site", "Adicionar uma instalação")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => add.mutate())}
      busy={add.isPending}
      submit={t("Add, and show its token", "Adicionar e mostrar o token")}
    >
      <Fields form={form} />
    </Dialog>
  );
}

export function TermsForm({ site: { id, name, groups, expect_minutes } }: { site: Site }) {
  const form = useForm<Terms>({ initialValues: { name, groups, expect_minutes } });
  const save = useChange(
    () => must(hub.PATCH("/api/hub/sites/{site}", { params: { path: { site: id } }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <Fields form={form} />
    </Form>
  );
}
