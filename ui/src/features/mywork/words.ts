import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";

export type Card = Schemas["MyworkCard"];
export type Item = Schemas["MyworkView"];
export type Status = Card["status"];

export const statusName = words<Status>({
  waiting: ["Waiting", "Aguardando"],
  with_employee: ["With an employee", "Com um funcionário"],
  assigned: ["Assigned", "Atribuído"],
  in_progress: ["In progress", "Em andamento"],
  in_review: ["In review", "Em revisão"],
  done: ["Done", "Concluído"],
  failed: ["Failed", "Falhou"],
  cancelled: ["Cancelled", "Cancelado"],
});

/** Stands in for "With an employee" while that employee cannot go on. */
export const waitName = words({
  waiting_human: ["Waits for a decision", "Aguarda uma decisão"],
  waiting_external: ["On hold", "Em espera"],
  waiting_task: ["Waits for other tasks", "Aguarda outras tarefas"],
});

export const originName = words({
  queue: ["Queue", "Fila"],
  playbook: ["Playbook", "Playbook"],
  meeting: ["Meeting", "Reunião"],
  memo: ["Decision memo", "Memorando de decisão"],
  mail: ["E-mail", "E-mail"],
});

export const reasonText = words({
  handed: ["The employee handed this to people.", "O funcionário passou isto para as pessoas."],
  failed: ["The employee failed.", "O funcionário falhou."],
  stopped: ["The employee's task was stopped.", "A tarefa do funcionário foi parada."],
  paused: ["The employee is paused or gone.", "O funcionário está pausado ou foi excluído."],
  no_file: ["The employee saved no file as evidence.", "O funcionário não salvou um arquivo como evidência."],
  not_done: [
    "A change that the employee tried to make failed, was refused or was only simulated.",
    "Uma alteração que o funcionário tentou fazer falhou, foi recusada ou foi apenas simulada.",
  ],
  rejected: ["It was sent back. The history says why.", "Foi devolvido. O histórico diz por quê."],
  left: ["Whoever had it can no longer work on it.", "Quem estava com ele não pode mais trabalhar nele."],
});

export const handlingName = words({
  automatic: ["Automatic", "Automático"],
  assisted: ["Assisted", "Assistido"],
  human: ["By people", "Por pessoas"],
});

export const eventName = words<Schemas["MyworkEvent"]["kind"]>({
  create: ["Received", "Recebido"],
  assign: ["Assigned", "Atribuído"],
  start: ["Started", "Iniciado"],
  release: ["Released", "Liberado"],
  done: ["Finished", "Finalizado"],
  approve: ["Approved", "Aprovado"],
  reject: ["Sent back", "Devolvido"],
  reopen: ["Reopened", "Reaberto"],
  cancel: ["Cancelled", "Cancelado"],
  note: ["Note", "Nota"],
  attach: ["File attached", "Arquivo anexado"],
  detach: ["File removed", "Arquivo removido"],
  hand_to_person: ["Handed to people", "Passado para as pessoas"],
  return: ["Back to people", "De volta às pessoas"],
  fail: ["Failed", "Falhou"],
  breach: ["Deadline passed", "Prazo vencido"],
  redate: ["Deadline moved", "Prazo alterado"],
  review_request: ["Review asked for", "Revisão pedida"],
  erase: ["Erased", "Apagado"],
});

export const titleOf = (item: Card) => item.title || t("A restricted item", "Um item restrito");
