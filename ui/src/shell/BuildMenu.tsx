import { IconTool } from "@tabler/icons-react";
import { t } from "../i18n";
import { FoldedMenu } from "./FoldedMenu";

/** What members make for employees to work with. */
export function BuildMenu({ onPick }: { onPick: () => void }) {
  const pages = Object.entries({
    "/calculators": t("Calculators", "Calculadoras"),
    "/extraction": t("Document extraction", "Extração de documentos"),
    "/templates": t("Message templates", "Modelos de mensagem"),
    "/watchers": t("Watchers", "Vigias"),
  });
  return <FoldedMenu label={t("Build", "Construir")} Symbol={IconTool} pages={pages} onPick={onPick} />;
}
