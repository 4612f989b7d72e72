import { Alert, Badge, Button, Group, Paper, SimpleGrid, Tabs, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { useParams } from "react-router";
import { api, ifMatch, must, useChange } from "../../api/client";
import { useNames, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page, PageTabs } from "../../components/Page";
import { t } from "../../i18n";
import { useAutonomy } from "../maximizer/queries";
import { TaskList } from "../tasks/TaskList";
import { BreakGlass, EmergencyAccesses, OpenEmergency } from "./Emergency";
import { Marks, Spending } from "./Marks";
import { ProjectForm } from "./ProjectForm";
import { at, nameOf, type Project as View } from "./queries";

const Supervision = lazy(() => import("../maximizer/Supervision"));

export default function Project() {
  const slug = useParams().id ?? "";
  const project = useQuery({
    queryKey: ["task", "project", slug],
    queryFn: () => must(api.GET("/api/projects/{slug}", { params: { path: { slug } } })),
  });
  return <Loaded query={project}>{(view) => <Opened key={slug} project={view} />}</Loaded>;
}

function Opened({ project }: { project: View }) {
  const name = useNames();
  const { me, can } = useSession();
  const [editing, form] = useDisclosure();
  const hold = useChange(() =>
    must(
      api.PUT("/api/projects/{slug}/governance", { params: at(project), body: { legal_hold: !project.legal_hold } }),
    ),
  );
  const maximizing = useAutonomy(project).data?.mode === "maximizer";
  const [tasks, supervision] = [t("Tasks", "Tarefas"), t("Supervision", "Supervisão")];
  const about = (
    <Group gap={8} mt={4}>
      <Marks project={project} />
      {maximizing && <Badge>{t("Maximizer mode", "Modo maximizador")}</Badge>}
      <span>
        {project.team && `${name(project.team)} · `}
        {t("Owner:", "Responsável:")} {name(project.owner)}
      </span>
    </Group>
  );
  const actions = (
    <>
      {project.can_break_glass && !project.emergency_until && <BreakGlass project={project} />}
      {can("configure") && (
        <Button size="xs" variant="default" loading={hold.isPending} onClick={() => hold.mutate()}>
          {project.legal_hold
            ? t("Lift the legal hold", "Suspender a retenção legal")
            : t("Put under legal hold", "Pôr em retenção legal")}
        </Button>
      )}
      {project.can_manage && (
        <Button size="xs" variant="default" onClick={form.open}>
          {t("Edit", "Editar")}
        </Button>
      )}
    </>
  );
  const inside = project.readable || project.can_break_glass || project.owner === me.id;
  return (
    <Page title={nameOf(project)} about={about} actions={actions}>
      {project.emergency_until && <OpenEmergency project={project} until={project.emergency_until} />}
      {!project.readable && (
        <Alert>
          {project.unconfirmed.includes(me.id)
            ? t(
                "Someone else changed how you sign in. Ask a member of this project to confirm that the account is yours.",
                "Outra pessoa alterou seu acesso. Peça a um membro deste projeto que confirme que a conta é sua.",
              )
            : t(
                "Only its members can read this project's name and tasks, or change who they are.",
                "Só os membros podem ler o nome e as tarefas deste projeto, ou mudar quem participa.",
              )}
        </Alert>
      )}
      {project.can_manage && project.unconfirmed.map((id) => <Unconfirmed key={id} project={project} member={id} />)}
      {project.over_budget && (
        <Alert color="yellow">
          {t(
            "The budget is used up. Its tasks wait, and go on by themselves once it is raised.",
            "O orçamento acabou. As tarefas esperam, e continuam sozinhas quando ele for aumentado.",
          )}
        </Alert>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {project.readable && (
          <Paper p="sm">
            <Text fw={600}>{t("Spending", "Gastos")}</Text>
            <Spending project={project} />
          </Paper>
        )}
        <Paper p="sm">
          <Text fw={600}>{t("Members", "Membros")}</Text>
          <Text c="dimmed">{project.members.map(name).join(", ") || t("Only its owner", "Só o responsável")}</Text>
        </Paper>
      </SimpleGrid>
      {project.readable && (
        <PageTabs tabs={maximizing ? { supervision, tasks } : { tasks, supervision }}>
          <Tabs.Panel value="supervision">
            <Suspense>
              <Supervision project={project} />
            </Suspense>
          </Tabs.Panel>
          <Tabs.Panel value="tasks">
            <TaskList
              project={project.id}
              empty={t(
                "No tasks yet. Open an employee, and choose this project for a new task.",
                "Ainda não há tarefas. Abra um funcionário e escolha este projeto em uma nova tarefa.",
              )}
            />
          </Tabs.Panel>
        </PageTabs>
      )}
      {project.confidential && inside && <EmergencyAccesses project={project.id} />}
      {editing && <ProjectForm project={project} onClose={form.close} />}
    </Page>
  );
}

function Unconfirmed({ project, member }: { project: View; member: string }) {
  const who = useNames()(member);
  const confirm = useChange(() =>
    must(
      api.PUT("/api/projects/{slug}", {
        params: { ...at(project), header: ifMatch(project.version) },
        body: { unconfirmed: project.unconfirmed.filter((id) => id !== member) },
      }),
    ),
  );
  return (
    <Alert color="yellow">
      <Group justify="space-between">
        <Text flex="1 1 300px">
          {t(
            `Someone else reset the password or changed the address of ${who}, who reads nothing here for now. Ask them, outside Deskhand, whether the account is in their hands.`,
            `Outra pessoa redefiniu a senha ou mudou o e-mail de ${who}, que por ora não lê nada aqui. Pergunte, fora do Deskhand, se a conta está em suas mãos.`,
          )}
        </Text>
        <Button size="xs" variant="default" loading={confirm.isPending} onClick={() => confirm.mutate()}>
          {t("It is: let them back in", "Está: readmitir")}
        </Button>
      </Group>
    </Alert>
  );
}
