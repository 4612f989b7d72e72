import { Badge, Box, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { priorityName } from "../../words";
import { useItems, type ItemFilter } from "./queries";
import { originName, statusName, titleOf, waitName, type Card, type Status } from "./words";

const colours: Partial<Record<Status, string>> = {
  with_employee: "indigo",
  in_progress: "indigo",
  in_review: "yellow",
  done: "green",
  failed: "red",
};

export const Waits = ({ on }: { on: string }) => <Badge color="yellow">{waitName(on)}</Badge>;

export const ItemStatus = ({ status, waits }: Pick<Card, "status" | "waits">) =>
  waits ? <Waits on={waits} /> : <Badge color={colours[status] ?? "gray"}>{statusName(status)}</Badge>;

/** What makes an item go before others. */
export const Urgency = ({ item }: { item: Card }) => (
  <>
    {item.breached && <Badge color="red">{t("Late", "Atrasado")}</Badge>}
    {item.priority !== "normal" && (
      <Badge color={item.priority === "low" ? "gray" : "yellow"}>{priorityName(item.priority)}</Badge>
    )}
  </>
);

/** Names whoever has an item, or had it last. */
export function useHolder() {
  const name = useNames();
  return (item: Card) => (item.assignee ? name(item.assignee) : item.status !== "waiting" && item.employee_name);
}

/** An item's category, holder and deadline, in a line. */
export function useSummary() {
  const holder = useHolder();
  const { time } = useFormats();
  return (item: Card, between = " · ") =>
    [
      item.category,
      holder(item),
      item.closed ? time(item.closed) : item.due && `${t("due", "vence")} ${time(item.due)}`,
    ]
      .filter(Boolean)
      .join(between);
}

export function ItemList({ filter, empty }: { filter: ItemFilter; empty: ReactNode }) {
  const items = useItems(filter);
  const summary = useSummary();
  const origin = ({ origin }: Card) => !filter.queue && (origin.title ?? originName(origin.kind));
  return (
    <>
      <Loaded query={items}>
        {({ pages }) => (
          <Rows empty={empty}>
            {pages
              .flatMap((page) => page.items)
              .map((item) => (
                <Link key={item.id} to={`/work-items/${item.id}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={500} truncate>
                        {titleOf(item)}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {[origin(item), summary(item)].filter(Boolean).join(" · ")}
                      </Text>
                    </Box>
                    <Urgency item={item} />
                    <ItemStatus status={item.status} waits={item.waits} />
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={items} />
    </>
  );
}
