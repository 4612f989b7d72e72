import { Box, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, usePages } from "../../api/client";
import { useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { RevisionBadges } from "../../components/Revision";
import { t } from "../../i18n";
import { useOwnTeams } from "./fields";
import { certification } from "./sheet";

export default function Calculators() {
  const calculators = usePages(["calculator", "all", "list"], (after) =>
    must(api.GET("/api/calculators", { params: { query: { after, limit: 100 } } })),
  );
  const [nameOf, writes] = [useNames(), useOwnTeams().length > 0];
  return (
    <Page
      title={t("Calculators", "Calculadoras")}
      about={t(
        "Numbers that must be right come from formulas that are tested and certified, not from the model.",
        "Números que precisam estar certos vêm de fórmulas testadas e certificadas, e não do modelo.",
      )}
      actions={
        writes && (
          <Button size="xs" component={Link} to="/new-calculator">
            {t("New calculator", "Nova calculadora")}
          </Button>
        )
      }
    >
      <Loaded query={calculators}>
        {({ pages }) => (
          <Rows
            empty={t(
              "No calculators yet. A team's developers and maintainers can write one for a tax, a commission or a penalty.",
              "Ainda não há calculadoras. Desenvolvedores e mantenedores de uma equipe podem criar uma para um imposto, uma comissão ou uma multa.",
            )}
          >
            {pages
              .flatMap(({ items }) => items)
              .map(({ id, name, title, description, team, revision }) => (
                <Link key={id} to={`/calculators/${name}`} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} truncate>
                        {title || name}
                      </Text>
                      <Text c="dimmed" size="xs" truncate>
                        {[name, team && nameOf(team), description].filter(Boolean).join(" · ")}
                      </Text>
                    </Box>
                    <RevisionBadges revision={revision} words={certification()} />
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={calculators} />
    </Page>
  );
}
