import { api, must, usePages } from "../../api/client";

export const useMyDecisions = () =>
  usePages(["decision", "mine"], (after) =>
    must(api.GET("/api/decisions", { params: { query: { mine: true, after } } })),
  );
