import { FileInput, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, randomKey, useChange, type Schemas } from "../../api/client";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { priorityName } from "../../words";
import { upload } from "../files/bytes";
import type { Queue } from "./queries";

export function RequestForm({ queue, onClose }: { queue: Queue; onClose: () => void }) {
  const navigate = useNavigate();
  // Sending again after a lost answer makes no second item.
  const [key] = useState(randomKey);
  const form = useForm<Omit<Schemas["QueuesRequest"], "files"> & { files: File[] }>({
    initialValues: { title: "", body: "", priority: "normal", category: "", files: [] },
  });
  const send = useChange(
    async () => {
      const body = { ...form.values, files: await Promise.all(form.values.files.map(upload)), dedupe_key: key };
      return must(api.POST("/api/queues/{slug}/items", { params: { path: { slug: queue.slug } }, body }));
    },
    { form, done: ({ id }) => navigate(`/work-items/${id}`) },
  );
  return (
    <Dialog
      title={t("New request", "Novo pedido")}
      submit={t("Send", "Enviar")}
      onClose={onClose}
      onSubmit={() => send.mutate()}
      busy={send.isPending}
    >
      <TextInput
        label={t("What do you need?", "Do que você precisa?")}
        required
        maxLength={300}
        data-autofocus
        {...form.getInputProps("title")}
      />
      <Textarea label={t("Details", "Detalhes")} autosize minRows={4} maxRows={16} {...form.getInputProps("body")} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select label={t("Priority", "Prioridade")} data={priorityName.options()} {...form.getInputProps("priority")} />
        {queue.categories.length > 1 && (
          <Select
            label={t("Category", "Categoria")}
            data={[
              { value: "", label: t("Choose for me", "Escolher por mim") },
              ...queue.categories.map(({ name }) => name),
            ]}
            {...form.getInputProps("category")}
          />
        )}
      </SimpleGrid>
      <FileInput
        label={t("Files", "Arquivos")}
        multiple
        clearable
        clearButtonProps={{ "aria-label": t("Remove", "Remover") }}
        {...form.getInputProps("files")}
      />
    </Dialog>
  );
}
