import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { EmergencyAccesses } from "../projects/Emergency";
import { Masking } from "./Masking";
import { Requests } from "./Requests";
import { Retention } from "./Retention";

export default function Governance() {
  return (
    <Page title={t("Data governance", "Governança de dados")}>
      <Masking />
      <Retention />
      <Requests />
      <EmergencyAccesses />
    </Page>
  );
}
