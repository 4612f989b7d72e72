import { useQuery } from "@tanstack/react-query";
import { api, everything, must, type Schemas } from "../../api/client";

export type Standing = Schemas["StandingView"];
export type Account = Schemas["StandingAccountView"];

// These change with a run too, and a query hears only one kind of event.
export const alsoEvery = { refetchInterval: 10_000, staleTime: 0 };

export const useStandingTasks = (employee?: string) =>
  useQuery({
    ...alsoEvery,
    queryKey: ["standing_task", "list", employee],
    queryFn: () =>
      everything((after) => must(api.GET("/api/standing-tasks", { params: { query: { employee, after } } }))),
  });

export const useAccount = (slug: string) =>
  useQuery({
    ...alsoEvery,
    queryKey: ["service_account", slug],
    queryFn: () => must(api.GET("/api/employees/{slug}/account", { params: { path: { slug } } })),
  });

export const useAttention = () =>
  useQuery({ queryKey: ["decision", "runs"], queryFn: () => must(api.GET("/api/runs/attention")) });
