import { Alert, Anchor, Button, Checkbox, Group, Text } from "@mantine/core";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { api, must, useChange } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { DocumentRow } from "./DocumentRow";
import { useKnowledgeSources, type Source } from "./queries";
import { SourceForm } from "./SourceForm";
import { About, State } from "./Sources";
import { Uploader } from "./Uploader";

export default function SourcePage() {
  const { name } = useParams();
  const sources = useKnowledgeSources();
  const source = sources.data?.find((each) => each.name === name);
  if (source) return <Shown key={source.id} source={source} />;
  return (
    <Loaded query={sources.isFetching ? { ...sources, data: undefined } : sources}>
      {() => <Alert color="red">{t("There is no such source.", "Essa fonte não existe.")}</Alert>}
    </Loaded>
  );
}

function Shown({ source }: { source: Source }) {
  const [editing, setEditing] = useState(false);
  const [unread, setUnread] = useState(false);
  const { time } = useFormats();
  const path = { name: source.name };
  const sync = useChange(() => must(api.POST("/api/knowledge/sources/{name}/sync", { params: { path } })));
  const documents = useInfiniteQuery({
    queryKey: ["knowledge_source", source.id, unread, source.documents, source.unread, source.synced],
    queryFn: ({ pageParam: after }) =>
      must(api.GET("/api/knowledge/sources/{name}/documents", { params: { path, query: { after, unread } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next ?? undefined,
    placeholderData: keepPreviousData,
  });
  const synced = source.kind !== "upload";
  return (
    <Page
      title={source.name}
      about={
        <>
          <Anchor component={Link} to="/knowledge?tab=sources" underline="always">
            {t("Sources", "Fontes")}
          </Anchor>{" "}
          · <About source={source} />
          <Text className="verbatim">
            {[source.description, source.config.path, ...(source.config.urls ?? []).slice(0, 3)]
              .filter(Boolean)
              .join("\n")}
          </Text>
        </>
      }
      actions={
        source.can_manage && (
          <>
            {synced && (
              <Button size="xs" variant="default" loading={sync.isPending} onClick={() => sync.mutate()}>
                {t("Sync now", "Sincronizar agora")}
              </Button>
            )}
            <Button size="xs" variant="default" onClick={() => setEditing(true)}>
              {t("Edit", "Editar")}
            </Button>
          </>
        )
      }
    >
      <Group gap="sm">
        <State source={source} />
        {source.synced && (
          <Text c="dimmed" size="xs">
            {t("Last synced", "Última sincronização")} {time(source.synced)}
          </Text>
        )}
        {(source.unread > 0 || unread) && (
          <Checkbox
            ml="auto"
            size="xs"
            label={t("Only those not read", "Só os não lidos")}
            checked={unread}
            onChange={() => setUnread(!unread)}
          />
        )}
      </Group>
      <Troubles source={source} />
      {source.can_manage && !synced && <Uploader source={source} />}
      <Loaded query={documents}>
        {({ pages }) => (
          <Rows empty={t("There are no documents to show.", "Não há documentos para mostrar.")}>
            {pages
              .flatMap(({ items }) => items)
              .map((document) => (
                <DocumentRow key={document.id} document={{ ...document, source: "" }} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={documents} />
      {editing && <SourceForm source={source} onClose={() => setEditing(false)} />}
    </Page>
  );
}

function Troubles({ source }: { source: Source }) {
  const { can } = useSession();
  const path = { name: source.name };
  const readmit = useChange(() => must(api.DELETE("/api/knowledge/sources/{name}/erased", { params: { path } })));
  return (
    <>
      {source.sync_error && (
        <Alert color="red" className="verbatim">
          {t(
            "The last sync did not finish, so nothing was deleted. It is tried again every five minutes.",
            "A última sincronização não terminou, então nada foi excluído. Ela é tentada de novo a cada cinco minutos.",
          )}
          {"\n" + source.sync_error}
        </Alert>
      )}
      {source.can_manage && source.unembedded > 0 && (
        <Alert color={source.embedding_error ? "yellow" : "blue"} className="verbatim">
          {t(
            `Passages that wait for the embedding model: ${source.unembedded}. Key words find them meanwhile.`,
            `Trechos à espera do modelo de embeddings: ${source.unembedded}. Enquanto isso, palavras-chave os encontram.`,
          )}
          {source.embedding_error && "\n" + source.embedding_error}
        </Alert>
      )}
      {source.can_manage && source.erased > 0 && (
        <Alert color="gray">
          <Group>
            <Text flex="1 1 300px">
              {t(
                `Files that were erased here on a person's request, which no sync reads again: ${source.erased}. Erase or correct the originals too.`,
                `Arquivos apagados aqui a pedido de um titular, que nenhuma sincronização lê de novo: ${source.erased}. Apague ou corrija também os originais.`,
              )}
            </Text>
            {can("configure") && (
              <Delete verb={["Read them again", "Ler de novo"]} onConfirm={() => readmit.mutate()} />
            )}
          </Group>
        </Alert>
      )}
    </>
  );
}
