import { Alert, Badge, Box, Group, Loader, Paper, Stack, Text, UnstyledButton } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { use, type ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { Draft } from "../../api/live";
import { useFormats, useNames } from "../../api/session";
import { Code } from "../../components/Code";
import { t, words } from "../../i18n";
import { toolName } from "../../words";
import { Posted } from "../chats/Posting";
import { FileLinks } from "../files/Files";
import { classified } from "../governance/Classification";
import { Effect } from "../inbox/Effect";
import { Cited } from "../knowledge/Cited";
import { outcomeName, verdictName, type Entry, type Journal } from "./journal";

const askingAgain = words({
  unclear: [
    "Nothing was sent. To send exactly what is shown, reply only “approve”. To change it, choose Edit or Instruct.",
    "Nada foi enviado. Para enviar exatamente o que aparece, responda só “aprovo”. Para mudar, escolha Editar ou Orientar.",
  ],
  unseen: [
    "That did not approve: this request opened while you were writing. Read it, then reply “approve”.",
    "Isso não aprovou: este pedido abriu enquanto você escrevia. Leia-o e depois responda “aprovo”.",
  ],
  not_yours: [
    "That did not approve: only whoever asked for the task approves a write by reply. Use the buttons.",
    "Isso não aprovou: só quem pediu a tarefa aprova um envio por resposta. Use os botões.",
  ],
  others: [
    "That did not approve: the approval that is needed must come from someone else.",
    "Isso não aprovou: a aprovação que falta precisa vir de outra pessoa.",
  ],
});

const Said = ({ who, when, children }: { who: string; when?: string; children: ReactNode }) => (
  <div>
    <Text fw={600} mb={2}>
      {who}{" "}
      <Text span c="dimmed" size="xs" fw={400}>
        {when}
      </Text>
    </Text>
    {children}
  </div>
);

const Aside = ({ children }: { children: ReactNode }) => (
  <Text c="dimmed" size="xs" className="verbatim">
    {children}
  </Text>
);

export function Conversation({ task, entries }: Journal) {
  const name = useNames();
  const { time } = useFormats();
  const about = new Map<string, Entry[]>();
  for (const entry of entries) {
    const key = `${entry.call?.turn}.${entry.call?.index}`;
    if (entry.call) about.set(key, [...(about.get(key) ?? []), entry]);
  }

  const show = (entry: Entry) => {
    switch (entry.kind) {
      case "message":
        return (
          <Box className="quiet" p="sm" bdrs="md">
            <Said who={name(entry.actor)} when={time(entry.at)}>
              <Text className="verbatim">{entry.text}</Text>
              <FileLinks task={task.id} names={entry.files} />
            </Said>
          </Box>
        );
      case "turn":
        return (
          (entry.text || entry.calls) && (
            <Stack gap={6}>
              {entry.text && (
                <Said who={task.employee_name} when={time(entry.at)}>
                  <Cited before={entries.filter(({ seq }) => seq < entry.seq)}>{entry.text}</Cited>
                </Said>
              )}
              {entry.calls?.map((call, i) => (
                <Receipt key={i} task={task} call={call} entries={about.get(`${entry.seq}.${i}`) ?? []} />
              ))}
            </Stack>
          )
        );
      case "heard":
        if (entry.choice === "retry")
          return <Aside>{t("Tried again after a technical failure", "Nova tentativa após uma falha técnica")}</Aside>;
        return (
          <Paper p="sm">
            <Said who={entry.actor ? name(entry.actor) : t("News", "Novidade")} when={time(entry.at)}>
              <Text className="verbatim">{entry.text}</Text>
              <FileLinks task={task.id} names={entry.files} />
            </Said>
          </Paper>
        );
      case "decided":
        return (
          entry.choice === "superseded" || !entry.votes ? [{ member: entry.actor, note: entry.text }] : entry.votes
        ).map(({ member, note }, i, all) => (
          <Aside key={i}>
            {name(member)} {verdictName(i < all.length - 1 ? "approve" : entry.choice)}
            {note && `: ${note}`}
          </Aside>
        ));
      case "asked_again":
        return (
          <Alert color="yellow" py="xs" role="note">
            {entry.choice !== "unclear" && `${name(entry.actor)}: `}
            {askingAgain(entry.choice)}
          </Alert>
        );
      case "taken_over":
        return (
          <Aside>
            {t(
              `${name(entry.actor)} took the task over from ${name(entry.text)}`,
              `${name(entry.actor)} assumiu a tarefa de ${name(entry.text)}`,
            )}
          </Aside>
        );
      case "classified":
        return <Aside>{classified(name(entry.actor), entry)}</Aside>;
      case "posted":
        return <Posted task={task} entry={entry} />;
      case "compaction":
        return (
          <Aside>
            {t(
              "Earlier steps no longer fit the model's memory. They are kept in",
              "Passos anteriores não cabem mais na memória do modelo. Eles estão em",
            )}{" "}
            {entry.files?.[0]}
          </Aside>
        );
      case "ended":
        if (entry.status === "stopped")
          return (
            <Aside>
              {name(entry.actor)} {t("stopped the task", "parou a tarefa")}
            </Aside>
          );
        return entry.status === "failed" && <Alert color="red">{entry.text}</Alert>;
      default:
        return null;
    }
  };
  return (
    <Stack gap="sm">
      {entries.map((entry) => {
        const shown = show(entry);
        return shown && <div key={entry.seq}>{shown}</div>;
      })}
      {(task.status === "running" || task.status === "queued") && <Writing task={task} entries={entries} />}
    </Stack>
  );
}

function Writing({ task, entries }: Journal) {
  const last = entries.findLast((entry) => entry.kind === "turn")?.text;
  const draft = use(Draft);
  if (draft && draft !== last)
    return (
      <Said who={task.employee_name}>
        <Cited before={entries}>{draft}</Cited>
      </Said>
    );
  return (
    <Group gap="xs" role="status">
      <Loader size="xs" type="dots" />
      <Text c="dimmed">
        {task.status === "queued" ? t("Waiting for its turn", "Esperando a vez") : t("Working", "Trabalhando")}
      </Text>
    </Group>
  );
}

/** What became of a call, by the journal. Nothing that the model claims makes one. */
function Receipt({ task, call, entries }: { task: Journal["task"]; call: Schemas["LlmCall"]; entries: Entry[] }) {
  const [open, { toggle }] = useDisclosure();
  const result = entries.find((entry) => entry.kind === "result");
  const sent = entries.findLast((entry) => entry.arguments !== undefined)?.arguments ?? call.arguments;
  const inDoubt = entries.some((entry) => entry.choice === "unknown_outcome");
  const pending = inDoubt ? t("Outcome unknown", "Resultado desconhecido") : t("Not done yet", "Ainda não feito");
  const hint = Object.values(typeof sent === "object" ? (sent ?? {}) : {}).find((value) => typeof value === "string");
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <Paper>
      <UnstyledButton onClick={toggle} aria-expanded={open} w="100%" px="sm" py={6}>
        <Group gap="xs" wrap="nowrap">
          <Chevron size={14} />
          <Text span truncate flex={1}>
            <Text span fw={500}>
              {toolName(call.name)}
            </Text>{" "}
            <Text span c="dimmed">
              {hint}
            </Text>
          </Text>
          <Badge
            component="span"
            color={!result ? "yellow" : result.outcome === "ok" ? "green" : result.outcome === "error" ? "red" : "gray"}
          >
            {result ? outcomeName(result.outcome) : pending}
          </Badge>
        </Group>
      </UnstyledButton>
      {open && (
        <Stack gap="xs" p="sm" pt={0}>
          <Effect effect={entries.findLast((entry) => entry.effect)?.effect} content={sent} />
          {result && <Code>{result.text}</Code>}
        </Stack>
      )}
      {result?.files && (
        <Box px="sm" pb="xs">
          <FileLinks task={task.id} names={result.files} />
        </Box>
      )}
    </Paper>
  );
}
