import { useQuery } from "@tanstack/react-query";
import { everything, hub, must, type HubSchemas } from "../../api/client";

export type Site = HubSchemas["HubSiteView"];

/** Ingest processes tell no page of what arrives, so the fleet is read again. */
export const refetchInterval = 10_000;

export const useFleet = () =>
  useQuery({
    queryKey: ["hub", "sites"],
    queryFn: () =>
      everything((after) => must(hub.GET("/api/hub/sites", { params: { query: { after, limit: 1000 } } }))),
    refetchInterval,
  });
