import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";

export const of = (id: string) => ({ params: { path: { id } } });

/** How a member signs in. */
export const useSecurity = (member: string, enabled = true) =>
  useQuery({
    queryKey: ["signin", "security", member],
    queryFn: () => must(api.GET("/api/members/{id}/security", of(member))),
    staleTime: 0,
    enabled,
  });
