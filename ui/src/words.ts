import { words } from "./i18n";

export const actionName = words({
  read: ["Read", "Ler"],
  sandbox: ["Work on its own files", "Trabalhar nos próprios arquivos"],
  delegate: ["Delegate", "Delegar"],
  write_internal: ["Change a company system", "Alterar um sistema da empresa"],
  send_external: ["Send outside the company", "Enviar para fora da empresa"],
  publish: ["Publish", "Publicar"],
  delete: ["Delete", "Excluir"],
  financial: ["Move money", "Movimentar dinheiro"],
});

export const modeName = words({
  auto: ["Just do it", "Fazer direto"],
  notify: ["Do it and tell", "Fazer e avisar"],
  approve: ["One person approves", "Uma pessoa aprova"],
  approve_2: ["Two people approve", "Duas pessoas aprovam"],
  never: ["Never", "Nunca"],
});

export const levelName = words({
  intern: ["Intern", "Estagiário"],
  regular: ["Regular", "Pleno"],
  senior: ["Senior", "Sênior"],
});

export const statusName = words({
  queued: ["Queued", "Na fila"],
  running: ["Working", "Trabalhando"],
  waiting_human: ["Needs a person", "Aguarda uma pessoa"],
  waiting_external: ["Waiting", "Em espera"],
  waiting_task: ["Waits for other tasks", "Aguarda outras tarefas"],
  done: ["Done", "Concluída"],
  failed: ["Failed", "Falhou"],
  stopped: ["Stopped", "Parada"],
});

export const priorityName = words({
  low: ["Low", "Baixa"],
  normal: ["Normal", "Normal"],
  high: ["High", "Alta"],
  urgent: ["Urgent", "Urgente"],
});

export const roleName = words({
  member: ["Member", "Membro"],
  operator: ["Operator", "Operador"],
  auditor: ["Auditor", "Auditor"],
  people_admin: ["People admin", "Admin de pessoas"],
  admin: ["Admin", "Admin"],
  owner: ["Owner", "Proprietário"],
});

export const groupName = words({
  files: ["The task's files", "Arquivos da tarefa"],
  ask: ["Asking a person", "Perguntar a uma pessoa"],
  shell: ["Running programs", "Executar programas"],
  data: ["Data analysis and deliverables", "Análise de dados e entregas"],
  calculators: ["Certified calculators", "Calculadoras certificadas"],
  knowledge: ["The knowledge base", "Base de conhecimento"],
  proposals: ["Proposing changes to documents", "Propor alterações em documentos"],
  memos: ["Decision memos", "Memorandos de decisão"],
  calendar: ["The company's calendars", "Agendas da empresa"],
  extraction: ["Document extraction", "Extração de documentos"],
  messages: ["Messages to people outside", "Mensagens para pessoas de fora"],
  folders: ["Server folders", "Pastas do servidor"],
  http: ["Company systems", "Sistemas da empresa"],
});

export const startingRoleName = words({
  analyst: ["Analyst", "Analista"],
  accounts_payable: ["Accounts payable", "Contas a pagar"],
  support: ["Support", "Atendimento"],
  researcher: ["Researcher", "Pesquisador"],
  coder: ["Coder", "Programador"],
  blank: ["Blank", "Em branco"],
});

export const classificationName = words({
  public: ["Public", "Público"],
  internal: ["Internal", "Interno"],
  confidential: ["Confidential", "Confidencial"],
  restricted: ["Restricted", "Restrito"],
});

export const languages = [
  { value: "en", label: "English" },
  { value: "pt-BR", label: "Português (Brasil)" },
];

/** Text without case and accents. */
export const plain = (text: string) =>
  text
    .normalize("NFD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();

/** Makes words of an identifier such as register_address. */
export function humanise(identifier = "") {
  const spaced = identifier.replace(/[_-]+/g, " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

const builtInTool = words({
  handoff_task: ["Hand off to a colleague", "Repassar a um colega"],
  list_files: ["List files", "Listar arquivos"],
  read_file: ["Read file", "Ler arquivo"],
  write_file: ["Write file", "Gravar arquivo"],
  run_command: ["Run a command", "Executar um comando"],
  list_data_tables: ["List tables", "Listar tabelas"],
  inspect_data_file: ["Inspect file", "Examinar arquivo"],
  list_calculators: ["List calculators", "Listar calculadoras"],
  calculate: ["Calculate", "Calcular"],
  calculate_table: ["Calculate a table", "Calcular uma tabela"],
  query_data: ["Query", "Consulta"],
  analyze_data: ["Analysis", "Análise"],
  create_deliverable: ["Make a deliverable", "Criar uma entrega"],
  propose_document_change: ["Propose changes to a document", "Propor alterações em um documento"],
  submit_decision_memo: ["Submit a decision memo", "Entregar um memorando de decisão"],
  find_meeting_times: ["Find meeting times", "Achar horários de reunião"],
  schedule_meeting: ["Book a meeting", "Agendar uma reunião"],
  record_minutes: ["Record the minutes", "Registrar a ata"],
  send_external_message: ["Send a message", "Enviar uma mensagem"],
  list_message_templates: ["List message templates", "Listar modelos de mensagem"],
  close_conversation: ["Stop waiting", "Parar de esperar"],
  search_knowledge: ["Search the knowledge base", "Buscar na base de conhecimento"],
  hand_to_person: ["Hand to a person", "Passar para uma pessoa"],
  extract_fields: ["Extract fields", "Extrair campos"],
  export_extractions: ["Export extractions", "Exportar extrações"],
  ask_human: ["Ask a person", "Perguntar a uma pessoa"],
});

/** The arguments that hold code, which is what a reviewer needs to do the work again. */
export const codeArguments = ["command", "code", "sql", "markdown"];

export const toolName = (tool?: string) => humanise(builtInTool(tool));
