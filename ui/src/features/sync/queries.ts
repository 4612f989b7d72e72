import { useQuery } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";

export type Sync = Schemas["SiteSync"];

/** No event tells of a receipt, so the link is read again. */
export const useSync = (refetchInterval: number, enabled = true) =>
  useQuery({ queryKey: ["sync"], queryFn: () => must(api.GET("/api/sync")), staleTime: 0, refetchInterval, enabled });
