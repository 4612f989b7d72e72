import { Alert, Button, Paper, Switch } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useParams } from "react-router";
import { api, must, useChange } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { FactList } from "../../components/FactList";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { useScheduleLabel } from "../schedules/words";
import { Log } from "./Log";
import { WatcherForm } from "./WatcherForm";
import { conditionName, firedTimes, operatorName, outcomeName, reactionName, watched, type Watcher } from "./words";

export default function WatcherPage() {
  const { id = "" } = useParams();
  const watcher = useQuery({
    queryKey: ["watcher", id],
    queryFn: () => must(api.GET("/api/watchers/{id}", { params: { path: { id } } })),
  });
  return <Loaded query={watcher}>{(loaded) => <Shown watcher={loaded} />}</Loaded>;
}

function Shown({ watcher }: { watcher: Watcher }) {
  const params = { path: { id: watcher.id } };
  const [editing, setEditing] = useState<Watcher>();
  const look = useChange(() => must(api.POST("/api/watchers/{id}/check", { params })), {
    done: ({ outcome }) => notifications.show({ message: outcomeName(outcome), withCloseButton: false }),
  });
  const turn = useChange((enabled: boolean) => must(api.PUT("/api/watchers/{id}", { params, body: { enabled } })));
  const actions = (
    <>
      <Switch
        label={t("On", "Ligado")}
        checked={watcher.enabled}
        onChange={(event) => turn.mutate(event.currentTarget.checked)}
      />
      <Button size="xs" variant="default" onClick={() => setEditing(watcher)}>
        {t("Edit", "Editar")}
      </Button>
      <Button size="xs" loading={look.isPending} onClick={() => look.mutate()}>
        {t("Look now", "Olhar agora")}
      </Button>
    </>
  );
  return (
    <Page title={watcher.name} about={firedTimes(watcher.fired)} actions={watcher.can_change && actions}>
      {watcher.failing && (
        <Alert color="red" title={t("The last look failed", "A última verificação falhou")} className="verbatim">
          {watcher.last_error}
        </Alert>
      )}
      <Facts watcher={watcher} />
      <Log id={watcher.id} />
      {editing && <WatcherForm watcher={editing} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

function Facts({ watcher }: { watcher: Watcher }) {
  const { time, number } = useFormats();
  const nameOf = useNames();
  const label = useScheduleLabel();
  const { kind, operator, value = "", phrase } = watcher.condition;
  const when = (moment?: string) => moment && time(moment);
  const facts = [
    [t("Looks at", "Olha"), watched(watcher.source)],
    [
      t("Fires when", "Dispara quando"),
      conditionName(kind) +
        (phrase ? `: “${phrase}”` : operator ? `: ${operatorName(operator).toLowerCase()} ${number(value)}` : ""),
    ],
    [
      t("Then", "Então"),
      {
        task: t(`A task for ${nameOf(watcher.employee)}`, `Uma tarefa para ${nameOf(watcher.employee)}`),
        notice: t(`A notice to ${nameOf(watcher.creator)}`, `Um aviso para ${nameOf(watcher.creator)}`),
        log: reactionName("log"),
      }[watcher.action],
    ],
    [t("Schedule", "Agenda"), label(watcher)],
    [t("With the access of", "Com o acesso de"), nameOf(watcher.creator)],
    [t("Team", "Equipe"), watcher.team && nameOf(watcher.team)],
    [t("Next look", "Próxima verificação"), when(watcher.next_look)],
    [t("Last look", "Última verificação"), when(watcher.last_look)],
    [t("Last seen", "Visto por último"), watcher.value],
    [t("Last change", "Última mudança"), when(watcher.last_change)],
    [
      t("Last error", "Último erro"),
      !watcher.failing && watcher.last_error && `${when(watcher.last_error_at)} · ${watcher.last_error}`,
    ],
  ] as const;
  return (
    <Paper p="md">
      <FactList facts={facts} />
    </Paper>
  );
}
