import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { Conflicts } from "./Conflicts";
import { Ldap } from "./Ldap";
import { Mappings } from "./Mappings";
import { Scim } from "./Scim";

export default function Directory() {
  return (
    <Page
      title={t("Directory", "Diretório")}
      about={t(
        "Let your company's directory say who the members are. Owners stay local, so they can always get in.",
        "Deixe o diretório da empresa dizer quem são os membros. Os proprietários continuam locais e sempre conseguem entrar.",
      )}
    >
      <Ldap />
      <Scim />
      <Mappings />
      <Conflicts />
    </Page>
  );
}
