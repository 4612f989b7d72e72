import { Avatar, Badge, Box, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useEmployees, useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { levelName } from "../../words";
import { useHiring } from "./hiring";

export function Standing({ employee }: { employee: Schemas["Profile"] }) {
  const name = useNames();
  return (
    <Group gap={6}>
      <Badge color="gray">{employee.team ? name(employee.team) : t("Private", "Privado")}</Badge>
      <Badge color="gray">{levelName(employee.level)}</Badge>
      {employee.shadow && <Badge color="yellow">{t("Shadow mode", "Modo sombra")}</Badge>}
      {employee.paused ? (
        <Badge color="yellow">{t("Paused", "Pausado")}</Badge>
      ) : (
        <Badge color="green">{t("Ready", "Pronto")}</Badge>
      )}
    </Group>
  );
}

export default function Employees() {
  const employees = useEmployees();
  const hiring = useHiring();
  const mayHire = hiring.privately || hiring.teams.length > 0;
  const empty = mayHire
    ? t(
        "No employees yet. Hire one, and start it with one clear responsibility.",
        "Ainda não há funcionários. Contrate um e comece com uma responsabilidade clara.",
      )
    : t(
        "None of your teams has an employee. Ask an admin to add you to one that does.",
        "Nenhuma das suas equipes tem funcionários. Peça a um admin para incluir você em uma que tenha.",
      );
  return (
    <Page
      title={t("Employees", "Funcionários")}
      actions={
        mayHire && (
          <Button component={Link} to="/hire" size="xs">
            {t("Hire an employee", "Contratar um funcionário")}
          </Button>
        )
      }
    >
      <Loaded query={employees}>
        {(list) => (
          <Rows empty={empty}>
            {list.map((employee) => (
              <Link key={employee.id} to={`/employees/${employee.slug}`} className="row">
                <Group gap="sm">
                  <Avatar name={employee.name} color="indigo" aria-hidden />
                  <Box flex="1 1 180px" miw={0}>
                    <Text fw={600} truncate>
                      {employee.name}
                    </Text>
                    <Text c="dimmed" truncate>
                      {employee.description || employee.instructions}
                    </Text>
                  </Box>
                  <Standing employee={employee} />
                </Group>
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
    </Page>
  );
}
