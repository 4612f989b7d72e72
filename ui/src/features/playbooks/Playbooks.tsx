import { Box, Button, Group, Stack, Switch, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { useScheduleLabel } from "../schedules/words";
import { Runs } from "./Runs";
import { useWritersTeams } from "./values";

export function Playbooks() {
  const [archived, setArchived] = useState(false);
  const playbooks = usePages(["playbook", "all", archived], (after) =>
    must(api.GET("/api/playbooks", { params: { query: { after, archived } } })),
  );
  const writes = !!useWritersTeams()?.length;
  const nameOf = useNames();
  const label = useScheduleLabel();
  const none = writes
    ? t(
        "No playbooks yet. Write down a process that recurs, such as the month-end close, as steps with owners and deadlines.",
        "Ainda não há playbooks. Descreva um processo recorrente, como o fechamento do mês, em etapas com responsáveis e prazos.",
      )
    : t(
        "Your teams have no playbooks. A team's maintainer or developer can write one.",
        "Suas equipes não têm playbooks. Um mantenedor ou desenvolvedor da equipe pode criar um.",
      );
  return (
    <Stack gap="xs">
      <Group justify="flex-end">
        <Switch
          size="xs"
          label={t("Archived", "Arquivados")}
          checked={archived}
          onChange={(event) => setArchived(event.currentTarget.checked)}
        />
        {writes && (
          <Button size="xs" component={Link} to="/new-playbook">
            {t("New playbook", "Novo playbook")}
          </Button>
        )}
      </Group>
      <Loaded query={playbooks}>
        {({ pages }) => (
          <Rows empty={archived ? t("No playbook is archived.", "Nenhum playbook está arquivado.") : none}>
            {pages
              .flatMap(({ items }) => items)
              .map((playbook) => (
                <Link key={playbook.id} to={`/playbooks/${playbook.name}`} className="row">
                  <Text fw={600} truncate>
                    {playbook.title}
                  </Text>
                  <Text c="dimmed" size="xs" truncate>
                    {nameOf(playbook.team)} · {t("Steps", "Etapas")}: {playbook.steps.length} ·{" "}
                    {playbook.schedule ? label(playbook) : t("Opened by hand", "Aberto manualmente")}
                  </Text>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={playbooks} />
      <Box mt="md">
        <Section title={t("Open runs", "Execuções abertas")}>
          <Runs empty={t("No run is open.", "Nenhuma execução está aberta.")} />
        </Section>
      </Box>
    </Stack>
  );
}
