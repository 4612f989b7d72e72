import { Box, Button, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Link } from "react-router";
import { useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { Marks, Spending } from "./Marks";
import { ProjectForm, useTeamChoices } from "./ProjectForm";
import { nameOf, useProjects } from "./queries";

export function Projects() {
  const name = useNames();
  const [open, dialog] = useDisclosure();
  const starts = useTeamChoices().length > 0;
  return (
    <Stack gap="xs">
      {starts && (
        <Button size="xs" ml="auto" onClick={dialog.open}>
          {t("New project", "Novo projeto")}
        </Button>
      )}
      <Loaded query={useProjects("task")}>
        {(projects) => (
          <Rows
            empty={
              starts
                ? t(
                    "No projects yet. Make one to give related tasks a budget, or to keep them to a few people.",
                    "Ainda não há projetos. Crie um para dar um orçamento a tarefas afins, ou para restringi-las a poucas pessoas.",
                  )
                : t(
                    "You are in no project. A team's maintainer can make one.",
                    "Você não está em nenhum projeto. Um mantenedor de equipe pode criar um.",
                  )
            }
          >
            {projects.map((project) => (
              <Link key={project.id} to={`/projects/${project.id}`} className="row">
                <Group justify="space-between">
                  <Box flex="1 1 240px" miw={0}>
                    <Group gap={8}>
                      <Text fw={600} truncate>
                        {nameOf(project)}
                      </Text>
                      <Marks project={project} />
                    </Group>
                    <Text c="dimmed" truncate>
                      {[project.team, project.owner].filter(Boolean).map(name).join(" · ")}
                    </Text>
                  </Box>
                  {project.readable && (
                    <Box w={220}>
                      <Spending project={project} />
                    </Box>
                  )}
                </Group>
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
      {open && <ProjectForm onClose={dialog.close} />}
    </Stack>
  );
}
