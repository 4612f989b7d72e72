import { ActionIcon, Anchor, Button, Group, Text } from "@mantine/core";
import { IconDownload, IconFile } from "@tabler/icons-react";
import { useState } from "react";
import { useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { FileLevel } from "../governance/Classification";
import { fetchFile, save, size } from "./bytes";
import { Preview, useFiles } from "./Preview";

export function FileLinks({ task, names }: { task: string; names?: string[] }) {
  const [open, setOpen] = useState<string>();
  return (
    names && (
      <Group gap={6} mt={6}>
        {names.map((name) => (
          <Button
            key={name}
            size="compact-xs"
            variant="default"
            fw={400}
            leftSection={<IconFile size={13} />}
            onClick={() => setOpen(name)}
          >
            {name}
          </Button>
        ))}
        {open && <Preview task={task} name={open} onClose={() => setOpen(undefined)} />}
      </Group>
    )
  );
}

export function Files({ task, editable }: { task: string; editable: boolean }) {
  const [open, setOpen] = useState<string>();
  const download = useChange(async (name: string) => save(name, await fetchFile(task, name))).mutate;
  const author = useNames();
  const { time, number } = useFormats();
  return (
    <>
      <Loaded query={useFiles(task)}>
        {(list) => (
          <Rows
            empty={t(
              "No files. Attach one to a message, or ask the employee to write one.",
              "Nenhum arquivo. Anexe um a uma mensagem ou peça ao funcionário que escreva um.",
            )}
          >
            {list.map(({ name, ...file }) => (
              <div key={name} className="row">
                <Group gap="xs">
                  <Anchor component="button" fw={500} ta="left" className="verbatim" onClick={() => setOpen(name)}>
                    {name}
                  </Anchor>
                  <Text c="dimmed" size="xs" ml="auto">
                    v{file.version} · {size(file.size, number)} · {author(file.author)} · {time(file.created)}
                  </Text>
                  <FileLevel id={file.id} name={name} level={file.classification} editable={editable} />
                  <ActionIcon
                    variant="subtle"
                    color="gray"
                    aria-label={`${t("Download", "Baixar")} ${name}`}
                    onClick={() => download(name)}
                  >
                    <IconDownload size={16} />
                  </ActionIcon>
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {open && <Preview task={task} name={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
