import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";

export type Watcher = Schemas["WatchersView"];

export const sourceName = words({
  web: ["A web page", "Uma página da web"],
  json: ["A value in JSON", "Um valor em JSON"],
  search: ["A knowledge search", "Uma busca no conhecimento"],
  number: ["A number of this site", "Um número desta instalação"],
});

export const conditionName = words({
  changed: ["It changes", "Muda"],
  threshold: ["It crosses a threshold", "Cruza um limite"],
  contains: ["It starts to contain a phrase", "Passa a conter uma frase"],
});

export const operatorName = words({
  ">": ["Above", "Acima de"],
  ">=": ["At least", "No mínimo"],
  "<": ["Below", "Abaixo de"],
  "<=": ["At most", "No máximo"],
  "==": ["Equal to", "Igual a"],
  "!=": ["Other than", "Diferente de"],
});

export const reactionName = words({
  notice: ["Notify me", "Avisar-me"],
  task: ["Give an employee a task", "Dar uma tarefa a um funcionário"],
  log: ["Only log it", "Apenas registrar"],
});

export const outcomeName = words({
  baseline: ["It noted what is there now.", "Anotou o que há agora."],
  quiet: ["Nothing new.", "Nada de novo."],
  fired: ["It fired.", "Disparou."],
  error: ["It could not look.", "Não conseguiu olhar."],
});

const knownNumber = words({
  open_tasks: ["Open tasks", "Tarefas abertas"],
  queue_open: ["Open items of a queue", "Itens abertos de uma fila"],
  queue_breached: ["Late items of a queue", "Itens atrasados de uma fila"],
  failed_tasks_24h: ["Tasks that failed in 24 hours", "Tarefas que falharam em 24 horas"],
});

export const numberName = (name = "") => name.split(":").map(knownNumber).join(": ");

export const watched = ({ url, path, query, number }: Watcher["source"]) =>
  query ? `“${query}”` : url ? [url, path].filter(Boolean).join(" · ") : numberName(number);

export const firedTimes = (n: number) =>
  n === 0
    ? t("Never fired", "Nunca disparou")
    : n === 1
      ? t("Fired once", "Disparou uma vez")
      : t(`Fired ${n} times`, `Disparou ${n} vezes`);
