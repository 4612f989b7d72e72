import { useQuery } from "@tanstack/react-query";
import { api, everything, must, type Schemas } from "../../api/client";
import { t } from "../../i18n";

export type Project = Schemas["ProjectsView"];

/** Spending follows from tasks, so a list that shows it is read again with them. */
export const useProjects = (follows: "project" | "task" = "project") =>
  useQuery({
    queryKey: [follows, "projects"],
    queryFn: () => everything((after) => must(api.GET("/api/projects", { params: { query: { after } } }))),
  });

export const nameOf = (project?: Project) =>
  project?.readable ? project.name : t("A confidential project", "Um projeto confidencial");

export const at = (project: Project) => ({ path: { slug: project.id } });
