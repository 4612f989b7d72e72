import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { api, must, useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Code } from "../../components/Code";
import { t } from "../../i18n";
import type { Standing } from "./queries";

export function Webhook({ task }: { task: Standing }) {
  const name = useNames();
  const { time } = useFormats();
  const params = { path: { id: task.id } };
  const make = useChange(() => must(api.POST("/api/standing-tasks/{id}/webhook", { params })));
  const revoke = useChange(() => must(api.DELETE("/api/standing-tasks/{id}/webhook", { params })), {
    done: () => make.reset(),
  });
  const body = JSON.stringify(Object.fromEntries(task.variables.map((each) => [each.name, "…"])));
  return (
    <Stack gap="xs">
      <Text>
        {t(
          "Another system can queue a run with a token. A request whose key came before adds nothing.",
          "Outro sistema pode enfileirar uma execução com um token. Um pedido cuja chave já veio antes não acrescenta nada.",
        )}
      </Text>
      {make.data && (
        <Alert
          color="yellow"
          title={t("Copy the token now. It is not shown again.", "Copie o token agora. Ele não será mostrado de novo.")}
        >
          <Code>{make.data.token}</Code>
        </Alert>
      )}
      {task.webhook && (
        <>
          <Code>{`curl ${location.origin}/api/standing-tasks/${task.id}/trigger \\\n  -H 'Authorization: Bearer TOKEN' -H 'Idempotency-Key: KEY' -d '${body}'`}</Code>
          <Text c="dimmed" size="xs">
            {t("Token made by", "Token criado por")} {name(task.webhook.made_by)} · {time(task.webhook.made_at)}
          </Text>
        </>
      )}
      {task.can_change && (
        <Group gap="xs">
          <Button size="xs" variant="default" loading={make.isPending} onClick={() => make.mutate()}>
            {task.webhook ? t("Replace the token", "Trocar o token") : t("Make a token", "Criar um token")}
          </Button>
          {task.webhook && <Delete verb={["Revoke", "Revogar"]} onConfirm={() => revoke.mutate()} />}
        </Group>
      )}
    </Stack>
  );
}
