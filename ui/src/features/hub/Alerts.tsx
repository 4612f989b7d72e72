import { Tabs } from "@mantine/core";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { AlertList } from "./AlertList";

export default function Alerts() {
  return (
    <Page title={t("Alerts", "Alertas")}>
      <PageTabs tabs={{ open: t("Open", "Abertos"), all: t("All", "Todos") }}>
        <Tabs.Panel value="open">
          <AlertList open />
        </Tabs.Panel>
        <Tabs.Panel value="all">
          <AlertList />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}
