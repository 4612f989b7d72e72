import { Anchor, Box, Group, Progress, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { NewBatch } from "./NewBatch";
import { colours, stateName, type Batch } from "./words";

export function BatchProgress({ progress }: { progress: Batch["progress"] }) {
  const states = (["done", "checking", "failed", "rejected", "stopped", "reading"] as const).filter(
    (state) => progress[state] > 0,
  );
  return (
    <Stack gap={4}>
      <Progress.Root aria-hidden>
        {states
          .filter((state) => state !== "reading")
          .map((state) => (
            <Progress.Section
              key={state}
              withAria={false}
              value={(100 * progress[state]) / progress.total}
              color={colours[state]}
            />
          ))}
      </Progress.Root>
      <Text c="dimmed" size="xs">
        {states.map((state) => `${stateName(state)}: ${progress[state]}`).join(" · ") ||
          t("No files yet", "Ainda sem arquivos")}
      </Text>
    </Stack>
  );
}

export function Batches() {
  const batches = usePages(["task", "batches"], (after) =>
    must(api.GET("/api/batches", { params: { query: { after } } })),
  );
  const { time } = useFormats();
  return (
    <Stack gap="xs">
      <Group justify="flex-end">
        <NewBatch />
      </Group>
      <Loaded query={batches}>
        {({ pages }) => (
          <Rows
            empty={
              <>
                {t(
                  "No batches yet. One turns many documents into a table, by ",
                  "Ainda não há lotes. Um lote transforma muitos documentos em uma tabela, conforme ",
                )}
                <Anchor component={Link} to="/extraction" underline="always">
                  {t("a schema", "um esquema")}
                </Anchor>
                .
              </>
            }
          >
            {pages
              .flatMap(({ items }) => items)
              .map(({ id, task, progress, folder }) => (
                <Link key={id} to={`/batches/${id}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {task.title}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {task.employee_name} · {time(task.created)}
                        {folder && ` · ${t("watches", "monitora")} ${folder}`}
                      </Text>
                    </Box>
                    <Box flex="1 1 240px">
                      <BatchProgress progress={progress} />
                    </Box>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={batches} />
    </Stack>
  );
}
