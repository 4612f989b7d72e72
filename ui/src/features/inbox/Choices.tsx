import { Button, Group, Textarea } from "@mantine/core";
import { useState } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { isReadable } from "../../components/Fields";
import { Form } from "../../components/Page";
import { t, words } from "../../i18n";

const choiceName = words({
  approve: ["Approve", "Aprovar"],
  edit: ["Edit", "Editar"],
  reject: ["Reject", "Rejeitar"],
  instruct: ["Instruct", "Orientar"],
  answer: ["Answer", "Responder"],
  happened: ["It happened", "Aconteceu"],
  not_happened: ["It did not happen", "Não aconteceu"],
  accept: ["Accept", "Aceitar"],
  send_back: ["Send back", "Devolver"],
});

const noteLabel = words({
  approve: ["A note (optional)", "Uma observação (opcional)"],
  reject: ["Why? (optional)", "Por quê? (opcional)"],
  instruct: ["What should be done instead?", "O que deve ser feito no lugar?"],
  answer: ["Your answer", "Sua resposta"],
  send_back: ["What should change?", "O que deve mudar?"],
});

type Props = { decision: Schemas["DecisionView"]; edited: unknown; onEdit: (edited: unknown) => void };

/** A decision's buttons. A choice that takes a note or an edit opens its form first. */
export function Choices({ decision, edited, onEdit }: Props) {
  const [open, setOpen] = useState(decision.kind === "question" ? "answer" : "");
  const [note, setNote] = useState("");
  const decide = useChange((choice: string) =>
    must(
      api.POST("/api/decisions/{id}", {
        params: { path: { id: decision.id } },
        body: { choice, note, digest: decision.digest, arguments: edited },
      }),
    ),
  );
  const show = (choice: string) => {
    setOpen(choice);
    setNote("");
    onEdit(choice === "edit" ? decision.arguments : undefined);
  };
  if (open) {
    return (
      <Form
        onSubmit={() => isReadable(edited) && decide.mutate(open)}
        busy={decide.isPending}
        submit={open === "edit" ? t("Approve with edits", "Aprovar com alterações") : choiceName(open)}
        beside={
          <Button variant="subtle" onClick={() => show("")}>
            {t("Other choices", "Outras opções")}
          </Button>
        }
      >
        {open !== "edit" && (
          <Textarea
            label={noteLabel(open)}
            required={open !== "reject" && open !== "approve"}
            autosize
            autoFocus={decision.kind !== "question"}
            value={note}
            onChange={(event) => setNote(event.currentTarget.value)}
          />
        )}
      </Form>
    );
  }
  const hasForm = (choice: string) => choice !== "approve" && ["edit", ...noteLabel.codes].includes(choice);
  return (
    <Group gap="xs">
      {decision.choices
        .filter((choice) => choice !== "approve" || decision.can_vote)
        .map((choice) => (
          <Button
            key={choice}
            variant={["approve", "accept", "answer"].includes(choice) ? "filled" : "default"}
            disabled={decide.isPending}
            onClick={() => (hasForm(choice) ? show(choice) : decide.mutate(choice))}
          >
            {choiceName(choice)}
          </Button>
        ))}
      {decision.choices.includes("approve") && decision.can_vote && (
        <Button variant="subtle" onClick={() => show("approve")}>
          {t("Approve with a note", "Aprovar com observação")}
        </Button>
      )}
    </Group>
  );
}
