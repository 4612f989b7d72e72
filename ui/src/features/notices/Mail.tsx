import { Alert, Button, NumberInput, PasswordInput, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t, words } from "../../i18n";
import { MailStatus } from "./MailStatus";

type Server = Schemas["MailnoticesServer"];

const securityName = words<Server["security"]>({
  starttls: ["STARTTLS", "STARTTLS"],
  tls: ["TLS", "TLS"],
  none: ["None", "Nenhuma"],
});

const usualPort = { starttls: "587", tls: "465", none: "25" };

export default function Mail() {
  const server = useQuery({ queryKey: ["mail", "server"], queryFn: () => must(api.GET("/api/mail")) });
  const { atHub } = useSession();
  return (
    <Page
      title={t("Mail", "E-mail")}
      about={
        atHub
          ? t(
              "Notices about a member's account also go by e-mail.",
              "Os avisos sobre a conta de um membro também vão por e-mail.",
            )
          : t(
              "Notices also go by e-mail, as each member prefers. A message holds links, and never a task's content.",
              "Os avisos também vão por e-mail, como cada membro preferir. A mensagem traz links, e nunca o conteúdo de uma tarefa.",
            )
      }
    >
      <MailStatus />
      <Loaded query={server}>{(saved) => <ServerForm key={saved.version} saved={saved} />}</Loaded>
    </Page>
  );
}

function ServerForm({ saved }: { saved: Server }) {
  const { me } = useSession();
  const form = useForm({
    initialValues: { ...saved, port: saved.port || "", password: "", public_url: saved.public_url || location.origin },
  });
  const put = (body: Partial<Server>) =>
    must(api.PUT("/api/mail", { params: { header: ifMatch(saved.version) }, body }));
  const save = useChange(
    async () => {
      const { port, password, username } = form.values;
      const name = "mail_password";
      const reference = password ? `secret://${name}` : username ? saved.password : "";
      // The settings go first, so that a refused form leaves the password in use as it is.
      await put({ ...form.values, port: Number(port), password: reference });
      if (password)
        await must(api.PUT("/api/secrets/{name}", { params: { path: { name } }, body: { value: password } }));
    },
    { form, saved: true, done: () => form.setValues({ password: "" }) },
  );
  const turnOff = useChange(() => put({ host: "" }), { saved: true });
  const test = useChange(() => must(api.POST("/api/mail/test")), {
    done: () => notifications.show({ message: `${t("Sent to", "Enviada para")} ${me.email}.`, withCloseButton: false }),
  });
  const others = saved.host && (
    <>
      <Button variant="default" disabled={form.isDirty()} loading={test.isPending} onClick={() => test.mutate()}>
        {t("Send me a test message", "Enviar um teste para mim")}
      </Button>
      <Button variant="subtle" color="red" ml="auto" loading={turnOff.isPending} onClick={() => turnOff.mutate()}>
        {t("Turn mail off", "Desligar o e-mail")}
      </Button>
    </>
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending} beside={others}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
        <TextInput
          label={t("Server", "Servidor")}
          placeholder="mail.example.com"
          required
          {...form.getInputProps("host")}
        />
        <Select
          label={t("Encryption", "Criptografia")}
          data={securityName.options()}
          {...form.getInputProps("security")}
        />
        <NumberInput
          label={t("Port", "Porta")}
          placeholder={usualPort[form.values.security]}
          min={1}
          max={65535}
          allowDecimal={false}
          hideControls
          {...form.getInputProps("port")}
        />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label={t("User name", "Usuário")}
          description={t("Empty for a relay that needs none", "Vazio para um relay que não exige")}
          autoComplete="off"
          {...form.getInputProps("username")}
        />
        <PasswordInput
          label={t("Password", "Senha")}
          description={
            saved.password
              ? `${t("Leave it empty to keep", "Deixe vazia para manter")} ${saved.password}`
              : t("Kept as a secret, which nobody can read back", "Guardada como segredo, que ninguém lê de volta")
          }
          autoComplete="new-password"
          {...form.getInputProps("password")}
        />
        <TextInput
          label={t("Sender", "Remetente")}
          description={t("The address that messages come from", "O endereço de onde as mensagens vêm")}
          placeholder="Deskhand <deskhand@example.com>"
          required
          {...form.getInputProps("sender")}
        />
        <TextInput
          label={t("Deskhand's address", "Endereço do Deskhand")}
          description={t("Where members open it, for links", "Onde os membros o abrem, para os links")}
          required
          {...form.getInputProps("public_url")}
        />
      </SimpleGrid>
      {form.values.security === "none" ? (
        <Alert color="yellow" py="xs">
          {t(
            "Messages cross the network unencrypted, so no password can be used.",
            "As mensagens cruzam a rede sem criptografia, então nenhuma senha pode ser usada.",
          )}
        </Alert>
      ) : (
        <Textarea
          label={t("Private CA", "CA privada")}
          description={t(
            "Its certificate, if your company issued the server's own",
            "O certificado dela, se a sua empresa emitiu o do servidor",
          )}
          placeholder="-----BEGIN CERTIFICATE-----"
          autosize
          minRows={2}
          maxRows={6}
          spellCheck={false}
          {...form.getInputProps("ca")}
        />
      )}
    </Form>
  );
}
