import { Anchor, Button, FileButton, Group, Text } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import { useRef } from "react";
import { api, must, useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { save, size } from "../files/bytes";
import type { Item } from "./words";

export function Attachments({ item }: { item: Item }) {
  const { id } = item;
  const author = useNames();
  const { time, number } = useFormats();
  const resetPicker = useRef<() => void>(null);
  const attach = useChange(async (picked: File[]) => {
    resetPicker.current?.();
    for (const file of picked) {
      const params = { path: { id }, query: { name: file.name } };
      await must(api.POST("/api/work-items/{id}/files", { params, body: "", bodySerializer: () => file }));
    }
  });
  const download = useChange(async ({ name, given }: { name: string; given: boolean }) => {
    const params = { path: { id, name }, query: { given } };
    save(name, await must(api.GET("/api/work-items/{id}/files/{name}", { params, parseAs: "blob" })));
  });
  const detach = useChange((name: string) =>
    must(api.DELETE("/api/work-items/{id}/files/{name}", { params: { path: { id, name } } })),
  );
  const files = [
    ...item.given_files.map((file) => ({ ...file, given: true })),
    ...item.files.map((file) => ({ ...file, given: false })),
  ];
  const attaches = item.actions.includes("attach");
  if (files.length === 0 && !attaches) return null;
  const button = (
    <FileButton multiple onChange={attach.mutate} resetRef={resetPicker}>
      {(props) => (
        <Button
          {...props}
          size="xs"
          variant="default"
          loading={attach.isPending}
          leftSection={<IconPaperclip size={14} />}
        >
          {t("Attach", "Anexar")}
        </Button>
      )}
    </FileButton>
  );
  return (
    <Section title={t("Files", "Arquivos")} actions={attaches && button}>
      <Rows
        empty={
          item.evidence.file
            ? t("Attach a file as evidence before you finish.", "Anexe um arquivo como evidência antes de concluir.")
            : t("No files.", "Nenhum arquivo.")
        }
      >
        {files.map((file) => (
          <div key={file.id} className="row">
            <Group gap="xs">
              <Anchor component="button" fw={500} ta="left" className="verbatim" onClick={() => download.mutate(file)}>
                {file.name}
              </Anchor>
              <Text c="dimmed" size="xs" ml="auto">
                {size(file.size, number)} ·{" "}
                {file.given
                  ? t("came with the request", "veio com o pedido")
                  : `${author(file.author)} · ${time(file.created)}`}
              </Text>
              {!file.given && item.actions.includes("detach") && (
                <div>
                  <Delete verb={["Remove", "Remover"]} onConfirm={() => detach.mutate(file.name)} />
                </div>
              )}
            </Group>
          </div>
        ))}
      </Rows>
    </Section>
  );
}
