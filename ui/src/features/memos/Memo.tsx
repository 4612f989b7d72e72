import { Alert, Anchor, Badge, Group, List, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { Link, useParams } from "react-router";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { Decided } from "./Decided";
import { Matrix } from "./Matrix";
import { MemoStatus } from "./Memos";
import { useMemoOf } from "./queries";
import { confidenceName, noteText } from "./words";

export default function Memo() {
  const memo = useMemoOf(useParams().id ?? "");
  return <Loaded query={memo}>{(view) => <Opened key={view.id} memo={view} />}</Loaded>;
}

const Points = ({ title, items }: { title: string; items: string[] }) =>
  items.length > 0 && (
    <div>
      <Text c="dimmed" size="xs">
        {title}
      </Text>
      <List size="sm">
        {items.map((item, i) => (
          <List.Item key={i} className="verbatim">
            {item}
          </List.Item>
        ))}
      </List>
    </div>
  );

const said = ({ code, text }: Schemas["MemosNote"]) =>
  code === "model" ? `${t("Second model:", "Segundo modelo:")} ${text}` : noteText(code);

function Opened({ memo }: { memo: Schemas["MemosView"] }) {
  const { time } = useFormats();
  const about = (
    <Group gap={8} mt={4}>
      <MemoStatus memo={memo} />
      <span>
        {memo.employee_name} · {time(memo.created)} ·{" "}
        <Anchor component={Link} to={`/tasks/${memo.task}`} underline="always">
          {memo.title}
        </Anchor>
      </span>
    </Group>
  );
  return (
    <Page title={memo.question} about={about}>
      <Stack gap={4}>
        <Group gap="xs">
          <Text fw={600} className="verbatim">
            {t("Recommendation:", "Recomendação:")} {memo.recommendation}
          </Text>
          <Badge color="gray">{confidenceName(memo.confidence)}</Badge>
        </Group>
        <Text className="verbatim">{[memo.rationale, memo.why_not_highest].filter(Boolean).join("\n")}</Text>
      </Stack>
      <Matrix memo={memo} />
      <SimpleGrid cols={{ base: 1, sm: Math.min(memo.options.length, 3) }} spacing="xs">
        {memo.options
          .filter(({ pros, cons }) => pros.length + cons.length > 0)
          .map(({ name, pros, cons }) => (
            <Paper key={name} p="sm">
              <Stack gap={6}>
                <Text fw={600} className="verbatim">
                  {name}
                </Text>
                <Points title={t("Pros", "A favor")} items={pros} />
                <Points title={t("Cons", "Contra")} items={cons} />
              </Stack>
            </Paper>
          ))}
      </SimpleGrid>
      <Points title={t("Risks", "Riscos")} items={memo.risks} />
      <Points title={t("Sources", "Fontes")} items={memo.sources} />
      {(memo.critic_notes.length > 0 || memo.sent_back) && (
        <Section title={t("The critic's notes", "Observações do revisor crítico")}>
          {memo.critic_notes.map((note, i) => (
            <Alert key={i} color={note.serious ? "red" : "yellow"} py="xs" role="note" className="verbatim">
              {note.serious && `${t("Serious:", "Grave:")} `}
              {said(note)}
            </Alert>
          ))}
          {memo.version > 1 && (
            <Points
              title={t("The first version was sent back for", "A primeira versão foi devolvida por")}
              items={memo.sent_back?.map(said) ?? []}
            />
          )}
        </Section>
      )}
      <Section title={t("The decision", "A decisão")}>
        <Decided memo={memo} />
      </Section>
    </Page>
  );
}
