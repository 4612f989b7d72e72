import { Alert, Button, Group, Paper, Skeleton, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Refusal } from "../api/client";
import { t } from "../i18n";

type Query<T> = { data: T | undefined; error: Error | null; refetch: () => unknown };

/** Shows a query's loading and error states. What is loaded stays through a lost connection, but not through a refusal. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined && !(query.error instanceof Refusal)) return children(query.data);
  if (!query.error)
    return (
      <Stack gap="xs" aria-busy>
        {[1, 2, 3].map((row) => (
          <Skeleton key={row} h={40} />
        ))}
      </Stack>
    );
  return (
    <Alert color="red">
      <Group justify="space-between">
        {query.error.message}
        <Button size="xs" variant="default" onClick={() => query.refetch()}>
          {t("Try again", "Tentar de novo")}
        </Button>
      </Group>
    </Alert>
  );
}

/** A bordered list, or what to do next when it is empty. */
export function Rows({ empty, children }: { empty: ReactNode; children: ReactNode[] }) {
  return (
    <Paper style={{ overflow: "hidden" }}>
      {children.length > 0 ? (
        children
      ) : (
        <Text c="dimmed" ta="center" p="xl">
          {empty}
        </Text>
      )}
    </Paper>
  );
}

export function More({
  query,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}) {
  return (
    query.hasNextPage && (
      <Button variant="subtle" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        {t("Show more", "Mostrar mais")}
      </Button>
    )
  );
}
