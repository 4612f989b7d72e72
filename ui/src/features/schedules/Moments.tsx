import { Paper, SimpleGrid, Skeleton, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, must, Refusal } from "../../api/client";
import { useFormats } from "../../api/session";
import { t } from "../../i18n";
import type { Spec } from "./cadence";
import { weekdayName } from "./words";

/** The next five moments, from the code that fires them. */
export function Moments({ spec, closest, error }: { spec: Spec; closest: number; error?: string }) {
  const { date } = useFormats();
  const [schedule] = useDebouncedValue(spec.schedule, 150);
  const body = { schedule, timezone: spec.timezone, closest_minutes: closest };
  const preview = useQuery({
    queryKey: ["calendar", "preview", body],
    queryFn: () => must(api.POST("/api/schedules/preview", { body })),
    enabled: !!schedule,
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const refused = preview.error instanceof Refusal ? preview.error.problem.data.schedule?.message : undefined;
  const problem = refused ? refused.charAt(0).toUpperCase() + refused.slice(1) : (preview.error?.message ?? error);
  return (
    <Paper p="xs" aria-live="polite">
      <Text size="xs" c="dimmed">
        {t("Next moments", "Próximos momentos")}
      </Text>
      {!schedule ? (
        <Text c={error ? "red" : "dimmed"}>{t("Fill in when it runs.", "Preencha quando executa.")}</Text>
      ) : problem ? (
        <Text c="red">{problem}</Text>
      ) : !preview.data ? (
        <Skeleton h={40} />
      ) : (
        <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="xs" verticalSpacing={0}>
          {/* Each is written in the schedule's own zone, so its text is what that clock shows. */}
          {preview.data.moments.map((moment) => (
            <Text key={moment} component="time" dateTime={moment}>
              {weekdayName(new Date(moment.slice(0, 10)).getUTCDay(), "short")} {date(moment.slice(0, 10))}{" "}
              {moment.slice(11, 16)}
            </Text>
          ))}
        </SimpleGrid>
      )}
    </Paper>
  );
}
