import { Alert, Paper, Progress, Text } from "@mantine/core";
import { useFormats } from "../../api/session";
import { t, words } from "../../i18n";
import { Facts, Key } from "./Facts";
import type { Sync } from "./queries";

/** The server's states, told apart where the next step differs. */
type Standing = Exclude<Sync["state"], "off"> | "calling" | "carried" | "one_way";

function standing({ state, hub, one_way }: Sync): Standing {
  if (state === "enrolling") return hub ? "calling" : state;
  if (state === "ok" || state === "off") return hub ? "ok" : one_way ? "one_way" : "carried";
  return state;
}

const name = words<Standing>({
  ok: ["Connected", "Conectada"],
  carried: ["Syncing by file", "Sincronizando por arquivo"],
  one_way: ["Sending one way", "Enviando em um só sentido"],
  enrolling: ["Waiting for the hub's first answer", "Aguardando a primeira resposta do hub"],
  calling: ["Calling the hub", "Chamando o hub"],
  offline: ["The last call to the hub failed", "A última chamada ao hub falhou"],
  diverged: ["This site's log differs from the hub's copy", "O registro desta instalação difere da cópia do hub"],
  locked_out: [
    "The hub and this site no longer know each other's keys",
    "O hub e esta instalação não reconhecem mais as chaves um do outro",
  ],
  revoked: ["The hub has revoked this site", "O hub revogou esta instalação"],
});

const next = words<Standing>({
  ok: ["New entries go to the hub by themselves.", "As novas entradas vão para o hub sozinhas."],
  carried: [
    "Export a bundle now and then, and bring the hub's bundle back.",
    "Exporte um pacote de tempos em tempos e traga de volta o pacote do hub.",
  ],
  one_way: [
    "No receipt comes back, so only the hub can tell what has arrived.",
    "Nenhum recibo volta, então só o hub sabe o que chegou.",
  ],
  enrolling: [
    "Export a bundle and have it imported at the hub. Then import the hub's bundle here.",
    "Exporte um pacote para ser importado no hub. Depois importe aqui o pacote do hub.",
  ],
  calling: ["The site goes on trying until the hub answers.", "A instalação continua tentando até o hub responder."],
  offline: [
    "Work goes on and nothing is lost. The site keeps trying. If this lasts, check the connection's settings, or carry a bundle by hand.",
    "O trabalho continua e nada se perde. A instalação segue tentando. Se isso durar, confira os ajustes da conexão ou leve um pacote em mãos.",
  ],
  diverged: [
    "The hub takes nothing new. If the site was restored from a backup, declare a new epoch below. If not, its log may have been tampered with: tell the hub's admin.",
    "O hub não aceita nada novo. Se a instalação foi restaurada de um backup, declare uma nova época abaixo. Se não foi, o registro pode ter sido adulterado: avise o admin do hub.",
  ],
  locked_out: [
    "One of the two was probably restored from a backup. Work goes on. Ask the hub's admin for a new token, with which an owner enrols this site again.",
    "Provavelmente um dos dois foi restaurado de um backup. O trabalho continua. Peça ao admin do hub um novo token, com o qual um proprietário inscreve esta instalação de novo.",
  ],
  revoked: [
    "The hub takes nothing new, and work goes on. Ask its admin for a new token, with which an owner enrols this site again.",
    "O hub não aceita nada novo, e o trabalho continua. Peça ao admin dele um novo token, com o qual um proprietário inscreve esta instalação de novo.",
  ],
});

const colours = {
  ok: "green",
  carried: "green",
  one_way: "green",
  enrolling: "yellow",
  calling: "yellow",
  offline: "yellow",
  diverged: "red",
  locked_out: "red",
  revoked: "red",
};

export const needsToken = ({ state }: Sync) => state === "revoked" || state === "locked_out";

export const headline = (sync: Sync) => name(standing(sync));

export function State({ sync }: { sync: Sync }) {
  const { number, time } = useFormats();
  const now = standing(sync);
  const [held, all] = [number(sync.acknowledged), number(sync.log_size)];
  const label = t("Entries acknowledged", "Entradas confirmadas");
  const acknowledged = (
    <>
      {t(`${held} of ${all}`, `${held} de ${all}`)}
      {now !== "diverged" && (
        <Progress mt={4} maw={320} aria-label={label} value={(100 * sync.acknowledged) / Math.max(1, sync.log_size)} />
      )}
    </>
  );
  return (
    <>
      <Alert color={colours[now]} title={name(now)}>
        {next(now)}
        {sync.problem && (
          <Text size="xs" mt={4} className="verbatim">
            {sync.problem}
          </Text>
        )}
      </Alert>
      <Paper p="md">
        <Facts
          of={[
            [t("Name at the hub", "Nome no hub"), sync.name],
            [t("The hub's address", "Endereço do hub"), sync.hub],
            now === "one_way" ? [t("Entries", "Entradas"), all] : [label, acknowledged],
            [t("Last answer", "Última resposta"), sync.last_heard && time(sync.last_heard, true)],
            [t("Epoch", "Época"), <Key>{sync.epoch}</Key>],
            [t("This site's key", "Chave desta instalação"), <Key>{sync.key}</Key>],
            [t("The hub's key", "Chave do hub"), <Key>{sync.hub_key}</Key>],
          ]}
        />
      </Paper>
    </>
  );
}
