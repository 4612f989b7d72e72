import { Badge, Group } from "@mantine/core";
import { hub, must } from "../../api/client";
import { useSession } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { Confirmed } from "../sync/Confirmed";
import { Key } from "../sync/Facts";
import { useHub } from "./queries";

export default function Keys() {
  const { can } = useSession();
  return (
    <Page
      title={t("The hub's keys", "Chaves do hub")}
      about={t(
        "The hub signs receipts and policy. These keys are public: an auditor checks a receipt with the one that signed it.",
        "O hub assina recibos e políticas. Estas chaves são públicas: um auditor confere um recibo com a que o assinou.",
      )}
    >
      <Loaded query={useHub()}>
        {({ keys }) => (
          <Rows empty="">
            {keys.toReversed().map((key, i) => (
              <div key={key} className="row">
                <Group justify="space-between" gap="xs">
                  <Key>{key}</Key>
                  <Badge color={i === 0 ? "green" : "gray"}>
                    {i === 0 ? t("Present", "Atual") : t("Earlier", "Anterior")}
                  </Badge>
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {can("configure") && (
        <Confirmed
          title={t("Rotation", "Troca")}
          about={t(
            "The old key vouches for the new one, so sites follow by themselves. Earlier receipts stay valid.",
            "A chave antiga atesta a nova, então as instalações acompanham sozinhas. Os recibos anteriores continuam válidos.",
          )}
          verb={t("Rotate the key", "Trocar a chave")}
          change={() => must(hub.POST("/api/hub/rotate"))}
        />
      )}
    </Page>
  );
}
