import { Badge, Box, Button, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { useFormats, useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { kindName, readersName, sourcePath, useKnowledgeSources, type Source } from "./queries";
import { SourceForm, useOwnTeams } from "./SourceForm";

export function Sources() {
  const sources = useKnowledgeSources();
  const [adding, setAdding] = useState(false);
  const { admin, teams } = useOwnTeams();
  return (
    <Stack gap="sm">
      {(admin || teams.length > 0) && (
        <Button size="xs" w="fit-content" onClick={() => setAdding(true)}>
          {t("Add a source", "Adicionar uma fonte")}
        </Button>
      )}
      <Loaded query={sources}>
        {(list) => (
          <Rows
            empty={t(
              "No sources yet. A source is uploaded files, a folder or web pages. Admins and teams' maintainers add them.",
              "Ainda não há fontes. Uma fonte são arquivos enviados, uma pasta ou páginas da web. Admins e mantenedores de equipes as adicionam.",
            )}
          >
            {list.map((source) => (
              <Link key={source.id} to={sourcePath(source.name)} className="row">
                <Group gap="xs">
                  <Box flex="1 1 240px" miw={0}>
                    <Text fw={600} className="verbatim">
                      {source.name}
                    </Text>
                    <Text c="dimmed" size="xs">
                      <About source={source} />
                    </Text>
                  </Box>
                  <State source={source} />
                </Group>
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
      {adding && <SourceForm onClose={() => setAdding(false)} />}
    </Stack>
  );
}

export function About({ source }: { source: Source }) {
  const name = useNames();
  const readers = source.teams.map((team) => name(team)).join(", ") || readersName(source.acl_mode);
  return [kindName(source.kind), readers, classificationName(source.classification)].join(" · ");
}

export function State({ source }: { source: Source }) {
  const { number } = useFormats();
  const counted = (count: number, color: string, label: string) =>
    count > 0 && (
      <Badge color={color}>
        {label}: {number(count)}
      </Badge>
    );
  return (
    <Group gap={6}>
      {source.sync_error && <Badge color="red">{t("Cannot be reached", "Inacessível")}</Badge>}
      {source.syncing ? (
        <Badge color="blue">{t("Syncing", "Sincronizando")}</Badge>
      ) : (
        counted(source.pending, "blue", t("Not yet searchable", "Ainda fora da busca"))
      )}
      {counted(source.unread, "red", t("Not read", "Não lidos"))}
      {counted(source.outdated, "yellow", t("Outdated", "Desatualizados"))}
      {counted(source.documents, "gray", t("Documents", "Documentos"))}
    </Group>
  );
}
