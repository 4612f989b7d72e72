import { Alert, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, type Schemas } from "../../api/client";
import { useEmployees, useNames, useSession } from "../../api/session";
import { DialogButton } from "../../components/DialogButton";
import { t } from "../../i18n";

export function AddToTasks({ task }: { task: Schemas["TaskView"] }) {
  const name = useNames();
  const team = useEmployees().data?.find(({ id }) => id === task.employee_id)?.team;
  const form = useForm({ initialValues: { title: task.title } });
  return (
    <DialogButton
      title={t("Add to Tasks", "Adicionar às Tarefas")}
      submit={t("Add", "Adicionar")}
      form={form}
      send={() => must(api.POST("/api/tasks/{id}/post", { params: { path: { id: task.id } }, body: form.values }))}
    >
      <TextInput label={t("Title", "Título")} required maxLength={300} {...form.getInputProps("title")} />
      <Text>
        {team === ""
          ? t("The task stays private, like its employee.", "A tarefa continua privada, como o funcionário.")
          : t(
              `The whole chat and its files become readable to ${name(team)}, and to those who oversee it, such as admins and auditors. This cannot be undone.`,
              `A conversa inteira e seus arquivos ficam legíveis para ${name(team)} e para quem a supervisiona, como admins e auditores. Não há volta.`,
            )}
      </Text>
    </DialogButton>
  );
}

/** The receipt of a chat that became a task. */
export function Posted({ task, entry }: { task: Schemas["TaskView"]; entry: Schemas["TaskEntry"] }) {
  const name = useNames();
  const { me } = useSession();
  const readers = entry.readers?.map((id) => (id === me.id ? t("you", "você") : name(id))).join(", ");
  return (
    <Alert title={`${t("Posted to Tasks", "Publicada em Tarefas")}: ${task.title}`} py="xs" role="note">
      {!entry.actor &&
        t(
          `${task.employee_name} needed to run a program or make a file. `,
          `${task.employee_name} precisou executar um programa ou criar um arquivo. `,
        )}
      {t("Who can read it:", "Quem pode ler:")} {readers}.
    </Alert>
  );
}
