import { useQuery } from "@tanstack/react-query";
import { api, must, usePages } from "../../api/client";

// A memo changes, appears and goes with an event about its task.

export const useMemoOf = (id: string) =>
  useQuery({
    queryKey: ["task", "memo", id],
    queryFn: () => must(api.GET("/api/memos/{id}", { params: { path: { id } } })),
  });

export const useMemos = (filter: { employee?: string; task?: string; pending?: boolean }) =>
  usePages(["task", "memos", filter], (after) =>
    must(api.GET("/api/memos", { params: { query: { ...filter, after } } })),
  );
