import { Button, MultiSelect, NumberInput, SimpleGrid, Title } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useMembers, useSession } from "../../api/session";
import { LocaleFields } from "../../components/LocaleFields";
import { Form, Page, Section } from "../../components/Page";
import { t } from "../../i18n";

export default function Site() {
  const { site, atHub } = useSession();
  const stop = useChange(() => must(api.PUT("/api/site", { body: { stopped: !site.stopped } })));
  const button = (
    <Button color={site.stopped ? undefined : "red"} loading={stop.isPending} onClick={() => stop.mutate()}>
      {site.stopped
        ? t("Let all resume", "Deixar todos retomarem")
        : t("Stop all employees", "Parar todos os funcionários")}
    </Button>
  );
  return (
    <Page title={t("Site", "Instalação")}>
      {!atHub && (
        <Section
          title={t("Emergency stop", "Parada de emergência")}
          about={t(
            "Nothing new is sent and every task waits, with nothing lost, until you let them resume.",
            "Nada novo é enviado e toda tarefa espera, sem perder nada, até você deixar que retomem.",
          )}
          actions={button}
        >
          {null}
        </Section>
      )}
      <SiteForm key={site.version} />
    </Page>
  );
}

function SiteForm() {
  const { site, atHub } = useSession();
  const members = choices(useMembers().data);
  const form = useForm({ initialValues: site });
  const save = useChange(
    () => must(api.PUT("/api/site", { params: { header: ifMatch(site.version) }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <Title order={2}>{t("Language and formats", "Idioma e formatos")}</Title>
      <LocaleFields input={form.getInputProps} />
      {!atHub && (
        <>
          <Title order={2} mt="md">
            {t("Decisions", "Decisões")}
          </Title>
          <MultiSelect
            label={t("The site's approvers", "Aprovadores da instalação")}
            description={t(
              "They decide when nobody closer can. With none, the admins do.",
              "Decidem quando ninguém mais próximo pode. Sem nenhum, decidem os admins.",
            )}
            searchable
            data={members}
            {...form.getInputProps("approvers")}
          />
          <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
            <NumberInput
              label={t("Remind after (hours)", "Lembrar após (horas)")}
              min={1}
              allowDecimal={false}
              {...form.getInputProps("remind_hours")}
            />
            <NumberInput
              label={t("Escalate after (hours)", "Escalar após (horas)")}
              min={1}
              allowDecimal={false}
              {...form.getInputProps("escalate_hours")}
            />
            <NumberInput
              label={t("Expire after (hours)", "Expirar após (horas)")}
              min={1}
              allowDecimal={false}
              {...form.getInputProps("expire_hours")}
            />
          </SimpleGrid>
        </>
      )}
    </Form>
  );
}
