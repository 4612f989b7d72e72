import { Alert, Box, Checkbox, Group, Select, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Form, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { useMailStatus } from "./queries";

type Saved = Schemas["NotifyPreferences"];

const groupName = words<Exclude<keyof Saved, "id" | "version" | "digest_hour">>({
  decisions: ["Decisions that wait for you", "Decisões que esperam por você"],
  watched: [
    "An employee that you watch needs a person, a watcher fires, or a project reports",
    "Um funcionário que você acompanha precisa de alguém, um vigia dispara ou um projeto envia um relatório",
  ],
  problems: ["Tasks that fail, expire or are not approved", "Tarefas que falham, expiram ou não são aprovadas"],
  results: ["Tasks that are done or approved", "Tarefas concluídas ou aprovadas"],
  actions: ["Actions that an employee reports", "Ações que um funcionário comunica"],
  sharing: ["Work shared with you or handed to you", "Trabalho compartilhado ou transferido para você"],
});

const mailName = words<Saved["decisions"]["mail"]>({
  at_once: ["E-mail at once", "E-mail na hora"],
  digest: ["In the daily digest", "No resumo diário"],
  never: ["No e-mail", "Sem e-mail"],
});

const hours = Array.from({ length: 24 }, (_, hour) => ({ value: hour, label: `${String(hour).padStart(2, "0")}:00` }));

/** A section of the profile. */
export function Preferences() {
  const saved = useQuery({ queryKey: ["notice", "preferences"], queryFn: () => must(api.GET("/api/me/notices")) });
  const state = useMailStatus().data?.state;
  return (
    <Section
      title={t("Notices", "Avisos")}
      about={t(
        "An e-mail holds only a link. You are always told when someone else changes how you sign in, or your deputy.",
        "Um e-mail traz apenas um link. Você sempre recebe um aviso quando outra pessoa altera seu acesso ou seu substituto.",
      )}
    >
      {state === "off" && (
        <Alert color="gray" py="xs">
          {t(
            "No e-mail is sent until an admin sets up a mail server.",
            "Nenhum e-mail é enviado até um admin configurar um servidor de e-mail.",
          )}
        </Alert>
      )}
      {state === "down" && (
        <Alert color="yellow" py="xs">
          {t(
            "E-mail is not getting through. It waits, and resumes by itself.",
            "Os e-mails não estão saindo. Eles esperam e retomam sozinhos.",
          )}
        </Alert>
      )}
      <Loaded query={saved}>{(preferences) => <Choices key={preferences.version} saved={preferences} />}</Loaded>
    </Section>
  );
}

function Choices({ saved }: { saved: Saved }) {
  const { site } = useSession();
  const form = useForm({ initialValues: saved });
  const save = useChange(
    () => must(api.PUT("/api/me/notices", { params: { header: ifMatch(saved.version) }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      submit={t("Save notices", "Salvar avisos")}
    >
      <Rows empty={null}>
        {groupName.codes.map((group) => (
          <Box key={group} className="row">
            <Group gap="sm">
              <Text flex="1 1 280px">{groupName(group)}</Text>
              <Checkbox
                label={t("In the app", "No aplicativo")}
                aria-label={`${groupName(group)}: ${t("in the app", "no aplicativo")}`}
                {...form.getInputProps(`${group}.in_app`, { type: "checkbox" })}
              />
              <Select
                w={180}
                aria-label={`${groupName(group)}: ${t("e-mail", "e-mail")}`}
                data={mailName.options()}
                {...form.getInputProps(`${group}.mail`)}
              />
            </Group>
          </Box>
        ))}
      </Rows>
      <Select
        label={t("The digest's hour", "Hora do resumo")}
        description={site.timezone}
        maw={220}
        data={hours}
        {...form.getInputProps("digest_hour")}
      />
    </Form>
  );
}
