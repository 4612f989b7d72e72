import { Select, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, useChange } from "../../api/client";
import { useSession } from "../../api/session";
import { Form, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { save } from "../files/bytes";
import { SitePicker } from "./SitePicker";

type Format = "csv" | "jsonl";

const formatName = words<Format>({
  csv: ["CSV, for spreadsheets", "CSV, para planilhas"],
  jsonl: ["JSON lines, for a SIEM", "Linhas JSON, para um SIEM"],
});

export function Download() {
  const { site } = useSession();
  const form = useForm({ initialValues: { from: "", to: "", site: "", format: "csv" as Format } });
  const download = useChange(
    async () => {
      const query = form.values;
      save(`audit.${query.format}`, await must(api.GET("/api/audit/export", { params: { query }, parseAs: "blob" })));
    },
    { form },
  );
  return (
    <Section
      title={t("Download", "Baixar")}
      about={t(
        `Entries with people's names, oldest first. Days are counted in ${site.timezone}; leave them empty for everything.`,
        `Entradas com os nomes das pessoas, das mais antigas às mais novas. Os dias contam em ${site.timezone}; deixe-os vazios para ter tudo.`,
      )}
    >
      <Form
        onSubmit={form.onSubmit(() => download.mutate())}
        busy={download.isPending}
        submit={t("Download", "Baixar")}
      >
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
          <TextInput type="date" label={t("First day", "Primeiro dia")} {...form.getInputProps("from")} />
          <TextInput type="date" label={t("Last day", "Último dia")} {...form.getInputProps("to")} />
          <Select label={t("Format", "Formato")} data={formatName.options()} {...form.getInputProps("format")} />
          <SitePicker label={t("Site", "Instalação")} {...form.getInputProps("site")} />
        </SimpleGrid>
      </Form>
    </Section>
  );
}
