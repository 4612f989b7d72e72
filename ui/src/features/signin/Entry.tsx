import { Box, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";

type Props = { title: string; facts: (string | false | undefined)[]; children?: ReactNode };

/** A row of a list: what it is, what is known of it, and what can be done. */
export const Entry = ({ title, facts, children }: Props) => (
  <div className="row">
    <Group gap="xs">
      <Box flex="1 1 200px" miw={0}>
        <Text fw={600} className="verbatim">
          {title}
        </Text>
        <Text c="dimmed" size="xs" className="verbatim">
          {facts.filter(Boolean).join(" · ")}
        </Text>
      </Box>
      {children}
    </Group>
  </div>
);
