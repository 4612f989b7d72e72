import { Badge, Box, Button, Group, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { useScheduleLabel } from "../schedules/words";
import { WatcherForm } from "./WatcherForm";
import { firedTimes, watched } from "./words";

export default function Watchers() {
  const watchers = usePages(["watcher", "all"], (after) =>
    must(api.GET("/api/watchers", { params: { query: { after } } })),
  );
  const [adding, setAdding] = useState(false);
  const { time } = useFormats();
  const label = useScheduleLabel();
  return (
    <Page
      title={t("Watchers", "Vigias")}
      about={t(
        "Each looks at something on a schedule, and acts only when something happens.",
        "Cada vigia olha algo conforme uma agenda e só age quando algo acontece.",
      )}
      actions={
        <Button size="xs" onClick={() => setAdding(true)}>
          {t("New watcher", "Novo vigia")}
        </Button>
      }
    >
      <Loaded query={watchers}>
        {({ pages }) => (
          <Rows
            empty={t(
              "No watchers yet. Add one to hear when a page, a search or a number changes.",
              "Ainda não há vigias. Crie um para saber quando uma página, uma busca ou um número muda.",
            )}
          >
            {pages
              .flatMap(({ items }) => items)
              .map((watcher) => (
                <Link key={watcher.id} to={`/watchers/${watcher.id}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {watcher.name}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {label(watcher)} · {watched(watcher.source)}
                      </Text>
                      {watcher.failing && (
                        <Text c="red" size="xs" truncate>
                          {watcher.last_error}
                        </Text>
                      )}
                    </Box>
                    {!watcher.enabled && <Badge color="gray">{t("Off", "Desligado")}</Badge>}
                    <Text c="dimmed" size="xs">
                      {firedTimes(watcher.fired)}
                      {watcher.last_change && ` · ${time(watcher.last_change)}`}
                    </Text>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={watchers} />
      {adding && <WatcherForm onClose={() => setAdding(false)} />}
    </Page>
  );
}
