import { useQuery } from "@tanstack/react-query";
import { api, must, usePages } from "../../api/client";

export const useNotices = () =>
  usePages(["notice"], (after) => must(api.GET("/api/notices", { params: { query: { after, limit: 15 } } })));

// No event tells of a single message, which would show when private work goes on.
export const useMailStatus = () =>
  useQuery({
    queryKey: ["mail", "status"],
    queryFn: () => must(api.GET("/api/mail/status")),
    staleTime: 0,
    refetchInterval: 10_000,
  });
