import { Anchor, Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { createSearchParams, Link } from "react-router";
import { api, must, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { t } from "../../i18n";
import { Urgency, useSummary, Waits } from "../mywork/ItemList";
import { statusName, titleOf } from "../mywork/words";

export function Board({ slug }: { slug: string }) {
  const board = useQuery({
    queryKey: ["work_item", "board", slug],
    queryFn: () => must(api.GET("/api/queues/{slug}/board", { params: { path: { slug } } })),
  });
  return (
    <Loaded query={board}>
      {({ columns }) => (
        <SimpleGrid cols={{ base: 1, xs: 2, md: columns.length }} spacing="xs">
          {columns.map((column) => (
            <Column key={column.statuses.join()} {...column} />
          ))}
        </SimpleGrid>
      )}
    </Loaded>
  );
}

function Column({ statuses, count, items, next }: Schemas["QueuesColumn"]) {
  const title = statuses.includes("in_progress") ? t("With a person", "Com uma pessoa") : statusName(statuses[0]);
  const summary = useSummary();
  const { number } = useFormats();
  return (
    <Stack component="section" aria-label={title} gap={6} p={8} className="quiet" bdrs="md">
      <Group justify="space-between" px={4} gap={4} wrap="nowrap">
        <Title order={2} fz="xs">
          {title}
        </Title>
        <Text c="dimmed" size="xs">
          {number(count)}
        </Text>
      </Group>
      {items.map((item) => (
        <Paper key={item.id} style={{ overflow: "hidden" }}>
          <Link to={`/work-items/${item.id}`} className="row">
            <Text fw={500} lineClamp={3} className="verbatim">
              {titleOf(item)}
            </Text>
            <Text c="dimmed" size="xs" className="verbatim">
              {summary(item, "\n")}
            </Text>
            <Group gap={4} mt={2}>
              <Urgency item={item} />
              {item.waits && <Waits on={item.waits} />}
            </Group>
          </Link>
        </Paper>
      ))}
      {next && (
        <Anchor component={Link} to={`?${createSearchParams({ tab: "items", status: statuses })}`} size="xs" px={4}>
          {t("Show all", "Mostrar todos")}
        </Anchor>
      )}
    </Stack>
  );
}
