import { NavLink } from "@mantine/core";
import { IconAdjustments } from "@tabler/icons-react";
import { useState } from "react";
import { NavLink as Link, useMatch } from "react-router";
import { useSession, useTeams, useWorkspaces } from "../api/session";
import { t } from "../i18n";

/** The admin pages among paths that the member can use. They stay folded away until they are wanted. */
export function AdminMenu({ paths, onPick }: { paths: string[]; onPick: () => void }) {
  const { me, can, atHub } = useSession();
  const maintains = useTeams().data?.some(({ maintainers }) => maintainers.includes(me.id));
  const runs = useWorkspaces().data?.some(({ admins }) => admins.includes(me.id));
  const inside = !!useMatch("/admin/*");
  const [opened, setOpened] = useState<boolean>();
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
    calendar: configures && t("Calendar", "Calendário"),
    site: configures && t("Site", "Instalação"),
    hub: can("audit") && t("Hub", "Hub"),
    audit: can("audit") && t("Audit", "Auditoria"),
    dashboard: configures && t("Dashboard", "Painel"),
  }).filter(([page, label]) => label && paths.includes(`admin/${page}`));
  return (
    pages.length > 0 && (
      <NavLink
        component="button"
        label={t("Admin", "Administração")}
        leftSection={<IconAdjustments size={17} stroke={1.7} />}
        opened={opened ?? inside}
        aria-expanded={opened ?? inside}
        onChange={setOpened}
        childrenOffset={29}
        bdrs="md"
        py={6}
      >
        {pages.map(([page, label]) => (
          <NavLink key={page} component={Link} to={`/admin/${page}`} label={label} onClick={onPick} bdrs="md" py={4} />
        ))}
      </NavLink>
    )
  );
}
