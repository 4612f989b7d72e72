import { Button, Checkbox, Select, TextInput, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useSession } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { ScheduleField } from "../schedules/ScheduleField";
import { MoreFields } from "./MoreFields";
import { useAccount, type Standing } from "./queries";
import { bodyOf, valuesOf } from "./values";

type Props = { employee: string; task?: Standing; onClose: () => void };

/** A title, the work and a cadence. Everything else is behind one button. */
export function StandingForm({ employee, task, onClose }: Props) {
  const { me } = useSession();
  const [version] = useState(task?.version);
  const form = useForm({ initialValues: valuesOf(me.id, task) });
  const [more, setMore] = useState(!!task);
  const folders = useAccount(employee).data?.folders ?? [];
  const save = useChange(
    () => {
      const body = bodyOf(form.values);
      return must(
        task
          ? api.PATCH("/api/standing-tasks/{id}", { params: { path: { id: task.id }, header: ifMatch(version) }, body })
          : api.POST("/api/standing-tasks", { body: { ...body, employee } }),
      );
    },
    { form, saved: true, done: onClose },
  );
  return (
    <Dialog
      title={
        task
          ? t("Edit the standing task", "Editar a tarefa permanente")
          : t("New standing task", "Nova tarefa permanente")
      }
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={
        !more && (
          <Button variant="subtle" onClick={() => setMore(true)}>
            {t("More options", "Mais opções")}
          </Button>
        )
      }
    >
      <TextInput label={t("Title", "Título")} required data-autofocus {...form.getInputProps("title")} />
      <Textarea
        label={t("The work", "O trabalho")}
        description={`${t("Write it as you would ask a colleague. You can use", "Escreva como pediria a um colega. Você pode usar")} {{date}}, {{yesterday}}, {{month}}, {{previous_month}}, {{file}}.`}
        required
        autosize
        minRows={3}
        {...form.getInputProps("instruction")}
      />
      {more && (
        <Checkbox
          label={t("Run on a schedule", "Executar em uma agenda")}
          {...form.getInputProps("scheduled", { type: "checkbox" })}
        />
      )}
      {form.values.scheduled && (
        <ScheduleField
          value={form.values}
          onChange={(spec) => form.setValues(spec)}
          error={typeof form.errors.schedule === "string" ? form.errors.schedule : undefined}
        />
      )}
      {more && (folders.length > 0 || form.values.folder) && (
        <Select
          label={t("Run for each file that arrives in", "Executar para cada arquivo que chegar em")}
          description={t(
            "Files that are already there get a run too.",
            "Os arquivos que já estão lá também são executados.",
          )}
          placeholder={t("No folder", "Nenhuma pasta")}
          data={choices(folders)}
          {...form.getInputProps("folder")}
        />
      )}
      {more && form.values.folder && (
        <TextInput
          label={t("Only files named", "Só arquivos chamados")}
          placeholder="*.csv"
          {...form.getInputProps("pattern")}
        />
      )}
      {more && <MoreFields form={form} />}
    </Dialog>
  );
}
