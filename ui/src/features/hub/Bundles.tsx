import { useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { Courier, DropFolder } from "../sync/Courier";
import { useHub } from "./queries";

export default function Bundles() {
  const { can } = useSession();
  return (
    <Page
      title={t("Bundles", "Pacotes")}
      about={t(
        "For sites with no link. Files may come late, twice or out of order.",
        "Para instalações sem conexão. Os arquivos podem chegar tarde, repetidos ou fora de ordem.",
      )}
    >
      {can("configure") && (
        <Courier
          name="hub"
          about={t(
            "Import the sites' bundles, then export the hub's. That one file holds the receipts and the policy of every site.",
            "Importe os pacotes das instalações e depois exporte o do hub. Esse único arquivo traz os recibos e a política de todas elas.",
          )}
        />
      )}
      <Loaded query={useHub()}>{(status) => <DropFolder {...status} />}</Loaded>
    </Page>
  );
}
