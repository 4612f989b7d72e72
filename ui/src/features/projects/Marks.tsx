import { Anchor, Badge, Progress, Stack, Text } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import type { Project } from "./queries";

const MembersOnly = () => (
  <Badge color="grape" leftSection={<IconLock size={12} />}>
    {t("Members only", "Só para membros")}
  </Badge>
);

export const Marks = ({ project }: { project: Project }) => (
  <>
    {project.confidential && <MembersOnly />}
    {project.readable && project.classification !== "internal" && (
      <Badge color="gray">{classificationName(project.classification)}</Badge>
    )}
    {project.legal_hold && <Badge color="gray">{t("Legal hold", "Retenção legal")}</Badge>}
    {project.over_budget && <Badge color="yellow">{t("Budget used up", "Orçamento esgotado")}</Badge>}
  </>
);

/** The project of a task, on that task's page. */
export const InProject = ({ task }: { task: Schemas["TaskView"] }) => (
  <>
    {task.confidential && <MembersOnly />}
    {task.project_name && (
      <span>
        <Anchor component={Link} to={`/projects/${task.project_id}`} underline="always">
          {task.project_name}
        </Anchor>{" "}
        ·
      </span>
    )}
  </>
);

/** Writes an exact amount with at least its cents. */
export const withCents = (exact: string) =>
  (exact.includes(".") ? exact : `${exact}.`).replace(/\.\d?$/, (end) => end.padEnd(3, "0"));

export function Spending({ project }: { project: Project }) {
  const { money } = useFormats();
  const spent = money(withCents(project.spent));
  const budget = project.budget && money(withCents(project.budget));
  return (
    <Stack gap={4}>
      <Text c="dimmed">
        {budget ? t(`${spent} of ${budget}`, `${spent} de ${budget}`) : t(`${spent}, no limit`, `${spent}, sem limite`)}
      </Text>
      {budget && (
        <Progress
          size="sm"
          aria-label={t("Budget used", "Orçamento usado")}
          color={project.over_budget ? "yellow" : undefined}
          value={project.over_budget ? 100 : (100 * Number(project.spent)) / Number(project.budget)}
        />
      )}
    </Stack>
  );
}
