import { Table, Text } from "@mantine/core";
import type { HubSchemas } from "../../api/client";
import { t } from "../../i18n";
import { actionName, humanise, modeName } from "../../words";
import { Grid } from "../hub/Grid";
import { kindName } from "./words";

type Difference = HubSchemas["PolicyDifference"];

function inWords(value: unknown, field: string): string {
  if (typeof value === "boolean") return value ? t("Yes", "Sim") : t("No", "Não");
  if (typeof value === "number") return String(value);
  if (typeof value === "string") return field === "mode" ? modeName(value) : value;
  if (Array.isArray(value)) return value.map((each) => inWords(each, field)).join("\n");
  return Object.entries(value ?? {})
    .map(([name, inner]) => `${humanise(name)}: ${inWords(inner, name)}`)
    .join(", ");
}

type Props = { of: Difference[]; sides: [before: string, after: string] | [after: string]; empty?: string };

/** Fields that differ, side by side. */
export function Differences({ of, sides, empty = "" }: Props) {
  const cell = (value: unknown, field: string) => (
    <Table.Td w={`${56 / sides.length}%`}>
      <Text className="verbatim">{inWords(value, field) || "–"}</Text>
    </Table.Td>
  );
  return (
    <Grid headings={[t("What", "O quê"), t("Field", "Campo"), ...sides]} empty={empty}>
      {of.map(({ kind, item, field, before, after }, i) => (
        <Table.Tr key={i} style={{ verticalAlign: "top" }}>
          <Table.Td w="26%" fw={500} className="verbatim">
            {(of[i - 1]?.kind !== kind || of[i - 1]?.item !== item) &&
              [kindName(kind), kind === "floor" ? actionName(item) : item].filter(Boolean).join(": ")}
          </Table.Td>
          <Table.Td>{humanise(field)}</Table.Td>
          {sides.length > 1 && cell(before, field)}
          {cell(after, field)}
        </Table.Tr>
      ))}
    </Grid>
  );
}
