import { Alert, Anchor } from "@mantine/core";
import { Link, useMatch } from "react-router";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { useLdapStatus } from "./queries";

/** Tells admins, on every page, that leavers are not being deactivated. */
export function DirectoryBanner() {
  const state = useLdapStatus(useSession().can("configure")).data?.state;
  const there = useMatch("/admin/directory");
  if (there || (state !== "failing" && state !== "holding")) return null;
  return (
    <Alert color="yellow" mb="md" py="xs">
      {t(
        "The sync with the company directory needs attention. Until then, leavers stay active.",
        "A sincronização com o diretório da empresa precisa de atenção. Até lá, quem saiu continua ativo.",
      )}{" "}
      <Anchor component={Link} to="/admin/directory" c="inherit" underline="always">
        {t("See why", "Ver o motivo")}
      </Anchor>
    </Alert>
  );
}
