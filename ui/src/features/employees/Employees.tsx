import { ActionIcon, Anchor, Avatar, Box, Button, Group, Menu, Paper, Select, Table, Text } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconDots } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { choices, useEmployees, useFormats, useNames, useWorkspaces } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { toolName } from "../../words";
import { Dismissal } from "./Dismissal";
import { useHiring, usePause } from "./queries";
import { reasonText, Status } from "./Status";

export default function Employees() {
  const employees = useEmployees();
  const workspaces = useWorkspaces().data ?? [];
  const [chosen, choose] = useLocalStorage({ key: "workspace", defaultValue: "" });
  const workspace = workspaces.length > 1 && workspaces.some(({ id }) => id === chosen) ? chosen : "";
  const mayHire = !!useHiring().data?.openings.length;
  const empty = mayHire
    ? t(
        "No employees yet. Hire one, and start it with one clear responsibility.",
        "Ainda não há funcionários. Contrate um e comece com uma responsabilidade clara.",
      )
    : t(
        "None of your teams has an employee here. Ask an admin to add you to one that does.",
        "Nenhuma das suas equipes tem funcionários aqui. Peça a um admin para incluir você em uma que tenha.",
      );
  const actions = (
    <>
      {workspaces.length > 1 && (
        <Select
          size="xs"
          aria-label={t("Workspace", "Espaço")}
          data={[{ value: "", label: t("All workspaces", "Todos os espaços") }, ...choices(workspaces)]}
          value={workspace}
          onChange={(next) => choose(next ?? "")}
        />
      )}
      <Button component={Link} to="/org-chart" size="xs" variant="default">
        {t("Org chart", "Organograma")}
      </Button>
      {mayHire && (
        <Button component={Link} to="/hire" size="xs">
          {t("Hire an employee", "Contratar um funcionário")}
        </Button>
      )}
    </>
  );
  return (
    <Page title={t("Employees", "Funcionários")} actions={actions}>
      <Loaded query={employees}>
        {(all) => {
          const list = all.filter((employee) => !workspace || employee.workspace === workspace);
          return list.length === 0 ? <Rows empty={empty}>{[]}</Rows> : <Roster list={list} />;
        }}
      </Loaded>
    </Page>
  );
}

const Roster = ({ list }: { list: Schemas["Profile"][] }) => (
  <Paper>
    <Table layout="fixed" verticalSpacing="xs">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>{t("Employee", "Funcionário")}</Table.Th>
          <Table.Th w={120} visibleFrom="sm">
            {t("Team", "Equipe")}
          </Table.Th>
          <Table.Th w={130} visibleFrom="md">
            {t("Sources", "Fontes")}
          </Table.Th>
          <Table.Th w={130} visibleFrom="md">
            {t("Last activity", "Última atividade")}
          </Table.Th>
          <Table.Th w={150}>{t("Status", "Situação")}</Table.Th>
          <Table.Td w={44} />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {list.map((employee) => (
          <Row key={employee.id} employee={employee} />
        ))}
      </Table.Tbody>
    </Table>
  </Paper>
);

function Row({ employee }: { employee: Schemas["Profile"] }) {
  const name = useNames();
  const { time } = useFormats();
  const pause = usePause(employee.slug);
  const [deleting, setDeleting] = useState(false);
  const page = `/employees/${employee.slug}`;
  const sources = employee.connected.map((source) => toolName(source)).join(", ");
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="sm" wrap="nowrap">
          <Avatar name={employee.name} color="indigo" aria-hidden visibleFrom="xs" />
          <Box miw={0}>
            <Anchor component={Link} to={page} fw={600} c="inherit" display="block" truncate>
              {employee.name}
            </Anchor>
            <Text c="dimmed" size="xs" truncate>
              {employee.description || employee.instructions}
            </Text>
          </Box>
        </Group>
      </Table.Td>
      <Table.Td visibleFrom="sm">
        <Text truncate>{employee.team ? name(employee.team) : t("Private", "Privado")}</Text>
      </Table.Td>
      <Table.Td visibleFrom="md">
        <Text truncate title={sources}>
          {sources || "–"}
        </Text>
      </Table.Td>
      <Table.Td visibleFrom="md" fz="xs">
        {employee.last_activity ? time(employee.last_activity) : "–"}
      </Table.Td>
      <Table.Td title={reasonText(employee.reason)}>
        <Status employee={employee} />
      </Table.Td>
      <Table.Td>
        {(employee.can_manage || employee.can_delete) && (
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={t(`Manage ${employee.name}`, `Gerenciar ${employee.name}`)}
              >
                <IconDots size={16} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item disabled={!employee.can_manage} onClick={() => pause.mutate(!employee.paused)}>
                {employee.paused ? t("Resume", "Retomar") : t("Pause", "Pausar")}
              </Menu.Item>
              {employee.can_manage && (
                <Menu.Item component={Link} to={`${page}?tab=settings`}>
                  {t("Settings", "Configurações")}
                </Menu.Item>
              )}
              <Menu.Item disabled={!employee.can_delete} onClick={() => setDeleting(true)}>
                {t("Delete", "Excluir")}
              </Menu.Item>
            </Menu.Dropdown>
          </Menu>
        )}
        {deleting && <Dismissal employee={employee} onClose={() => setDeleting(false)} />}
      </Table.Td>
    </Table.Tr>
  );
}
