import { Badge, Box, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";

const partName = words({
  programs: ["Running programs", "Executar programas"],
  python: ["Data analysis and workbooks", "Análise de dados e planilhas"],
  pdf: ["Reading PDFs", "Ler PDFs"],
  ocr: ["Reading scans", "Ler digitalizações"],
  pages: ["Previews of Office files", "Prévias de arquivos do Office"],
});

export function Sandbox() {
  const sandbox = useQuery({ queryKey: ["sandbox"], queryFn: () => must(api.GET("/api/sandbox")) });
  return (
    <Section
      title={t("Sandbox", "Sandbox")}
      about={t(
        "Employees' code runs here, with no network and no view of this server. What does not work is off.",
        "O código dos funcionários roda aqui, sem rede e sem ver este servidor. O que não funciona fica desligado.",
      )}
    >
      <Loaded query={sandbox}>
        {({ parts }) => (
          <Rows empty="">
            {parts.map(({ name, ready, optional, detail }) => (
              <div key={name} className="row">
                <Group gap="xs" wrap="nowrap">
                  <Box flex={1} miw={0}>
                    <Text fw={600}>{partName(name)}</Text>
                    <Text c="dimmed" size="xs" className="verbatim">
                      {detail.charAt(0).toUpperCase() + detail.slice(1)}
                    </Text>
                  </Box>
                  <Badge color={ready ? "green" : optional ? "gray" : "red"}>
                    {ready ? t("Works", "Funciona") : t("Off", "Desligado")}
                  </Badge>
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
