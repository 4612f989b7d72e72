/** What the writer of the page, app/formats/report/html.go, tells the script. */
interface Settings {
  words: Record<"blank" | "all" | "filters" | "unfiltered" | "search" | "previous" | "next" | "of", string>;
  /** A language that writes numbers as the site does. */
  numbers: string;
  colours: string[];
}

/** The chosen value of each filtered column. */
export type Choices = Map<string, string>;

/** A chart or a table, as the filters see it. */
export interface View {
  card: Element;
  /** The shown values of each column that names things. */
  facets: Map<string, string[]>;
  narrow(choices: Choices): void;
}

export const dataOf = <T>(script: Element | null) => JSON.parse(script?.textContent ?? "") as T;

export const { words, numbers, colours } = dataOf<Settings>(document.getElementById("settings"));

export const numberFormat = new Intl.NumberFormat(numbers, { maximumSignificantDigits: 15 });

export const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** Whether a row has every chosen value, in the columns that it has. */
export const matches = (facets: View["facets"], choices: Choices, row: number) =>
  [...choices].every(([column, value]) => (facets.get(column)?.[row] ?? value) === value);
