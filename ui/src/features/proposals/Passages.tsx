import { Alert, Anchor, Box, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { t, words } from "../../i18n";
import type { Passage, Proposal, Span } from "./proposal";

const partName = words({
  header: ["In the header", "No cabeçalho"],
  footer: ["In the footer", "No rodapé"],
  footnotes: ["In a footnote", "Em uma nota de rodapé"],
  endnotes: ["In an endnote", "Em uma nota de fim"],
});

/** Where the changes go, and who will read them there. */
export function Destination({ proposal: { title, link, source, tracked, wider } }: { proposal: Proposal }) {
  return (
    <>
      <Text className="verbatim">
        {link ? (
          <Anchor component={Link} to={link} underline="always">
            {title}
          </Anchor>
        ) : (
          title
        )}{" "}
        {source
          ? t(`changes for everyone who reads it in ${source}.`, `muda para todos que o leem em ${source}.`)
          : t("gets a new version in this task.", "ganha uma nova versão nesta tarefa.")}{" "}
        {tracked &&
          t(
            "What is accepted becomes tracked changes in the approver's name.",
            "O que for aceito vira alterações controladas em nome de quem aprovar.",
          )}
      </Text>
      {wider && (
        <Alert color="red" py="xs" role="note">
          {t(
            "This task holds content that is more restricted than the document. Check that the new text reveals nothing that the document's readers may not know.",
            "Esta tarefa tem conteúdo mais restrito que o documento. Confira se o novo texto não revela nada que os leitores do documento não possam saber.",
          )}
        </Alert>
      )}
    </>
  );
}

function Words({ span: { kind, text } }: { span: Span }) {
  const marked = text.replaceAll("\n", "¶\n");
  if (kind === "removed") return <del style={{ background: "var(--mantine-color-red-light)" }}>{marked}</del>;
  if (kind === "added") return <ins style={{ background: "var(--mantine-color-green-light)" }}>{marked}</ins>;
  return text;
}

function Side({ passage, label, without }: { passage: Passage; label: string; without: Span["kind"] }) {
  const spans = passage.spans.filter(({ kind }) => kind !== without);
  return (
    <Box miw={0}>
      <Text c="dimmed" size="xs">
        {label}
      </Text>
      <Text className="verbatim">
        <Text span c="dimmed">
          {passage.lead}
        </Text>
        {spans.map((span, i) => (
          <Words key={i} span={span} />
        ))}
        {spans.length === 0 && <em>{t("(removed)", "(removido)")}</em>}
        <Text span c="dimmed">
          {passage.trail}
        </Text>
      </Text>
    </Box>
  );
}

type Props = { passage: Passage; choice?: ReactNode; action?: ReactNode; after?: ReactNode };

/** One passage before and after. */
export function BeforeAndAfter({ passage, choice, action, after }: Props) {
  const { part, places, reason } = passage;
  const about = [partName(part), places > 1 && t(`In ${places} places`, `Em ${places} lugares`), reason].filter(
    Boolean,
  );
  return (
    <Paper p="sm">
      <Group gap="xs" mb={4}>
        {choice}
        <Text c="dimmed" size="xs" flex="1 1 120px" className="verbatim">
          {about.join(" · ")}
        </Text>
        {action}
      </Group>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="md" verticalSpacing="xs">
        <Side passage={passage} label={t("Before", "Antes")} without="added" />
        {after || <Side passage={passage} label={t("After", "Depois")} without="removed" />}
      </SimpleGrid>
    </Paper>
  );
}

export const Passages = ({ proposal }: { proposal: Proposal }) => (
  <Stack gap="xs">
    <Destination proposal={proposal} />
    {proposal.passages.map((passage, i) => (
      <BeforeAndAfter key={i} passage={passage} />
    ))}
  </Stack>
);
