import { IconBuildingFactory2 } from "@tabler/icons-react";
import { useLive } from "../api/live";
import { useSession } from "../api/session";
import { t } from "../i18n";
import { LostConnection } from "./Banners";
import { Frame, type Entry } from "./Frame";

/** A hub's navigation. */
export function HubShell({ paths }: { paths: string[] }) {
  const oversees = useSession().can("audit");
  const { connected } = useLive();
  const fleet: Entry[] = [{ to: "/fleet", label: t("Fleet", "Frota"), Symbol: IconBuildingFactory2 }];
  return <Frame paths={paths} entries={oversees ? fleet : []} banners={!connected && <LostConnection />} />;
}
