import { Anchor, Badge, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Code } from "../../components/Code";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";

const eventName = words({
  fired: ["Fired", "Disparou"],
  error: ["Error", "Erro"],
  missed: ["Missed", "Perdidas"],
});

export function Log({ id }: { id: string }) {
  const events = usePages(["watcher", id, "events"], (after) =>
    must(api.GET("/api/watchers/{id}/events", { params: { path: { id }, query: { after } } })),
  );
  return (
    <Section title={t("Log", "Registro")}>
      <Loaded query={events}>
        {({ pages }) => (
          <Rows
            empty={t(
              "Nothing has happened yet. Changes and errors will show here.",
              "Nada aconteceu ainda. Mudanças e erros aparecerão aqui.",
            )}
          >
            {pages
              .flatMap(({ items }) => items)
              .map((event) => (
                <Line key={event.id} event={event} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={events} />
    </Section>
  );
}

function Line({ event: { at, kind, text, readable, task, missed = [] } }: { event: Schemas["WatchersEvent"] }) {
  const { time } = useFormats();
  const period = [...new Set([missed[0], missed.at(-1)])].map((moment) => moment && time(moment)).join(" – ");
  const note = !readable
    ? t("It read something that you may not.", "Leu algo que você não pode ler.")
    : kind === "missed"
      ? `${t("Looks that were due while the site was down", "Verificações previstas com a instalação parada")}: ${missed.length} (${period})`
      : text || t("This was erased.", "Isto foi apagado.");
  return (
    <div className="row">
      <Stack gap={6}>
        <Group gap="xs">
          <Badge color={{ fired: undefined, error: "red", missed: "gray" }[kind]}>{eventName(kind)}</Badge>
          <Text c="dimmed" size="xs" flex={1}>
            {time(at)}
          </Text>
          {task && (
            <Anchor component={Link} to={`/tasks/${task}`} size="xs">
              {t("Open the task", "Abrir a tarefa")}
            </Anchor>
          )}
        </Group>
        {kind === "fired" && text ? <Code>{text}</Code> : <Text className="verbatim">{note}</Text>}
      </Stack>
    </div>
  );
}
