import { Select } from "@mantine/core";
import { choices } from "../../api/session";
import { t } from "../../i18n";
import { useFleet } from "./queries";

export function SitePicker({ value, onChange }: { value: string; onChange: (site: string) => void }) {
  return (
    <Select
      label={t("Site", "Instalação")}
      placeholder={t("All sites", "Todas as instalações")}
      nothingFoundMessage={t("No site matches.", "Nenhuma instalação corresponde.")}
      searchable
      clearable
      limit={50}
      data={choices(useFleet().data)}
      value={value || null}
      onChange={(site) => onChange(site ?? "")}
    />
  );
}
