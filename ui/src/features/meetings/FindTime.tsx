import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { currentLanguage, t } from "../../i18n";
import { useAttendeeName, useSiteClock } from "./queries";

type Props = { search: Schemas["CalendarsSearch"]; onPick: (moment: string) => void };

/** Offers times at which the attendees are free, and names those of whom that is not known. */
export function FindTime({ search, onPick }: Props) {
  const find = useMutation({ mutationFn: () => must(api.POST("/api/calendar/times", { body: search })) });
  const { time } = useFormats();
  const { timeZone } = useSiteClock();
  const nameOf = useAttendeeName();
  const times = [...(find.data?.free ?? []), ...(find.data?.possible ?? [])];
  const unknown = find.data?.unknown.map(({ attendee }) => nameOf(attendee)).join(", ");
  return (
    <Stack gap={4}>
      <Group gap={6}>
        <Button size="compact-xs" variant="light" loading={find.isPending} onClick={() => find.mutate()}>
          {t("Find a time", "Achar um horário")}
        </Button>
        {times.map(({ starts_at }) => (
          <Button key={starts_at} size="compact-xs" variant="default" onClick={() => onPick(starts_at)}>
            {`${new Date(starts_at).toLocaleDateString(currentLanguage(), { weekday: "short", timeZone })} ${time(starts_at)}`}
          </Button>
        ))}
      </Group>
      <Text size="xs" c={find.error ? "red" : "dimmed"} role="status">
        {find.error?.message}
        {find.data &&
          times.length === 0 &&
          t("No time is free in two weeks. ", "Não há horário livre em duas semanas. ")}
        {unknown && t(`Not known to be free: ${unknown}.`, `Não se sabe se estão livres: ${unknown}.`)}
      </Text>
    </Stack>
  );
}
