import { Button, FileButton, Group, Paper, Progress, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconUpload } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { api, must, queries, Refusal, useChange, type Schemas } from "../../api/client";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { base64 } from "../files/bytes";
import type { Source } from "./queries";

const [atOnce, largestMB] = [2, 64];

const add = (name: string, body: Schemas["KnowledgeUpload"]) =>
  must(api.POST("/api/knowledge/sources/{name}/documents", { params: { path: { name } }, body }));

type Outcome = { failed: boolean; note?: string };

async function send(source: string, file: File): Promise<Outcome> {
  if (file.size > largestMB * 2 ** 20)
    return { failed: true, note: `${file.name} ${t("is larger than", "tem mais de")} ${largestMB} MB` };
  try {
    const { replaced, notes } = await add(source, {
      file_name: file.name,
      content_base64: await base64(file, file.name),
    });
    const said = [replaced && t("Replaced the file of that name.", "Substituiu o arquivo de mesmo nome."), notes];
    return { failed: false, note: said.some(Boolean) ? `${file.name}: ${said.filter(Boolean).join(" ")}` : undefined };
  } catch (error) {
    const reason = (error instanceof Refusal && error.problem.data.content_base64?.message) || (error as Error).message;
    return { failed: true, note: reason.includes(file.name) ? reason : `${file.name}: ${reason}` };
  }
}

export function Uploader({ source }: { source: Source }) {
  const [total, setTotal] = useState(0);
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const [writing, setWriting] = useState(false);
  const resetPicker = useRef<() => void>(null);
  const busy = outcomes.length < total;
  const upload = async (files: File[]) => {
    resetPicker.current?.();
    if (!busy) setOutcomes([]);
    setTotal((busy ? total : 0) + files.length);
    const waiting = files.values();
    const work = async () => {
      for (const file of waiting) {
        const outcome = await send(source.name, file);
        setOutcomes((before) => [...before, outcome]);
      }
    };
    await Promise.all(Array.from({ length: atOnce }, work));
    await queries.invalidateQueries({ queryKey: ["knowledge_source"] });
  };
  const added = outcomes.filter(({ failed }) => !failed).length;
  return (
    <Paper
      p="sm"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        void upload([...event.dataTransfer.files]);
      }}
    >
      <Stack gap="xs">
        <Group gap="xs">
          <FileButton multiple onChange={(files) => void upload(files)} resetRef={resetPicker}>
            {(props) => (
              <Button {...props} size="xs" leftSection={<IconUpload size={14} />}>
                {t("Upload files", "Enviar arquivos")}
              </Button>
            )}
          </FileButton>
          <Button size="xs" variant="default" onClick={() => setWriting(true)}>
            {t("Write a text", "Escrever um texto")}
          </Button>
          <Text c="dimmed" size="xs">
            {t(
              "Or drop them here: PDF, Office files, text, HTML, e-mails or scans.",
              "Ou solte-os aqui: PDF, arquivos do Office, texto, HTML, e-mails ou digitalizações.",
            )}{" "}
            {source.acl_mode === "inherited" &&
              t(
                "Only you read a new one until you choose its readers.",
                "Só você lê um novo até escolher os leitores.",
              )}
          </Text>
        </Group>
        {busy && <Progress value={(100 * outcomes.length) / total} animated aria-label={t("Uploading", "Enviando")} />}
        {total > 0 && (
          <Text role="status" size="xs">
            {t(`${added} of ${total} added`, `${added} de ${total} adicionados`)}
          </Text>
        )}
        {outcomes.map(
          ({ failed, note }, i) =>
            note && (
              <Text key={i} size="xs" c={failed ? "var(--mantine-color-error)" : "dimmed"} className="verbatim">
                {note}
              </Text>
            ),
        )}
      </Stack>
      {writing && <TextForm source={source} onClose={() => setWriting(false)} />}
    </Paper>
  );
}

function TextForm({ source, onClose }: { source: Source; onClose: () => void }) {
  const form = useForm({ initialValues: { title: "", text: "" } });
  const save = useChange(() => add(source.name, form.values), { form, done: onClose });
  return (
    <Dialog
      title={t("Write a text", "Escrever um texto")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
    >
      <TextInput label={t("Title", "Título")} required data-autofocus {...form.getInputProps("title")} />
      <Textarea label={t("Text", "Texto")} required autosize minRows={8} {...form.getInputProps("text")} />
    </Dialog>
  );
}
