import { Button, Tooltip } from "@mantine/core";
import { api, must, useChange } from "../../api/client";
import { t } from "../../i18n";
import { save } from "../files/bytes";

export function ExportEvidence({ task }: { task: string }) {
  const download = useChange(
    () => must(api.GET("/api/tasks/{id}/evidence", { params: { path: { id: task } }, parseAs: "blob" })),
    { done: (pack) => save(`task-${task}-evidence.zip`, pack) },
  );
  return (
    <Tooltip
      multiline
      maw={280}
      label={t(
        "One file with the whole task, its decisions and files, and proof that an auditor can check elsewhere",
        "Um arquivo com toda a tarefa, suas decisões e arquivos, e provas que um auditor pode conferir em outro lugar",
      )}
    >
      <Button size="xs" variant="default" loading={download.isPending} onClick={() => download.mutate()}>
        {t("Export evidence", "Exportar evidências")}
      </Button>
    </Tooltip>
  );
}
