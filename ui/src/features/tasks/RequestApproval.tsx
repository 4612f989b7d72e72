import { Button, Select } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers, useSession } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";

export function RequestApproval({ task }: { task: Schemas["TaskView"] }) {
  const [open, dialog] = useDisclosure();
  const { me } = useSession();
  const others = choices(useMembers().data).filter(({ value }) => value !== me.id && value !== task.requester);
  const form = useForm({ initialValues: { approver: "" } });
  const ask = useChange(
    () => must(api.POST("/api/tasks/{id}/request-approval", { params: { path: { id: task.id } }, body: form.values })),
    { form, done: dialog.close },
  );
  const title = t("Request approval", "Pedir aprovação");
  return (
    <>
      <Button size="xs" variant="default" onClick={dialog.open}>
        {title}
      </Button>
      {open && (
        <Dialog
          title={title}
          submit={t("Ask", "Pedir")}
          onClose={dialog.close}
          onSubmit={() => ask.mutate()}
          busy={ask.isPending}
        >
          <Select
            label={t("Approver", "Aprovador")}
            description={t(
              "Their verdict is recorded on the task. Nothing is sent or run.",
              "O parecer fica registrado na tarefa. Nada é enviado nem executado.",
            )}
            searchable
            data={[{ value: "", label: t("The manager or a maintainer", "O gestor ou um mantenedor") }, ...others]}
            {...form.getInputProps("approver")}
          />
        </Dialog>
      )}
    </>
  );
}
