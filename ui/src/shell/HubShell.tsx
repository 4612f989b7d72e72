import {
  IconAlertTriangle,
  IconBell,
  IconBuildingFactory2,
  IconChartBar,
  IconKey,
  IconPackage,
  IconSearch,
} from "@tabler/icons-react";
import { useLive } from "../api/live";
import { useSession } from "../api/session";
import { useAlerts } from "../features/hub/queries";
import { useNotices } from "../features/notices/queries";
import { t } from "../i18n";
import { LostConnection } from "./Banners";
import { Frame, type Entry } from "./Frame";

/** A hub's navigation. */
export function HubShell({ paths }: { paths: string[] }) {
  const oversees = useSession().can("audit");
  const { connected } = useLive();
  const alerts = useAlerts({ open: true }, oversees).data?.pages[0];
  const unread = useNotices().data?.pages[0]?.items.filter(({ read }) => !read) ?? [];
  const notices = {
    to: "/notices",
    label: t("Notices", "Avisos"),
    Symbol: IconBell,
    waiting: { items: unread, next: null },
  };
  const fleet: Entry[] = [
    { to: "/fleet", label: t("Fleet", "Frota"), Symbol: IconBuildingFactory2 },
    { to: "/alerts", label: t("Alerts", "Alertas"), Symbol: IconAlertTriangle, waiting: alerts },
    { to: "/search", label: t("Search audit", "Buscar na auditoria"), Symbol: IconSearch },
    { to: "/usage", label: t("Usage", "Uso"), Symbol: IconChartBar },
    { to: "/bundles", label: t("Bundles", "Pacotes"), Symbol: IconPackage },
    { to: "/keys", label: t("Keys", "Chaves"), Symbol: IconKey },
  ];
  return (
    <Frame
      paths={paths}
      entries={[...(oversees ? fleet : fleet.slice(0, 1)), notices]}
      banners={!connected && <LostConnection />}
    />
  );
}
