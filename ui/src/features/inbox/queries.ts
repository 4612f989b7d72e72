import { api, must, usePages } from "../../api/client";

export const useMyDecisions = () =>
  usePages(["task", "decisions"], (after) =>
    must(api.GET("/api/decisions", { params: { query: { mine: true, after } } })),
  );
