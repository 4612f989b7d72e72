import { Box, Group, Loader, Pagination, Paper, SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api, must, type Schemas } from "../../api/client";
import { t } from "../../i18n";
import { plain } from "../../words";
import type { Extraction } from "./words";

type Place = Schemas["FieldsPlace"];
type Word = Schemas["DocumentBox"];

const squeezed = (text: string) => plain(text).replace(/[^\p{L}\p{N}]/gu, "");

/** Finds on the picture what stands at a place of the text. Where the two count its repeats alike, only that one is marked. */
function wordsAt(words: Word[], lines: string[], { line, column, length }: Place) {
  const letters = Array.from(lines[line] ?? "");
  const wanted = squeezed(letters.slice(column, column + length).join(""));
  const rows: Word[][] = [];
  for (const word of words.toSorted((a, b) => a.top + a.height / 2 - b.top - b.height / 2)) {
    const row = rows.at(-1);
    if (row?.[0] && word.top + word.height / 2 < row[0].top + row[0].height) row.push(word);
    else rows.push([word]);
  }
  const found = rows.flatMap((row) => {
    const owners = row
      .toSorted((a, b) => a.left - b.left)
      .flatMap((word) => Array<Word>(squeezed(word.text).length).fill(word));
    const text = [...new Set(owners)].map((word) => squeezed(word.text)).join("");
    return wanted
      ? [...text.matchAll(new RegExp(wanted, "g"))].map(({ index }) => owners.slice(index, index + wanted.length))
      : [];
  });
  const repeats = (texts: string[]) => texts.reduce((sum, text) => sum + squeezed(text).split(wanted).length - 1, 0);
  const own = found[repeats([...lines.slice(0, line), letters.slice(0, column).join("")])];
  return [...new Set(own && repeats(lines) === found.length ? own : found.flat())];
}

/** A document's pages, as pictures where it has them, with one place marked. */
export function Sheet({
  extraction: { id, task, first_page, last_page, source },
  place,
}: {
  extraction: Extraction;
  place?: Place;
}) {
  const [turned, setTurned] = useState<{ page: number; from?: Place }>();
  const [chosen, setChosen] = useState<string>();
  const page = (turned && turned.from === place ? turned.page : place?.page) ?? first_page;
  const lines = source?.pages[page - first_page]?.split("\n") ?? [];
  const here = place?.page === page ? place : undefined;
  const picture = useQuery({
    queryKey: ["page", id, page],
    staleTime: "static",
    queryFn: () =>
      must(
        api.GET("/api/tasks/{id}/extractions/{extraction}/pages/{page}", {
          params: { path: { id: task, extraction: id, page } },
        }),
      ),
  });
  const { jpeg, words = [] } = picture.data ?? {};
  const marked = here ? wordsAt(words, lines, here) : [];
  // A value that cannot be found on the picture is shown in the text.
  const view = chosen ?? (here && marked.length === 0 ? "text" : "picture");
  const pictured = !!jpeg && view === "picture";
  const frame = useRef<HTMLDivElement>(null);
  const reveal = () => {
    const [box, mark] = [
      frame.current?.getBoundingClientRect(),
      frame.current?.querySelector("mark")?.getBoundingClientRect(),
    ];
    if (box && mark) frame.current?.scrollBy(mark.left - box.left - box.width / 2, mark.top - box.top - box.height / 2);
  };
  useEffect(reveal, [here, pictured]);
  return (
    <div className="sheet">
      <Group gap="xs" mb="xs" mih={30}>
        {picture.isPending && <Loader size="xs" aria-label={t("Drawing the page", "Desenhando a página")} />}
        {jpeg && (
          <SegmentedControl
            size="xs"
            value={view}
            onChange={setChosen}
            data={[
              { value: "picture", label: "Original" },
              { value: "text", label: t("As it was read", "Como foi lido") },
            ]}
          />
        )}
        {last_page > first_page && (
          <Pagination
            size="sm"
            ml="auto"
            withControls={false}
            startValue={first_page}
            total={last_page}
            value={page}
            onChange={(next) => setTurned({ page: next, from: place })}
          />
        )}
      </Group>
      <Paper
        ref={frame}
        className="sheet-frame"
        tabIndex={0}
        role="region"
        aria-label={t("The document", "O documento")}
      >
        {pictured ? (
          <Box pos="relative">
            <img src={`data:image/jpeg;base64,${jpeg}`} alt={t(`Page ${page}`, `Página ${page}`)} onLoad={reveal} />
            {marked.map(({ left, top, width, height }, i) => (
              <mark
                key={i}
                style={{
                  left: `${left * 100}%`,
                  top: `${top * 100}%`,
                  width: `${width * 100}%`,
                  height: `${height * 100}%`,
                }}
              />
            ))}
          </Box>
        ) : (
          <pre>{here ? <Marked lines={lines} place={here} /> : lines.join("\n")}</pre>
        )}
      </Paper>
    </div>
  );
}

function Marked({ lines, place: { line, column, length } }: { lines: string[]; place: Place }) {
  const letters = Array.from(lines[line] ?? "");
  return (
    <>
      {[...lines.slice(0, line), letters.slice(0, column).join("")].join("\n")}
      <mark>{letters.slice(column, column + length).join("")}</mark>
      {[letters.slice(column + length).join(""), ...lines.slice(line + 1)].join("\n")}
    </>
  );
}
