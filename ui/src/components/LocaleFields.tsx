import { Select, SimpleGrid } from "@mantine/core";
import type { GetInputPropsReturnType } from "@mantine/form";
import { t } from "../i18n";
import { languages } from "../words";

type Field = "language" | "timezone" | "currency" | "date_format" | "number_format";

/** The time zones to choose from, with the present one even if the browser knows it by another name. */
export const zones = (present: string) => [
  ...new Set(["UTC", present || "UTC", ...Intl.supportedValuesOf("timeZone")]),
];

export function LocaleFields({ input }: { input: (field: Field) => GetInputPropsReturnType }) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
      <Select label={t("Language", "Idioma")} data={languages} {...input("language")} />
      <Select
        label={t("Time zone", "Fuso horário")}
        searchable
        data={zones(String(input("timezone").value))}
        {...input("timezone")}
      />
      <Select
        label={t("Currency", "Moeda")}
        searchable
        data={Intl.supportedValuesOf("currency")}
        {...input("currency")}
      />
      <Select
        label={t("Dates", "Datas")}
        data={["YYYY-MM-DD", "DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YYYY"]}
        {...input("date_format")}
      />
      <Select label={t("Numbers", "Números")} data={["1,234.56", "1.234,56", "1 234,56"]} {...input("number_format")} />
    </SimpleGrid>
  );
}
