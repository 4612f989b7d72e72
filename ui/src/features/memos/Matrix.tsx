import { Badge, Paper, Table, Text } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { t } from "../../i18n";

export function Matrix({ memo: { criteria, options, recommendation } }: { memo: Schemas["MemosView"] }) {
  const { number } = useFormats();
  const shade = (name: string) => (name === recommendation ? "quiet" : undefined);
  return (
    <Paper style={{ overflowX: "auto" }} tabIndex={0} role="region" aria-label={t("Scores", "Notas")}>
      <Table verticalSpacing="xs" horizontalSpacing="sm" style={{ fontVariantNumeric: "tabular-nums" }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{t("Criterion", "Critério")}</Table.Th>
            <Table.Th ta="right">{t("Weight", "Peso")}</Table.Th>
            {options.map(({ name }) => (
              <Table.Th key={name} ta="right" className={shade(name)}>
                {name}
                {name === recommendation && (
                  <Text c="dimmed" size="xs">
                    {t("Recommended", "Recomendada")}
                  </Text>
                )}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {criteria.map((criterion, i) => (
            <Table.Tr key={criterion.name}>
              <Table.Th scope="row" fw={400}>
                {criterion.name}
              </Table.Th>
              <Table.Td ta="right">{number(criterion.share)}%</Table.Td>
              {options.map(({ name, scores }) => (
                <Table.Td key={name} ta="right" className={shade(name)}>
                  {number(scores[i] ?? "")}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
          <Table.Tr>
            <Table.Th scope="row" colSpan={2}>
              {t("Weighted total, of 10", "Total ponderado, de 10")}
            </Table.Th>
            {options.map(({ name, total, highest }) => (
              <Table.Td key={name} ta="right" fw={600} className={shade(name)}>
                {highest && (
                  <Badge color="green" mr={6}>
                    {t("Highest", "Maior")}
                  </Badge>
                )}
                {number(total)}
              </Table.Td>
            ))}
          </Table.Tr>
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
