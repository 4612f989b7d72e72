import { Select } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, type Schemas } from "../../api/client";
import { choices, useMembers, useSession } from "../../api/session";
import { DialogButton } from "../../components/DialogButton";
import { t } from "../../i18n";

export function RequestApproval({ task }: { task: Schemas["TaskView"] }) {
  const { me } = useSession();
  const others = choices(useMembers().data).filter(({ value }) => value !== me.id && value !== task.requester);
  const form = useForm({ initialValues: { approver: "" } });
  return (
    <DialogButton
      title={t("Request approval", "Pedir aprovação")}
      submit={t("Ask", "Pedir")}
      form={form}
      send={() =>
        must(api.POST("/api/tasks/{id}/request-approval", { params: { path: { id: task.id } }, body: form.values }))
      }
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
    </DialogButton>
  );
}
