import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";

export type Definition = Schemas["CalculatorsDefinition"];
export type InputType = NonNullable<Schemas["CalculatorsInput"]["type"]>;
export type Values = Record<string, unknown>;

type Named = { key: string; name: string };
export type Case = Named & { inputs: Values; expected: Values; tolerance: unknown };

/** A definition being edited. Outputs and values go by a row's key, so that they follow it through a renaming. */
export type Sheet = {
  title: string;
  description: string;
  requires_review: boolean;
  inputs: (Named & { type: InputType; description: string })[];
  steps: (Named & { formula: string })[];
  outputs: string[];
  cases: Case[];
  /** The values that the steps are shown for. They are not saved. */
  tried: Values;
};

export type Editing = { sheet: Sheet; change: (part: Partial<Sheet>) => void; readOnly?: boolean };

let keys = 0;
export const newKey = () => String(++keys);

const rekey = (values: Values, rows: Named[], from: keyof Named, to: keyof Named): Values =>
  Object.fromEntries(
    rows.flatMap((row) =>
      Object.hasOwn(values, row[from]) && values[row[from]] !== undefined ? [[row[to], values[row[from]]]] : [],
    ),
  );

export function sheetOf(definition: Definition): Sheet {
  const inputs = (definition.inputs ?? []).map(({ name, type = "number", description = "" }) => ({
    key: newKey(),
    name,
    type,
    description,
  }));
  const steps = (definition.steps ?? []).map(({ name, formula }) => ({ key: newKey(), name, formula }));
  const rows = [...inputs, ...steps];
  const cases = (definition.cases ?? []).map((each) => ({
    key: newKey(),
    name: each.name ?? "",
    inputs: rekey(each.inputs ?? {}, inputs, "name", "key"),
    expected: rekey(each.expected ?? {}, rows, "name", "key"),
    tolerance: each.tolerance,
  }));
  return {
    title: definition.title ?? "",
    description: definition.description ?? "",
    requires_review: definition.requires_review ?? false,
    inputs,
    steps,
    outputs: (definition.outputs ?? []).flatMap((name) => rows.find((row) => row.name === name)?.key ?? []),
    cases,
    tried: cases[0]?.inputs ?? {},
  };
}

export const blankSheet = () => sheetOf({ inputs: [{ name: "" }], steps: [{ name: "", formula: "" }] });

/** With none chosen, the last step is the output. */
export function outputsOf({ inputs, steps, outputs }: Sheet): Named[] {
  const chosen = outputs.flatMap((key) => [...inputs, ...steps].find((row) => row.key === key) ?? []);
  return chosen.length > 0 ? chosen : steps.slice(-1);
}

/** A text or a list that is left blank is an empty one. */
export const inputsByName = ({ inputs }: Sheet, values: Values): Values => ({
  ...Object.fromEntries(
    inputs.flatMap(({ name, type }) => (type === "text" || type === "list" ? [[name, type === "text" ? "" : []]] : [])),
  ),
  ...rekey(values, inputs, "key", "name"),
});

export const definitionOf = (sheet: Sheet): Definition => ({
  title: sheet.title,
  description: sheet.description,
  requires_review: sheet.requires_review,
  inputs: sheet.inputs.map(({ name, type, description }) => ({ name, type, description })),
  steps: sheet.steps.map(({ name, formula }) => ({ name, formula })),
  outputs: outputsOf(sheet).map(({ name }) => name),
  cases: sheet.cases.map(({ name, inputs, expected, tolerance }) => ({
    name,
    inputs: inputsByName(sheet, inputs),
    expected: rekey(expected, [...sheet.inputs, ...sheet.steps], "key", "name"),
    tolerance: tolerance ?? "0",
  })),
});

/** Changes the row at a place. */
export const patched = <Row>(rows: Row[], at: number, part: Partial<Row>) =>
  rows.map((row, i) => (i === at ? { ...row, ...part } : row));

export const typeName = words({
  number: ["Number", "Número"],
  date: ["Date", "Data"],
  text: ["Text", "Texto"],
  bool: ["Yes or no", "Sim ou não"],
  list: ["List", "Lista"],
});

export const certification = () => ({ verb: t("Certify", "Certificar"), done: t("Certified", "Certificada") });
