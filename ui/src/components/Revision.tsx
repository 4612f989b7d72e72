import { Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useChange, type Schemas } from "../api/client";
import { useFormats, useNames, useSession } from "../api/session";
import { t } from "../i18n";
import { Delete } from "./Buttons";

type Mark = Schemas["RevisionMark"];
type Status = Schemas["RevisionStatus"];

/** What a kind calls its approval, already translated: "Certify", "Certified". */
export type Approval = { verb: string; done: string };

const plain = (): Approval => ({ verb: t("Approve", "Aprovar"), done: t("Approved", "Aprovado") });

/** Where a versioned thing stands: the version in use, and the draft beside it. */
export function RevisionBadges({ revision, words = plain() }: { revision: Status; words?: Approval }) {
  return (
    <Group gap={6}>
      {revision.from_hub && <Badge color="blue">{t("From the hub", "Do hub")}</Badge>}
      {revision.serving && <Badge color="green">{`${words.done} · v${revision.serving.number}`}</Badge>}
      {revision.state === "draft" && (
        <Badge color="yellow">{`${t("Draft", "Rascunho")} · v${revision.latest.number}`}</Badge>
      )}
      {revision.state === "retired" && <Badge color="gray">{t("Out of use", "Fora de uso")}</Badge>}
    </Group>
  );
}

/** Says who approved a version, and when. */
export function useApprovedBy(words: Approval = plain()) {
  const [nameOf, { time }] = [useNames(), useFormats()];
  return ({ approved_by: by, approved_at: at }: Pick<Mark, "approved_by" | "approved_at">) => {
    const who = by === "hub" ? t("by the hub", "pelo hub") : `${t("by", "por")} ${nameOf(by)}`;
    return `${words.done} ${who}${at ? `, ${time(at)}` : ""}`;
  };
}

type Props = {
  revision: Status;
  words?: Approval;
  /** Why the draft cannot be approved now: it is not ready, or the page shows something else. */
  blocker?: string | false;
  approve: (digest: string) => Promise<unknown>;
  retire: () => Promise<unknown>;
  discard: () => Promise<unknown>;
  remove: () => Promise<unknown>;
};

/** A versioned thing's state, what comes next, and the buttons that the member may press. */
export function RevisionBar({ revision, words = plain(), blocker, approve, retire, discard, remove }: Props) {
  const { state, latest, serving } = revision;
  const [{ me }, nameOf, approvedBy] = [useSession(), useNames(), useApprovedBy(words)];
  const act = useChange((change: () => Promise<unknown>) => change());
  const draft = state === "draft";
  const firstDraft = latest.number === 1 && !latest.approved_by;
  const waits = latest.editors.includes(me.id)
    ? t("It waits for a maintainer or admin who did not edit it.", "Aguarda um mantenedor ou admin que não o editou.")
    : t("It waits for a maintainer or admin.", "Aguarda um mantenedor ou admin.");
  const lines = [
    serving && `${t("In use: version", "Em uso: versão")} ${serving.number}. ${approvedBy(serving)}.`,
    draft && `${t("Draft edited by", "Rascunho editado por")} ${latest.editors.map(nameOf).join(", ")}.`,
    draft && (blocker || (!revision.can_approve && waits)),
    state === "retired" &&
      t("No employee uses it. Saving it makes a draft.", "Nenhum funcionário usa. Salvar cria um rascunho."),
    revision.from_hub && t("It is changed at the hub.", "As alterações são feitas no hub."),
  ];
  return (
    <Paper p="sm">
      <Group justify="space-between" align="flex-start">
        <Stack gap={6} flex="1 1 280px">
          <RevisionBadges revision={revision} words={words} />
          <Text size="sm" c="dimmed">
            {lines.filter(Boolean).join(" ")}
          </Text>
        </Stack>
        <Group gap="xs">
          {draft && serving && revision.can_edit && (
            <Delete verb={["Discard the draft", "Descartar o rascunho"]} onConfirm={() => act.mutate(discard)} />
          )}
          {serving && revision.can_maintain && (
            <Delete
              verb={["Stop using", "Parar de usar"]}
              warning={t("Employees lose it at once.", "Os funcionários deixam de usar na hora.")}
              onConfirm={() => act.mutate(retire)}
            />
          )}
          {!serving && (revision.can_maintain || (revision.can_edit && firstDraft)) && (
            <Delete onConfirm={() => act.mutate(remove)} />
          )}
          {revision.can_approve && (
            <Button
              disabled={!!blocker}
              loading={act.isPending}
              onClick={() => act.mutate(() => approve(latest.digest))}
            >
              {words.verb}
            </Button>
          )}
        </Group>
      </Group>
    </Paper>
  );
}
