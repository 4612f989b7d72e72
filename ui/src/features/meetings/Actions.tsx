import { Badge, Box, Group, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Rows } from "../../components/Loaded";
import { t, words } from "../../i18n";

const stateName = words({
  open: ["Open", "Em aberto"],
  late: ["Overdue", "Atrasada"],
  done: ["Done", "Concluída"],
  failed: ["Failed", "Falhou"],
  cancelled: ["Cancelled", "Cancelada"],
});

const colours: Record<string, string> = { open: "blue", late: "red", done: "green" };

/** A meeting's actions or, with earlier, those that it inherits. */
export function Actions({ actions, earlier }: { actions: Schemas["MeetingsAction"][]; earlier?: boolean }) {
  const { time } = useFormats();
  const [now] = useState(Date.now);
  return (
    <Rows empty={t("No action was agreed.", "Nenhuma ação foi combinada.")}>
      {actions.map(({ work_item, title, owner, due, status, open, can_open, meeting }) => {
        const state = !open ? status : Date.parse(due) < now ? "late" : "open";
        const row = (
          <Group gap="xs">
            <Box flex="1 1 240px" miw={0}>
              <Text fw={600} className="verbatim">
                {title}
              </Text>
              <Text c="dimmed" size="xs">
                {owner} · {t("due", "até")} {time(due)}
                {earlier && ` · ${t("agreed on", "combinada em")} ${time(meeting.starts_at)}`}
              </Text>
            </Box>
            <Badge color={colours[state] ?? "gray"}>{stateName(state)}</Badge>
          </Group>
        );
        return can_open ? (
          <Link key={work_item} to={`/work-items/${work_item}`} className="row">
            {row}
          </Link>
        ) : (
          <div key={work_item} className="row">
            {row}
          </div>
        );
      })}
    </Rows>
  );
}
