import { Alert, Button, Paper, Stack, Table, Tabs, Text } from "@mantine/core";
import { api, must, useChange, usePages } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More } from "../../components/Loaded";
import { Page, PageTabs } from "../../components/Page";
import { t, words } from "../../i18n";
import { AuditExport } from "../auditexport/AuditExport";
import { kindName } from "../tasks/journal";

export const thingName = words({
  sync: ["Link to the hub", "Ligação com o hub"],
  sync_key: ["Sync key", "Chave de sincronização"],
  bundle: ["Bundle", "Pacote"],
  hub_site: ["Site of the fleet", "Instalação da frota"],
  alert: ["Alert", "Alerta"],
  brand: ["Brand", "Marca"],
  mail: ["Mail server", "Servidor de e-mail"],
  ldap: ["LDAP", "LDAP"],
  group_mapping: ["Group mapping", "Mapeamento de grupo"],
  notice_preferences: ["Notice preferences", "Preferências de avisos"],
  project: ["Project", "Projeto"],
  member: ["Member", "Membro"],
  role: ["Role", "Papel"],
  workspace: ["Workspace", "Espaço"],
  team: ["Team", "Equipe"],
  employee: ["Employee", "Funcionário"],
  model: ["Model", "Modelo"],
  http_tool: ["Tool", "Ferramenta"],
  knowledge_source: ["Knowledge source", "Fonte de conhecimento"],
  knowledge_document: ["Document", "Documento"],
  knowledge_gap: ["Knowledge gap", "Lacuna de conhecimento"],
  secret: ["Secret", "Segredo"],
  egress: ["Allowed hosts", "Endereços permitidos"],
  governance: ["Data governance", "Governança de dados"],
  standing_task: ["Standing task", "Tarefa permanente"],
  service_account: ["Service account", "Conta de serviço"],
  folder: ["Folder", "Pasta"],
  subject_request: ["Data subject request", "Pedido de titular de dados"],
  clock: ["Clock", "Relógio"],
  floor: ["Floor", "Piso"],
  site: ["Site", "Instalação"],
  settings: ["Dashboard settings", "Configurações do painel"],
  file: ["File", "Arquivo"],
  decision: ["Decision", "Decisão"],
  signin: ["Sign-in options", "Opções de entrada"],
  invitation: ["Invitation", "Convite"],
  reset_link: ["Reset link", "Link de redefinição"],
  recovery_link: ["Owner's recovery link", "Link de recuperação do proprietário"],
  second_factor: ["Second factor", "Segundo fator"],
  api_key: ["API key", "Chave de API"],
  audit: ["Audit log", "Registro de auditoria"],
  audit_forwarding: ["Audit forwarding", "Encaminhamento da auditoria"],
});

const actName = words({
  break_glass_opened: ["emergency access opened", "acesso de emergência aberto"],
  break_glass_closed: ["emergency access ended", "acesso de emergência encerrado"],
  tested: ["tested", "teste"],
  sync_asked: ["sync asked for", "pedido de sincronização"],
  added: ["added", "inclusão"],
  removed: ["removed", "remoção"],
  reviewed: ["reviewed", "revisão"],
  readers_changed: ["readers changed", "alteração de leitores"],
  closed: ["closed", "encerramento"],
  erased_readmitted: ["erased files let in again", "readmissão de arquivos apagados"],
  enrolled: ["enrolled", "inscrição"],
  enrolment_failed: ["enrolment failed", "falha na inscrição"],
  left: ["left", "saída"],
  abandoned: ["left without telling it", "saída sem aviso"],
  epoch_declared: ["new epoch", "nova época"],
  rotated: ["rotated", "troca"],
  followed: ["the hub's new one pinned", "nova chave do hub fixada"],
  asked_for: ["export asked for", "pedido de exportação"],
  imported: ["imported", "importação"],
  token_made: ["new token", "novo token"],
  acknowledged: ["acknowledged", "reconhecimento"],
  created: ["created", "criação"],
  changed: ["changed", "alteração"],
  deleted: ["deleted", "exclusão"],
  set: ["set", "definição"],
  saved: ["saved", "gravação"],
  signed_in: ["signed in", "entrada"],
  approval_requested: ["Approval requested", "Aprovação pedida"],
  accepted: ["accepted", "aceite"],
  used: ["used", "uso"],
  revoked: ["revoked", "revogação"],
  cleared: ["cleared", "remoção"],
  erased: ["erased", "apagamento"],
  searching: ["search begun", "início da busca"],
  found: ["search ended", "fim da busca"],
  nothing_found: ["nothing found", "nada encontrado"],
  waiting: ["erasure asked for", "pedido de apagamento"],
  erasing: ["erasure approved", "aprovação do apagamento"],
  rejected: ["rejected", "rejeição"],
  confirmed: ["confirmed", "confirmação"],
  legal_hold: ["Legal hold", "Guarda legal"],
  renewed: ["new recovery codes", "novos códigos de recuperação"],
  refused: ["wrong code", "código errado"],
  voted: ["vote", "voto"],
  escalated: ["escalated", "escalada"],
  asked_again: ["asked again", "novo pedido"],
  exported: ["exported", "exportação"],
});

export const withNames = (text = "", name: (id: string) => string) =>
  text.replace(/\b[a-z0-9]{15}\b/g, (id) => name(id)).replace("/onlyrecord00000", "");

export function describe(action: string) {
  if (action === "task.exported") return t("Evidence exported", "Evidências exportadas");
  const [thing, act] = action.split(".");
  return thing === "task" ? actName(kindName(act)) : `${thingName(thing)}: ${actName(act)}`;
}

export default function Audit() {
  const verify = useChange(() => must(api.GET("/api/audit/verify")));
  const { number } = useFormats();
  const result = verify.data;
  return (
    <Page
      title={t("Audit", "Auditoria")}
      about={t(
        "Every change and decision, in a signed log. It names who did what and when, never the content.",
        "Toda alteração e decisão, em um registro assinado. Ele diz quem fez o quê e quando, nunca o conteúdo.",
      )}
      actions={
        <Button size="xs" loading={verify.isPending} onClick={() => verify.mutate()}>
          {t("Verify the log", "Verificar o registro")}
        </Button>
      }
    >
      {result && (
        <Alert
          color={result.intact ? "green" : "red"}
          title={
            result.intact
              ? t(
                  `The log is intact: ${number(result.entries)} entries.`,
                  `O registro está íntegro: ${number(result.entries)} entradas.`,
                )
              : result.problem
          }
        >
          <Text size="xs" className="verbatim">
            {t("Public key", "Chave pública")}: {result.public_key}
          </Text>
        </Alert>
      )}
      <PageTabs tabs={{ log: t("Log", "Registro"), export: t("Export", "Exportação") }}>
        <Tabs.Panel value="log">
          <Entries />
        </Tabs.Panel>
        <Tabs.Panel value="export">
          <AuditExport />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}

function Entries() {
  const entries = usePages(["task", "audit"], (after) => must(api.GET("/api/audit", { params: { query: { after } } })));
  const name = useNames();
  const named = (text?: string) => withNames(text, name);
  const { time } = useFormats();
  return (
    <Stack>
      <Loaded query={entries}>
        {({ pages }) => (
          <Paper style={{ overflowX: "auto" }} tabIndex={0}>
            <Table miw={680}>
              <Table.Thead>
                <Table.Tr>
                  {["#", t("When", "Quando"), t("Who", "Quem"), t("What", "O quê"), t("About", "Sobre")].map(
                    (heading) => (
                      <Table.Th key={heading}>{heading}</Table.Th>
                    ),
                  )}
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {pages
                  .flatMap((page) => page.items)
                  .map((entry) => (
                    <Table.Tr key={entry.position}>
                      <Table.Td c="dimmed">{entry.position}</Table.Td>
                      <Table.Td w={160}>{time(entry.at, true)}</Table.Td>
                      <Table.Td>{name(entry.actor)}</Table.Td>
                      <Table.Td w={160}>{describe(entry.action)}</Table.Td>
                      <Table.Td className="verbatim">
                        {named(entry.subject)}{" "}
                        <Text span c="dimmed" size="xs">
                          {named(entry.detail)}
                        </Text>
                      </Table.Td>
                    </Table.Tr>
                  ))}
              </Table.Tbody>
            </Table>
          </Paper>
        )}
      </Loaded>
      <More query={entries} />
    </Stack>
  );
}
