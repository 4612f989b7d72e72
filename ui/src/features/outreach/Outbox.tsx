import { Anchor, Box, Button, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, useChange, usePages, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { channelName } from "./words";

/** The approved messages that wait for their link. */
export function Outbox() {
  const outbox = usePages(["task", "outbox"], (after) =>
    must(api.GET("/api/outbox", { params: { query: { after } } })),
  );
  return (
    <Stack gap="xs">
      <Text c="dimmed">
        {t(
          "An approved message waits here while it cannot be sent, and is tried again every few minutes. It is checked again before it goes.",
          "Uma mensagem aprovada espera aqui enquanto não pode ser enviada, com nova tentativa a cada poucos minutos. Ela é conferida de novo antes de sair.",
        )}
      </Text>
      <Loaded query={outbox}>
        {({ pages }) => (
          <Rows empty={t("Nothing waits to be sent.", "Nada espera para ser enviado.")}>
            {pages
              .flatMap(({ items }) => items)
              .map((queued) => (
                <Queued key={queued.id} queued={queued} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={outbox} />
    </Stack>
  );
}

function Queued({
  queued: { id, task, to, channel, subject, text, since, problem },
}: {
  queued: Schemas["ConversationsQueued"];
}) {
  const { time } = useFormats();
  const params = { path: { id } };
  const retry = useChange(() => must(api.POST("/api/outbox/{id}/retry", { params })));
  const takeBack = useChange(() => must(api.DELETE("/api/outbox/{id}", { params })));
  return (
    <div className="row">
      <Group gap="xs">
        <Box flex="1 1 280px" miw={0}>
          <Text fw={600} truncate>{`${to} · ${subject ?? text}`}</Text>
          <Text c="dimmed" size="xs" truncate>
            {`${channelName(channel)} · ${task.employee_name} · ${t("since", "desde")} ${time(since)} · `}
            <Anchor component={Link} to={`/tasks/${task.id}`} inherit underline="always">
              {task.title}
            </Anchor>
          </Text>
          <Text c="dimmed" size="xs" className="verbatim">
            {problem && `${t("Last try", "Última tentativa")}: ${problem}`}
          </Text>
        </Box>
        {task.can_steer && (
          <>
            <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
              {t("Try now", "Tentar agora")}
            </Button>
            <Delete verb={["Take it back", "Retirar"]} onConfirm={() => takeBack.mutate()} />
          </>
        )}
      </Group>
    </div>
  );
}
