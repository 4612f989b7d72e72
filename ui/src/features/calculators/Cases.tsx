import { Badge, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { Add, Remove } from "../../components/Buttons";
import { Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { problemAt, type Outcome } from "./preview";
import { newKey, outputsOf, patched, type Case, type Editing } from "./sheet";
import { typeOf, useShown, ValueField } from "./Value";

type Props = Editing & { outcome?: Outcome };

export function Cases(props: Props) {
  const { sheet, change, readOnly } = props;
  const blank = () => ({ key: newKey(), name: "", inputs: sheet.tried, expected: {}, tolerance: "0" });
  return (
    <Section
      title={t("Test cases", "Casos de teste")}
      about={t(
        "Results that you know to be right. To be certified, it needs at least one, and all must pass.",
        "Resultados que você sabe estarem certos. Para certificar, é preciso ao menos um, e todos devem passar.",
      )}
    >
      <Rows empty={t("No cases yet.", "Ainda não há casos.")}>
        {sheet.cases.map((each, i) => (
          <CaseRow key={each.key} {...props} of={each} at={i} />
        ))}
      </Rows>
      {!readOnly && (
        <Add onClick={() => change({ cases: [...sheet.cases, blank()] })}>{t("Add a case", "Adicionar um caso")}</Add>
      )}
    </Section>
  );
}

function CaseRow({ sheet, change, readOnly, outcome, of, at }: Props & { of: Case; at: number }) {
  const shown = useShown(Infinity);
  const verdict = outcome?.results[at];
  const edit = (part: Partial<Case>) => change({ cases: patched(sheet.cases, at, part) });
  const outputs = outputsOf(sheet);
  const checked = [...sheet.inputs, ...sheet.steps].filter((row) => outputs.includes(row) || row.key in of.expected);
  return (
    <Stack gap="xs" className="row" display="flex">
      <Group gap="xs">
        <TextInput
          flex="1 1 160px"
          aria-label={`${t("Name of case", "Nome do caso")} ${at + 1}`}
          placeholder={`${t("Case", "Caso")} ${at + 1}`}
          maxLength={200}
          readOnly={readOnly}
          value={of.name}
          onChange={(event) => edit({ name: event.currentTarget.value })}
        />
        {verdict && (
          <Badge color={verdict.passed ? "green" : "red"}>
            {verdict.passed ? t("Passes", "Passa") : t("Fails", "Falha")}
          </Badge>
        )}
        {!readOnly && <Remove onClick={() => change({ cases: sheet.cases.toSpliced(at, 1) })} />}
      </Group>
      <SimpleGrid cols={{ base: 2, sm: 3, lg: 5 }} spacing="xs">
        {sheet.inputs.map(({ key, name, type }) => (
          <ValueField
            key={key}
            label={name || "?"}
            type={type}
            readOnly={readOnly}
            value={of.inputs[key]}
            onChange={(value) => edit({ inputs: { ...of.inputs, [key]: value } })}
          />
        ))}
        {checked.map(({ key, name }) => (
          <ValueField
            key={key}
            label={t(`Expected ${name}`, `${name} esperado`)}
            type={typeOf(verdict?.got[name] ?? outcome?.outputs[name] ?? of.expected[key])}
            readOnly={readOnly}
            value={of.expected[key]}
            error={verdict?.wrong.includes(name) && `${t("It gives", "O resultado é")} ${shown(verdict.got[name])}`}
            onChange={(value) => edit({ expected: { ...of.expected, [key]: value } })}
          />
        ))}
        <ValueField
          label={t("Tolerance", "Tolerância")}
          type="number"
          readOnly={readOnly}
          value={of.tolerance}
          error={problemAt(outcome, `cases[${at}].tolerance`)?.message}
          onChange={(tolerance) => edit({ tolerance })}
        />
      </SimpleGrid>
      {verdict?.problem && (
        <Text size="xs" c="var(--mantine-color-error)" className="verbatim">
          {verdict.problem}
        </Text>
      )}
    </Stack>
  );
}
