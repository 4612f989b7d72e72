import { Badge, Box, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { useMemos } from "./queries";
import { resultColour, resultName } from "./words";

type Memo = Schemas["MemosView"];

export function MemoStatus({ memo: { decision, outcome } }: { memo: Memo }) {
  if (outcome) return <Badge color={resultColour[outcome.result]}>{resultName(outcome.result)}</Badge>;
  if (decision) return <Badge color="gray">{t("Decided", "Decidido")}</Badge>;
  return <Badge color="yellow">{t("To decide", "A decidir")}</Badge>;
}

function Row({ memo }: { memo: Memo }) {
  const { time } = useFormats();
  return (
    <Link to={`/memos/${memo.id}`} className="row">
      <Group gap="xs">
        <Box flex="1 1 240px" miw={0}>
          <Text fw={600} truncate>
            {memo.question}
          </Text>
          <Text c="dimmed" size="xs" truncate>
            {memo.employee_name} {t("recommends", "recomenda")} {memo.recommendation} · {time(memo.created)}
          </Text>
        </Box>
        <MemoStatus memo={memo} />
      </Group>
    </Link>
  );
}

export function Memos({ employee }: { employee?: string }) {
  const [pending, setPending] = useState(false);
  const memos = useMemos({ employee, pending });
  return (
    <Stack gap="xs">
      <Checkbox
        ml="auto"
        label={t("Only those to decide", "Só os que falta decidir")}
        checked={pending}
        onChange={(event) => setPending(event.currentTarget.checked)}
      />
      <Loaded query={memos}>
        {({ pages }) => (
          <Rows
            empty={
              pending
                ? t("No memo waits for a decision.", "Nenhum memorando aguarda decisão.")
                : t(
                    "No memos yet. Ask an employee to weigh a choice, such as which supplier to keep.",
                    "Ainda não há memorandos. Peça a um funcionário que avalie uma escolha, como qual fornecedor manter.",
                  )
            }
          >
            {pages.flatMap(({ items }) => items.map((memo) => <Row key={memo.id} memo={memo} />))}
          </Rows>
        )}
      </Loaded>
      <More query={memos} />
    </Stack>
  );
}

/** A task's memos, below its conversation. */
export function MemosOfTask({ task }: { task: string }) {
  const memos = useMemos({ task }).data?.pages.flatMap(({ items }) => items) ?? [];
  return (
    memos.length > 0 && (
      <Rows empty="">
        {memos.map((memo) => (
          <Row key={memo.id} memo={memo} />
        ))}
      </Rows>
    )
  );
}
