import { Badge, Box, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { NewBatch } from "./NewBatch";
import { useBuilding, useSchemas } from "./queries";

export default function Schemas() {
  const schemas = useSchemas();
  const { edits } = useBuilding();
  const name = useNames();
  return (
    <Page
      title={t("Document extraction", "Extração de documentos")}
      about={t(
        "A schema lists the fields to take from a kind of document. What code cannot verify goes to a person.",
        "Um esquema lista os campos a extrair de um tipo de documento. O que o código não confirma vai para uma pessoa.",
      )}
      actions={
        <>
          <NewBatch />
          {edits() && (
            <Button size="xs" component={Link} to="/extraction/new">
              {t("New schema", "Novo esquema")}
            </Button>
          )}
        </>
      }
    >
      <Loaded query={schemas}>
        {(all) => (
          <Rows
            empty={t(
              "No schemas yet. Admins and teams' developers add one for each kind of document, such as invoices.",
              "Ainda não há esquemas. Admins e desenvolvedores das equipes criam um para cada tipo de documento, como notas fiscais.",
            )}
          >
            {all
              .toSorted((a, b) => Number(a.archived) - Number(b.archived))
              .map((schema) => (
                <Link key={schema.id} to={`/extraction/schemas/${schema.name}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {schema.title}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {schema.name} · {schema.fields.map(({ label }) => label).join(", ")}
                      </Text>
                    </Box>
                    {schema.archived && <Badge color="gray">{t("Archived", "Arquivado")}</Badge>}
                    <Text c="dimmed" size="xs">
                      {schema.team && name(schema.team)}
                    </Text>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
    </Page>
  );
}
