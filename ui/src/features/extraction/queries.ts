import { useQuery } from "@tanstack/react-query";
import { api, everything, must } from "../../api/client";
import { useSession, useTeams } from "../../api/session";

export const useSchemas = () =>
  useQuery({
    queryKey: ["extraction_schema", "all"],
    queryFn: () =>
      everything((after) => must(api.GET("/api/extraction/schemas", { params: { query: { after, archived: true } } }))),
  });

/** The teams whose schemas the member edits, and whether they edit any. */
export function useBuilding() {
  const { me, can } = useSession();
  const admin = can("configure");
  const teams = useTeams().data?.filter(
    ({ maintainers, developers }) => admin || [...maintainers, ...developers].includes(me.id),
  );
  return {
    admin,
    teams,
    edits: (team?: string) => admin || !!teams?.some(({ id }) => team === undefined || id === team),
  };
}

export const useExtractions = (id: string) =>
  useQuery({
    queryKey: ["task", id, "extractions"],
    queryFn: () =>
      everything((after) =>
        must(api.GET("/api/tasks/{id}/extractions", { params: { path: { id }, query: { after } } })),
      ),
  });

/** The page on which a field check is made. */
export const checkPage = ({ task, arguments: shown }: { task: string; arguments?: unknown }) =>
  `/tasks/${task}/extractions/${(shown as { extraction?: string } | undefined)?.extraction ?? ""}`;
