import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";
import { definitionOf, inputsByName, type Sheet } from "./sheet";

export type Outcome = Schemas["CalculatorsOutcome"];

/** What the server makes of a sheet, as it is typed. */
export function usePreview(sheet: Sheet) {
  const sketch = { calculator: definitionOf(sheet), inputs: inputsByName(sheet, sheet.tried) };
  const [asked] = useDebouncedValue(JSON.stringify(sketch), 120);
  return useQuery({
    queryKey: ["preview", asked],
    queryFn: ({ signal }) =>
      must(api.POST("/api/calculator-preview", { body: JSON.parse(asked) as typeof sketch, signal })),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 10_000,
  });
}

export const problemAt = (outcome: Outcome | undefined, field: string) =>
  outcome?.problems.find((problem) => problem.field === field);
