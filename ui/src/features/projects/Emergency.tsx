import { Alert, Anchor, Box, Button, Group, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { api, must, useChange, usePages } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { DialogButton } from "../../components/DialogButton";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { at, nameOf, useProjects, type Project } from "./queries";

export function BreakGlass({ project }: { project: Project }) {
  const form = useForm({ initialValues: { reason: "" } });
  return (
    <DialogButton
      title={t("Open emergency access", "Abrir acesso de emergência")}
      submit={t("Open for an hour", "Abrir por uma hora")}
      form={form}
      send={() => must(api.POST("/api/projects/{slug}/break-glass", { params: at(project), body: form.values }))}
    >
      <Text>
        {t(
          "You can read this project for one hour, and change nothing. Its owner is told at once, and the audit log records it.",
          "Você poderá ler este projeto por uma hora, sem alterar nada. O responsável é avisado na hora, e a auditoria registra.",
        )}
      </Text>
      <Textarea
        label={t("Reason", "Motivo")}
        description={t("Its members, admins and auditors read this.", "Os membros, admins e auditores leem isto.")}
        required
        autosize
        minRows={2}
        maxLength={2000}
        data-autofocus
        {...form.getInputProps("reason")}
      />
    </DialogButton>
  );
}

export function OpenEmergency({ project, until }: { project: Project; until: string }) {
  const { time } = useFormats();
  const end = useChange(() => must(api.DELETE("/api/projects/{slug}/break-glass", { params: at(project) })));
  return (
    <Alert color="red">
      <Group justify="space-between">
        {t(
          `You are reading this under emergency access, until ${time(until)}.`,
          `Você está lendo isto com acesso de emergência, até ${time(until)}.`,
        )}
        <Button size="xs" variant="default" loading={end.isPending} onClick={() => end.mutate()}>
          {t("End it now", "Encerrar agora")}
        </Button>
      </Group>
    </Alert>
  );
}

/** The accesses to one project or, for admins and auditors, to any. */
export function EmergencyAccesses({ project }: { project?: string }) {
  const name = useNames();
  const { time } = useFormats();
  const projects = useProjects().data;
  const accesses = usePages(["project", "emergencies", project], (after) =>
    must(api.GET("/api/emergency-accesses", { params: { query: { project, after } } })),
  );
  return (
    <Section title={t("Emergency accesses", "Acessos de emergência")}>
      <Loaded query={accesses}>
        {({ pages }) => (
          <Rows empty={t("Nobody has opened one.", "Ninguém abriu nenhum.")}>
            {pages
              .flatMap((page) => page.items)
              .map((access) => (
                <Box key={access.id} className="row">
                  <Group justify="space-between" gap={4}>
                    <Text fw={500}>
                      {name(access.member)}
                      {!project && " · "}
                      {!project && (
                        <Anchor component={Link} to={`/projects/${access.project_id}`} underline="always">
                          {nameOf(projects?.find(({ id }) => id === access.project_id))}
                        </Anchor>
                      )}
                    </Text>
                    <Text c="dimmed" size="xs">
                      {time(access.opened)} – {time(access.until)}
                    </Text>
                  </Group>
                  <Text className="verbatim">{access.reason}</Text>
                </Box>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={accesses} />
    </Section>
  );
}
