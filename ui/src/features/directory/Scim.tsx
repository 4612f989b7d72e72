import { Alert, Button, Group, Paper, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useMembers, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t } from "../../i18n";

const ToCopy = (props: { label: string; value: string; description?: string }) => (
  <TextInput readOnly onFocus={(event) => event.currentTarget.select()} {...props} />
);

export function Scim() {
  const status = useQuery({ queryKey: ["directory", "scim"], queryFn: () => must(api.GET("/api/scim")) });
  const { atHub } = useSession();
  const [asking, setAsking] = useState<"replace" | "revoke">();
  const close = () => setAsking(undefined);
  const make = useChange(() => must(api.POST("/api/scim/token")), { done: close });
  const revoke = useChange(() => must(api.DELETE("/api/scim/token")), { done: () => (close(), make.reset()) });
  const names = {
    replace: t("Replace the token", "Substituir o token"),
    revoke: t("Revoke the token", "Revogar o token"),
  };
  const chosen = asking === "revoke" ? revoke : make;
  return (
    <Section
      title="SCIM"
      about={
        t(
          "Entra ID, Okta or another identity provider sends people and groups here.",
          "O Entra ID, o Okta ou outro provedor de identidade envia pessoas e grupos para cá.",
        ) + (atHub ? "" : t(" Each group becomes a team.", " Cada grupo vira uma equipe."))
      }
      actions={
        status.data?.token ? (
          (["replace", "revoke"] as const).map((act) => (
            <Button key={act} size="xs" variant="default" onClick={() => setAsking(act)}>
              {names[act]}
            </Button>
          ))
        ) : (
          <Button
            size="xs"
            variant="default"
            disabled={!status.data}
            loading={make.isPending}
            onClick={() => make.mutate()}
          >
            {t("Make a token", "Criar um token")}
          </Button>
        )
      }
    >
      <Loaded query={status}>
        {(state) => (
          <Paper p="sm">
            <Stack gap="xs">
              <ToCopy
                label={t("Address for the provider", "Endereço para o provedor")}
                value={`${location.origin}/scim/v2`}
              />
              {make.data && (
                <ToCopy
                  label="Token"
                  description={t("Copy it now: it is not shown again.", "Copie agora: ele não será mostrado de novo.")}
                  value={make.data.token}
                />
              )}
              <Use {...state} />
            </Stack>
          </Paper>
        )}
      </Loaded>
      {asking && (
        <Dialog
          title={names[asking]}
          submit={t("Confirm", "Confirmar")}
          onClose={close}
          busy={chosen.isPending}
          onSubmit={(event) => (event.preventDefault(), chosen.mutate())}
        >
          {t(
            "The present token stops working at once. Members stay as they are, and no leaver is deactivated until the provider has a new one.",
            "O token atual para de funcionar na hora. Os membros ficam como estão, e ninguém que sair é desativado até o provedor ter um novo.",
          )}
        </Dialog>
      )}
    </Section>
  );
}

function Use({ token, users, groups }: Schemas["ScimStatus"]) {
  const { time } = useFormats();
  const maker = useMembers().data?.find(({ id }) => id === token?.made_by);
  if (!token)
    return (
      <Text c="dimmed">
        {t("Off. Make a token, and give it to the provider.", "Desligado. Crie um token e entregue-o ao provedor.")}
      </Text>
    );
  return (
    <>
      <Group justify="space-between" gap="xs">
        <Text>{t(`People: ${users} · Groups: ${groups}`, `Pessoas: ${users} · Grupos: ${groups}`)}</Text>
        <Text c="dimmed" size="xs">
          {t("Token made by", "Token criado por")} {maker?.name}, {time(token.made_at)} ·{" "}
          {token.used_at ? `${t("last used", "último uso")} ${time(token.used_at)}` : t("never used", "nunca usado")}
        </Text>
      </Group>
      {maker && !(maker.active && ["owner", "admin"].includes(maker.role)) && (
        <Alert color="yellow" py="xs">
          {t(
            "Whoever made this token is no longer an admin, and may have kept a copy. Replace it.",
            "Quem criou este token não é mais admin e pode ter guardado uma cópia. Substitua-o.",
          )}
        </Alert>
      )}
    </>
  );
}
