import {
  Autocomplete,
  Box,
  Button,
  ColorInput,
  FileButton,
  Group,
  Image,
  Input,
  Paper,
  Select,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { base64 } from "../files/bytes";

type Look = Schemas["StudioBrand"];

export default function Brand() {
  const brand = useQuery({ queryKey: ["brand"], queryFn: () => must(api.GET("/api/brand")) });
  return (
    <Page
      title={t("Deliverables", "Entregas")}
      about={t(
        "How the decks, documents, workbooks and dashboards that employees make look.",
        "A aparência das apresentações, documentos, planilhas e painéis que os funcionários fazem.",
      )}
    >
      <Loaded query={brand}>{(look) => <BrandForm key={look.version} look={look} />}</Loaded>
    </Page>
  );
}

function BrandForm({ look }: { look: Look }) {
  const form = useForm({ initialValues: look });
  const save = useChange(
    () => must(api.PUT("/api/brand", { params: { header: ifMatch(look.version) }, body: form.values })),
    { form, saved: true },
  );
  const pick = async (file: File | null) =>
    form.setFieldValue("logo_base64", file ? await base64(file, file.name) : "");
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl">
      <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
        <TextInput label={t("Company", "Empresa")} {...form.getInputProps("company")} />
        <TextInput
          label={t("Footer", "Rodapé")}
          placeholder={t("For internal use", "Uso interno")}
          {...form.getInputProps("footer")}
        />
        <ColorInput
          label={t("Accent colour", "Cor de destaque")}
          withEyeDropper={false}
          {...form.getInputProps("accent")}
        />
        <Select
          label={t("Theme", "Tema")}
          description={t("Of decks and dashboards", "De apresentações e painéis")}
          data={[
            { value: "light", label: t("Light", "Claro") },
            { value: "dark", label: t("Dark", "Escuro") },
          ]}
          {...form.getInputProps("theme")}
        />
        <Autocomplete
          label={t("Font", "Fonte")}
          description={t("Readers must have it installed", "Quem lê precisa tê-la instalada")}
          data={["Arial", "Calibri", "Georgia", "Times New Roman", "Verdana"]}
          {...form.getInputProps("font")}
        />
        <Input.Wrapper
          label={t("Logo", "Logotipo")}
          description={t("A PNG or JPEG of at most 512 KB", "Um PNG ou JPEG de até 512 KB")}
          error={form.errors.logo_base64}
        >
          <Group gap="xs" my={4}>
            <FileButton
              key={form.values.logo_base64}
              accept="image/png,image/jpeg"
              onChange={(file) => void pick(file)}
            >
              {(props) => (
                <Button size="xs" variant="default" {...props}>
                  {t("Choose a picture", "Escolher uma imagem")}
                </Button>
              )}
            </FileButton>
            {form.values.logo_base64 && (
              <Button size="xs" variant="subtle" onClick={() => void pick(null)}>
                {t("Remove", "Remover")}
              </Button>
            )}
          </Group>
        </Input.Wrapper>
      </Form>
      <Sketch {...form.values} />
    </SimpleGrid>
  );
}

/** A rough slide, to judge the colours and the logo by. */
function Sketch({ company, footer, accent, theme, font, logo_base64 }: Look) {
  const [paper, ink] = theme === "dark" ? ["#15181e", "#f3f4f6"] : ["#ffffff", "#1a1d23"];
  return (
    <Paper aria-hidden p="md" bg={paper} c={ink} ff={font} h="fit-content" style={{ aspectRatio: "16 / 9" }}>
      <Stack h="100%" gap="xs">
        <Group justify="space-between" wrap="nowrap">
          <Text fw={700} size="lg">
            {t("Sales by region", "Vendas por região")}
          </Text>
          {logo_base64 && (
            <Image src={`data:image/png;base64,${logo_base64}`} alt="" h={24} w="auto" maw={120} fit="contain" />
          )}
        </Group>
        <Group flex={1} align="flex-end" grow px="lg">
          {[90, 70, 52, 30].map((height) => (
            <Box key={height} h={height} bg={accent} />
          ))}
        </Group>
        <Text size="xs" truncate>
          {[company, footer].filter(Boolean).join(" · ")}
        </Text>
      </Stack>
    </Paper>
  );
}
