import { Button, FileInput, Select, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { api, must, useChange } from "../../api/client";
import { choices, useEmployees } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { base64 } from "../files/bytes";
import type { Meeting } from "./queries";

export function SendTranscript({ meeting }: { meeting: Meeting }) {
  const [open, dialog] = useDisclosure();
  return (
    <>
      <Button size="xs" variant="default" onClick={dialog.open}>
        {t("Send the transcript", "Enviar a transcrição")}
      </Button>
      {open && <TranscriptForm meeting={meeting} onClose={dialog.close} />}
    </>
  );
}

function TranscriptForm({ meeting, onClose }: { meeting: Meeting; onClose: () => void }) {
  const employees = useEmployees().data?.filter(({ can_use }) => can_use);
  const form = useForm({
    initialValues: { text: "", content_base64: null as File | null, employee: meeting.employee },
    validate: {
      text: (text, { content_base64 }) =>
        !text.trim() && !content_base64 && t("Paste it, or choose a file.", "Cole o texto ou escolha um arquivo."),
      employee: (id) =>
        !employees?.some((each) => each.id === id) && t("Choose an employee.", "Escolha um funcionário."),
    },
  });
  const { text, content_base64: file, employee } = form.values;
  const send = useChange(
    async () => {
      const words = file ? { file_name: file.name, content_base64: await base64(file, file.name) } : { text };
      const params = { path: { id: meeting.id } };
      return must(api.POST("/api/meetings/{id}/transcript", { params, body: { ...words, employee } }));
    },
    {
      form,
      done: ({ duplicate }) => {
        onClose();
        if (duplicate)
          notifications.show({ message: t("This transcript was sent before.", "Esta transcrição já foi enviada.") });
      },
    },
  );
  return (
    <Dialog
      title={t("Send the transcript", "Enviar a transcrição")}
      submit={t("Write the minutes", "Escrever a ata")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => send.mutate())}
      busy={send.isPending}
    >
      <Textarea
        label={t("Transcript", "Transcrição")}
        rows={8}
        disabled={!!file}
        data-autofocus
        {...form.getInputProps("text")}
      />
      <FileInput
        label={t("Or a file", "Ou um arquivo")}
        placeholder={t("Text, VTT, SRT or DOCX", "Texto, VTT, SRT ou DOCX")}
        accept=".txt,.md,.vtt,.srt,.docx"
        clearable
        clearButtonProps={{ "aria-label": t("Remove", "Remover") }}
        {...form.getInputProps("content_base64")}
      />
      <Select
        label={t("Employee", "Funcionário")}
        allowDeselect={false}
        data={choices(employees)}
        {...form.getInputProps("employee")}
      />
    </Dialog>
  );
}
