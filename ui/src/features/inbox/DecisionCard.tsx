import { Alert, Anchor, Badge, Box, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useNames, useSession } from "../../api/session";
import { t, words } from "../../i18n";
import { actionName, toolName } from "../../words";
import { FieldCheckCard, fieldCheckHeadline } from "../extraction/InTask";
import { CitedFrom } from "../knowledge/Cited";
import { ErasureCard } from "../governance/Erasure";
import { FollowUp } from "../memos/Decided";
import { proposalIn } from "../proposals/proposal";
import { ProposalReview } from "../proposals/Review";
import { Choices } from "./Choices";
import { Effect } from "./Effect";

type Decision = Schemas["DecisionView"];

const reasonText = words({
  level: [
    "At its level, the employee asks before doing this.",
    "No nível dele, o funcionário pergunta antes de fazer isto.",
  ],
  rule: ["One of the employee's rules asks for it.", "Uma regra do funcionário exige."],
  rule_unclear: ["A rule could not be checked.", "Não foi possível verificar uma regra."],
  floor: ["The company requires it for this type of action.", "A empresa exige para este tipo de ação."],
  always_ask: ["This tool always needs approval.", "Esta ferramenta sempre precisa de aprovação."],
  tool: ["The tool asks for it.", "A ferramenta exige."],
  employee: ["The employee wants it checked.", "O funcionário quer uma conferência."],
  standing: ["The standing task asks for human approval.", "A tarefa permanente pede aprovação humana."],
  repeat: ["Careful: this task has sent exactly this before.", "Atenção: esta tarefa já enviou exatamente isto."],
  handed_off: [
    "The employee that handed this work off would have to ask.",
    "O funcionário que repassou este trabalho teria de perguntar.",
  ],
  borrowed_tool: [
    "The employee that handed this work off does not have this tool.",
    "O funcionário que repassou este trabalho não tem esta ferramenta.",
  ],
  repeat_in_chain: [
    "Careful: another task of the same work has already sent or asked about a change. This may repeat it.",
    "Atenção: outra tarefa do mesmo trabalho já enviou uma alteração ou perguntou sobre ela. Isto pode repeti-la.",
  ],
  restricted: [
    "The task holds restricted content, and this host is not marked as the company's own.",
    "A tarefa tem conteúdo restrito, e este endereço não está marcado como da empresa.",
  ],
  confidential: [
    "The task is in a confidential project, and this would take something out of it.",
    "A tarefa é de um projeto confidencial, e isto levaria algo para fora dele.",
  ],
  recipient: [
    "No member named this recipient in the task. Something that the employee read may have.",
    "Nenhum membro indicou este destinatário na tarefa. Ele pode ter vindo de algo que o funcionário leu.",
  ],
  outbound: ["A number in it could be personal data.", "Um número nele pode ser um dado pessoal."],
  changed: [
    "The tool, the rules or the conversation changed since this was first asked.",
    "A ferramenta, as regras ou a conversa mudaram desde o primeiro pedido.",
  ],
});

export function headline({ kind, employee_name: who, tool, text }: Decision) {
  if (kind === "field_check") return fieldCheckHeadline(text);
  if (kind === "erasure") return t("Erase a person's data?", "Apagar os dados de uma pessoa?");
  if (kind === "memo_outcome") return t("How did the decision go?", "Como foi a decisão?");
  if (kind === "approval" && tool === "propose_document_change")
    return t(`${who} proposes changes to a document`, `${who} propõe alterações em um documento`);
  if (kind === "question") return t(`${who} has a question`, `${who} tem uma pergunta`);
  if (kind === "review") return t(`${who} asks you to review the result`, `${who} pede que você revise o resultado`);
  if (kind === "sign_off") return t(`Approve ${who}'s result?`, `Aprovar o resultado de ${who}?`);
  if (kind === "unknown_outcome") return t(`Did this happen? ${toolName(tool)}`, `Isto aconteceu? ${toolName(tool)}`);
  return t(`${who} asks to: ${toolName(tool)}`, `${who} pede para: ${toolName(tool)}`);
}

type Props = { decision: Decision; linked?: boolean; onEditing?: (editing: boolean) => void };

export function DecisionCard({ decision, linked, onEditing }: Props) {
  const name = useNames();
  const { time } = useFormats();
  const [edited, setEdited] = useState<unknown>();
  const isCall = decision.kind === "approval" || decision.kind === "unknown_outcome";
  const reasons = decision.reasons?.map(
    ({ code, detail }) => reasonText(code) + (code.startsWith("rule") && detail ? ` (${detail})` : ""),
  );
  const votes = decision.votes ?? [];
  const proposal = decision.can_vote ? proposalIn(decision.effect) : undefined;
  const isFollowUp = decision.kind === "memo_outcome";
  return (
    <Paper component="article" p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" gap="xs">
          <Box flex="1 1 240px" miw={0}>
            <Title order={2}>{headline(decision)}</Title>
            <Text c="dimmed" size="xs">
              {linked && !isFollowUp && decision.kind !== "erasure" && (
                <>
                  <Anchor component={Link} to={`/tasks/${decision.task}`} size="xs" underline="always">
                    {decision.title}
                  </Anchor>{" "}
                  ·{" "}
                </>
              )}
              {t("for", "para")} {name(decision.requester)} · {t("expires", "expira em")} {time(decision.expires)}
            </Text>
          </Box>
          {decision.escalated && <Badge color="red">{t("Escalated", "Escalada")}</Badge>}
          {isCall && <Badge color="yellow">{actionName(decision.effect?.action_type)}</Badge>}
        </Group>
        {decision.kind === "unknown_outcome" && (
          <Text>
            {t(
              "This may have been sent, but no confirmation came. Check in the other system before you answer; it is not sent again until you do.",
              "Isto pode ter sido enviado, mas não veio confirmação. Confira no outro sistema antes de responder; nada é reenviado até lá.",
            )}
            {decision.text && ` (${decision.text})`}
          </Text>
        )}
        {proposal ? (
          <ProposalReview decision={decision} proposal={proposal} onEditing={onEditing} />
        ) : isFollowUp ? (
          <FollowUp decision={decision} />
        ) : isCall ? (
          <Effect
            effect={decision.effect}
            content={edited ?? decision.arguments}
            onChange={edited === undefined ? undefined : setEdited}
          />
        ) : decision.kind === "field_check" ? (
          <FieldCheckCard decision={decision} />
        ) : decision.kind === "erasure" ? (
          <ErasureCard decision={decision} />
        ) : (
          <CitedFrom task={decision.task}>{decision.text}</CitedFrom>
        )}
        {reasons && !proposal && (
          <Text c="dimmed">
            {t("Why you are asked:", "Por que perguntamos:")} {reasons.join(" ")}
          </Text>
        )}
        {decision.needed > 1 && (
          <Text>
            {t(`${votes.length} of ${decision.needed} approvals`, `${votes.length} de ${decision.needed} aprovações`)}
            {votes.length > 0 && `: ${votes.map((vote) => name(vote.member)).join(", ")}`}
          </Text>
        )}
        {decision.too_few_approvers && <TooFew decision={decision} />}
        {!decision.can_vote && decision.waiting_for.length > 0 && (
          <Text c="dimmed">
            {t("Waiting for", "Aguardando")} {decision.waiting_for.map((id) => name(id)).join(", ")}
          </Text>
        )}
        {decision.can_decide && !proposal && !isFollowUp && decision.kind !== "field_check" && (
          <Choices
            decision={decision}
            edited={edited}
            onEdit={(next) => {
              setEdited(next);
              onEditing?.(next !== undefined);
            }}
          />
        )}
      </Stack>
    </Paper>
  );
}

function TooFew({ decision }: { decision: Decision }) {
  const name = useNames();
  const mine = useSession().me.id === decision.requester;
  const share = useChange((member: string) =>
    must(api.POST("/api/tasks/{id}/share", { params: { path: { id: decision.task } }, body: { member } })),
  );
  return (
    <Alert color="yellow" py="xs">
      {t("Too few people can approve this.", "Faltam pessoas que possam aprovar isto.")}{" "}
      {decision.confidential &&
        t(
          "Only the project's members count, so its owner can add an approver to it. ",
          "Só os membros do projeto contam, então o responsável pode incluir nele um aprovador. ",
        )}
      {decision.share_with.length === 0 &&
        t(
          "An admin can add approvers, or an owner can lower the company floor.",
          "Um admin pode incluir aprovadores, ou um proprietário pode baixar o piso da empresa.",
        )}
      {mine &&
        decision.share_with.map((id) => (
          <Button key={id} size="xs" variant="default" m={4} onClick={() => share.mutate(id)}>
            {t(`Share the task with ${name(id)}`, `Compartilhar a tarefa com ${name(id)}`)}
          </Button>
        ))}
    </Alert>
  );
}
