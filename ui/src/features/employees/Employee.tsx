import { Alert, Button, Stack, Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "react-router";
import { api, must, useChange } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { TaskList } from "../tasks/TaskList";
import { Workspace } from "../workspace/Workspace";
import { Authority } from "./Authority";
import { Standing } from "./Employees";
import { NewTask } from "./NewTask";
import { Settings } from "./Settings";

export default function Employee() {
  const slug = useParams().slug ?? "";
  const params = { path: { slug } };
  const query = useQuery({
    queryKey: ["employee", slug],
    queryFn: () => must(api.GET("/api/employees/{slug}", { params })),
  });
  const pause = useChange((paused: boolean) => must(api.PATCH("/api/employees/{slug}", { params, body: { paused } })));
  return (
    <Loaded query={query}>
      {(employee) => (
        <Page
          title={employee.name}
          about={
            <Stack gap={6}>
              {employee.description}
              <Standing employee={employee} />
            </Stack>
          }
          actions={
            employee.can_manage && (
              <Button size="xs" variant="default" onClick={() => pause.mutate(!employee.paused)}>
                {employee.paused ? t("Resume", "Retomar") : t("Pause", "Pausar")}
              </Button>
            )
          }
        >
          <Tabs defaultValue="work" keepMounted={false}>
            <Tabs.List mb="md">
              <Tabs.Tab value="work">{t("Work", "Trabalho")}</Tabs.Tab>
              <Tabs.Tab value="files">{t("Files", "Arquivos")}</Tabs.Tab>
              {employee.can_manage && (
                <>
                  <Tabs.Tab value="authority">{t("Authority", "Alçada")}</Tabs.Tab>
                  <Tabs.Tab value="settings">{t("Settings", "Configurações")}</Tabs.Tab>
                </>
              )}
            </Tabs.List>
            <Tabs.Panel value="work" keepMounted>
              <Stack>
                {employee.paused && (
                  <Alert color="yellow">
                    {t(
                      "Paused: it takes no new work, and its tasks wait.",
                      "Pausado: não aceita trabalho novo, e suas tarefas esperam.",
                    )}
                  </Alert>
                )}
                {employee.can_use && !employee.paused && <NewTask employee={employee} />}
                <TaskList
                  employee={slug}
                  empty={t("Its tasks will be listed here.", "As tarefas dele aparecerão aqui.")}
                />
              </Stack>
            </Tabs.Panel>
            <Tabs.Panel value="files">
              <Workspace
                place={{ slug }}
                top={t("Files", "Arquivos")}
                empty={t(
                  "Nothing yet. Ask it to keep a file in its home, and later tasks can use it.",
                  "Nada ainda. Peça que ele guarde um arquivo na pasta pessoal, e as próximas tarefas poderão usá-lo.",
                )}
              />
            </Tabs.Panel>
            <Tabs.Panel value="authority">
              <Authority key={employee.version} employee={employee} />
            </Tabs.Panel>
            <Tabs.Panel value="settings">
              <Settings key={employee.version} employee={employee} />
            </Tabs.Panel>
          </Tabs>
        </Page>
      )}
    </Loaded>
  );
}
