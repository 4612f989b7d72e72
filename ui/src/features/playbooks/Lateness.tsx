import { Box, Group, Progress, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { everyMinute } from "./queries";
import { businessDays } from "./words";

export function Lateness({ name }: { name: string }) {
  const { number } = useFormats();
  const lateness = useQuery({
    queryKey: ["playbook", "lateness", name],
    queryFn: () => must(api.GET("/api/playbooks/{name}/lateness", { params: { path: { name } } })),
    ...everyMinute,
  });
  return (
    <Section
      title={t("Where it is usually late", "Onde costuma atrasar")}
      about={t("Over the last 12 runs.", "Nas últimas 12 execuções.")}
    >
      <Loaded query={lateness}>
        {({ steps }) => (
          <Rows empty={t("No step has been late.", "Nenhuma etapa atrasou.")}>
            {steps
              .filter(({ late }) => late > 0)
              .map(({ key, title, runs, late, started_late, average_days }) => {
                const often = t(`Late in ${late} of ${runs}`, `Atrasou em ${late} de ${runs}`);
                const days = businessDays(number(Math.round(average_days * 10) / 10));
                return (
                  <Group key={key} className="row" display="flex" gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {title}
                      </Text>
                      <Text c="dimmed" size="xs">
                        {t(`${often}, by ${days} on average.`, `${often}, em média ${days}.`)}{" "}
                        {started_late > 0 &&
                          t(
                            `In ${started_late}, earlier steps kept it from starting in time.`,
                            `Em ${started_late}, as etapas anteriores a impediram de começar a tempo.`,
                          )}
                      </Text>
                    </Box>
                    <Progress w={160} color="orange" value={(100 * late) / runs} aria-label={often} />
                  </Group>
                );
              })}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
