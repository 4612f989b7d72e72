import { Alert, Anchor, Badge, Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { t } from "../../i18n";
import { outcomeName, requestPath, requestTitle } from "./requestWords";

type Task = Schemas["TaskView"];

export function Counts({ counts }: { counts: Record<string, number> }) {
  const { number } = useFormats();
  return (
    <Text fw={500}>
      {outcomeName.codes
        .filter((outcome) => counts[outcome])
        .map((outcome) => `${outcomeName(outcome)}: ${number(counts[outcome] ?? 0)}`)
        .join(" · ")}
    </Text>
  );
}

/** The body of an erasure's decision. The decision itself never says whom it is about. */
export function ErasureCard({ decision }: { decision: Schemas["DecisionView"] }) {
  const id = decision.effect?.target?.split("/")[1] ?? "";
  const request = useQuery({
    queryKey: ["subject_request", id, "card"],
    queryFn: () => must(api.GET("/api/subject-requests/{id}", { params: { path: { id }, query: { limit: 1 } } })),
  });
  return (
    <Loaded query={request}>
      {(loaded) => (
        <div>
          <Text className="verbatim">{requestTitle(loaded)}</Text>
          <Counts counts={loaded.counts} />
          <Text c="dimmed">
            {t("This cannot be undone.", "Isto não pode ser desfeito.")}{" "}
            <Anchor component={Link} to={requestPath(id)} underline="always">
              {t("See what would go", "Ver o que seria apagado")}
            </Anchor>
          </Text>
        </div>
      )}
    </Loaded>
  );
}

export function Erased({ erased }: { erased: NonNullable<Task["erased"]> }) {
  const when = useFormats().time(erased.at);
  return (
    <Alert color="gray">
      {erased.why === "retention"
        ? t(
            `Its content was erased on ${when}, at the end of its retention period.`,
            `O conteúdo foi apagado em ${when}, ao fim do prazo de retenção.`,
          )
        : erased.why === "deleted"
          ? t(`It was deleted on ${when}.`, `Foi excluída em ${when}.`)
          : t(
              `Its content was erased on ${when}, at a data subject's request.`,
              `O conteúdo foi apagado em ${when}, a pedido de um titular de dados.`,
            )}{" "}
      {t(
        "The audit log still shows who did what. To go on, give the employee a new task.",
        "A auditoria ainda mostra quem fez o quê. Para continuar, dê uma nova tarefa ao funcionário.",
      )}
    </Alert>
  );
}

export function LegalHold({ task }: { task: Task }) {
  const configures = useSession().can("configure");
  const toggle = useChange(() =>
    must(
      api.PUT("/api/tasks/{id}/legal-hold", {
        params: { path: { id: task.id } },
        body: { legal_hold: !task.legal_hold },
      }),
    ),
  );
  return (
    <>
      {task.legal_hold && <Badge color="yellow">{t("Under legal hold", "Sob guarda legal")}</Badge>}
      {configures && task.readable && !task.erased && (
        <Button size="xs" variant="default" loading={toggle.isPending} onClick={() => toggle.mutate()}>
          {task.legal_hold ? t("Lift the hold", "Retirar a guarda") : t("Legal hold", "Guarda legal")}
        </Button>
      )}
    </>
  );
}
