import { Alert, Button, Group, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useTeams } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { RevisionBar } from "../../components/Revision";
import { t } from "../../i18n";
import { KeyField, TeamField, useOwnTeams } from "../calculators/fields";
import { TemplateFields, wordingOf, type Named } from "./TemplateFields";

type View = Schemas["TemplatesView"];

export default function Template() {
  const { name = "" } = useParams();
  const teams = useTeams();
  const template = useQuery({
    queryKey: ["message_template", name],
    queryFn: () => must(api.GET("/api/message-templates/{name}", { params: { path: { name } } })),
    enabled: !!name,
  });
  return (
    <Page title={name || t("New template", "Novo modelo")}>
      {name ? (
        <Loaded query={template}>{(saved) => <Editor key={saved.id} saved={saved} />}</Loaded>
      ) : (
        <Loaded query={teams}>{() => <Editor />}</Loaded>
      )}
    </Page>
  );
}

function Editor({ saved }: { saved?: View }) {
  const [navigate, teams] = [useNavigate(), useOwnTeams()];
  const valuesOf = (from?: View): Named => ({
    ...wordingOf(from),
    name: from?.name ?? "",
    team: from?.team ?? teams[0]?.value ?? "",
  });
  const form = useForm({ initialValues: valuesOf(saved) });
  // What is approved is what is on the screen, so a change by someone else is loaded only when asked for.
  const [shown, setShown] = useState(saved?.version);
  const load = (view: View) => {
    form.setValues(valuesOf(view));
    form.resetDirty(valuesOf(view));
    setShown(view.version);
  };
  const { name, ...body } = form.values;
  const path = { name };
  const save = useChange(
    () =>
      must(
        api.PUT("/api/message-templates/{name}", {
          params: { path, header: saved ? ifMatch(shown) : { "If-None-Match": "*" } },
          body,
        }),
      ),
    {
      form,
      saved: true,
      done: (view) => (saved ? load(view) : navigate(`/templates/${view.name}`, { replace: true })),
    },
  );
  if (!saved)
    return (
      <Form onSubmit={() => save.mutate()} busy={save.isPending} submit={t("Save the draft", "Salvar o rascunho")}>
        <Group align="flex-start">
          <KeyField {...form.getInputProps("name")} />
          <TeamField data={teams} {...form.getInputProps("team")} />
        </Group>
        <TemplateFields form={form} />
      </Form>
    );
  const stale = shown !== saved.version && !save.isPending;
  const { revision } = saved;
  return (
    <Stack>
      <RevisionBar
        revision={revision}
        blocker={
          (stale || form.isDirty()) && t("The page differs from what is saved.", "A página difere do que está salvo.")
        }
        approve={(digest) =>
          must(api.POST("/api/message-templates/{name}/approve", { params: { path }, body: { digest } }))
        }
        retire={() => must(api.POST("/api/message-templates/{name}/retire", { params: { path } }))}
        discard={() => must(api.POST("/api/message-templates/{name}/discard", { params: { path } })).then(load)}
        remove={() =>
          must(api.DELETE("/api/message-templates/{name}", { params: { path } })).then(() => navigate("/templates"))
        }
      />
      {stale && (
        <Alert color="yellow" py="xs">
          <Group justify="space-between">
            {t("Somebody changed this template.", "Alguém alterou este modelo.")}
            <Button size="xs" variant="default" onClick={() => load(saved)}>
              {t("Load it", "Carregar")}
            </Button>
          </Group>
        </Alert>
      )}
      {revision.can_edit ? (
        <Form
          onSubmit={() => save.mutate()}
          busy={save.isPending}
          submit={t("Save the draft", "Salvar o rascunho")}
          beside={
            revision.serving &&
            form.isDirty() &&
            t(
              "A changed text is out of use until it is approved again.",
              "Um texto alterado fica fora de uso até ser aprovado de novo.",
            )
          }
        >
          <TemplateFields form={form} />
          <TeamField flex="none" data={teams} disabled={!revision.can_maintain} {...form.getInputProps("team")} />
        </Form>
      ) : (
        <TemplateFields form={form} readOnly />
      )}
    </Stack>
  );
}
