import { Tabs } from "@mantine/core";
import { useSession } from "../../api/session";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { useKnowledgeSources } from "./queries";
import { Search } from "./Search";
import { Sources } from "./Sources";
import { Gaps, Outdated } from "./Upkeep";

export default function Knowledge() {
  const manages = useKnowledgeSources().data?.some((source) => source.can_manage) ?? false;
  const keeps = useSession().can("configure") || manages;
  return (
    <Page
      title={t("Knowledge", "Conhecimento")}
      about={t(
        "The company's policies and procedures. You, and employees working for you, find only what you may read.",
        "As políticas e os procedimentos da empresa. Você, e os funcionários a seu serviço, só encontram o que você pode ler.",
      )}
    >
      <PageTabs
        tabs={{
          search: t("Search", "Buscar"),
          sources: t("Sources", "Fontes"),
          outdated: keeps && t("Outdated", "Desatualizados"),
          gaps: keeps && t("Gaps", "Lacunas"),
        }}
      >
        <Tabs.Panel value="search">
          <Search />
        </Tabs.Panel>
        <Tabs.Panel value="sources">
          <Sources />
        </Tabs.Panel>
        <Tabs.Panel value="outdated">
          <Outdated />
        </Tabs.Panel>
        <Tabs.Panel value="gaps">
          <Gaps />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}
