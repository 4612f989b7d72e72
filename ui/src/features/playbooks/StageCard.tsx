import { Anchor, Badge, Button, Group, Paper, Select, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { DialogButton } from "../../components/DialogButton";
import { t } from "../../i18n";
import { reasonText } from "../mywork/words";
import { useOwners } from "./owners";
import type { Board, Stage } from "./queries";
import { deadlineInWords, diversion, lateBy, ownerInWords, stageColour, stageName, titleIn } from "./words";

export function StageCard({ run, stage }: { run: Board; stage: Stage }) {
  const { time } = useFormats();
  const params = { path: { id: run.id, key: stage.key } };
  const act = (body: Schemas["PlaybooksAction"]) =>
    must(api.POST("/api/playbook-runs/{id}/steps/{key}", { params, body }));
  const retry = useChange(() => act({ action: "retry" }));
  const form = useForm({ initialValues: { owner: "" } });
  const { due, done, deadline, reason, blocked_by } = stage;
  const blockers = blocked_by?.map(titleIn(run.steps)).join(", ");
  const lines = [
    due && !stage.planned && t(`Due ${time(due)}`, `Prazo: ${time(due)}`),
    due && stage.planned && !done && t(`Planned for ${time(due)}`, `Prevista para ${time(due)}`),
    !due && deadline && deadlineInWords(deadline, run.steps),
    done && t(`Done ${time(done)}`, `Concluída em ${time(done)}`),
    blockers && t(`Blocked by ${blockers}`, `Bloqueada por ${blockers}`),
    reason && (diversion(reason) === reason ? reasonText(reason) : diversion(reason)),
  ];
  return (
    <Paper component="article" aria-label={stage.title} p="xs">
      <Stack gap={4}>
        {stage.item ? (
          <Anchor component={Link} to={`/work-items/${stage.item}`} fw={600} className="verbatim">
            {stage.title}
          </Anchor>
        ) : (
          <Text fw={600} className="verbatim">
            {stage.title}
          </Text>
        )}
        <Text size="xs" className="verbatim">
          {stage.with || ownerInWords(stage)}
        </Text>
        <Text size="xs" c="dimmed" className="verbatim">
          {lines.filter(Boolean).join("\n")}
        </Text>
        <Group gap={4}>
          <Badge color={stageColour(stage)}>{stageName(stage)}</Badge>
          {stage.late_days > 0 && <Badge color="red">{lateBy(stage.late_days)}</Badge>}
        </Group>
        {stage.actions.length > 0 && (
          <Group gap={4} mt={4}>
            {stage.actions.includes("retry") && (
              <Button size="xs" loading={retry.isPending} onClick={() => retry.mutate()}>
                {t("Retry", "Repetir")}
              </Button>
            )}
            {stage.actions.includes("reassign") && (
              <DialogButton
                title={t("Reassign", "Reatribuir")}
                submit={t("Reassign", "Reatribuir")}
                form={form}
                send={() => act({ action: "reassign", ...form.values })}
              >
                <NewOwner title={stage.title} {...form.getInputProps("owner")} />
              </DialogButton>
            )}
          </Group>
        )}
      </Stack>
    </Paper>
  );
}

const NewOwner = ({ title, ...input }: { title: string }) => (
  <Select
    label={t("New owner", "Novo responsável")}
    description={t(`Of “${title}”, in this run only.`, `De “${title}”, só nesta execução.`)}
    required
    searchable
    data={useOwners()}
    {...input}
  />
);
