import { Alert, Button, Select, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useChange, type Schemas } from "../../api/client";
import { choices, useEmployees, useMembers, useTeams } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t, words } from "../../i18n";
import { act } from "./queries";
import type { Item } from "./words";

type Action = Exclude<Schemas["MyworkAction"]["action"], "note">;

const actionName = words<Action>({
  cancel: ["Cancel it", "Cancelar"],
  release: ["Release", "Liberar"],
  assign: ["Assign", "Atribuir"],
  reopen: ["Reopen", "Reabrir"],
  reject: ["Send back", "Devolver"],
  done: ["Finish", "Concluir"],
  start: ["Start", "Começar"],
  approve: ["Approve", "Aprovar"],
});

const immediate: Action[] = ["start", "release", "approve"];

const labelOf = (item: Item, action: Action) =>
  action === "reopen" && item.status === "failed" ? t("Try again", "Tentar de novo") : actionName(action);

export function Actions({ item }: { item: Item }) {
  const [asking, setAsking] = useState<Action>();
  const send = useChange((action: Action) => act(item, { action }));
  const offered = actionName.codes.filter((action) => item.actions.includes(action));
  const main = offered.findLast((action) => ["done", "start", "approve"].includes(action));
  return (
    <>
      {offered.map((action) => (
        <Button
          key={action}
          size="xs"
          variant={action === main ? "filled" : "default"}
          loading={send.isPending && send.variables === action}
          onClick={() => (immediate.includes(action) ? send.mutate(action) : setAsking(action))}
        >
          {labelOf(item, action)}
        </Button>
      ))}
      {asking && <ActionForm item={item} action={asking} onClose={() => setAsking(undefined)} />}
    </>
  );
}

function ActionForm({ item, action, onClose }: { item: Item; action: Action; onClose: () => void }) {
  const form = useForm({ initialValues: { note: "", assignee: "", result: item.result ?? item.draft ?? "" } });
  const { note, assignee, result } = form.values;
  const send = useChange(() => act(item, action === "done" ? { action, result } : { action, note, assignee }), {
    form,
    done: onClose,
  });
  const text = { autosize: true, minRows: 3, maxRows: 16, "data-autofocus": action !== "assign" || undefined };
  return (
    <Dialog
      title={labelOf(item, action)}
      submit={labelOf(item, action)}
      onClose={onClose}
      onSubmit={() => send.mutate()}
      busy={send.isPending}
    >
      {action === "done" && item.evidence.file && item.files.length === 0 && (
        <Alert color="yellow">
          {t(
            "This item needs a file as evidence. Attach one first.",
            "Este item exige um arquivo como evidência. Anexe um antes.",
          )}
        </Alert>
      )}
      {action === "assign" && <Assignee item={item} {...form.getInputProps("assignee")} />}
      {action === "done" ? (
        <Textarea label={t("Result", "Resultado")} maxLength={100000} {...text} {...form.getInputProps("result")} />
      ) : (
        <Textarea
          label={action === "reject" ? t("What must change", "O que precisa mudar") : t("Note", "Nota")}
          required={action === "reject"}
          maxLength={20000}
          {...text}
          {...form.getInputProps("note")}
        />
      )}
    </Dialog>
  );
}

function Assignee({ item, ...input }: { item: Item; onChange: (value: string | null) => void }) {
  const team = useTeams().data?.find(({ id }) => id === item.team);
  const inTeam = [team?.maintainers, team?.developers, team?.members].flat();
  const people = useMembers().data?.filter(({ id }) => !item.queue_id || inTeam.includes(id));
  const employees = useEmployees().data?.filter(({ paused }) => !paused);
  return (
    <Select
      label={t("To", "Para")}
      required
      searchable
      data={[
        { group: t("People", "Pessoas"), items: choices(people) },
        { group: t("Employees", "Funcionários"), items: choices(employees) },
      ]}
      {...input}
    />
  );
}
