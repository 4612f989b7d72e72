import { Badge, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { checkPage, useExtractions } from "./queries";
import { colours, statusName } from "./words";

export const fieldCheckHeadline = (file = "") => t(`Check the fields of ${file}`, `Confira os campos de ${file}`);

/** The body of a field check's card. The check itself needs a page. */
export function FieldCheckCard({ decision }: { decision: Schemas["DecisionView"] }) {
  const count = (decision.arguments as { doubtful?: string[] } | undefined)?.doubtful?.length ?? 0;
  return (
    <Group justify="space-between">
      <Text>
        {count > 0
          ? t(`Doubtful fields: ${count}`, `Campos em dúvida: ${count}`)
          : t("Something may be missing.", "Pode estar faltando algo.")}
      </Text>
      <Button component={Link} to={checkPage(decision)} variant={decision.can_decide ? "filled" : "default"}>
        {decision.can_decide ? t("Check the fields", "Conferir os campos") : t("See the fields", "Ver os campos")}
      </Button>
    </Group>
  );
}

/** Leads from a task to its extractions, or to the batch that it consolidates. */
export function Extracted({ task, entries }: { task: Schemas["TaskView"]; entries?: Schemas["TaskEntry"][] }) {
  const consolidates =
    task.reason === "batch" || entries?.some(({ model, calls }) => !model && calls?.[0]?.name === "export_extractions");
  return (
    <>
      {consolidates && (
        <Button component={Link} to={`/batches/${task.id}`} variant="default" w="fit-content">
          {t("Open the batch", "Abrir o lote")}
        </Button>
      )}
      {entries?.some(({ tool }) => tool === "extract_fields") && <List task={task.id} />}
    </>
  );
}

function List({ task }: { task: string }) {
  const all = useExtractions(task).data ?? [];
  return (
    all.length > 0 && (
      <Rows empty="">
        {all.map(({ id, file, status, documents, first_page }) => (
          <Link key={id} to={`/tasks/${task}/extractions/${id}`} className="row">
            <Group justify="space-between" gap="xs">
              <Text className="verbatim">
                {t("Fields of", "Campos de")} {file.name}
                {documents > 1 && t(`, from page ${first_page}`, `, a partir da página ${first_page}`)}
              </Text>
              <Badge color={colours[status]}>{statusName(status)}</Badge>
            </Group>
          </Link>
        ))}
      </Rows>
    )
  );
}
