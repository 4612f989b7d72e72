import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";

// No event tells of a single message, which would show when private work goes on.
export const useMailStatus = () =>
  useQuery({
    queryKey: ["mail", "status"],
    queryFn: () => must(api.GET("/api/mail/status")),
    staleTime: 0,
    refetchInterval: 10_000,
  });
