import { Badge, Group, Stack, Text } from "@mantine/core";
import { Link, useNavigate } from "react-router";
import { api, must, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { takesWork } from "../employees/Status";
import { Composer } from "../tasks/Composer";
import { useChats } from "./queries";

export function Chats({ employee }: { employee: Schemas["Profile"] }) {
  const navigate = useNavigate();
  const chats = useChats(employee.slug);
  const { time } = useFormats();
  const team = useNames()(employee.team);
  const begin = async (body: string, files: Schemas["Upload"][]) => {
    const params = { path: { slug: employee.slug } };
    const chat = await must(api.POST("/api/employees/{slug}/tasks", { params, body: { body, files, chat: true } }));
    await navigate(`/tasks/${chat.id}`);
  };
  return (
    <Stack gap="sm">
      {takesWork(employee) && (
        <Composer
          label={t(`Chat with ${employee.name}`, `Converse com ${employee.name}`)}
          submit={t("Start a chat", "Iniciar conversa")}
          starters={employee.starters}
          send={begin}
        />
      )}
      <Text c="dimmed" size="xs">
        {t("Only you see your chats.", "Só você vê suas conversas.")}{" "}
        {employee.team &&
          t(
            `Once ${employee.name} runs a program or makes a file, the whole chat becomes a task that ${team} can read.`,
            `Quando ${employee.name} executa um programa ou cria um arquivo, a conversa inteira vira uma tarefa que ${team} pode ler.`,
          )}
      </Text>
      <Loaded query={chats}>
        {({ pages }) => (
          <Rows empty={t("No chats yet.", "Ainda não há conversas.")}>
            {pages
              .flatMap((page) => page.items)
              .map((chat) => (
                <Link key={chat.id} to={`/tasks/${chat.id}`} className="row">
                  <Group wrap="nowrap" gap="sm">
                    <Text truncate flex={1} fw={500}>
                      {chat.title}
                    </Text>
                    {chat.from_chat && <Badge color="gray">{t("In Tasks", "Em Tarefas")}</Badge>}
                    <Text c="dimmed" size="xs" visibleFrom="xs">
                      {time(chat.updated)}
                    </Text>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={chats} />
    </Stack>
  );
}
