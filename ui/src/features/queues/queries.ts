import { useQuery } from "@tanstack/react-query";
import { api, everything, must, type Schemas } from "../../api/client";

export type Queue = Schemas["QueuesView"];

/** Their figures change with their items. */
export const useQueues = () =>
  useQuery({
    queryKey: ["work_item", "queues"],
    queryFn: () => everything((after) => must(api.GET("/api/queues", { params: { query: { after } } }))),
  });
