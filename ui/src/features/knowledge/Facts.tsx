import { Badge, Group, Text } from "@mantine/core";
import { useFormats } from "../../api/session";
import { t } from "../../i18n";

export function useDay() {
  const { time } = useFormats();
  return (moment: string) => time(moment).split(" ")[0];
}

export const pageName = (page?: number) => (page ? t(`page ${page}`, `página ${page}`) : "");

type Place = { source: string; heading?: string; page?: number; location?: string; date: string; outdated: boolean };

/** Where a passage or a document is from, and how old it is. */
export function Facts({ of }: { of: Place }) {
  const day = useDay();
  return (
    <Group gap={6}>
      <Text span c="dimmed" size="xs" className="verbatim" miw={0}>
        {[of.source, of.location, of.heading, pageName(of.page), day(of.date)].filter(Boolean).join(" · ")}
      </Text>
      {of.outdated && (
        <Badge component="span" color="yellow">
          {t("Outdated", "Desatualizado")}
        </Badge>
      )}
    </Group>
  );
}
