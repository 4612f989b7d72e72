import type { Nodes, Root } from "mdast";
import type { Plugin } from "unified";

/** Keeps Markdown from changing figures: 2*150*3 is not emphasis, a backslash is a backslash, and a list keeps its numbers. */
export const faithful: Plugin<[], Root> = function () {
  const data = this.data() as { micromarkExtensions?: unknown[] };
  (data.micromarkExtensions ??= []).push({ disable: { null: ["characterEscape"] } });

  const restore = (node: Nodes, source: string) => {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    const written = source.slice(start, end);
    const inFormula = /[\p{L}\p{N})]/u.test(source.charAt(start - 1)) || /[\p{N}(]/u.test(source.charAt(end));
    if ((node.type === "emphasis" || node.type === "strong") && inFormula) {
      Object.assign(node, { type: "text", value: written });
      Reflect.deleteProperty(node, "children");
    } else if ("children" in node) {
      if (node.type === "listItem" && /^\d/.test(written))
        node.data = { hProperties: { value: String(parseInt(written)) } };
      node.children.forEach((child) => restore(child, source));
    }
  };
  return (tree, file) => restore(tree, String(file));
};
