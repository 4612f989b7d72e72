import { useQuery } from "@tanstack/react-query";
import { api, everything, must } from "../../api/client";

export const useLdapStatus = (enabled = true) =>
  useQuery({ queryKey: ["directory", "status"], enabled, queryFn: () => must(api.GET("/api/ldap/status")) });

export const useLdapSettings = () => useQuery({ queryKey: ["ldap"], queryFn: () => must(api.GET("/api/ldap")) });

// Each group is a team, so the list goes stale with the teams.
export const useScimGroups = () =>
  useQuery({
    queryKey: ["team", "scim"],
    queryFn: () => everything((after) => must(api.GET("/api/scim/groups", { params: { query: { after } } }))),
  });
