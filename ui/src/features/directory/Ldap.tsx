import { Alert, Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { Findings } from "./Findings";
import { LdapForm } from "./LdapForm";
import { useLdapSettings, useLdapStatus } from "./queries";

const stateName = words({
  off: ["Off", "Desligado"],
  waiting: ["First sync", "Primeira sincronização"],
  ok: ["In step", "Em dia"],
  failing: ["Failing", "Com falha"],
  holding: ["Needs you", "Precisa de você"],
});

const stateColour = { off: "gray", waiting: "gray", ok: "green", failing: "red", holding: "yellow" };

export function Ldap() {
  const settings = useLdapSettings();
  const [editing, dialog] = useDisclosure();
  return (
    <Section
      title={t("LDAP or Active Directory", "LDAP ou Active Directory")}
      about={t(
        "People sign in with their company password, and leavers are deactivated.",
        "As pessoas entram com a senha da empresa, e quem sai é desativado.",
      )}
      actions={
        <Button size="xs" variant="default" disabled={!settings.data} onClick={dialog.open}>
          {settings.data?.url ? t("Settings", "Configurações") : t("Connect a server", "Conectar um servidor")}
        </Button>
      }
    >
      <Loaded query={settings}>
        {(saved) => (
          <>
            {saved.url ? (
              <Server key={saved.version} url={saved.url} />
            ) : (
              <Rows
                empty={t(
                  "Connect a server, and then map the groups that may come in.",
                  "Conecte um servidor e depois mapeie os grupos que podem entrar.",
                )}
              >
                {[]}
              </Rows>
            )}
            {editing && <LdapForm saved={saved} onClose={dialog.close} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Server({ url }: { url: string }) {
  const status = useLdapStatus();
  const { time } = useFormats();
  const syncedAt = status.data?.synced_at;
  const test = useChange(async () => ({ ...(await must(api.POST("/api/ldap/test"))), syncedAt }));
  const tested = test.data?.syncedAt === syncedAt ? test.data : undefined; // a later sync knows better
  const sync = useChange((confirm_leavers: number) => must(api.POST("/api/ldap/sync", { body: { confirm_leavers } })), {
    done: test.reset,
  });
  return (
    <Loaded query={status}>
      {(last) => (
        <Paper p="sm">
          <Stack gap="xs">
            <Group gap="xs">
              <Text fw={600} className="verbatim">
                {url}
              </Text>
              <Badge color={stateColour[last.state]}>{stateName(last.state)}</Badge>
              <Text c="dimmed" size="xs" flex="1 0 auto">
                {last.synced_at && `${t("Last read", "Última leitura")} ${time(last.synced_at)}`}
              </Text>
              <Group gap="xs">
                <Button size="xs" variant="default" loading={test.isPending} onClick={() => test.mutate()}>
                  {t("Test", "Testar")}
                </Button>
                {last.state !== "off" && (
                  <Button size="xs" variant="default" loading={sync.isPending} onClick={() => sync.mutate(0)}>
                    {t("Sync now", "Sincronizar agora")}
                  </Button>
                )}
              </Group>
            </Group>
            {tested && !tested.problem && (
              <Text fw={600}>{t("The settings work.", "As configurações funcionam.")}</Text>
            )}
            {(tested ?? (last.state !== "off" && last.state !== "waiting")) && <Findings {...(tested ?? last)} />}
            <Consequence status={last} onConfirm={() => sync.mutate(last.held)} />
          </Stack>
        </Paper>
      )}
    </Loaded>
  );
}

function Consequence({ status: { state, held }, onConfirm }: { status: Schemas["LdapStatus"]; onConfirm: () => void }) {
  if (state === "failing")
    return (
      <Text c="dimmed">
        {t(
          "Nobody is deactivated meanwhile, and local members sign in as usual. Deskhand tries again every minute.",
          "Enquanto isso ninguém é desativado, e os membros locais entram normalmente. O Deskhand tenta de novo a cada minuto.",
        )}
      </Text>
    );
  if (state !== "holding") return null;
  return (
    <Alert color="yellow">
      <Stack gap="xs" align="flex-start">
        {t(
          `Most of the directory's members (${held}) are suddenly gone or in no mapped group. That is more often a fault than a fact, so they are still active. Check the settings and the mappings.`,
          `A maioria dos membros do diretório (${held}) sumiu de repente ou não está em nenhum grupo mapeado. Isso costuma ser uma falha, então eles continuam ativos. Verifique as configurações e os mapeamentos.`,
        )}
        <Button size="xs" color="red" onClick={onConfirm}>
          {t("They have left: deactivate them", "Saíram mesmo: desativar")}
        </Button>
      </Stack>
    </Alert>
  );
}
