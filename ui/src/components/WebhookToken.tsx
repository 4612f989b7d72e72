import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { useChange, type Schemas } from "../api/client";
import { useFormats, useNames } from "../api/session";
import { t } from "../i18n";
import { Delete } from "./Buttons";
import { Code } from "./Code";

interface Props {
  about: string;
  token: Schemas["WebhookToken"] | undefined;
  /** The path that takes the token, and a body that it would accept. */
  path: string;
  body: object;
  canChange: boolean;
  make: () => Promise<{ token: string }>;
  revoke: () => Promise<unknown>;
}

/** Makes, shows once and revokes the token with which another system sends work in. */
export function WebhookToken({ about, token, path, body, canChange, ...calls }: Props) {
  const name = useNames();
  const { time } = useFormats();
  const make = useChange(calls.make);
  const revoke = useChange(calls.revoke, { done: () => make.reset() });
  return (
    <Stack gap="xs">
      <Text>{about}</Text>
      {make.data && (
        <Alert
          color="yellow"
          title={t("Copy the token now. It is not shown again.", "Copie o token agora. Ele não será mostrado de novo.")}
        >
          <Code>{make.data.token}</Code>
        </Alert>
      )}
      {token && (
        <>
          <Code>{`curl ${location.origin}${path} \\\n  -H 'Authorization: Bearer TOKEN' -H 'Idempotency-Key: KEY' -d '${JSON.stringify(body)}'`}</Code>
          <Text c="dimmed" size="xs">
            {t("Token made by", "Token criado por")} {name(token.made_by)} · {time(token.made_at)}
          </Text>
        </>
      )}
      {canChange && (
        <Group gap="xs">
          <Button size="xs" variant="default" loading={make.isPending} onClick={() => make.mutate()}>
            {token ? t("Replace the token", "Trocar o token") : t("Make a token", "Criar um token")}
          </Button>
          {token && <Delete verb={["Revoke", "Revogar"]} onConfirm={() => revoke.mutate()} />}
        </Group>
      )}
    </Stack>
  );
}
