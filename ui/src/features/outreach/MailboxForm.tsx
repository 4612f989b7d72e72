import { NumberInput, Select, SimpleGrid, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, ifMatch, must, Refusal, useChange, type Schemas } from "../../api/client";
import { choices, useEmployees } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { useStandingTasks } from "../standing/queries";
import { SecretField, typedSecrets } from "./secrets";

type Mailbox = Schemas["Mailbox"];

const valuesOf = (saved?: Mailbox) => ({
  employee: saved?.employee ?? "",
  address: saved?.address ?? "",
  host: saved?.host ?? "",
  port: saved?.port || "",
  security: saved?.security ?? "tls",
  ca: saved?.ca ?? "",
  username: saved?.username ?? "",
  password: "",
  folder: saved?.folder ?? "INBOX",
  allowed_senders: saved?.allowed_senders ?? [],
  standing_task: saved?.standing_task ?? "",
  way: saved?.oauth.token_url ? "oauth" : "password",
  oauth: { token_url: "", client_id: "", scope: "", ...saved?.oauth, client_secret: "", refresh_token: "" },
});

export function MailboxForm({ saved, onClose }: { saved?: Mailbox; onClose: () => void }) {
  const form = useForm({ initialValues: valuesOf(saved) });
  const { way, password, oauth, port, ...rest } = form.values;
  const employees = useEmployees().data?.filter(({ access }) => access === "team");
  const standing = useStandingTasks().data?.filter(({ employee }) => employee === rest.employee) ?? [];
  const path = { name: saved?.name ?? employees?.find(({ id }) => id === rest.employee)?.slug ?? "" };
  const save = useChange(
    async () => {
      const secrets = typedSecrets(`mailbox_${rest.employee}`);
      const signIn =
        way === "password"
          ? {
              password: secrets.refer("password", password, saved?.password),
              oauth: { token_url: "", client_secret: "", refresh_token: "" },
            }
          : {
              password: "",
              oauth: {
                ...oauth,
                client_secret: secrets.refer("client", oauth.client_secret, saved?.oauth.client_secret),
                refresh_token: secrets.refer("refresh", oauth.refresh_token, saved?.oauth.refresh_token),
              },
            };
      const header = saved ? ifMatch(saved.version) : { "If-None-Match": "*" };
      await must(
        api.PUT("/api/mailboxes/{name}", {
          params: { path, header },
          body: { ...rest, ...signIn, port: Number(port) },
        }),
      ).catch((error: unknown) => {
        // The name is the employee's, and has no field of its own.
        if (error instanceof Refusal && error.problem.data.name)
          error.problem.data = {
            employee: { ...error.problem.data.name, message: t("Has a mailbox already", "Já tem uma caixa") },
          };
        throw error;
      });
      await secrets.store();
      void api.POST("/api/mailboxes/{name}/check", { params: { path } }); // its row shows how that went
    },
    { form, done: onClose },
  );
  const remove = useChange(() => must(api.DELETE("/api/mailboxes/{name}", { params: { path } })), { done: onClose });
  return (
    <Dialog
      title={saved?.address ?? t("Connect a mailbox", "Conectar uma caixa")}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={saved && <Delete verb={["Disconnect", "Desconectar"]} onConfirm={() => remove.mutate()} />}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select
          label={t("Employee", "Funcionário")}
          required
          searchable
          disabled={!!saved}
          data={choices(employees)}
          {...form.getInputProps("employee")}
        />
        <TextInput
          label={t("Address", "Endereço")}
          placeholder="billing@example.com"
          required
          {...form.getInputProps("address")}
        />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
        <TextInput
          label={t("IMAP server", "Servidor IMAP")}
          placeholder="imap.example.com"
          required
          {...form.getInputProps("host")}
        />
        <Select
          label={t("Encryption", "Criptografia")}
          data={["tls", "starttls"].map((value) => ({ value, label: value.toUpperCase() }))}
          {...form.getInputProps("security")}
        />
        <NumberInput
          label={t("Port", "Porta")}
          placeholder={rest.security === "tls" ? "993" : "143"}
          min={1}
          max={65535}
          allowDecimal={false}
          hideControls
          {...form.getInputProps("port")}
        />
        <TextInput
          label={t("User name", "Usuário")}
          placeholder={rest.address}
          autoComplete="off"
          {...form.getInputProps("username")}
        />
        <Select
          label={t("Signs in with", "Entra com")}
          data={[
            { value: "password", label: t("A password", "Uma senha") },
            { value: "oauth", label: "OAuth2" },
          ]}
          {...form.getInputProps("way")}
        />
        <TextInput label={t("Folder", "Pasta")} {...form.getInputProps("folder")} />
      </SimpleGrid>
      {way === "password" ? (
        <SecretField label={t("Password", "Senha")} kept={saved?.password} {...form.getInputProps("password")} />
      ) : (
        <>
          <TextInput
            label={t("Token address", "Endereço do token")}
            placeholder="https://login.microsoftonline.com/TENANT/oauth2/v2.0/token"
            required
            {...form.getInputProps("oauth.token_url")}
          />
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            <TextInput label={t("Client ID", "ID do cliente")} required {...form.getInputProps("oauth.client_id")} />
            <TextInput
              label={t("Scope", "Escopo")}
              placeholder="https://outlook.office365.com/.default"
              {...form.getInputProps("oauth.scope")}
            />
            <SecretField
              label={t("Client secret", "Segredo do cliente")}
              kept={saved?.oauth.client_secret}
              {...form.getInputProps("oauth.client_secret")}
            />
            <SecretField
              label={t("Refresh token, if any", "Token de atualização, se houver")}
              kept={saved?.oauth.refresh_token}
              {...form.getInputProps("oauth.refresh_token")}
            />
          </SimpleGrid>
        </>
      )}
      <TagsInput
        label={t("Allowed senders", "Remetentes permitidos")}
        description={t(
          "Addresses, or domains such as @example.com, whose mail starts work. With none, only replies are read",
          "Endereços, ou domínios como @example.com, cujo e-mail inicia trabalho. Sem nenhum, só as respostas são lidas",
        )}
        splitChars={[",", ";", " "]}
        {...form.getInputProps("allowed_senders")}
      />
      <Select
        label={t("What their mail starts", "O que o e-mail deles inicia")}
        data={[
          { value: "", label: t("A task of its own", "Uma tarefa própria") },
          ...standing.map(({ id, title }) => ({ value: id, label: title })),
        ]}
        {...form.getInputProps("standing_task")}
      />
      <Textarea
        label={t("Private CA", "CA privada")}
        description={t(
          "Only if your company issued the server's certificate",
          "Só se a sua empresa emitiu o certificado do servidor",
        )}
        placeholder="-----BEGIN CERTIFICATE-----"
        autosize
        maxRows={3}
        spellCheck={false}
        {...form.getInputProps("ca")}
      />
    </Dialog>
  );
}
