import { Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useEmployees, useFormats, useSession, useTeams } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { newSpec } from "../schedules/cadence";
import { ScheduleField } from "../schedules/ScheduleField";
import { conditionName, numberName, operatorName, reactionName, sourceName, type Watcher } from "./words";

export function WatcherForm({ watcher, onClose }: { watcher?: Watcher; onClose: () => void }) {
  const navigate = useNavigate();
  const { me, can } = useSession();
  const { number, readNumber } = useFormats();
  const admin = can("configure");
  const teams = useTeams().data?.filter(
    ({ maintainers, developers, members }) =>
      can("change") || [maintainers, developers, members].flat().includes(me.id),
  );
  const employees = useEmployees().data;
  const numbers = useQuery({ queryKey: ["watcher", "numbers"], queryFn: () => must(api.GET("/api/watchers/numbers")) });
  const fresh = newSpec("0 * * * *");
  const form = useForm({
    initialValues: {
      name: watcher?.name ?? "",
      team: watcher?.team ?? "",
      schedule: watcher?.schedule ?? fresh.schedule,
      timezone: watcher?.timezone ?? fresh.timezone,
      source: {
        kind: admin ? "web" : "search",
        ...{ url: "", path: "", query: "", number: "open_tasks" },
        ...watcher?.source,
      } satisfies Watcher["source"],
      condition: {
        ...{ kind: "changed", operator: ">", phrase: "" },
        ...watcher?.condition,
        value: number(watcher?.condition.value ?? ""),
      } satisfies Watcher["condition"],
      action: watcher?.action ?? "notice",
      employee: watcher?.employee ?? "",
      instruction: watcher?.instruction ?? "",
      classification: watcher?.classification ?? "internal",
    },
    validate: {
      condition: {
        value: (typed, { condition }) =>
          condition.kind === "threshold" &&
          readNumber(typed) === undefined &&
          `${t("Write it like", "Escreva como")} ${number("1234.56")}`,
      },
    },
  });
  const { source, condition, action } = form.values;
  const path = { id: watcher?.id ?? "" };
  const save = useChange(
    () => {
      const body = { ...form.values, condition: { ...condition, value: String(readNumber(condition.value) ?? "") } };
      return must(
        watcher
          ? api.PUT("/api/watchers/{id}", { params: { path, header: ifMatch(watcher.version) }, body })
          : api.POST("/api/watchers", { body }),
      );
    },
    {
      form,
      done: ({ id }) => {
        if (watcher) return onClose();
        // A first look shows at once whether the source works. Its outcome arrives as a live event.
        void api.POST("/api/watchers/{id}/check", { params: { path: { id } } }).catch(() => {});
        return navigate(`/watchers/${id}`);
      },
    },
  );
  const remove = useChange(() => must(api.DELETE("/api/watchers/{id}", { params: { path } })), {
    done: () => navigate("/watchers"),
  });
  const text = (field: string, label: string, more?: object) => (
    <TextInput label={label} required {...more} {...form.getInputProps(field)} />
  );
  const pick = (field: string, label: string, data: { value: string; label: string }[], more?: object) => (
    <Select label={label} allowDeselect={false} data={data} {...more} {...form.getInputProps(field)} />
  );
  const onWeb = (kind: string) => kind === "web" || kind === "json";
  const pair = { cols: { base: 1, xs: 2 }, spacing: "sm" };
  return (
    <Dialog
      title={watcher ? watcher.name : t("New watcher", "Novo vigia")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      submit={watcher && watcher.creator !== me.id ? t("Save and take it over", "Salvar e assumir") : undefined}
      beside={
        watcher && (
          <Delete
            warning={t("The tasks that it started stay.", "As tarefas que ele criou permanecem.")}
            onConfirm={() => remove.mutate()}
          />
        )
      }
    >
      <SimpleGrid {...pair}>
        {text("name", t("Name", "Nome"), { maxLength: 200, "data-autofocus": true })}
        {pick("team", t("Who sees it", "Quem vê"), [{ value: "", label: t("Only me", "Só eu") }, ...choices(teams)])}
        {pick(
          "source.kind",
          t("Look at", "Olhar"),
          sourceName.options().filter(({ value }) => admin || watcher?.source.url || !onWeb(value)),
        )}
        {source.kind === "search" && text("source.query", t("Key words", "Palavras-chave"))}
        {source.kind === "number" &&
          pick(
            "source.number",
            t("Number", "Número"),
            numbers.data?.items.map((value) => ({ value, label: numberName(value) })) ?? [],
          )}
        {onWeb(source.kind) &&
          text("source.url", t("Address", "Endereço"), { type: "url", placeholder: "https://", disabled: !admin })}
        {source.kind === "json" &&
          text("source.path", t("Path of the value", "Caminho do valor"), {
            required: false,
            placeholder: "data.0.price",
          })}
        {onWeb(source.kind) &&
          pick("classification", t("Classification", "Classificação"), classificationName.options().slice(1))}
      </SimpleGrid>
      <SimpleGrid {...pair}>
        {pick("condition.kind", t("Fire when", "Disparar quando"), conditionName.options())}
        {condition.kind === "contains" && text("condition.phrase", t("Phrase", "Frase"))}
        {condition.kind === "threshold" && (
          <SimpleGrid cols={2} spacing="sm">
            {pick("condition.operator", t("Comparison", "Comparação"), operatorName.options())}
            {text(
              "condition.value",
              source.kind === "search" ? t("Documents found", "Documentos achados") : t("Threshold", "Limite"),
              { inputMode: "decimal" },
            )}
          </SimpleGrid>
        )}
      </SimpleGrid>
      <SimpleGrid {...pair}>
        {pick("action", t("Then", "Então"), reactionName.options())}
        {action === "task" &&
          pick("employee", t("Employee", "Funcionário"), choices(employees), { searchable: true, required: true })}
      </SimpleGrid>
      {action === "task" && (
        <Textarea
          label={t("What it should do about a change", "O que fazer com uma mudança")}
          placeholder={t(
            "Say briefly what changed, and whether it matters.",
            "Diga em resumo o que mudou e se importa.",
          )}
          autosize
          minRows={2}
          {...form.getInputProps("instruction")}
        />
      )}
      <ScheduleField
        value={form.values}
        onChange={form.setValues}
        error={form.errors.schedule as string}
        closest={15}
      />
    </Dialog>
  );
}
