import { Alert, Button, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { Copyable } from "../signin/Once";
import { SecretField, typedSecrets } from "./secrets";

type Settings = Schemas["WhatsappSettings"];

export default function WhatsApp() {
  const settings = useQuery({ queryKey: ["whatsapp"], queryFn: () => must(api.GET("/api/whatsapp")) });
  return (
    <Page
      title="WhatsApp"
      about={t(
        "Employees write from the company's WhatsApp Business number, and members who link theirs can ask for work. Messages pass through Meta.",
        "Os funcionários escrevem pelo número do WhatsApp Business da empresa, e os membros que vincularem o seu podem pedir trabalho. As mensagens passam pela Meta.",
      )}
    >
      <Loaded query={settings}>{(saved) => <SettingsForm key={saved.version} saved={saved} />}</Loaded>
    </Page>
  );
}

const untyped = { access_token: "", app_secret: "", verify_token: "" };

function SettingsForm({ saved }: { saved: Settings }) {
  const form = useForm({
    initialValues: { phone_number_id: saved.phone_number_id, api_url: saved.api_url, ...untyped },
  });
  const put = (body: Partial<Settings>) =>
    must(api.PUT("/api/whatsapp", { params: { header: ifMatch(saved.version) }, body }));
  const save = useChange(
    async () => {
      const secrets = typedSecrets("whatsapp");
      const refer = (field: keyof typeof untyped) => secrets.refer(field, form.values[field], saved[field]);
      await put({
        ...form.values,
        access_token: refer("access_token"),
        app_secret: refer("app_secret"),
        verify_token: refer("verify_token"),
      });
      await secrets.store();
    },
    { form, saved: true, done: () => form.setValues(untyped) },
  );
  const turnOff = useChange(() => put({ phone_number_id: "" }), { saved: true });
  const test = useChange(() => must(api.POST("/api/whatsapp/test")));
  const secret = (field: keyof typeof untyped, label: string) => (
    <SecretField label={label} kept={saved[field]} {...form.getInputProps(field)} />
  );
  const others = saved.phone_number_id && (
    <>
      <Button variant="default" disabled={form.isDirty()} loading={test.isPending} onClick={() => test.mutate()}>
        {t("Test the connection", "Testar a conexão")}
      </Button>
      <Button variant="subtle" color="red" ml="auto" loading={turnOff.isPending} onClick={() => turnOff.mutate()}>
        {t("Turn WhatsApp off", "Desligar o WhatsApp")}
      </Button>
    </>
  );
  return (
    <Form onSubmit={() => save.mutate()} busy={save.isPending} beside={others}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label={t("Phone number ID", "ID do número de telefone")}
          description={t(
            "From Meta's API setup page; not the number itself",
            "Da página de configuração da API da Meta; não é o número",
          )}
          required
          {...form.getInputProps("phone_number_id")}
        />
        {secret("access_token", t("Access token", "Token de acesso"))}
        {secret("app_secret", t("App secret", "Chave secreta do app"))}
        {secret("verify_token", t("Verify token", "Token de verificação"))}
      </SimpleGrid>
      <TextInput label={t("API address", "Endereço da API")} {...form.getInputProps("api_url")} />
      <Copyable
        label={t("Webhook address", "Endereço do webhook")}
        description={t(
          "Give Meta this and the verify token, and subscribe to messages. Meta must be able to reach it over HTTPS",
          "Informe à Meta este endereço e o token de verificação, e assine messages. A Meta precisa alcançá-lo por HTTPS",
        )}
        value={`${location.origin}/hooks/whatsapp/site`}
      />
      {test.data && <Alert color="green" py="xs">{`${t("Connected to", "Conectado a")} ${test.data.number}`}</Alert>}
    </Form>
  );
}
