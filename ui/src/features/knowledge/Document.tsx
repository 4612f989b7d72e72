import { Alert, Box, Button, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { api, must, useChange, usePages } from "../../api/client";
import { Delete } from "../../components/Buttons";
import { Loaded, More } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { save } from "../files/bytes";
import { Review } from "./DocumentRow";
import { Facts, pageName } from "./Facts";
import { PassageText } from "./PassageText";
import { sourcePath, type Document } from "./queries";
import { ReadersForm } from "./ReadersForm";

export default function DocumentPage() {
  const { id = "" } = useParams();
  const document = useQuery({
    queryKey: ["knowledge_source", "document", id],
    queryFn: () => must(api.GET("/api/knowledge/documents/{id}", { params: { path: { id } } })),
    staleTime: 0,
  });
  return (
    <Loaded query={document}>
      {(shown) => (
        <Page title={shown.title} about={<Facts of={shown} />} actions={<Actions document={shown} />}>
          {shown.notes && <Alert color="gray">{shown.notes}</Alert>}
          <Passages document={shown} />
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ document }: { document: Document }) {
  const [choosing, setChoosing] = useState(false);
  const navigate = useNavigate();
  const params = { path: { id: document.id } };
  const download = useChange(() => must(api.GET("/api/knowledge/documents/{id}/file", { params, parseAs: "blob" })), {
    done: (bytes) => save(document.location ?? document.title, bytes),
  });
  const remove = useChange(() => must(api.DELETE("/api/knowledge/documents/{id}", { params })), {
    done: () => navigate(sourcePath(document.source)),
  });
  const edits = document.can_manage && document.uploaded;
  return (
    <>
      {/^https?:/.test(document.link) && (
        <Button component="a" href={document.link} target="_blank" rel="noreferrer" size="xs" variant="default">
          {t("Open the original", "Abrir o original")}
        </Button>
      )}
      {document.uploaded && document.location && (
        <Button size="xs" variant="default" loading={download.isPending} onClick={() => download.mutate()}>
          {t("Download", "Baixar")}
        </Button>
      )}
      {document.can_manage && <Review document={document} />}
      {edits && document.readers && (
        <Button size="xs" variant="default" onClick={() => setChoosing(true)}>
          {t("Readers", "Leitores")}
        </Button>
      )}
      {edits && <Delete onConfirm={() => remove.mutate()} />}
      {choosing && <ReadersForm document={document} onClose={() => setChoosing(false)} />}
    </>
  );
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "center" });

function Passages({ document: { id, date } }: { document: Document }) {
  const wanted = useSearchParams()[0].get("passage");
  const passages = usePages(["knowledge_source", "passages", id, date], (after) =>
    must(api.GET("/api/knowledge/documents/{id}/passages", { params: { path: { id }, query: { after, limit: 200 } } })),
  );
  const parts = passages.data?.pages.flatMap(({ items }) => items) ?? [];
  const { hasNextPage, isFetching, isError, fetchNextPage } = passages;
  const later = hasNextPage && !isFetching && !isError && Number(wanted) > Number(parts.at(-1)?.id);
  useEffect(() => {
    if (later) void fetchNextPage();
  }, [later, fetchNextPage]);
  const places = parts.map((part) => [part.heading, pageName(part.page)].filter(Boolean).join(" · "));
  return (
    <Loaded query={passages}>
      {() => (
        <>
          {wanted && Number(wanted) < Number(parts[0]?.id) && (
            <Alert color="yellow">
              {t(
                "The document has changed since that passage was found.",
                "O documento mudou desde que o trecho foi encontrado.",
              )}
            </Alert>
          )}
          <Paper p="xs">
            <Stack gap={0}>
              {parts.map((part, i) => (
                <Box
                  key={part.id}
                  p="xs"
                  bdrs="md"
                  {...(part.id === wanted && {
                    ref: reveal,
                    bg: "var(--mantine-color-yellow-light)",
                    "aria-current": true,
                  })}
                >
                  {places[i] !== places[i - 1] && (
                    <Text fw={600} className="verbatim">
                      {places[i]}
                    </Text>
                  )}
                  <PassageText>{part.text}</PassageText>
                </Box>
              ))}
            </Stack>
          </Paper>
          <More query={passages} />
        </>
      )}
    </Loaded>
  );
}
