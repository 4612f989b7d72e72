import { Anchor, Paper, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { t } from "../../i18n";
import { originName } from "../mywork/words";

/** What a task's page adds when nobody gave it to the employee in person. */
export const TakenIn = ({ through, page }: Schemas["AccessIntake"]) => (
  <Paper p="sm">
    <Text>
      {t("Came in through:", "Chegou por:")} {originName(through)}.{" "}
      {t(
        "The employee's manager and the team's maintainers decide for it.",
        "O gestor do funcionário e os mantenedores da equipe decidem por ela.",
      )}{" "}
      {page && (
        <Anchor component={Link} to={page} underline="always">
          {t("See what it is for", "Ver a origem")}
        </Anchor>
      )}
    </Text>
  </Paper>
);
