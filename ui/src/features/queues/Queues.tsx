import { Badge, Box, Button, Group, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Link } from "react-router";
import { useFormats, useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { useTeamChoices } from "../projects/ProjectForm";
import { useQueues } from "./queries";
import { QueueForm } from "./QueueForm";

export function Queues() {
  const name = useNames();
  const { number } = useFormats();
  const [open, dialog] = useDisclosure();
  const makes = useTeamChoices().some(({ value }) => value);
  return (
    <Stack gap="xs">
      {makes && (
        <Button size="xs" ml="auto" onClick={dialog.open}>
          {t("New queue", "Nova fila")}
        </Button>
      )}
      <Loaded query={useQueues()}>
        {(queues) => (
          <Rows
            empty={
              makes
                ? t(
                    "No queues yet. Make one to give a team a single place for requests.",
                    "Ainda não há filas. Crie uma para dar a uma equipe um só lugar para pedidos.",
                  )
                : t(
                    "No queues yet. A team's maintainer can make one.",
                    "Ainda não há filas. Um mantenedor de equipe pode criar uma.",
                  )
            }
          >
            {queues.map(({ stats, ...queue }) => (
              <Link key={queue.id} to={`/queues/${queue.slug}`} className="row">
                <Group gap="xs">
                  <Box flex="1 1 240px" miw={0}>
                    <Text fw={600} truncate>
                      {queue.name}
                    </Text>
                    <Text c="dimmed" truncate>
                      {[name(queue.team), queue.description].filter(Boolean).join(" · ")}
                    </Text>
                  </Box>
                  {!!stats?.open_breached && (
                    <Badge color="red">{`${t("Late:", "Atrasados:")} ${number(stats.open_breached)}`}</Badge>
                  )}
                  {stats && <Badge color="gray">{`${t("Open:", "Abertos:")} ${number(stats.open)}`}</Badge>}
                </Group>
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
      {open && <QueueForm onClose={dialog.close} />}
    </Stack>
  );
}
