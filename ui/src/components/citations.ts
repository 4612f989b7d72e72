import type { Nodes, PhrasingContent, Root } from "mdast";
import type { Plugin } from "unified";

/** [1], [1, 2] or [1-3]. Four digits are a year. */
export const citation = /[[【]\^?(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)[\]】]/;

const longestRange = 20;

function numbersIn(written: string) {
  return written.split(/[,;]/).flatMap((part) => {
    const [from = 0, to = from] = part.split(/[–-]/).map(Number);
    return to >= from && to - from < longestRange
      ? Array.from({ length: to - from + 1 }, (_, i) => from + i)
      : [from, to];
  });
}

function split(text: string): PhrasingContent[] {
  return text
    .split(citation)
    .flatMap((part, i): PhrasingContent[] =>
      i % 2 === 0
        ? [{ type: "text", value: part }]
        : numbersIn(part).map((number) => ({ type: "text", value: String(number), data: { hName: "cite" } })),
    );
}

/** Makes a cite element of each number in brackets, outside code. A model cannot make one lead elsewhere. */
export const citations: Plugin<[], Root> = function () {
  const data = this.data() as { micromarkExtensions?: unknown[] };
  (data.micromarkExtensions ??= []).push({ disable: { null: ["definition"] } });

  const mark = (node: Nodes) => {
    if (!("children" in node) || node.type === "link") return;
    node.children.forEach(mark);
    const children = node.children.flatMap((child): Nodes[] => {
      const label = child.type === "link" && child.children.length === 1 && child.children[0];
      if (label && label.type === "text" && /^\[?\d{1,3}\]?$/.test(label.value))
        return split(`[${label.value.replace(/\D/g, "")}]`);
      return child.type === "text" ? split(child.value) : [child];
    });
    Object.assign(node, { children });
  };
  return mark;
};
