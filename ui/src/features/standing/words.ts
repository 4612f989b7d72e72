import { words } from "../../i18n";

export const triggerName = words({
  schedule: ["Schedule", "Agenda"],
  manual: ["By hand", "Manual"],
  webhook: ["Webhook", "Webhook"],
  file: ["File", "Arquivo"],
  mail: ["E-mail", "E-mail"],
});

export const hindranceName = words({
  run_open: ["A run was still open", "Uma execução ainda estava aberta"],
  downtime: ["Deskhand was not running", "O Deskhand estava desligado"],
  owner_left: ["It needs a new owner", "Precisa de um novo responsável"],
  cap: ["The monthly cap is reached", "O teto mensal foi atingido"],
  paused: ["The employee is paused", "O funcionário está pausado"],
  workspace_off: ["Employees are off in its workspace", "Os funcionários estão desligados no espaço"],
  team_revoked: ["Its team has no access to the workspace", "A equipe não tem acesso ao espaço"],
  owner_revoked: ["You have no access to its workspace", "Você não tem acesso ao espaço"],
});

export const eventName = words({
  started: ["Started", "Começou"],
  completed: ["Completed", "Concluiu"],
  needs_attention: ["Needs attention", "Precisa de atenção"],
  failed: ["Failed", "Falhou"],
});

export const criterionName = words({
  met: ["Met", "Atendido"],
  unmet: ["Not met", "Não atendido"],
  unreported: ["Not reported", "Sem relato"],
});
