import { useQuery } from "@tanstack/react-query";
import { api, must, useChange } from "../../api/client";

export const useHiring = () =>
  useQuery({ queryKey: ["employee", "hiring"], queryFn: () => must(api.GET("/api/hiring")) });

export const useSources = (team: string) =>
  useQuery({
    queryKey: ["employee", "sources", team],
    queryFn: () => must(api.GET("/api/sources", { params: { query: { team } } })),
  });

export const usePause = (slug: string) =>
  useChange((paused: boolean) =>
    must(api.PATCH("/api/employees/{slug}", { params: { path: { slug } }, body: { paused } })),
  );
