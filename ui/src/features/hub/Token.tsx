import { Button, List, Text } from "@mantine/core";
import type { HubSchemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { t } from "../../i18n";
import { save } from "../files/bytes";
import { Copyable, Notice } from "../signin/Once";

export function NewToken({ made, onClose }: { made: HubSchemas["HubEnrolment"]; onClose: () => void }) {
  const expires = useFormats().time(made.expires);
  return (
    <Notice title={t(`The token of ${made.name}`, `O token de ${made.name}`)} onClose={onClose}>
      <Text>
        {t(
          `Give it to that site's admin and to nobody else. It works once, until ${expires}, and is not shown again.`,
          `Entregue-o ao admin daquela instalação e a mais ninguém. Ele funciona uma vez, até ${expires}, e não será mostrado de novo.`,
        )}
      </Text>
      <Copyable label={t("Token", "Token")} value={made.token} />
      <Button variant="default" w="fit-content" onClick={() => save("deskhand-token.txt", new Blob([made.token]))}>
        {t("Save it as a file", "Salvar como arquivo")}
      </Button>
      <Copyable
        label={t("The hub's address", "Endereço do hub")}
        description={t("As this browser reaches it", "Como este navegador o alcança")}
        value={location.origin}
      />
      <List type="ordered" size="sm" spacing={4}>
        <List.Item>
          {t(
            "At the site, open Admin, Hub, and paste the token.",
            "Na instalação, abra Administração, Hub, e cole o token.",
          )}
        </List.Item>
        <List.Item>
          {t(
            "With a link, give the hub's address too. That is all.",
            "Com conexão, informe também o endereço do hub. É só isso.",
          )}
        </List.Item>
        <List.Item>
          {t(
            "Without one, export a bundle there and import it here, under Bundles. Then carry the hub's bundle back.",
            "Sem conexão, exporte um pacote lá e importe-o aqui, em Pacotes. Depois leve de volta o pacote do hub.",
          )}
        </List.Item>
      </List>
    </Notice>
  );
}
