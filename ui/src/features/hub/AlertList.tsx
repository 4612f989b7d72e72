import { Anchor, Badge, Box, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { hub, must, useChange, type HubSchemas } from "../../api/client";
import { useFormats, useNames, useSession } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t, words } from "../../i18n";
import { inPortuguese } from "./notes";
import { useAlerts } from "./queries";

type Alert = HubSchemas["HubAlert"];

const alertName = words<Alert["kind"]>({
  fork: ["History was rewritten", "O histórico foi reescrito"],
  rollback: ["The log went back", "O registro voltou atrás"],
  gap: ["Entries are missing", "Faltam entradas"],
  silence: ["Silent for too long", "Em silêncio há tempo demais"],
  epoch: ["A new epoch was declared", "Uma nova época foi declarada"],
  left: ["It left the hub", "Ela saiu do hub"],
  wrong_key: ["Its key was refused", "A chave dela foi recusada"],
  hub_restored: ["The hub has forgotten something", "O hub esqueceu algo"],
});

const advice = words<Alert["kind"]>({
  fork: [
    "Its log differs from the one that the hub holds, which is kept. Ask whether it was restored from a backup. If not, treat this as tampering.",
    "O registro dela difere do que o hub tem, que fica guardado. Pergunte se foi restaurada de um backup. Se não foi, trate como adulteração.",
  ],
  rollback: [
    "It has fewer entries than the hub holds. If it was restored from a backup, its admin declares a new epoch. If not, entries were removed.",
    "Ela tem menos entradas do que o hub. Se foi restaurada de um backup, o admin dela declara uma nova época. Se não foi, entradas foram removidas.",
  ],
  gap: [
    "A later bundle came before an earlier one. Import the missing one, or have the site export from the position below. This closes by itself.",
    "Um pacote posterior chegou antes de um anterior. Importe o que falta, ou peça que a instalação exporte a partir da posição abaixo. O alerta fecha sozinho.",
  ],
  silence: [
    "Nothing new has come within its expected interval. Check its link, or who carries its files. This closes by itself.",
    "Nada novo chegou no intervalo esperado. Verifique a conexão dela, ou quem leva os arquivos. O alerta fecha sozinho.",
  ],
  epoch: [
    "Its admin says that it was restored from a backup. The hub keeps both branches. Check that the restore was planned.",
    "O admin dela diz que foi restaurada de um backup. O hub guarda os dois ramos. Confira se a restauração foi planejada.",
  ],
  left: [
    "One of its owners took it out of the hub, which ended its policies. Its history stays, and a new token brings it back.",
    "Um proprietário a tirou do hub, o que encerrou as políticas dela. O histórico fica, e um novo token a traz de volta.",
  ],
  wrong_key: [
    "If the site or the hub was restored from a backup, give the site a new token. If not, someone else is sending in its name.",
    "Se a instalação ou o hub foi restaurado de um backup, dê a ela um novo token. Se não foi, outra pessoa está enviando em nome dela.",
  ],
  hub_restored: [
    "The site remembers more than the hub, as after the hub is restored from a backup. Check its policies and which sites are revoked.",
    "A instalação lembra mais que o hub, como depois de restaurar o hub de um backup. Confira as políticas e quais instalações estão revogadas.",
  ],
});

/** The hub's own note adds something to these, and nothing to the others. */
const withNote: Alert["kind"][] = ["fork", "rollback", "gap", "hub_restored"];

const grave: Alert["kind"][] = ["fork", "rollback", "left", "wrong_key"];

/** The alerts of one site or of all. */
export function AlertList({ site, open }: { site?: string; open?: boolean }) {
  const alerts = useAlerts({ site, open });
  return (
    <>
      <Loaded query={alerts}>
        {({ pages }) => (
          <Rows
            empty={
              open
                ? t("No open alerts. Nothing needs you.", "Nenhum alerta aberto. Nada precisa de você.")
                : t("There has been no alert.", "Não houve nenhum alerta.")
            }
          >
            {pages
              .flatMap((page) => page.items)
              .map((alert) => (
                <Row key={alert.id} alert={alert} named={!site} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={alerts} />
    </>
  );
}

function Row({ alert, named }: { alert: Alert; named: boolean }) {
  const { can } = useSession();
  const { time } = useFormats();
  const name = useNames();
  const acknowledge = useChange(() =>
    must(hub.POST("/api/hub/alerts/{id}/acknowledge", { params: { path: { id: alert.id } } })),
  );
  const closer = alert.closed_by
    ? t(`acknowledged by ${name(alert.closed_by)}`, `reconhecido por ${name(alert.closed_by)}`)
    : t("closed by itself", "fechou sozinho");
  return (
    <div className="row">
      <Group gap="sm" align="flex-start">
        <Box flex="1 1 280px" miw={0}>
          <Group gap="xs">
            {named && (
              <Anchor component={Link} to={`/fleet/${alert.site}`} fw={600} className="verbatim">
                {alert.site_name}
              </Anchor>
            )}
            <Badge color={alert.closed ? "gray" : grave.includes(alert.kind) ? "red" : "yellow"}>
              {alertName(alert.kind)}
            </Badge>
            <Text c="dimmed" size="xs">
              {time(alert.raised)}
              {alert.closed && ` · ${closer}, ${time(alert.closed)}`}
            </Text>
          </Group>
          {!alert.closed && <Text mt={4}>{advice(alert.kind)}</Text>}
          {withNote.includes(alert.kind) && (
            <Text c="dimmed" size="xs" mt={2} className="verbatim">
              {t(alert.detail, inPortuguese(alert.detail))}
            </Text>
          )}
        </Box>
        {!alert.closed && can("configure") && (
          <Button size="xs" variant="default" loading={acknowledge.isPending} onClick={() => acknowledge.mutate()}>
            {t("Acknowledge", "Reconhecer")}
          </Button>
        )}
      </Group>
    </div>
  );
}
