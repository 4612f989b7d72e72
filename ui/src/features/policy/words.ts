import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";
import { humanise, startingRoleName } from "../../words";

const knownKind = words({
  floor: ["Company floor", "Piso da empresa"],
  starting_roles: ["Starting roles", "Funções iniciais"],
  calendar: ["Business calendar", "Calendário de dias úteis"],
  governance: ["Data governance", "Governança de dados"],
  calculators: ["Calculators", "Calculadoras"],
  message_templates: ["Message templates", "Modelos de mensagem"],
  mailboxes: ["Mailboxes", "Caixas de e-mail"],
  whatsapp: ["WhatsApp", "WhatsApp"],
  site: ["Site settings", "Ajustes da instalação"],
  egress: ["Allowed hosts", "Endereços permitidos"],
  models: ["Models", "Modelos"],
  http_tools: ["Tools", "Ferramentas"],
  knowledge_sources: ["Knowledge sources", "Fontes de conhecimento"],
  employees: ["Employees", "Funcionários"],
  roles: ["Custom roles", "Papéis personalizados"],
  teams: ["Teams", "Equipes"],
  workspaces: ["Workspaces", "Espaços"],
  brand: ["Deliverables", "Entregas"],
  mail: ["Mail", "E-mail"],
  signin: ["Sign-in", "Entrada"],
  ldap: ["LDAP", "LDAP"],
  group_mappings: ["Directory groups", "Grupos do diretório"],
});

export const kindName = (kind: string) => humanise(knownKind(kind));

export const roleTitle = ({ role, name, origin }: Schemas["EmployeeStartingRole"]) =>
  origin === "built_in" ? startingRoleName(role) : name;

export const versioned = ({ name, version }: { name: string; version: number }) => `${name} v${version}`;

export const heldName = ({ policy, version }: Schemas["PolicyHeld"]) =>
  policy ? versioned({ name: policy, version }) : t("The withdrawal of a policy", "A retirada de uma política");

export const audience = (groups: string[]) => groups.join(", ") || t("Every site", "Todas as instalações");

/** What the lowest mode means in a policy. */
export const noDemand = () => t("Left to the site", "A critério da instalação");
