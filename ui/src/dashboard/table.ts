import { type Choices, collator, dataOf, element, matches, numberFormat, type View, words } from "./page";

interface Data {
  columns: { kind: string }[];
  rows: string[][] | null;
}

const pageSize = 15;

const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Sorts, searches and pages the rows that the page already has. The data gives their order. */
export function tableView(card: Element): View {
  const data = dataOf<Data>(card.querySelector("script"));
  const body = card.querySelector("tbody")!;
  const headers = [...card.querySelectorAll("th")];
  const rows = [...body.rows].map((row, index) => {
    const cells = [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ").trim());
    const values = data.rows?.[index] ?? [];
    cells.forEach((text, i) => row.cells[i]?.classList.toggle("short", text.length <= 12));
    return { row, index, cells, values, text: fold([...cells, ...values].join("\n")) };
  });
  const facets: View["facets"] = new Map();
  let choices: Choices = new Map();
  let page = 0;

  const search = element("input", { type: "search", placeholder: words.search, ariaLabel: words.search });
  const status = element("span", { role: "status" });
  const previous = element("button", { onclick: () => show(page - 1) }, words.previous);
  const next = element("button", { onclick: () => show(page + 1) }, words.next);
  search.oninput = () => show(0);
  if (rows.length > pageSize) {
    card.prepend(search);
    card.querySelector(".scroll")?.after(element("div", { className: "pager" }, status, previous, next));
  }

  function show(wanted: number) {
    page = wanted;
    const terms = fold(search.value).split(/\s+/);
    const kept = rows.filter((r) => matches(facets, choices, r.index) && terms.every((term) => r.text.includes(term)));
    const [from, to] = [page * pageSize, Math.min((page + 1) * pageSize, kept.length)];
    // The other pages stay in the table, so that it prints whole.
    kept.forEach(({ row }, i) => row.classList.toggle("other-page", i < from || i >= to));
    body.replaceChildren(...kept.map(({ row }) => row));
    const [first, last, count] = [Math.min(from + 1, to), to, kept.length].map((n) => numberFormat.format(n));
    status.textContent = `${first}–${last} ${words.of} ${count}`;
    previous.disabled = page === 0;
    next.disabled = to === kept.length;
  }

  function sort(header: Element, column: number) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    headers.forEach((other) => (other.ariaSort = null));
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const numeric = ["integer", "decimal", "float"].includes(data.columns[column]?.kind ?? "");
    // Amounts that were typed with a unit, such as "$1,200" or "5%", are text in the data.
    const amount = (text: string) =>
      numeric ? Number(text) : (Number(text.replace(/\D/g, "")) / 10 ** places(text)) * (/[-−(]/.test(text) ? -1 : 1);
    rows.sort((left, right) => {
      const [a, b] = [left.values[column] ?? "", right.values[column] ?? ""];
      if (!a || !b) return Number(!a) - Number(!b);
      return sign * ((numeric || header.matches(".n") ? amount(a) - amount(b) : 0) || collator.compare(a, b));
    });
    show(0);
  }

  headers.forEach((header, i) => {
    const name = header.textContent;
    if (!name) return;
    if (!header.matches(".n"))
      facets.set(
        name,
        rows.map(({ cells }) => cells[i] || words.blank),
      );
    header.replaceChildren(element("button", { onclick: () => sort(header, i) }, name));
  });

  return {
    card,
    facets,
    narrow(chosen) {
      choices = chosen;
      show(0);
    },
  };
}

const point = numberFormat.format(0.5).charAt(1);

const places = (text: string) => text.split(point)[1]?.replace(/\D/g, "").length ?? 0;
