import { Tabs } from "@mantine/core";
import { useSession } from "../../api/session";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { Members } from "./Members";
import { Roles } from "./Roles";
import { Teams } from "./Teams";

export default function People() {
  const { can, atHub } = useSession();
  const all = can("manage_people");
  return (
    <Page title={t("People", "Pessoas")}>
      <PageTabs
        tabs={{
          members: all && t("Members", "Membros"),
          teams: !atHub && t("Teams", "Equipes"),
          roles: all && t("Roles", "Papéis"),
        }}
      >
        <Tabs.Panel value="members">
          <Members />
        </Tabs.Panel>
        <Tabs.Panel value="teams">
          <Teams />
        </Tabs.Panel>
        <Tabs.Panel value="roles">
          <Roles />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}
