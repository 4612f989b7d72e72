import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, dashboardSession, must } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";

/** Hands an admin over to PocketBase's dashboard, whose own form knows only local passwords. */
export default function Dashboard() {
  const session = useQuery({
    queryKey: ["dashboard"],
    queryFn: () => must(api.POST("/api/me/dashboard")),
    staleTime: "static",
    gcTime: 0,
  });
  useEffect(() => {
    if (!session.data) return;
    localStorage.setItem(dashboardSession, JSON.stringify(session.data));
    location.replace("/_/");
  }, [session.data]);
  return (
    <Page title={t("Dashboard", "Painel")}>
      <Loaded query={{ ...session, data: undefined }}>{() => null}</Loaded>
    </Page>
  );
}
