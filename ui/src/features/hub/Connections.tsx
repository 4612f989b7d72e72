import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { Egress } from "../admin/Egress";
import { Secrets } from "../admin/Secrets";

export default function Connections() {
  return (
    <Page title={t("Connections", "Conexões")}>
      <Secrets />
      <Egress />
    </Page>
  );
}
