import { NavLink, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { NavLink as Link } from "react-router";
import type { Schemas } from "../../api/client";
import { More } from "../../components/Loaded";
import { t } from "../../i18n";
import { useChats } from "./queries";

const shown = 5;

/** The member's chats by employee, for the sidebar. */
export function RecentChats({ onPick }: { onPick: () => void }) {
  const query = useChats();
  const chats = query.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <>
      {[...new Set(chats.map((chat) => chat.employee))].map((slug) => (
        <With key={slug} chats={chats.filter((chat) => chat.employee === slug)} onPick={onPick} />
      ))}
      <More query={query} />
    </>
  );
}

function With({ chats, onPick }: { chats: Schemas["TaskView"][]; onPick: () => void }) {
  const [all, { open }] = useDisclosure();
  const name = chats[0]?.employee_name;
  const look = { bdrs: "md", py: 3, noWrap: true };
  return (
    <>
      <Text c="dimmed" size="xs" px="sm" mt="md" mb={4} truncate>
        {t(`Chats with ${name}`, `Conversas com ${name}`)}
      </Text>
      {chats.slice(0, all ? undefined : shown).map(({ id, title }) => (
        <NavLink key={id} component={Link} to={`/tasks/${id}`} label={title} onClick={onPick} {...look} />
      ))}
      {!all && chats.length > shown && (
        <NavLink component="button" label={t("View all", "Ver todas")} c="dimmed" onClick={open} {...look} />
      )}
    </>
  );
}
