import { api, ifMatch, must, usePages, type Schemas } from "../../api/client";
import type { Item, Status } from "./words";

export type ItemFilter = {
  queue?: string;
  status?: (Status | "open" | "closed")[];
  mine?: boolean;
  requested?: boolean;
};

export const useItems = (filter: ItemFilter) =>
  usePages(["work_item", "list", filter], (after) =>
    must(api.GET("/api/work-items", { params: { query: { ...filter, after } } })),
  );

/** A failed item is no longer open, and still waits for somebody. */
export const owed: ItemFilter = { mine: true, status: ["open", "failed"] };

/** An approval names the version that was on the screen. */
export const act = (item: Item, body: Schemas["MyworkAction"]) =>
  must(
    api.POST("/api/work-items/{id}", {
      params: { path: { id: item.id }, header: ifMatch(body.action === "approve" ? String(item.version) : undefined) },
      body,
    }),
  );
