import { useQuery } from "@tanstack/react-query";
import { everything, hub, must, usePages, type HubSchemas } from "../../api/client";

export type Site = HubSchemas["HubSiteView"];

/** No event tells of what sites send, so the fleet is read again. */
export const refetchInterval = 10_000;

export const useFleet = () =>
  useQuery({
    queryKey: ["hub", "sites"],
    queryFn: () => everything((after) => must(hub.GET("/api/hub/sites", { params: { query: { after } } }))),
    refetchInterval,
  });

export const useHub = () =>
  useQuery({ queryKey: ["hub", "status"], queryFn: () => must(hub.GET("/api/hub")), refetchInterval });

export const useAlerts = (query: { site?: string; open?: boolean }, enabled = true) =>
  usePages(
    ["hub", "alerts", query],
    (after) => must(hub.GET("/api/hub/alerts", { params: { query: { ...query, after } } })),
    {
      refetchInterval,
      enabled,
    },
  );

export const groupsOf = (sites: Site[] = []) => [...new Set(sites.flatMap(({ groups }) => groups))].sort();
