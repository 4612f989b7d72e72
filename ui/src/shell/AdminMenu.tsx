import { IconAdjustments } from "@tabler/icons-react";
import { useSession, useTeams, useWorkspaces } from "../api/session";
import { t } from "../i18n";
import { FoldedMenu } from "./FoldedMenu";

/** The admin pages among paths that the member can use. */
export function AdminMenu({ paths, onPick }: { paths: string[]; onPick: () => void }) {
  const { me, can, atHub } = useSession();
  const maintains = useTeams().data?.some(({ maintainers }) => maintainers.includes(me.id));
  const runs = useWorkspaces().data?.some(({ admins }) => admins.includes(me.id));
  const configures = can("configure");
  const pages = Object.entries({
    people: (can("manage_people") || (maintains && !atHub)) && t("People", "Pessoas"),
    workspaces: (configures || runs) && t("Workspaces", "Espaços"),
    signin: configures && t("Sign-in", "Entrada"),
    directory: configures && t("Directory", "Diretório"),
    models: configures && t("Models", "Modelos"),
    tools: configures && t("Tools", "Ferramentas"),
    deliverables: configures && t("Deliverables", "Entregas"),
    roles: configures && t("Starting roles", "Funções iniciais"),
    floor: configures && t("Company floor", "Piso da empresa"),
    governance: can("audit") && t("Data governance", "Governança de dados"),
    connections: configures && t("Connections", "Conexões"),
    mail: configures && t("Mail", "E-mail"),
    mailboxes: configures && t("Mailboxes", "Caixas de e-mail"),
    whatsapp: configures && "WhatsApp",
    calendar: configures && t("Calendar", "Calendário"),
    meetings: configures && t("Meetings", "Reuniões"),
    site: configures && t("Site", "Instalação"),
    hub: can("audit") && t("Hub", "Hub"),
    audit: can("audit") && t("Audit", "Auditoria"),
    dashboard: configures && t("Dashboard", "Painel"),
  }).flatMap(([page, label]): [string, string][] =>
    label && paths.includes(`admin/${page}`) ? [[`/admin/${page}`, label]] : [],
  );
  return <FoldedMenu label={t("Admin", "Administração")} Symbol={IconAdjustments} pages={pages} onPick={onPick} />;
}
