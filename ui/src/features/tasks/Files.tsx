import { Anchor, Button, Group, Text } from "@mantine/core";
import { IconFile } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { api, everything, must, useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { t } from "../../i18n";

function useDownload(id: string) {
  return useChange(async ({ name, version }: { name: string; version?: number }) => {
    const blob = await must(
      api.GET("/api/tasks/{id}/files/{name}", { params: { path: { id, name }, query: { version } }, parseAs: "blob" }),
    );
    const link = Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(blob ?? new Blob()),
      download: name,
    });
    link.click();
    URL.revokeObjectURL(link.href);
  }).mutate;
}

export function FileLinks({ task, names }: { task: string; names?: string[] }) {
  const download = useDownload(task);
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
            onClick={() => download({ name })}
          >
            {name}
          </Button>
        ))}
      </Group>
    )
  );
}

export function Files({ task }: { task: string }) {
  const files = useQuery({
    queryKey: ["task", task, "files"],
    queryFn: () =>
      everything((after) =>
        must(api.GET("/api/tasks/{id}/files", { params: { path: { id: task }, query: { after } } })),
      ),
  });
  const download = useDownload(task);
  const author = useNames();
  const { time, number } = useFormats();
  return (
    <Loaded query={files}>
      {(list) => (
        <Rows
          empty={t(
            "No files. Attach one to a message, or ask the employee to write one.",
            "Nenhum arquivo. Anexe um a uma mensagem ou peça ao funcionário que escreva um.",
          )}
        >
          {list.map(({ name, version: newest, ...file }) => (
            <div key={name} className="row">
              <Group gap="xs">
                <Anchor component="button" fw={500} onClick={() => download({ name })}>
                  {name}
                </Anchor>
                {Array.from({ length: newest - 1 }, (_, i) => i + 1).map((version) => (
                  <Anchor key={version} component="button" size="xs" onClick={() => download({ name, version })}>
                    v{version}
                  </Anchor>
                ))}
                <Text c="dimmed" size="xs" ml="auto">
                  v{newest} · {number(file.size)} bytes · {author(file.author)} · {time(file.created)}
                </Text>
              </Group>
            </div>
          ))}
        </Rows>
      )}
    </Loaded>
  );
}
