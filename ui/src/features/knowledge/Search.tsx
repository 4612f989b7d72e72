import { Alert, Button, Checkbox, Group, Mark, Select, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { api, must, type Schemas } from "../../api/client";
import { Loaded, Rows } from "../../components/Loaded";
import { t, words } from "../../i18n";
import { Facts } from "./Facts";
import { passagePath, useKnowledgeSources } from "./queries";

const periodName = words({
  30: ["In the last 30 days", "Nos últimos 30 dias"],
  90: ["In the last 90 days", "Nos últimos 90 dias"],
  365: ["In the last year", "No último ano"],
});

const daysAgo = (days: string) => new Date(Date.now() - Number(days) * 86_400_000).toISOString().slice(0, 10);

const [pageSize, mostHits, excerptLength] = [20, 200, 320];

export function Search() {
  // The address holds the search only once a result is opened, so that Back returns to it.
  const [address, setAddress] = useSearchParams();
  const [filters, setFilters] = useState({ q: "", source: "", days: "", current: "", ...Object.fromEntries(address) });
  const [entered, setEntered] = useState("");
  const [limit, setLimit] = useState(pageSize);
  const [typed] = useDebouncedValue(filters.q, 120);
  const typing = entered !== filters.q;
  const q = typing ? typed : entered;
  const { source, days, current } = filters;
  const sources = useKnowledgeSources().data;
  const hits = useQuery({
    queryKey: ["knowledge_search", q, typing, source, days, current, limit],
    enabled: q.trim() !== "",
    placeholderData: keepPreviousData,
    // Each whole search that finds nothing counts toward a gap, so none is repeated unasked. None is kept either.
    refetchOnWindowFocus: false,
    gcTime: 0,
    queryFn({ signal }) {
      const narrowed = { source: source || undefined, since: days ? daysAgo(days) : undefined, current: !!current };
      const query = { q, typing, limit, highlight: true, ...narrowed };
      return must(api.GET("/api/knowledge/search", { params: { query }, signal }));
    },
  });
  const set = (change: Partial<typeof filters>) => {
    setFilters({ ...filters, ...change });
    setLimit(pageSize);
  };
  return (
    <Stack gap="sm">
      <form
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          setEntered(filters.q);
        }}
      >
        <TextInput
          type="search"
          size="md"
          autoFocus
          maxLength={2000}
          aria-label={t("Question or key words", "Pergunta ou palavras-chave")}
          placeholder={t("Ask a question, or type key words", "Faça uma pergunta ou digite palavras-chave")}
          leftSection={<IconSearch size={17} />}
          value={filters.q}
          onChange={(event) => set({ q: event.currentTarget.value })}
        />
      </form>
      <Group gap="xs">
        <Select
          size="xs"
          aria-label={t("Source", "Fonte")}
          data={[
            { value: "", label: t("Every source", "Todas as fontes") },
            ...(sources ?? []).map(({ name }) => name),
          ]}
          value={source}
          onChange={(name) => set({ source: name ?? "" })}
        />
        <Select
          size="xs"
          aria-label={t("Changed", "Alterado")}
          data={[{ value: "", label: t("Changed at any time", "Alterado em qualquer data") }, ...periodName.options()]}
          value={days}
          onChange={(period) => set({ days: period ?? "" })}
        />
        <Checkbox
          size="xs"
          label={t("Hide outdated", "Ocultar desatualizados")}
          checked={!!current}
          onChange={() => set({ current: current ? "" : "yes" })}
        />
      </Group>
      {filters.q.trim() === "" ? (
        <Rows
          empty={
            sources?.length === 0
              ? t(
                  "There is nothing to search yet. Admins and teams' maintainers add documents under Sources.",
                  "Ainda não há o que buscar. Admins e mantenedores de equipes adicionam documentos em Fontes.",
                )
              : t("Results appear as you type.", "Os resultados aparecem enquanto você digita.")
          }
        >
          {[]}
        </Rows>
      ) : (
        <Loaded query={hits}>
          {({ items, rebuilding }) => (
            <>
              {rebuilding && (
                <Alert color="yellow" py="xs">
                  {t(
                    "The index is being rebuilt, so passages may be missing.",
                    "O índice está sendo reconstruído, então podem faltar trechos.",
                  )}
                </Alert>
              )}
              <Rows empty={t("Nothing was found. Try other words.", "Nada foi encontrado. Tente outras palavras.")}>
                {items.map((hit) => (
                  <Found key={hit.passage} hit={hit} onOpen={() => setAddress(filters, { replace: true })} />
                ))}
              </Rows>
              {items.length === limit && limit < mostHits && (
                <Button variant="subtle" onClick={() => setLimit(limit + pageSize)}>
                  {t("Show more", "Mostrar mais")}
                </Button>
              )}
            </>
          )}
        </Loaded>
      )}
      <Text c="dimmed" size="xs">
        {t(
          "Press Enter to search for the whole question. If that finds no answer, those who look after the sources see the question, but not who asked.",
          "Tecle Enter para buscar a pergunta inteira. Se não houver resposta, quem cuida das fontes vê a pergunta, mas não quem perguntou.",
        )}
      </Text>
    </Stack>
  );
}

function Found({ hit, onOpen }: { hit: Schemas["KnowledgeHit"]; onOpen: () => void }) {
  const { text, marks = [] } = hit;
  const crowd = (from: number) =>
    marks.filter(([start = 0]) => start >= from && start < from + excerptLength / 2).length;
  const [best = 0] = marks.map(([start = 0]) => start).toSorted((a, b) => crowd(b) - crowd(a));
  const from = best < excerptLength / 2 ? 0 : best - 60 + text.slice(best - 60, best).search(/(?<=\s)|$/);
  return (
    <Link to={passagePath(hit)} className="row" onClick={onOpen}>
      <Text fw={600} className="verbatim">
        <Marked text={hit.title} marks={hit.title_marks} />
      </Text>
      <Facts of={hit} />
      <Text mt={4} style={{ overflowWrap: "anywhere" }}>
        <Marked text={text} marks={marks} from={from} to={from + excerptLength} />
      </Text>
    </Link>
  );
}

type MarkedProps = { text: string; marks?: number[][]; from?: number; to?: number };

function Marked({ text, marks = [], from = 0, to = text.length }: MarkedProps) {
  const edges = [from, ...marks.filter(([start = 0, end = 0]) => start >= from && end <= to).flat(), to];
  const parts = edges.slice(1).map((end, i) => text.slice(edges[i], end));
  return (
    <>
      {from > 0 && "… "}
      {parts.map((part, i) => (i % 2 === 1 ? <Mark key={i}>{part}</Mark> : part))}
      {to < text.length && " …"}
    </>
  );
}
