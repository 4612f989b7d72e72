import { Paper, SimpleGrid, Text } from "@mantine/core";

export const Figures = ({ of }: { of: [label: string, value: string | false][] }) => (
  <SimpleGrid cols={{ base: 2, sm: 5 }} spacing="xs">
    {of.map(
      ([label, value]) =>
        value && (
          <Paper key={label} p="sm">
            <Text c="dimmed" size="xs">
              {label}
            </Text>
            <Text fw={600} size="lg">
              {value}
            </Text>
          </Paper>
        ),
    )}
  </SimpleGrid>
);
