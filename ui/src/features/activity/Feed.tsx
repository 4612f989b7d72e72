import { Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t, words } from "../../i18n";
import { toolName } from "../../words";
import { verdictName } from "../tasks/journal";

const deed = words({
  assigned: ["assigned a task", "atribuiu uma tarefa"],
  message: ["wrote", "escreveu"],
  posted: ["made a task of a chat", "transformou uma conversa em tarefa"],
  approval: ["asked for approval", "pediu aprovação"],
  question: ["asked a question", "fez uma pergunta"],
  review: ["asked for a review", "pediu uma revisão"],
  unknown_outcome: ["asked whether a write happened", "perguntou se um envio aconteceu"],
  sign_off: ["has a result to be approved", "tem um resultado a aprovar"],
  done: ["finished", "concluiu"],
  failed: ["could not finish", "não conseguiu concluir"],
  stopped: ["stopped the task", "parou a tarefa"],
});

function describe({ kind, choice, status, tool }: Schemas["ActivityItem"]) {
  const what = kind === "decided" ? verdictName(choice) : deed(kind === "asked" ? choice : (status ?? kind));
  return tool && choice !== "question" && choice !== "answer" ? `${what}: ${toolName(tool)}` : what;
}

export function Feed({ employee }: { employee: Schemas["Profile"] }) {
  const path = { slug: employee.slug };
  const feed = usePages(["task", "activity", employee.slug], (after) =>
    must(api.GET("/api/employees/{slug}/activity", { params: { path, query: { after } } })),
  );
  const name = useNames();
  const { time } = useFormats();
  return (
    <Stack gap="xs">
      <Loaded query={feed}>
        {({ pages }) => (
          <Rows empty={t("Give it a task, and follow it here.", "Dê uma tarefa a ele e acompanhe aqui.")}>
            {pages
              .flatMap((page) => page.items)
              .map((item) => (
                <Link key={item.id} to={`/tasks/${item.task}`} className="row">
                  <Group gap="0 12px">
                    <Text flex="1 1 260px" truncate>
                      <Text span fw={600}>
                        {item.actor ? name(item.actor) : employee.name}
                      </Text>{" "}
                      {describe(item)}
                      <Text span c="dimmed">
                        {` · ${item.title || t("A restricted task", "Uma tarefa restrita")}`}
                      </Text>
                    </Text>
                    <Text c="dimmed" size="xs">
                      {time(item.at)}
                    </Text>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={feed} />
    </Stack>
  );
}
