import { NavLink, Text } from "@mantine/core";
import { Fragment } from "react";
import { Link, NavLink as CurrentLink } from "react-router";
import { useEmployees } from "../../api/session";
import { t } from "../../i18n";
import { useChats } from "./queries";

const shown = 5;

/** The member's latest chats with each employee, for the sidebar. */
export function RecentChats({ onPick }: { onPick: () => void }) {
  const chats = useChats().data?.pages[0]?.items ?? [];
  return useEmployees().data?.map(({ slug, name }) => {
    const own = chats.filter((chat) => chat.employee === slug);
    const look = { onClick: onPick, bdrs: "md", py: 3, noWrap: true };
    return (
      own.length > 0 && (
        <Fragment key={slug}>
          <Text c="dimmed" size="xs" px="sm" mt="md" mb={4} truncate>
            {t(`Chats with ${name}`, `Conversas com ${name}`)}
          </Text>
          {own.slice(0, shown).map(({ id, title }) => (
            <NavLink key={id} component={CurrentLink} to={`/tasks/${id}`} label={title} {...look} />
          ))}
          {own.length > shown && (
            <NavLink
              component={Link}
              to={`/employees/${slug}?tab=chats`}
              label={t("View all", "Ver todas")}
              c="dimmed"
              {...look}
            />
          )}
        </Fragment>
      )
    );
  });
}
