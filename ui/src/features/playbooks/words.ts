import { t, words } from "../../i18n";
import { waitName } from "../mywork/words";
import type { Stage, Step } from "./queries";

const statusName = words<Stage["status"]>({
  pending: ["Not started", "Não iniciada"],
  blocked: ["Blocked", "Bloqueada"],
  waiting: ["Waits for someone", "Aguarda alguém"],
  assigned: ["Assigned", "Atribuída"],
  in_progress: ["In progress", "Em andamento"],
  with_employee: ["With an employee", "Com um funcionário"],
  in_review: ["Waits for approval", "Aguarda aprovação"],
  done: ["Done", "Concluída"],
  failed: ["Failed", "Falhou"],
  cancelled: ["Cancelled", "Cancelada"],
});

const colours: Record<Stage["status"], string> = {
  pending: "gray",
  blocked: "yellow",
  waiting: "indigo",
  assigned: "indigo",
  in_progress: "indigo",
  with_employee: "indigo",
  in_review: "indigo",
  done: "green",
  failed: "red",
  cancelled: "red",
};

export const stageName = ({ status, waits }: Stage) => (waits ? waitName(waits) : statusName(status));

export const stageColour = ({ status, waits }: Stage) => (waits ? "yellow" : colours[status]);

/** Why a step went to the team. Any other reason is its work item's. */
export const diversion = words({
  author_left: [
    "Whoever chose its owner can no longer give it work, so it went to the team.",
    "Quem escolheu o responsável já não pode lhe dar trabalho, então a etapa foi para a equipe.",
  ],
  no_queue: ["Its queue is gone, so it went to the team.", "A fila não existe mais, então a etapa foi para a equipe."],
  unavailable: [
    "Its owner has left, or may not read what it received, so it went to the team.",
    "O responsável saiu ou não pode ler o que a etapa recebeu, então ela foi para a equipe.",
  ],
});

export const evidenceName = words({
  file: ["A file", "Um arquivo"],
  approval: ["Someone else's approval", "Aprovação de outra pessoa"],
});

export const businessDays = (n: number | string) =>
  n === 1 || n === "1" ? t("1 business day", "1 dia útil") : t(`${n} business days`, `${n} dias úteis`);

export const lateBy = (days: number) => t(`${businessDays(days)} late`, `${businessDays(days)} de atraso`);

export const start = "start";

export const titleIn = (steps: Pick<Step, "key" | "title">[]) => (key: string) =>
  steps.find((step) => step.key === key)?.title ?? key;

export function deadlineInWords(deadline: string, steps: Pick<Step, "key" | "title">[]) {
  const [from = "", days = ""] = deadline.split("+");
  if (from === start) return t(`${businessDays(days)} from the start`, `${businessDays(days)} após o início`);
  const title = titleIn(steps)(from);
  return t(`${businessDays(days)} after “${title}”`, `${businessDays(days)} após “${title}”`);
}

export function ownerInWords({ owner, owner_name }: Pick<Step, "owner" | "owner_name">) {
  if (!owner_name) return t("No longer there", "Não existe mais");
  if (owner === "team") return t(`Anyone in ${owner_name}`, `Qualquer pessoa de ${owner_name}`);
  return owner.startsWith("queue:") ? t(`Queue: ${owner_name}`, `Fila: ${owner_name}`) : owner_name;
}
