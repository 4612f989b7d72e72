import { useQuery } from "@tanstack/react-query";
import { api, everything, must, type Schemas } from "../../api/client";
import { words } from "../../i18n";

export type Source = Schemas["KnowledgeSourceView"];
export type Document = Schemas["KnowledgeDocument"];

/** No event tells of a document, since that would tell of it to those who may not read it. Busy sources are read again soon. */
export const useKnowledgeSources = () =>
  useQuery({
    queryKey: ["knowledge_source"],
    queryFn: () => everything((after) => must(api.GET("/api/knowledge/sources", { params: { query: { after } } }))),
    refetchInterval: ({ state }) => (state.data?.some((source) => source.pending > 0) ? 1000 : 10_000),
  });

export const sourcePath = (name: string) => `/knowledge/sources/${encodeURIComponent(name)}`;

export const passagePath = ({ document, passage }: { document: string; passage: string }) =>
  `/knowledge/documents/${document}?passage=${passage}`;

export const kindName = words({
  upload: ["Uploaded files", "Arquivos enviados"],
  folder: ["A folder on the server", "Uma pasta no servidor"],
  web: ["Web pages", "Páginas da web"],
});

export const readersName = words({
  company: ["The whole company", "Toda a empresa"],
  teams: ["Some teams", "Algumas equipes"],
  inherited: ["Each document's own readers", "Os leitores de cada documento"],
});
