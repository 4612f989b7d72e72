import { Alert, Button, Group, Stack, Tabs, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { api, ifMatch, must, queries, useChange, type Schemas } from "../../api/client";
import { useNames } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Form, Page, PageTabs } from "../../components/Page";
import { RevisionBar } from "../../components/Revision";
import { t } from "../../i18n";
import { Download, Load } from "./Carry";
import { Editor } from "./Editor";
import { TeamField, useOwnTeams } from "./fields";
import { Runs } from "./Runs";
import { certification, definitionOf, sheetOf } from "./sheet";
import { Changes, Versions } from "./Versions";

type View = Schemas["CalculatorsView"];

export default function Calculator() {
  const { name = "" } = useParams();
  const calculator = useQuery({
    queryKey: ["calculator", name],
    queryFn: () => must(api.GET("/api/calculators/{name}", { params: { path: { name } } })),
    gcTime: 0,
  });
  return <Loaded query={calculator}>{(view) => <Opened key={view.id} view={view} />}</Loaded>;
}

function Opened({ view }: { view: View }) {
  const { name, revision } = view;
  const params = { path: { name } };
  const [navigate, [, setQuery], nameOf, teams] = [useNavigate(), useSearchParams(), useNames(), useOwnTeams()];
  // Another's edit never replaces what is on the screen unasked, so nobody certifies what they have not read.
  const [shown, setShown] = useState(view);
  const [sheet, setSheet] = useState(() => sheetOf(view));
  const [team, setTeam] = useState(view.team);
  const [savedAs, setSavedAs] = useState(() => JSON.stringify(definitionOf(sheet)));
  const adopt = (next: View, edited = sheetOf(next)) => {
    queries.setQueryData(["calculator", name], next);
    setShown(next);
    setSheet(edited);
    setTeam(next.team);
    setSavedAs(JSON.stringify(definitionOf(edited)));
  };
  const unsaved = JSON.stringify(definitionOf(sheet)) !== savedAs || team !== shown.team;
  useWindowEvent("beforeunload", (event) => unsaved && event.preventDefault());
  const save = useChange(
    async () => {
      const [header, body] = [ifMatch(shown.version), { ...definitionOf(sheet), team }];
      adopt(await must(api.PUT("/api/calculators/{name}", { params: { ...params, header }, body })), sheet);
    },
    { saved: true },
  );
  const stale = view.version !== shown.version && !save.isPending;
  const blocker =
    (stale && t("Load the change before you certify.", "Carregue a alteração antes de certificar.")) ||
    (unsaved && t("There are unsaved changes.", "Há alterações não salvas.")) ||
    (!view.cases?.length && t("It needs a test case.", "Falta um caso de teste.")) ||
    (!view.passed && t("A test case fails.", "Um caso de teste falha."));
  const editor = (
    <Editor sheet={sheet} change={(part) => setSheet({ ...sheet, ...part })} readOnly={!revision.can_edit}>
      {revision.can_maintain && <TeamField data={teams} value={team} onChange={(next) => setTeam(next ?? "")} />}
    </Editor>
  );
  return (
    <Page
      title={view.title || name}
      about={[name, view.team && nameOf(view.team)].filter(Boolean).join(" · ")}
      actions={
        <>
          {revision.can_edit && <Load onLoad={setSheet} />}
          <Download name={name} sheet={sheet} />
        </>
      }
    >
      <RevisionBar
        revision={revision}
        words={certification()}
        blocker={blocker}
        approve={() =>
          must(api.POST("/api/calculators/{name}/certify", { params, body: { digest: shown.revision.latest.digest } }))
        }
        retire={() => must(api.POST("/api/calculators/{name}/deprecate", { params }))}
        discard={async () => adopt(await must(api.POST("/api/calculators/{name}/discard", { params })))}
        remove={() => must(api.DELETE("/api/calculators/{name}", { params })).then(() => navigate("/calculators"))}
      />
      {stale && (
        <Alert color="yellow">
          <Group justify="space-between">
            {t("Somebody changed this after you opened it.", "Alguém alterou isto depois que você abriu.")}
            <Button size="xs" variant="default" onClick={() => adopt(view)}>
              {unsaved ? t("Load it, and drop my edits", "Carregar e descartar as minhas") : t("Load it", "Carregar")}
            </Button>
          </Group>
        </Alert>
      )}
      <PageTabs
        tabs={{ formulas: t("Formulas", "Fórmulas"), runs: t("Runs", "Execuções"), versions: t("Versions", "Versões") }}
      >
        <Tabs.Panel value="formulas">
          <Stack gap="lg">
            {revision.state === "draft" && revision.serving && <Changes name={name} draft={shown} />}
            {revision.can_edit ? (
              <Form
                onSubmit={() => save.mutate()}
                busy={save.isPending}
                submit={t("Save the draft", "Salvar o rascunho")}
                beside={unsaved && <Text c="dimmed">{t("Not saved yet", "Ainda não salvo")}</Text>}
              >
                {editor}
              </Form>
            ) : (
              editor
            )}
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="runs">
          <Runs name={name} />
        </Tabs.Panel>
        <Tabs.Panel value="versions">
          <Versions
            name={name}
            restore={
              revision.can_edit &&
              ((definition) => {
                setSheet(sheetOf(definition));
                setQuery({}, { replace: true });
              })
            }
          />
        </Tabs.Panel>
      </PageTabs>
    </Page>
  );
}
