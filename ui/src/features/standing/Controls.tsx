import { Button, Switch, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, useChange } from "../../api/client";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import type { Standing } from "./queries";

export function OnOff({ task }: { task: Standing }) {
  const turn = useChange((enabled: boolean) =>
    must(api.PATCH("/api/standing-tasks/{id}", { params: { path: { id: task.id } }, body: { enabled } })),
  );
  return (
    <Switch
      aria-label={t(`${task.title} is on`, `${task.title} está ligada`)}
      checked={task.enabled}
      disabled={!task.can_use && !task.can_change}
      onChange={(event) => turn.mutate(event.currentTarget.checked)}
    />
  );
}

/** Asks for the variables first, of someone who may give them. */
export function RunNow({ task }: { task: Standing }) {
  const navigate = useNavigate();
  const [variables, setVariables] = useState<Record<string, string>>();
  const run = useChange(
    () => must(api.POST("/api/standing-tasks/{id}/run", { params: { path: { id: task.id } }, body: { variables } })),
    {
      done: ({ id }) => navigate(`/tasks/${id}`),
    },
  );
  const asks = task.variables.some((each) => task.can_change || !each.default);
  if (!task.can_use) return null;
  return (
    <>
      <Button
        size="xs"
        variant="default"
        loading={run.isPending}
        onClick={() => (asks ? setVariables({}) : run.mutate())}
      >
        {t("Run now", "Executar agora")}
      </Button>
      {variables && (
        <Dialog
          title={task.title}
          submit={t("Run", "Executar")}
          busy={run.isPending}
          onSubmit={() => run.mutate()}
          onClose={() => setVariables(undefined)}
        >
          {task.variables.map(({ name, default: usual }) => (
            <TextInput
              key={name}
              label={name}
              required={!usual}
              placeholder={usual}
              value={variables[name] ?? ""}
              onChange={(event) => setVariables({ ...variables, [name]: event.currentTarget.value })}
            />
          ))}
        </Dialog>
      )}
    </>
  );
}
