import { Paper, Table } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { handlingName } from "../mywork/words";
import { Figures } from "../standing/Figures";

type Counts = Omit<Schemas["QueuesCategoryCounts"], "name">;

function useFigures() {
  const { number } = useFormats();
  const duration = (seconds: number) => {
    const [size, unit] = seconds < 3600 ? [60, "min"] : seconds < 48 * 3600 ? [3600, "h"] : [86400, t("days", "dias")];
    return `${number(Number((seconds / size).toFixed(1)))} ${unit}`;
  };
  return (counts: Counts): [label: string, value: string][] => {
    const share = (part: number) => (counts.done ? `${Math.round((100 * part) / counts.done)}%` : "–");
    return [
      [handlingName("automatic"), share(counts.automatic)],
      [handlingName("assisted"), share(counts.assisted)],
      [handlingName("human"), share(counts.human)],
      [t("Average time", "Tempo médio"), counts.done ? duration(counts.average_seconds) : "–"],
      [t("Deadlines missed", "Prazos perdidos"), number(counts.breached)],
    ];
  };
}

export const Totals = ({ counts }: { counts: Counts }) => <Figures of={useFigures()(counts)} />;

export function ByCategory({ categories }: { categories: Schemas["QueuesCategoryCounts"][] }) {
  const figures = useFigures();
  const { number } = useFormats();
  const cells = (counts: Counts): [string, string][] => [
    [t("Open", "Abertos"), number(counts.open)],
    [t("Done", "Concluídos"), number(counts.done)],
    ...figures(counts),
  ];
  if (!categories[0]) return <Rows empty={t("No items yet.", "Ainda não há itens.")}>{[]}</Rows>;
  return (
    <Paper style={{ overflowX: "auto" }} tabIndex={0}>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{t("Category", "Categoria")}</Table.Th>
            {cells(categories[0]).map(([label]) => (
              <Table.Th key={label} ta="right">
                {label}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {categories.map((category) => (
            <Table.Tr key={category.name}>
              <Table.Td>{category.name || t("None", "Nenhuma")}</Table.Td>
              {cells(category).map(([label, value]) => (
                <Table.Td key={label} ta="right">
                  {value}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
