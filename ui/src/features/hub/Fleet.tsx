import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { useFleet } from "./queries";

export default function Fleet() {
  return (
    <Page title={t("Fleet", "Frota")}>
      <Loaded query={useFleet()}>
        {(sites) => (
          <Rows empty={t("No sites yet.", "Ainda não há instalações.")}>
            {sites.map(({ id, name }) => (
              <div key={id} className="row">
                {name}
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
    </Page>
  );
}
