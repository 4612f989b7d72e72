import { Button, Group, Modal, SegmentedControl, Select, Stack } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, everything, must, useChange } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { t } from "../../i18n";
import { fetchFile, save } from "./bytes";
import { AsText, looksOf } from "./Views";

export const useFiles = (task: string) =>
  useQuery({
    queryKey: ["task", task, "files"],
    queryFn: () =>
      everything((after) =>
        must(api.GET("/api/tasks/{id}/files", { params: { path: { id: task }, query: { after } } })),
      ),
  });

export function Preview({ task, name, onClose }: { task: string; name: string; onClose: () => void }) {
  return (
    <Modal
      opened
      onClose={onClose}
      title={<span className="verbatim">{name}</span>}
      size={1040}
      closeButtonProps={{ "aria-label": t("Close", "Fechar") }}
    >
      <Loaded query={useFiles(task)}>
        {(files) => (
          <Versions task={task} name={name} newest={files.find((file) => file.name === name)?.version ?? 1} />
        )}
      </Loaded>
    </Modal>
  );
}

function Versions({ task, name, newest }: { task: string; name: string; newest: number }) {
  const [chosen, choose] = useState<number>();
  const [view, setView] = useState("looks");
  const version = chosen ?? newest;
  const download = useChange(async () => save(name, await fetchFile(task, name, version)));
  const looks = looksOf(name);
  const file = { task, name, version };
  return (
    <Stack gap="sm">
      <Group gap="xs">
        {looks && (
          <SegmentedControl
            size="xs"
            value={view}
            onChange={setView}
            data={[
              { value: "looks", label: t("As it looks", "Aparência") },
              { value: "text", label: t("Text", "Texto") },
            ]}
          />
        )}
        {newest > 1 && (
          <Select
            size="xs"
            w={120}
            aria-label={t("Version", "Versão")}
            value={String(version)}
            onChange={(next) => next && choose(Number(next))}
            data={Array.from({ length: newest }, (_, i) => String(newest - i)).map((value) => ({
              value,
              label: `${t("Version", "Versão")} ${value}`,
            }))}
          />
        )}
        <Button
          size="xs"
          ml="auto"
          leftSection={<IconDownload size={14} />}
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          {t("Download", "Baixar")}
        </Button>
      </Group>
      {view === "looks" && looks ? <looks.View {...file} /> : <AsText {...file} />}
    </Stack>
  );
}
