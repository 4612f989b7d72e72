import { type Choices, collator, element, type View, words } from "./page";

const maxFilters = 6;
const maxOptions = 60;

/** The columns with few values that each stand for several rows, or that several views share. */
function categories(views: View[]) {
  const columns = new Map<string, string[]>();
  for (const [column, values] of views.flatMap((view) => [...view.facets])) {
    columns.set(column, (columns.get(column) ?? []).concat(values));
  }
  return [...columns]
    .map(([column, values]) => ({ column, count: values.length, options: [...new Set(values)] }))
    .filter(({ count, options }) => options.length > 1 && options.length <= maxOptions && options.length < count)
    .slice(0, maxFilters);
}

export function addFilters(views: View[]) {
  const choices: Choices = new Map();
  const notes = views.map(({ card }) => card.appendChild(element("p", { className: "note", hidden: true })));

  function apply() {
    views.forEach((view, i) => {
      view.narrow(choices);
      // A total that a filter cannot reach must not pass for a filtered one.
      const missing = [...choices.keys()].filter((column) => !view.facets.has(column));
      Object.assign(notes[i]!, { hidden: !missing.length, textContent: `${words.unfiltered}: ${missing.join(", ")}` });
    });
  }

  const filters = categories(views).map(({ column, options }) => {
    const select = element("select", { name: column }, new Option(words.all, ""));
    select.append(...options.sort(collator.compare).map((value) => new Option(value, value)));
    select.onchange = () => {
      if (select.value) choices.set(column, select.value);
      else choices.delete(column);
      apply();
    };
    return element("label", {}, column, select);
  });
  if (filters.length) {
    const bar = element("div", { className: "filters", role: "group", ariaLabel: words.filters }, ...filters);
    document.querySelector("main")?.prepend(bar);
  }
  apply();
}
