import {
  Alert,
  Button,
  FileInput,
  PasswordInput,
  Select,
  SimpleGrid,
  TagsInput,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Form } from "../../components/Page";
import { t, words } from "../../i18n";

type Service = Schemas["CalendarsService"];

const kindName = words<Service["kind"]>({
  none: ["None", "Nenhum"],
  microsoft: ["Microsoft 365", "Microsoft 365"],
  google: ["Google Workspace", "Google Workspace"],
  caldav: ["CalDAV, with invitations by mail", "CalDAV, com convites por e-mail"],
});

const needs = words({
  none: ["", ""],
  microsoft: [
    "An app of the tenant, with the application permission Calendars.ReadWrite",
    "Um app do locatário, com a permissão de aplicativo Calendars.ReadWrite",
  ],
  google: [
    "A service account with domain-wide delegation of calendar.events and calendar.freebusy",
    "Uma conta de serviço com delegação em todo o domínio de calendar.events e calendar.freebusy",
  ],
  caldav: [
    "An account that writes one calendar and reads everybody's",
    "Uma conta que grava em uma agenda e lê as de todos",
  ],
});

export function ServiceForm({ saved }: { saved: Service }) {
  const form = useForm({ initialValues: { ...saved, secret: "", file: null as File | null } });
  const { file, secret, ...settings } = form.values;
  const { kind } = settings;
  const [more, setMore] = useState(!!(saved.login_url || saved.ca || (saved.url && kind !== "caldav")));
  const kept = kind === saved.kind ? saved.secret : ""; // one service's secret never goes to another
  const save = useChange(
    async () => {
      const name = `calendar_${kind}`;
      const value = kind === "google" ? await file?.text() : kind !== "none" && secret;
      // The settings go first, so that a refused form leaves the secret in use as it is.
      const body = { ...settings, secret: value ? `secret://${name}` : kept };
      await must(api.PUT("/api/calendar/service", { params: { header: ifMatch(saved.version) }, body }));
      if (value) await must(api.PUT("/api/secrets/{name}", { params: { path: { name } }, body: { value } }));
    },
    { form, saved: true, done: () => form.setValues({ secret: "", file: null }) },
  );
  const test = useMutation({ mutationFn: () => must(api.POST("/api/calendar/service/test")) });
  const text = (field: string, label: string, props?: object) => (
    <TextInput label={label} required autoComplete="off" {...props} {...form.getInputProps(field)} />
  );
  const secrecy = kept
    ? `${t("Leave it empty to keep", "Deixe vazio para manter")} ${kept}`
    : t("Kept as a secret, which nobody can read back", "Guardado como segredo, que ninguém lê de volta");
  const pair = { cols: { base: 1, xs: 2 }, spacing: "sm" };
  return (
    <Form
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={
        kind !== "none" && (
          <>
            <Button variant="default" disabled={form.isDirty()} loading={test.isPending} onClick={() => test.mutate()}>
              {t("Test it", "Testar")}
            </Button>
            {!more && (
              <Button variant="subtle" onClick={() => setMore(true)}>
                {kind === "caldav" ? t("Private CA", "CA privada") : t("Other addresses", "Outros endereços")}
              </Button>
            )}
          </>
        )
      }
    >
      <Select
        label={t("Service", "Serviço")}
        description={needs(kind)}
        inputWrapperOrder={["label", "input", "description"]}
        allowDeselect={false}
        data={kindName.options()}
        value={kind}
        onChange={(next) => form.setValues({ kind: next as Service["kind"], url: "", login_url: "", secret: "" })}
      />
      {kind !== "none" && (
        <SimpleGrid {...pair}>
          {text("organizer", t("Mailbox for meetings", "Caixa postal das reuniões"), {
            type: "email",
            description: t("Invitations come from it", "Os convites saem dela"),
            placeholder: "meetings@example.com",
          })}
          <TagsInput
            label={t("The company's domains", "Domínios da empresa")}
            description={t(
              "Other than members, everybody else is an outsider",
              "Fora os membros, os demais são de fora",
            )}
            placeholder="example.com"
            splitChars={[",", ";", " "]}
            {...form.getInputProps("domains")}
          />
          {kind === "microsoft" && text("tenant_id", t("Tenant ID", "ID do locatário"))}
          {kind === "microsoft" && text("client_id", t("Client ID", "ID do cliente"))}
          {kind === "caldav" &&
            text("url", t("Calendar for meetings", "Agenda das reuniões"), {
              placeholder: "https://dav.example.com/meetings/booked/",
            })}
          {kind === "caldav" &&
            text("homes", t("A person's calendars", "Agendas de uma pessoa"), {
              placeholder: "https://dav.example.com/{user}/",
            })}
          {kind === "caldav" &&
            text("username", t("User name", "Usuário"), { description: t("Of that account", "Dessa conta") })}
          {kind === "google" ? (
            <FileInput
              label={t("The account's key file", "Arquivo da chave da conta")}
              description={secrecy}
              accept=".json"
              {...form.getInputProps("file")}
              error={form.errors.secret}
            />
          ) : (
            <PasswordInput
              label={kind === "caldav" ? t("Password", "Senha") : t("Client secret", "Segredo do cliente")}
              description={secrecy}
              autoComplete="new-password"
              {...form.getInputProps("secret")}
            />
          )}
        </SimpleGrid>
      )}
      {more && kind !== "none" && kind !== "caldav" && (
        <SimpleGrid {...pair}>
          {text("url", t("Address of the API", "Endereço da API"), { required: false })}
          {text("login_url", t("Address for signing in", "Endereço de autenticação"), { required: false })}
        </SimpleGrid>
      )}
      {more && kind !== "none" && (
        <Textarea
          label={t("Private CA", "CA privada")}
          placeholder="-----BEGIN CERTIFICATE-----"
          autosize
          maxRows={6}
          spellCheck={false}
          {...form.getInputProps("ca")}
        />
      )}
      {test.error && <Alert color="red">{test.error.message}</Alert>}
      {test.data && <Trial {...test.data} />}
    </Form>
  );
}

const Trial = ({ problem, invitations }: Schemas["CalendarsTrial"]) => (
  <Alert color={problem || !invitations ? "yellow" : "green"}>
    {problem
      ? `${t("Signing in works, but your own calendar cannot be read:", "A autenticação funciona, mas a sua agenda não pode ser lida:")} ${problem}.`
      : t("Your calendar can be read.", "A sua agenda pode ser lida.")}
    {!invitations && ` ${t("Invitations need a mail server.", "Os convites precisam de um servidor de e-mail.")}`}
  </Alert>
);
