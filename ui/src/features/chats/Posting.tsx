import { Alert, Button, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useEmployees, useNames, useSession } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";

export function AddToTasks({ task }: { task: Schemas["TaskView"] }) {
  const [open, dialog] = useDisclosure();
  const name = useNames();
  const team = useEmployees().data?.find(({ id }) => id === task.employee_id)?.team;
  const form = useForm({ initialValues: { title: task.title } });
  const post = useChange(
    () => must(api.POST("/api/tasks/{id}/post", { params: { path: { id: task.id } }, body: form.values })),
    { form, done: dialog.close },
  );
  const title = t("Add to Tasks", "Adicionar às Tarefas");
  return (
    <>
      <Button size="xs" variant="default" onClick={dialog.open}>
        {title}
      </Button>
      {open && (
        <Dialog
          title={title}
          submit={t("Add", "Adicionar")}
          onClose={dialog.close}
          onSubmit={() => post.mutate()}
          busy={post.isPending}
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
        </Dialog>
      )}
    </>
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
