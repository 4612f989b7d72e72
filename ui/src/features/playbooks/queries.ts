import { useQuery } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";

export type Playbook = Schemas["PlaybooksPlaybook"];
export type Step = Schemas["PlaybooksStep"];
export type Summary = Schemas["PlaybooksSummary"];
export type Board = Schemas["PlaybooksBoard"];
export type Stage = Schemas["PlaybooksStage"];

/** Lateness grows with the clock, of which no event tells. */
export const everyMinute = { refetchInterval: 60_000 };

export const usePlaybook = (name: string) =>
  useQuery({
    queryKey: ["playbook", "one", name],
    queryFn: () => must(api.GET("/api/playbooks/{name}", { params: { path: { name } } })),
  });
