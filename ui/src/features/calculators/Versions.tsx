import { Accordion, Button, Paper, Stack, Text } from "@mantine/core";
import { api, must, usePages } from "../../api/client";
import { useNames } from "../../api/session";
import { Code } from "../../components/Code";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { useApprovedBy } from "../../components/Revision";
import { t } from "../../i18n";
import { certification, typeName, type Definition, type Values } from "./sheet";
import { useShown } from "./Value";

const useVersions = (name: string) =>
  usePages(["calculator", name, "versions"], (after) =>
    must(api.GET("/api/calculators/{name}/versions", { params: { path: { name }, query: { after, limit: 20 } } })),
  );

/** Writes all of a definition, a line for each part. */
function useLines() {
  const shown = useShown(Infinity);
  const listed = (values: Values = {}) =>
    Object.entries(values)
      .map(([name, value]) => `${name} ${shown(value)}`)
      .join("; ");
  return ({ title, description, requires_review, inputs = [], steps = [], outputs = [], cases = [] }: Definition) =>
    [
      title && `${t("Title", "Título")}: ${title}`,
      description && `${t("Use", "Uso")}: ${description}`,
      requires_review && t("A person reviews every task that used it", "Uma pessoa revisa toda tarefa que a usou"),
      ...inputs.map(
        (input) => `${t("Input", "Entrada")} ${input.name} (${typeName(input.type)}) ${input.description ?? ""}`,
      ),
      ...steps.map((step) => `${step.name} = ${step.formula}`),
      `${t("Outputs", "Saídas")}: ${outputs.join(", ")}`,
      ...cases.map(
        (each) =>
          `${each.name || t("Case", "Caso")}: ${listed(each.inputs)} → ${listed(each.expected)} ± ${shown(each.tolerance)}`,
      ),
    ].filter((line): line is string => !!line);
}

/** What a draft changes in the version in use, for whoever certifies it. */
export function Changes({ name, draft }: { name: string; draft: Definition }) {
  const [certified, lines] = [useVersions(name).data?.pages[0]?.items[0], useLines()];
  if (!certified) return null;
  const [before, after] = [lines(certified.content), lines(draft)];
  const only = (these: string[], others: string[], sign: string, color: string) =>
    these
      .filter((line) => !others.includes(line))
      .map((line, i) => (
        <Text key={i} size="xs" ff="monospace" c={`var(--mantine-color-${color}-light-color)`} className="verbatim">
          {`${sign} ${line}`}
        </Text>
      ));
  const changed = [only(before, after, "−", "red"), only(after, before, "+", "green")];
  return (
    <Section title={`${t("Changes since version", "Alterações desde a versão")} ${certified.number}`}>
      <Paper p="sm">
        {changed[0]}
        {changed[1]}
        {changed.flat().length === 0 && <Text c="dimmed">{t("Only the order.", "Apenas a ordem.")}</Text>}
      </Paper>
    </Section>
  );
}

export function Versions({ name, restore }: { name: string; restore: false | ((definition: Definition) => void) }) {
  const [versions, lines] = [useVersions(name), useLines()];
  const [nameOf, certifiedBy] = [useNames(), useApprovedBy(certification())];
  return (
    <Accordion order={2}>
      <Loaded query={versions}>
        {({ pages }) => (
          <Rows empty={t("No version has been certified yet.", "Nenhuma versão foi certificada ainda.")}>
            {pages
              .flatMap(({ items }) => items)
              .map((version) => (
                <Accordion.Item key={version.number} value={String(version.number)}>
                  <Accordion.Control>
                    <Text span display="block" fw={600}>{`${t("Version", "Versão")} ${version.number}`}</Text>
                    <Text span display="block" c="dimmed" size="xs">
                      {certifiedBy(version)}
                      {version.editors.length > 0 &&
                        ` · ${t("edited by", "editada por")} ${version.editors.map(nameOf).join(", ")}`}
                    </Text>
                  </Accordion.Control>
                  <Accordion.Panel>
                    <Stack gap="xs">
                      <Code>{lines(version.content).join("\n")}</Code>
                      {restore && (
                        <Button size="xs" variant="default" w="fit-content" onClick={() => restore(version.content)}>
                          {t("Open in the editor", "Abrir no editor")}
                        </Button>
                      )}
                    </Stack>
                  </Accordion.Panel>
                </Accordion.Item>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={versions} />
    </Accordion>
  );
}
