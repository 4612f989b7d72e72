import { Alert, Button, Stack, Tabs, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange } from "../../api/client";
import { useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page, PageTabs, Section } from "../../components/Page";
import { t } from "../../i18n";
import { plain } from "../../words";
import PolicyState from "../policy/PolicyState";
import { Confirmed } from "./Confirmed";
import { Courier, DropFolder } from "./Courier";
import { useSync, type Sync } from "./queries";
import { needsToken, State } from "./State";
import { Enrol, WayForm } from "./Way";

const leave = () => must(api.DELETE("/api/sync"));

export default function Hub() {
  const configures = useSession().can("configure");
  const link = useSync(3000);
  const now = useChange(() => must(api.POST("/api/sync/now")));
  const button = (
    <Button size="xs" loading={now.isPending} onClick={() => now.mutate()}>
      {t("Sync now", "Sincronizar agora")}
    </Button>
  );
  return (
    <Page
      title={t("Hub", "Hub")}
      about={t(
        "A hub keeps a copy of the audit log and sets policy. No task content or secret leaves, and work never waits for it.",
        "Um hub guarda uma cópia do registro de auditoria e define políticas. Nenhum conteúdo de tarefa ou segredo sai, e o trabalho nunca espera por ele.",
      )}
      actions={configures && link.data?.hub && button}
    >
      <Loaded query={link}>{(sync) => (sync.state === "off" ? <Alone sync={sync} /> : <Joined sync={sync} />)}</Loaded>
    </Page>
  );
}

function Alone({ sync }: { sync: Sync }) {
  const configures = useSession().can("configure");
  return (
    <Stack gap="xl">
      {sync.leaving && <Leaving sync={sync} />}
      <Section
        title={t("This site has no hub", "Esta instalação não tem hub")}
        about={!configures && t("An admin can enrol it with one.", "Um admin pode inscrevê-la em um.")}
      >
        {configures && <Enrol sync={sync} />}
      </Section>
    </Stack>
  );
}

const fileName = (sync: Sync) => plain(sync.name).replace(/[^a-z0-9]+/g, "-") || sync.epoch;

function Leaving({ sync }: { sync: Sync }) {
  const { can, me } = useSession();
  return (
    <>
      <Alert color="yellow" title={t("The hub has not acknowledged the leaving", "O hub não confirmou a saída")}>
        {t(
          "The audit log up to that moment still goes to it, and nothing later.",
          "O registro de auditoria até aquele momento ainda vai para ele, e nada posterior.",
        )}
        {sync.problem && (
          <Text size="xs" mt={4} className="verbatim">
            {sync.problem}
          </Text>
        )}
      </Alert>
      {can("configure") && (
        <Courier name={fileName(sync)} about={t("Take a last bundle to the hub.", "Leve um último pacote ao hub.")} />
      )}
      {me.role === "owner" && (
        <Confirmed
          grave
          title={t("If no answer can come", "Se nenhuma resposta pode chegar")}
          about={t("The site sends it nothing more.", "A instalação não envia mais nada a ele.")}
          verb={t("Stop trying", "Parar de tentar")}
          change={leave}
        />
      )}
    </>
  );
}

function Joined({ sync }: { sync: Sync }) {
  const configures = useSession().can("configure");
  return (
    <PageTabs
      tabs={{
        state: t("State", "Estado"),
        policy: t("Policy", "Política"),
        settings: configures && t("Settings", "Ajustes"),
      }}
    >
      <Tabs.Panel value="state">
        <Stack gap="lg">
          <State sync={sync} />
          {configures && sync.state === "diverged" && <NewEpoch />}
          {needsToken(sync) && <EnrolAgain sync={sync} />}
          {configures && (
            <Courier
              name={fileName(sync)}
              about={t(
                "Take this site's bundle to the hub, and bring the hub's back. Importing one twice does no harm.",
                "Leve o pacote desta instalação ao hub e traga o do hub de volta. Importar duas vezes não faz mal.",
              )}
            />
          )}
          <DropFolder {...sync} />
        </Stack>
      </Tabs.Panel>
      <Tabs.Panel value="policy">
        <PolicyState />
      </Tabs.Panel>
      <Tabs.Panel value="settings">
        <Settings sync={sync} />
      </Tabs.Panel>
    </PageTabs>
  );
}

const NewEpoch = () => (
  <Confirmed
    title={t("After a restore", "Depois de uma restauração")}
    about={t(
      "Only if this site was restored from a backup. The hub keeps both histories, and alerts its admins.",
      "Só se esta instalação foi restaurada de um backup. O hub guarda os dois históricos e alerta os admins dele.",
    )}
    verb={t("Declare a new epoch", "Declarar uma nova época")}
    change={() => must(api.POST("/api/sync/epoch"))}
  />
);

function EnrolAgain({ sync }: { sync: Sync }) {
  const owner = useSession().me.role === "owner";
  const [open, form] = useDisclosure(needsToken(sync));
  const button = (
    <Button size="xs" variant="default" onClick={form.open}>
      {t("Use a new token", "Usar um novo token")}
    </Button>
  );
  return (
    owner && (
      <Section
        title={t("Enrol again", "Inscrever de novo")}
        about={t(
          "A new token from the same hub gives the site a new key. Its history stays.",
          "Um novo token do mesmo hub dá uma nova chave à instalação. O histórico fica.",
        )}
        actions={!open && button}
      >
        {open && <Enrol sync={sync} />}
      </Section>
    )
  );
}

function Settings({ sync }: { sync: Sync }) {
  const owner = useSession().me.role === "owner";
  const { hub, ca, proxy, proxy_user, proxy_password, one_way, drop_minutes } = sync;
  return (
    <Stack gap="xl">
      <WayForm key={JSON.stringify([hub, ca, proxy, proxy_user, proxy_password, one_way, drop_minutes])} sync={sync} />
      <Confirmed
        title={t("This site's key", "Chave desta instalação")}
        about={t(
          "The hub follows by itself. Once it has, it refuses bundles that were exported before.",
          "O hub acompanha sozinho. A partir daí, ele recusa os pacotes exportados antes.",
        )}
        verb={t("Rotate the key", "Trocar a chave")}
        change={() => must(api.POST("/api/sync/rotate"))}
      />
      <NewEpoch />
      <EnrolAgain key={sync.key} sync={sync} />
      {owner && (
        <Confirmed
          grave
          title={t("Leaving", "Saída")}
          about={t(
            "The hub's policy ends here. The hub gets the audit log up to now, and alerts its admins. Coming back takes a new token.",
            "A política do hub deixa de valer aqui. O hub recebe o registro de auditoria até agora e alerta os admins dele. Para voltar é preciso um novo token.",
          )}
          verb={t("Leave the hub", "Sair do hub")}
          change={leave}
        />
      )}
    </Stack>
  );
}
