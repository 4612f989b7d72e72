import { Badge } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { words } from "../../i18n";

type Profile = Schemas["Profile"];

const statusName = words<Profile["status"]>({
  ready: ["Ready", "Pronto"],
  starting: ["Starting", "Iniciando"],
  paused: ["Paused", "Pausado"],
  suspended: ["Suspended", "Suspenso"],
  needs_attention: ["Needs attention", "Precisa de atenção"],
});

export const statusColour = {
  ready: "green",
  starting: "indigo",
  paused: "yellow",
  suspended: "yellow",
  needs_attention: "red",
};

export const reasonText = words<NonNullable<Profile["reason"]>>({
  model_starting: ["Its model has not answered yet.", "O modelo dele ainda não respondeu."],
  paused: ["It takes no new work, and its tasks wait.", "Não aceita trabalho novo, e suas tarefas esperam."],
  stop_all: ["An admin has stopped all employees.", "Um admin parou todos os funcionários."],
  workspace_off: [
    "Digital employees are off in its workspace. An admin can turn them on.",
    "Os funcionários digitais estão desligados neste espaço. Um admin pode ligá-los.",
  ],
  team_revoked: [
    "Its team has no access to the workspace. A workspace admin can grant it.",
    "A equipe dele não tem acesso ao espaço. Um admin do espaço pode conceder.",
  ],
  owner_revoked: [
    "You have no access to its workspace. A workspace admin can give it.",
    "Você não tem acesso ao espaço dele. Um admin do espaço pode conceder.",
  ],
  no_model: [
    "It has no model. Work waits until an admin connects one.",
    "Não tem modelo. O trabalho espera até um admin conectar um.",
  ],
  model_down: [
    "Its model is not answering. Work waits, and resumes by itself.",
    "O modelo dele não responde. O trabalho espera e retoma sozinho.",
  ],
  no_manager: [
    "Its manager has left, or left the team. It needs a new one.",
    "O gestor dele saiu da empresa ou da equipe. Ele precisa de outro.",
  ],
});

/** Whether the site would take new work for it. */
export const takesWork = ({ can_use, reason = "model_starting" }: Profile) =>
  can_use && !["paused", "workspace_off", "team_revoked"].includes(reason);

export const Status = ({ employee }: { employee: Profile }) => (
  <Badge color={statusColour[employee.status]}>{statusName(employee.status)}</Badge>
);
