import { Paper, Table } from "@mantine/core";
import type { ReactNode } from "react";
import { Rows } from "../../components/Loaded";

type Props = { headings: string[]; empty: string; children: ReactNode[] };

/** A table that scrolls sideways in a narrow window, or what to do next when it is empty. */
export function Grid({ headings, empty, children }: Props) {
  if (children.length === 0) return <Rows empty={empty}>{children}</Rows>;
  return (
    <Paper style={{ overflowX: "auto" }} tabIndex={0}>
      <Table miw={720} horizontalSpacing="sm">
        <Table.Thead>
          <Table.Tr>
            {headings.map((heading) => (
              <Table.Th key={heading}>{heading}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Paper>
  );
}
