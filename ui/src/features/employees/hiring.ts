import { useSession, useTeams } from "../../api/session";

/** Whom the member may hire for. */
export function useHiring() {
  const { me, can } = useSession();
  const privately = can("change");
  return { privately, teams: useTeams().data?.filter((team) => privately || team.maintainers.includes(me.id)) ?? [] };
}
