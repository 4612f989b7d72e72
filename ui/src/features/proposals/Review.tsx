import { Button, Checkbox, Group, Stack, Textarea } from "@mantine/core";
import { useState } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { t } from "../../i18n";
import { Choices } from "../inbox/Choices";
import { BeforeAndAfter, Destination } from "./Passages";
import type { Proposal } from "./proposal";

type Call = { document: string; changes: { before: string; after: string }[] };
/** What the approver did to a passage. text is set while they word it themselves. */
type Mark = { left?: boolean; text?: string };
type Props = { decision: Schemas["DecisionView"]; proposal: Proposal; onEditing?: (editing: boolean) => void };

/** Accepts all of a proposal, some of it, or other words. */
export function ProposalReview({ decision, proposal, onEditing }: Props) {
  const call = decision.arguments as Call;
  const [marks, setMarks] = useState<Mark[]>(call.changes.map(() => ({})));
  const [errors, setErrors] = useState<Record<string, string>>({});
  const differs = (all: Mark[]) => all.some(({ left, text }) => left || text !== undefined);
  const mark = (index: number, change: Mark) => {
    const next = marks.map((old, i) => (i === index ? { ...old, ...change } : old));
    setMarks(next);
    setErrors({});
    onEditing?.(differs(next));
  };
  const taken = call.changes.flatMap((change, index) =>
    marks[index]?.left ? [] : [{ index, change: { ...change, after: marks[index]?.text ?? change.after } }],
  );
  // A refusal numbers a passage among those that were sent.
  const fieldOf = (index: number) => `changes.${taken.findIndex((sent) => sent.index === index)}`;
  const accept = useChange(
    () =>
      must(
        api.POST("/api/decisions/{id}", {
          params: { path: { id: decision.id } },
          body: {
            choice: "approve",
            digest: decision.digest,
            arguments: differs(marks) ? { ...call, changes: taken.map(({ change }) => change) } : undefined,
          },
        }),
      ),
    {
      form: {
        setErrors,
        getValues: () =>
          Object.fromEntries(marks.flatMap(({ text }, i) => (text === undefined ? [] : [[fieldOf(i), text]]))),
      },
    },
  );
  const all = call.changes.length;
  return (
    <Stack gap="xs">
      <Destination proposal={proposal} />
      {proposal.passages.map((passage, i) => {
        const { left, text } = marks[i] ?? {};
        const number = i + 1;
        return (
          <BeforeAndAfter
            key={i}
            passage={passage}
            choice={
              <Checkbox
                label={t(`Change ${number}`, `Alteração ${number}`)}
                checked={!left}
                onChange={(event) => mark(i, { left: !event.currentTarget.checked })}
              />
            }
            action={
              !left && (
                <Button
                  size="compact-xs"
                  variant="subtle"
                  onClick={() => mark(i, { text: text === undefined ? call.changes[i]?.after : undefined })}
                >
                  {text === undefined
                    ? t("Edit the text", "Editar o texto")
                    : t("Undo my edit", "Desfazer minha edição")}
                </Button>
              )
            }
            after={
              !left &&
              text !== undefined && (
                <Textarea
                  label={t(`New text of change ${number}`, `Novo texto da alteração ${number}`)}
                  autosize
                  autoFocus
                  value={text}
                  error={errors[fieldOf(i)]}
                  onChange={(event) => mark(i, { text: event.currentTarget.value })}
                />
              )
            }
          />
        );
      })}
      <Group gap="xs" mt={4} align="flex-start">
        <Button disabled={taken.length === 0} loading={accept.isPending} onClick={() => accept.mutate()}>
          {taken.length < all
            ? t(`Accept ${taken.length} of ${all}`, `Aceitar ${taken.length} de ${all}`)
            : differs(marks)
              ? t("Accept with my edits", "Aceitar com minhas edições")
              : t("Accept all", "Aceitar tudo")}
        </Button>
        <div style={{ flex: "1 1 200px" }}>
          <Choices decision={{ ...decision, choices: ["reject", "instruct"] }} edited={undefined} onEdit={() => {}} />
        </div>
      </Group>
    </Stack>
  );
}
