import { Alert, Image, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { Code } from "../../components/Code";
import { Loaded } from "../../components/Loaded";
import { Markdown } from "../../components/Markdown";
import { t } from "../../i18n";
import { base64, fetchFile } from "./bytes";

type File = { task: string; name: string; version: number };

/** A version never changes, and showing it may be costly, so it is fetched once. */
const useOnce = <T,>(view: string, file: File, queryFn: (context: { signal: AbortSignal }) => Promise<T>) =>
  useQuery({ queryKey: ["preview", view, file], queryFn, staleTime: "static", gcTime: 60_000 });

const paramsOf = ({ task, name, version }: File) => ({ path: { id: task, name }, query: { version } });

const extension = (name: string) => name.slice(name.lastIndexOf(".") + 1).toLowerCase();

const Rest = () => (
  <Text c="dimmed" ta="center">
    {t("This is the start. Download the file for the rest.", "Este é o começo. Baixe o arquivo para ver o resto.")}
  </Text>
);

export function AsText(file: File) {
  const query = useOnce("text", file, ({ signal }) =>
    must(api.GET("/api/tasks/{id}/files/{name}/preview", { params: paramsOf(file), signal })),
  );
  return (
    <Loaded query={query}>
      {({ text, markdown, notes, cut }) => (
        <Stack gap="sm">
          {notes.length > 0 && <Alert py="xs">{notes.join(" ")}</Alert>}
          {!text && <Text c="dimmed">{t("The file has no text.", "O arquivo não tem texto.")}</Text>}
          {text &&
            (markdown ? (
              <Markdown>{text.replace(/^<!-- (page|slide) \d+ -->$/gm, "---")}</Markdown>
            ) : (
              <Code aligned>{text}</Code>
            ))}
          {cut && <Rest />}
        </Stack>
      )}
    </Loaded>
  );
}

function AsPages(file: File) {
  const query = useOnce("pages", file, ({ signal }) =>
    must(api.GET("/api/tasks/{id}/files/{name}/pages", { params: paramsOf(file), signal })),
  );
  return (
    <Loaded query={query}>
      {({ pages, cut }) =>
        pages.length === 0 ? (
          <AsText {...file} />
        ) : (
          <Stack className="quiet" p="sm" bdrs="md">
            {pages.map((page, i) => (
              <Image key={i} src={`data:image/jpeg;base64,${page}`} alt={`${t("Page", "Página")} ${i + 1}`} />
            ))}
            {cut && <Rest />}
          </Stack>
        )
      }
    </Loaded>
  );
}

// A data address has no origin, so an SVG's scripts could not act as ours even in a tab of its own.
function AsPicture(file: File) {
  const query = useOnce("picture", file, async () =>
    base64(await fetchFile(file.task, file.name, file.version), file.name),
  );
  const type = extension(file.name) === "svg" ? "svg+xml" : "png";
  return (
    <Loaded query={query}>
      {(picture) => (
        <Image src={`data:image/${type};base64,${picture}`} alt={file.name} w="auto" maw="100%" mx="auto" />
      )}
    </Loaded>
  );
}

/**
 * The frame has no origin, and it inherits our content policy, which runs no inline script and fetches from nowhere else.
 * What that policy does not govern is removed. Our own script then draws a dashboard from its data.
 */
function confined(html: string) {
  const page = new DOMParser().parseFromString(html, "text/html");
  page
    .querySelectorAll(
      "script:not([type='application/json']), meta, base, link, iframe, object, embed, template, noscript",
    )
    .forEach((element) => element.remove());
  page
    .querySelectorAll("a, area")
    .forEach((link) => link.getAttribute("href")?.startsWith("#") || link.removeAttribute("href"));
  return `<!doctype html>${page.documentElement.outerHTML}<script src="/dashboard.js"></script>`;
}

function AsWebPage(file: File) {
  const query = useOnce("html", file, async () =>
    confined(await (await fetchFile(file.task, file.name, file.version)).text()),
  );
  return (
    <Loaded query={query}>
      {(html) => <iframe className="web-page" sandbox="allow-scripts" srcDoc={html} title={file.name} />}
    </Loaded>
  );
}

const looks = [
  { extensions: ["pdf", "docx", "pptx"], View: AsPages },
  { extensions: ["png", "jpg", "jpeg", "gif", "webp", "bmp", "svg"], View: AsPicture },
  { extensions: ["html", "htm"], View: AsWebPage },
];

/** The view that shows a file as it looks, where its text does not. */
export const looksOf = (name: string) => looks.find(({ extensions }) => extensions.includes(extension(name)));
