import { Box, Button, Group, SegmentedControl, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { BookingBadge } from "./Booking";
import { MeetingForm } from "./MeetingForm";
import { useAttendeeName } from "./queries";

export function Meetings() {
  const [when, setWhen] = useState<"upcoming" | "past">("upcoming");
  const [adding, setAdding] = useState(false);
  const meetings = usePages(["meeting", "all", when], (after) =>
    must(api.GET("/api/meetings", { params: { query: { when, after } } })),
  );
  const { time } = useFormats();
  const nameOf = useAttendeeName();
  const empty =
    when === "past"
      ? t("No meeting is over yet.", "Nenhuma reunião terminou ainda.")
      : t(
          "No meeting is coming up. Add one, and an employee prepares it and writes its minutes.",
          "Não há reuniões pela frente. Crie uma, e um funcionário a prepara e escreve a ata.",
        );
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <SegmentedControl
          size="xs"
          aria-label={t("Which meetings", "Quais reuniões")}
          value={when}
          onChange={setWhen}
          data={[
            { value: "upcoming", label: t("Coming up", "Próximas") },
            { value: "past", label: t("Past", "Passadas") },
          ]}
        />
        <Button size="xs" onClick={() => setAdding(true)}>
          {t("New meeting", "Nova reunião")}
        </Button>
      </Group>
      <Loaded query={meetings}>
        {({ pages }) => (
          <Rows empty={empty}>
            {pages
              .flatMap(({ items }) => items)
              .map((meeting) => (
                <Link key={meeting.id} to={`/meetings/${meeting.id}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {meeting.title}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {[meeting.series, meeting.attendees.map(nameOf).join(", ")].filter(Boolean).join(" · ")}
                      </Text>
                    </Box>
                    <BookingBadge meeting={meeting} />
                    <Text c="dimmed" size="xs">
                      {time(meeting.starts_at)}
                    </Text>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={meetings} />
      {adding && <MeetingForm onClose={() => setAdding(false)} />}
    </Stack>
  );
}
