import { Badge, Box, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, everything, must, useChange, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { FileLinks } from "../files/Files";
import { arrivalName, channelName, deliveryName, promiseName } from "./words";

type Task = Schemas["TaskView"];
type Talk = Schemas["ConversationsView"];

export const useConversations = (id: string) =>
  useQuery({
    queryKey: ["task", id, "conversations"],
    queryFn: () =>
      everything((after) =>
        must(api.GET("/api/tasks/{id}/conversations", { params: { path: { id }, query: { after } } })),
      ),
  });

/** A task's conversations with people outside the company. */
export function Conversations({ task }: { task: Task }) {
  return (
    <Loaded query={useConversations(task.id)}>
      {(all) => (
        <Stack gap="xl">
          {all.map((talk) => (
            <Thread key={talk.id} task={task} talk={talk} />
          ))}
        </Stack>
      )}
    </Loaded>
  );
}

function Thread({ task, talk }: { task: Task; talk: Talk }) {
  const { time } = useFormats();
  const path = { id: task.id, conversation: talk.id };
  const close = useChange(() =>
    must(api.POST("/api/tasks/{id}/conversations/{conversation}/close", { params: { path } })),
  );
  const open = talk.awaiting_reply || talk.promises.some(({ status }) => status === "open");
  const next = talk.reminders_left > 0 ? t("Next reminder", "Próximo lembrete") : t("Waits until", "Espera até");
  return (
    <Section
      title={talk.address}
      about={[channelName(talk.channel), talk.subject, talk.until && `${next} ${time(talk.until)}`]
        .filter(Boolean)
        .join(" · ")}
      actions={
        open &&
        task.can_steer && (
          <Button size="xs" variant="default" loading={close.isPending} onClick={() => close.mutate()}>
            {t("Stop waiting", "Parar de esperar")}
          </Button>
        )
      }
    >
      {talk.messages.map((message) => (
        <Message
          key={message.id}
          task={task}
          message={message}
          promises={talk.promises.filter((p) => p.message === message.id)}
        />
      ))}
    </Section>
  );
}

type Props = { task: Task; message: Schemas["ConversationsMessage"]; promises: Talk["promises"] };

const colours: Record<string, string> = {
  failed: "red",
  waiting: "yellow",
  sending: "yellow",
  other_sender: "yellow",
  reply: "blue",
};

function Message({ task, message, promises }: Props) {
  const { time, date } = useFormats();
  const ours = message.kind === "outbound";
  return (
    <Paper p="sm" ml={ours ? "xl" : 0} mr={ours ? 0 : "xl"} className={ours ? "quiet" : undefined}>
      <Group gap="xs" mb={4}>
        <Text fw={600} className="verbatim">
          {ours ? task.employee_name : message.from}
        </Text>
        <Text c="dimmed" size="xs" flex={1}>
          {[
            time(message.at),
            message.reminder && `${t("Reminder", "Lembrete")} ${message.reminder}`,
            message.template && `${t("Template", "Modelo")}: ${message.template}`,
          ]
            .filter(Boolean)
            .join(" · ")}
        </Text>
        <Badge color={colours[message.status ?? message.kind] ?? "gray"}>
          {ours ? deliveryName(message.status) : arrivalName(message.kind)}
        </Badge>
      </Group>
      <Text className="verbatim">{message.text}</Text>
      <FileLinks task={task.id} names={message.files} />
      {message.problem && (
        <Text c="dimmed" size="xs" mt={6} className="verbatim">
          {message.problem}
        </Text>
      )}
      {message.quoted && (
        <Box component="details" mt={6} c="dimmed" fz="xs">
          <summary>{t("Quoted text", "Texto citado")}</summary>
          <span className="verbatim">{message.quoted}</span>
        </Box>
      )}
      {promises.map(({ id, status, day }) => (
        <Badge key={id} mt={6} mr={6} color={status === "open" ? "green" : status === "passed" ? "red" : "gray"}>
          {`${promiseName(status)}: ${date(day)}`}
        </Badge>
      ))}
    </Paper>
  );
}
