import { useQuery } from "@tanstack/react-query";
import { everything, hub, must } from "../../api/client";

export const useProposals = () =>
  useQuery({
    queryKey: ["hub", "policy-proposals"],
    queryFn: () => everything((after) => must(hub.GET("/api/hub/policy-proposals", { params: { query: { after } } }))),
  });
