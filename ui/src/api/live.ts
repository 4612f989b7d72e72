import { useDocumentVisibility } from "@mantine/hooks";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { createContext, useEffect, useRef, useState } from "react";
import { pocketbase, queries } from "./client";

type Change = { sequence: number; kind: string; task?: string; text?: string };

/** The answer that the open task's model is writing. */
export const Draft = createContext("");

const retryMillis = 1500;
const gatherMillis = 120;

const stale = new Set<string>();

/** Reloads what a burst of events made stale, once. A reload that is under way finishes first. */
async function refresh(kind: string) {
  const idle = stale.size === 0;
  stale.add(kind);
  while (idle && stale.size > 0) {
    await new Promise((resolve) => setTimeout(resolve, gatherMillis));
    const kinds = [...stale];
    stale.clear();
    stale.add("");
    await Promise.all(kinds.map((each) => queries.invalidateQueries(each === "reset" ? {} : { queryKey: [each] })));
    stale.delete("");
  }
}

/** Follows the site's events while the page is in view, and catches up after a lost connection. */
export function useLive(task = "0") {
  const [draft, setDraft] = useState({ task, text: "" });
  const [connected, setConnected] = useState(true);
  const after = useRef(0);
  // A browser allows six connections to a host, so a hidden tab gives its own back.
  const visible = useDocumentVisibility() === "visible";

  useEffect(() => {
    if (!visible) return;
    const abort = new AbortController();
    const listen = async () => {
      const headers = { Authorization: pocketbase.authStore.token };
      const response = await fetch(`/api/events?after=${after.current}&task=${task}`, {
        headers,
        signal: abort.signal,
      });
      if (response.status === 401) pocketbase.authStore.clear();
      if (!response.ok || !response.body) return;
      setConnected(true);
      setDraft({ task, text: "" });
      const events = response.body
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      for (let next = await events.read(); !next.done; next = await events.read()) {
        const change = JSON.parse(next.value.data) as Change;
        after.current = change.sequence;
        if (change.kind !== "draft") {
          // Who may see and decide what, and each employee's status, follow from these.
          void refresh(
            ["member", "role", "team", "workspace", "project", "site"].includes(change.kind) ? "reset" : change.kind,
          );
          if (["model", "http_tool", "knowledge_source"].includes(change.kind)) void refresh("employee");
          if (change.kind === "queue") void refresh("work_item");
        } else if (change.text) {
          setDraft({ task, text: change.text });
        } else {
          // The draft stays until the finished turn is there to replace it.
          await queries.invalidateQueries({ queryKey: ["task", task] });
          setDraft({ task, text: "" });
        }
      }
    };
    void (async () => {
      for (await listen().catch(() => {}); !abort.signal.aborted; await listen().catch(() => {})) {
        setConnected(false);
        await new Promise((resolve) => setTimeout(resolve, retryMillis));
      }
    })();
    return () => abort.abort();
  }, [task, visible]);

  return { connected, draft: draft.task === task ? draft.text : "" };
}
