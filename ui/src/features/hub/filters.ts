import { useSearchParams } from "react-router";

/** Filters that the address remembers, so that they can be linked to and come back with the page. */
export function useFilters<Name extends string>(...names: Name[]) {
  const [query, setQuery] = useSearchParams();
  const filters = Object.fromEntries(names.map((name) => [name, query.get(name) ?? ""])) as Record<Name, string>;
  const set = (changes: Partial<Record<Name, string>>) =>
    setQuery(
      Object.entries<string>({ ...filters, ...changes }).filter(([, value]) => value),
      { replace: true },
    );
  return [filters, set] as const;
}
