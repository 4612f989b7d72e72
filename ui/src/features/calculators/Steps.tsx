import { ActionIcon, Box, Checkbox, Group, Mark, Text, Textarea, TextInput } from "@mantine/core";
import { IconArrowUp } from "@tabler/icons-react";
import type { Schemas } from "../../api/client";
import { Add, Remove } from "../../components/Buttons";
import { Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { problemAt, type Outcome } from "./preview";
import { newKey, outputsOf, patched, type Editing } from "./sheet";
import { useShown } from "./Value";

export const code = { input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: "0.8rem" } };

const functions =
  "round(x, 2) · pct(x, 15) · min · max · sum · abs · floor · ceil · len · days_between · months_between";

/** A problem, under the part of the formula around it, with its place marked. */
function Pointed({ formula, problem }: { formula: string; problem: Schemas["CalculatorsProblem"] }) {
  const around = 30;
  const [characters, from] = [[...formula], (problem.column ?? 0) - 1];
  const to = from + (problem.length ?? 0);
  if (from < 0) return problem.message;
  return (
    <>
      <Text span display="block" size="xs" ff="monospace" c="dimmed" className="verbatim">
        {(from > around ? "…" : "") + characters.slice(Math.max(0, from - around), from).join("")}
        <Mark color="red">{characters.slice(from, to).join("") || "\u00a0"}</Mark>
        {characters.slice(to, to + around).join("") + (characters.length > to + around ? "…" : "")}
      </Text>
      {`${t("Character", "Caractere")} ${problem.column}: ${problem.message}`}
    </>
  );
}

export function Steps({ sheet, change, readOnly, outcome }: Editing & { outcome?: Outcome }) {
  const { steps } = sheet;
  const [shown, whole] = [useShown(), useShown(Infinity)];
  const outputs = outputsOf(sheet).map(({ key }) => key);
  return (
    <Section
      title={t("Steps", "Passos")}
      about={`${t("Each can use the inputs and the steps above it.", "Cada um pode usar as entradas e os passos acima.")} + - * / ** · a if x > 0 else b · ${functions}`}
    >
      <Rows empty={t("Add the first step.", "Adicione o primeiro passo.")}>
        {steps.map((step, i) => {
          const [worked, problem] = [outcome?.steps[i], problemAt(outcome, `steps[${i}].formula`)];
          const isOutput = outputs.includes(step.key);
          return (
            <div key={step.key} className="row">
              <Group gap="xs" align="flex-start">
                <TextInput
                  flex="1 1 130px"
                  styles={code}
                  aria-label={`${t("Name of step", "Nome do passo")} ${i + 1}`}
                  placeholder={t("Name", "Nome")}
                  required
                  maxLength={64}
                  readOnly={readOnly}
                  value={step.name}
                  error={step.name && problemAt(outcome, `steps[${i}].name`)?.message}
                  onChange={(event) => change({ steps: patched(steps, i, { name: event.currentTarget.value }) })}
                />
                <Textarea
                  flex="8 1 260px"
                  styles={code}
                  aria-label={`${t("Formula of step", "Fórmula do passo")} ${i + 1}`}
                  placeholder={t("Formula", "Fórmula")}
                  required
                  autosize
                  spellCheck={false}
                  readOnly={readOnly}
                  value={step.formula}
                  error={problem && worked?.formula && <Pointed formula={worked.formula} problem={problem} />}
                  onChange={(event) => change({ steps: patched(steps, i, { formula: event.currentTarget.value }) })}
                />
                <Box component="output" w={150} pt={8} pr={8} title={whole(worked?.value)}>
                  <Text span display="block" ta="right" fw={isOutput ? 600 : 400} className="verbatim">
                    {shown(worked?.value)}
                  </Text>
                </Box>
                <Checkbox
                  pt={9}
                  size="xs"
                  label={t("Output", "Saída")}
                  disabled={readOnly}
                  checked={isOutput}
                  onChange={() =>
                    change({ outputs: isOutput ? outputs.filter((key) => key !== step.key) : [...outputs, step.key] })
                  }
                />
                {!readOnly && (
                  <Group gap={0}>
                    <ActionIcon
                      variant="subtle"
                      color="gray"
                      size="input-sm"
                      style={{ visibility: i === 0 ? "hidden" : undefined }}
                      aria-label={t("Move up", "Mover para cima")}
                      onClick={() => change({ steps: steps.toSpliced(i, 1).toSpliced(i - 1, 0, step) })}
                    >
                      <IconArrowUp size={16} />
                    </ActionIcon>
                    <Remove onClick={() => change({ steps: steps.toSpliced(i, 1) })} />
                  </Group>
                )}
              </Group>
            </div>
          );
        })}
      </Rows>
      {!readOnly && (
        <Add onClick={() => change({ steps: [...steps, { key: newKey(), name: "", formula: "" }] })}>
          {t("Add a step", "Adicionar um passo")}
        </Add>
      )}
    </Section>
  );
}
