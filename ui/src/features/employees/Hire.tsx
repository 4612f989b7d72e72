import { Select } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useNavigate } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { choices } from "../../api/session";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { useHiring } from "./hiring";
import { Persona } from "./Persona";

export default function Hire() {
  const navigate = useNavigate();
  const { privately, teams } = useHiring();
  const form = useForm({
    initialValues: {
      name: "",
      description: "",
      instructions: "",
      level: "intern" as Schemas["Profile"]["level"],
      team: "",
    },
  });
  const hire = useChange(() => must(api.POST("/api/employees", { body: form.values })), {
    form,
    done: ({ slug }) => navigate(`/employees/${slug}`),
  });
  const access = [...(privately ? [{ value: "", label: t("Only me", "Só eu") }] : []), ...choices(teams)];
  return (
    <Page
      title={t("Hire an employee", "Contratar um funcionário")}
      about={t("You will be its manager.", "Você será o gestor dele.")}
    >
      <Form onSubmit={form.onSubmit(() => hire.mutate())} busy={hire.isPending} submit={t("Hire", "Contratar")}>
        <Persona input={form.getInputProps} />
        <Select
          label={t("Works for", "Trabalha para")}
          description={t(
            "A team sees its employee's tasks. This cannot be changed later.",
            "A equipe vê as tarefas do seu funcionário. Isto não pode ser alterado depois.",
          )}
          required
          data={access}
          {...form.getInputProps("team")}
        />
      </Form>
    </Page>
  );
}
