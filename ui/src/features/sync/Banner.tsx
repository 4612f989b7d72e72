import { Alert, Anchor } from "@mantine/core";
import { Link, useMatch } from "react-router";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { useSync } from "./queries";
import { headline, needsToken } from "./State";

/** Tells admins, on every page, that the hub has stopped witnessing the log and will not resume by itself. */
export function SyncBanner() {
  const sync = useSync(30_000, useSession().can("configure")).data;
  const there = useMatch("/admin/hub");
  if (there || !sync || (sync.state !== "diverged" && !needsToken(sync))) return null;
  return (
    <Alert color="red" mb="md" py="xs">
      {headline(sync)}.{" "}
      <Anchor component={Link} to="/admin/hub" c="inherit" underline="always">
        {t("See what to do", "Ver o que fazer")}
      </Anchor>
    </Alert>
  );
}
