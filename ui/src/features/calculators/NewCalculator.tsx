import { useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, useChange } from "../../api/client";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { Load } from "./Carry";
import { Editor } from "./Editor";
import { KeyField, keyOf, TeamField, useOwnTeams } from "./fields";
import { blankSheet, definitionOf } from "./sheet";

export default function NewCalculator() {
  const [navigate, teams] = [useNavigate(), useOwnTeams()];
  const [sheet, setSheet] = useState(blankSheet);
  const form = useForm<{ name?: string; team?: string }>({ initialValues: { name: undefined, team: undefined } });
  const { name = keyOf(sheet.title), team = teams[0]?.value } = form.values;
  const create = useChange(
    () =>
      must(
        api.PUT("/api/calculators/{name}", {
          params: { path: { name }, header: { "If-None-Match": "*" } },
          body: { ...definitionOf(sheet), team },
        }),
      ),
    { form, done: () => navigate(`/calculators/${name}`) },
  );
  return (
    <Page title={t("New calculator", "Nova calculadora")} actions={<Load onLoad={setSheet} />}>
      <Form onSubmit={() => create.mutate()} busy={create.isPending} submit={t("Save the draft", "Salvar o rascunho")}>
        <Editor sheet={sheet} change={(part) => setSheet({ ...sheet, ...part })}>
          <KeyField {...form.getInputProps("name")} value={name} />
          <TeamField {...form.getInputProps("team")} data={teams} value={team} />
        </Editor>
      </Form>
    </Page>
  );
}
