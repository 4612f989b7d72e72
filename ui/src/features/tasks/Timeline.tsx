import { Box, Group, Stack, Text } from "@mantine/core";
import { useFormats, useNames } from "../../api/session";
import { Code } from "../../components/Code";
import { Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { classificationName, codeArguments, toolName, statusName } from "../../words";
import { deciders, kindName, outcomeName, verdictName, type Entry, type Journal } from "./journal";

export function Timeline({ task, entries }: Journal) {
  const name = useNames();
  const { time, number, money } = useFormats();
  const spent = (usage: Entry["usage"] = {}) =>
    `${number(((usage.milliseconds ?? 0) / 1000).toFixed(1))} s · ${number((usage.input_tokens ?? 0) + (usage.output_tokens ?? 0))} tokens`;
  const details = (entry: Entry) => [
    entry.kind === "decided"
      ? `${deciders(entry)
          .map((id) => name(id))
          .join(", ")} ${verdictName(entry.choice)}`
      : entry.actor && name(entry.actor),
    entry.kind === "shared" && name(entry.text),
    entry.calls?.map((call) => toolName(call.name)).join(", "),
    toolName(entry.tool),
    outcomeName(entry.outcome),
    statusName(entry.status),
    entry.kind === "intent" && entry.effect?.target,
    ["unsent", "correction", "heard"].includes(entry.kind) && entry.text,
    entry.files?.join(", "),
    classificationName(entry.classification),
    entry.model && `${entry.model} · ${spent(entry.usage)}`,
  ];
  // A result shows the code that ran, which is a person's if they edited it.
  const code = ({ kind, call }: Entry) => {
    if (kind !== "result" || !call) return [];
    const edit = entries.findLast(
      (other) => other.arguments && other.call?.turn === call.turn && other.call.index === call.index,
    );
    const sent = edit?.arguments ?? entries[call.turn - 1]?.calls?.[call.index]?.arguments;
    return Object.entries(typeof sent === "object" ? (sent ?? {}) : {})
      .filter(([name, value]) => codeArguments.includes(name) && value)
      .map(([, value]) => String(value));
  };
  return (
    <Stack gap="xs">
      <Text c="dimmed">
        {task.usage.actions ?? 0} {t("actions", "ações")} · {spent(task.usage)} · {money(task.usage.cost)}
      </Text>
      <Rows empty="">
        {entries.map((entry) => (
          <div key={entry.seq} className="row">
            <Group gap="4px 16px" align="baseline">
              <Text c="dimmed" size="xs" w={125}>
                {time(entry.at, true)}
              </Text>
              <Text fw={500} w={140}>
                {kindName(entry.kind)}
              </Text>
              <Text flex="1 1 260px" className="verbatim">
                {details(entry).filter(Boolean).join(" · ")}
              </Text>
            </Group>
            {code(entry).map((text, i) => (
              <Box key={i} mt={6}>
                <Code>{text}</Code>
              </Box>
            ))}
          </div>
        ))}
      </Rows>
    </Stack>
  );
}
