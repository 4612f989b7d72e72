import type { Schemas } from "../../api/client";
import { words } from "../../i18n";

export type Entry = Schemas["TaskEntry"];
export type Journal = { task: Schemas["TaskView"]; entries: Entry[] };

export const outcomeName = words({
  ok: ["Done", "Feito"],
  error: ["Failed", "Falhou"],
  invalid: ["Not run: invalid", "Não executado: inválido"],
  denied: ["Not allowed", "Não permitido"],
  rejected: ["Rejected", "Rejeitado"],
  cancelled: ["Cancelled", "Cancelado"],
  simulated: ["Simulated", "Simulado"],
});

export const verdictName = words({
  approve: ["approved", "aprovou"],
  edit: ["approved with edits", "aprovou com alterações"],
  reject: ["rejected", "rejeitou"],
  instruct: ["gave an instruction", "deu uma orientação"],
  answer: ["answered", "respondeu"],
  happened: ["confirmed that it happened", "confirmou que aconteceu"],
  not_happened: ["said that it did not happen", "disse que não aconteceu"],
  accept: ["accepted the result", "aceitou o resultado"],
  send_back: ["sent the result back", "devolveu o resultado"],
  withdrawn: ["withdrew the request", "retirou o pedido"],
  superseded: ["asks afresh, as the rules changed", "pergunta de novo, pois as regras mudaram"],
  expired: ["closed the request, which expired", "encerrou o pedido, que expirou"],
});

/** Everyone whose choice a verdict is. */
export const deciders = (entry: Entry) => entry.votes?.map((vote) => vote.member) ?? [entry.actor];

export const kindName = words({
  erased: ["Content erased", "Conteúdo apagado"],
  message: ["Message", "Mensagem"],
  turn: ["Model's turn", "Vez do modelo"],
  correction: ["Model corrected", "Modelo corrigido"],
  asked: ["Person asked", "Pessoa consultada"],
  decided: ["Decision", "Decisão"],
  asked_again: ["Asked again", "Nova pergunta"],
  posted: ["Posted to Tasks", "Publicada em Tarefas"],
  taken_over: ["Taken over", "Assumida"],
  classified: ["Classified", "Classificação"],
  intent: ["Sending", "Enviando"],
  unsent: ["Not sent", "Não enviado"],
  waiting: ["Waiting", "Aguardando"],
  consulted: ["Model consulted", "Modelo consultado"],
  heard: ["News", "Novidade"],
  result: ["Result", "Resultado"],
  compaction: ["Memory compacted", "Memória compactada"],
  round: ["New round", "Nova rodada"],
  shared: ["Shared", "Compartilhada"],
  ended: ["Ended", "Encerrada"],
});
