import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";

export const requestPath = (id: string) => `/admin/governance/requests/${id}`;

export const requestTitle = ({ id, query }: Pick<Schemas["ErasureSummary"], "id" | "query">) =>
  query?.join(", ") ?? t(`Request ${id}`, `Pedido ${id}`);

export const requestStatus = words({
  searching: ["Searching", "Buscando"],
  found: ["To review", "Para revisar"],
  waiting: ["Needs a second admin", "Aguarda outro admin"],
  erasing: ["Erasing", "Apagando"],
  erased: ["Erased", "Apagado"],
  nothing_found: ["Nothing found", "Nada encontrado"],
  rejected: ["Rejected", "Rejeitado"],
  closed: ["Closed", "Encerrado"],
});

export const outcomeName = words({
  to_erase: ["To erase", "A apagar"],
  erased: ["Erased", "Apagado"],
  waiting: ["Waiting", "Em espera"],
  held: ["Legal hold", "Guarda legal"],
  manual: ["Needs a person", "Precisa de uma pessoa"],
  unread: ["Could not be read", "Não foi possível ler"],
  kept: ["Left out", "Deixado de fora"],
  remains: ["Came up later", "Surgiu depois"],
});

export const outcomeText = words({
  waiting: [
    "A task may have sent something. It is erased once that is known.",
    "Uma tarefa pode ter enviado algo. Ela é apagada assim que isso se souber.",
  ],
  held: ["What is under legal hold is not erased.", "O que está sob guarda legal não é apagado."],
  unread: [
    "Some files could not be searched, such as those with a password. They are not erased.",
    "Alguns arquivos não puderam ser pesquisados, como os que têm senha. Eles não são apagados.",
  ],
  remains: [
    "Something that was not part of the approval mentions the person. Make a new request for it.",
    "Algo que não fazia parte da aprovação menciona a pessoa. Faça um novo pedido para isso.",
  ],
});

export const manualText = words({
  edit: ["Edit it, and search again.", "Edite e busque de novo."],
  deactivate: ["Deactivate the member, and search again.", "Desative o membro e busque de novo."],
  source: ["Remove it at its source, and search again.", "Remova na origem e busque de novo."],
});

export const matchKind = words({
  hidden: ["Something that you may not read", "Algo que você não pode ler"],
  task: ["Task", "Tarefa"],
  employee: ["Employee's settings", "Ajustes de funcionário"],
  workspace: ["Employee's own files", "Arquivos próprios de funcionário"],
  member: ["Member", "Membro"],
  invitation: ["Invitation", "Convite"],
  directory_conflict: ["Directory conflict", "Conflito do diretório"],
  api_key: ["An API key's name", "Nome de uma chave de API"],
  work_item: ["Work item", "Item de trabalho"],
  conversation: ["Conversation with someone outside", "Conversa com alguém de fora"],
  message_template: ["Message template", "Modelo de mensagem"],
  mailbox: ["Mailbox", "Caixa de e-mail"],
  whatsapp_contact: ["WhatsApp contact", "Contato do WhatsApp"],
  whatsapp_link: ["Linked WhatsApp number", "Número de WhatsApp vinculado"],
  whatsapp_event: ["Waiting WhatsApp message", "Mensagem de WhatsApp em espera"],
  watcher: ["Watcher", "Vigia"],
  calculator: ["Calculator", "Calculadora"],
  setting: ["Setting", "Ajuste"],
  project: ["Project", "Projeto"],
  playbook: ["Playbook", "Playbook"],
  playbook_run: ["A playbook's run", "Execução de playbook"],
  emergency_access: ["Emergency access", "Acesso de emergência"],
  standing_task: ["Standing task", "Tarefa permanente"],
  queued_event: ["Event that waits for its run", "Evento à espera da execução"],
  run: ["Run", "Execução"],
  knowledge_document: ["Document", "Documento"],
  knowledge_gap: ["Unanswered question", "Pergunta sem resposta"],
});
