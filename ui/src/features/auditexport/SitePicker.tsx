import { Select } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { t } from "../../i18n";

type Props = { label: string; value?: string; error?: string; onChange: (site: string) => void };

/** Shows only where there is a choice, which is on a hub. */
export function SitePicker({ value, onChange, ...field }: Props) {
  const sites = useQuery({ queryKey: ["audit", "sites"], queryFn: () => must(api.GET("/api/audit/export/sites")) });
  const names = Object.entries({ ...(value ? { [value]: value } : {}), ...sites.data?.names })
    .map(([id, label]) => ({ value: id, label }))
    .sort((a, b) => a.label.localeCompare(b.label));
  if (names.length < 2 && !value) return null;
  return (
    <Select
      {...field}
      searchable
      allowDeselect
      clearable
      clearButtonProps={{ "aria-label": t("All sites", "Todas as instalações") }}
      limit={50}
      placeholder={t("All sites", "Todas as instalações")}
      data={names}
      value={value || null}
      onChange={(site) => onChange(site ?? "")}
    />
  );
}
