import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { at, type Project } from "../projects/queries";

export const useAutonomy = (project: Project) =>
  useQuery({
    queryKey: ["project_autonomy", project.id],
    queryFn: () => must(api.GET("/api/projects/{slug}/autonomy", { params: at(project) })),
    enabled: project.readable,
  });
