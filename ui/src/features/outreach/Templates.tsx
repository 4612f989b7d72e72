import { Box, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { RevisionBadges } from "../../components/Revision";
import { t } from "../../i18n";
import { useOwnTeams } from "../calculators/fields";

export default function Templates() {
  const templates = usePages(["message_template", "all", "list"], (after) =>
    must(api.GET("/api/message-templates", { params: { query: { after, limit: 100 } } })),
  );
  const [nameOf, writes] = [useNames(), useOwnTeams().length > 0];
  return (
    <Page
      title={t("Message templates", "Modelos de mensagem")}
      about={t(
        "Approved wordings for writing to customers, suppliers and candidates. A rule can let them go with only a notice.",
        "Textos aprovados para escrever a clientes, fornecedores e candidatos. Uma regra pode deixá-los sair só com um aviso.",
      )}
      actions={
        writes && (
          <Button size="xs" component={Link} to="/new-template">
            {t("New template", "Novo modelo")}
          </Button>
        )
      }
    >
      <Loaded query={templates}>
        {({ pages }) => (
          <Rows
            empty={t(
              "No templates yet. A team's developer writes one, and a maintainer approves it.",
              "Ainda não há modelos. Um desenvolvedor da equipe escreve um, e um mantenedor aprova.",
            )}
          >
            {pages
              .flatMap(({ items }) => items)
              .map(({ id, name, description, subject, team, revision }) => (
                <Link key={id} to={`/templates/${name}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {name}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {[team && nameOf(team), description || subject].filter(Boolean).join(" · ")}
                      </Text>
                    </Box>
                    <RevisionBadges revision={revision} />
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={templates} />
    </Page>
  );
}
