import { Button, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { SitePicker } from "./SitePicker";

type Settings = Schemas["AuditexportForwarding"];

const secret = "audit_forwarding_key";
const pem = { autosize: true, minRows: 2, maxRows: 5, spellCheck: false, placeholder: "-----BEGIN CERTIFICATE-----" };
const tryNow = () => must(api.POST("/api/audit/forwarding/retry"));

export function ForwardingForm({ down }: { down: boolean }) {
  const settings = useQuery({
    queryKey: ["audit_forwarding", "settings"],
    queryFn: () => must(api.GET("/api/audit/forwarding")),
  });
  return <Loaded query={settings}>{(saved) => <Fields key={saved.version} saved={saved} down={down} />}</Loaded>;
}

function Fields({ saved, down }: { saved: Settings; down: boolean }) {
  const form = useForm({ initialValues: { ...saved, key: "" } });
  const put = (body: Partial<Settings>) =>
    must(api.PUT("/api/audit/forwarding", { params: { header: ifMatch(saved.version) }, body }));
  const save = useChange(
    async () => {
      const value = form.values.key.trim();
      // The settings go first, so that a refused form leaves the key in use as it is.
      await put({ ...form.values, key: value ? `secret://${secret}` : form.values.certificate.trim() && saved.key });
      if (!value) return;
      await must(api.PUT("/api/secrets/{name}", { params: { path: { name: secret } }, body: { value } }));
      await tryNow();
    },
    { form, saved: true, done: () => form.setValues({ key: "" }) },
  );
  const turnOff = useChange(() => put({ address: "" }), { saved: true });
  const retry = useChange(tryNow);
  const others = saved.address && (
    <>
      {down && (
        <Button variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
          {t("Try now", "Tentar agora")}
        </Button>
      )}
      <Button variant="subtle" color="red" ml="auto" loading={turnOff.isPending} onClick={() => turnOff.mutate()}>
        {t("Turn forwarding off", "Desligar o encaminhamento")}
      </Button>
    </>
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending} beside={others}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label={t("Syslog server", "Servidor syslog")}
          placeholder="siem.example.com:6514"
          required
          {...form.getInputProps("address")}
        />
        <SitePicker label={t("Site to forward", "Instalação a encaminhar")} {...form.getInputProps("site")} />
      </SimpleGrid>
      <Textarea
        {...pem}
        label={t("Private CA", "CA privada")}
        description={t(
          "Its certificate, if your company issued the server's own",
          "O certificado dela, se a sua empresa emitiu o do servidor",
        )}
        {...form.getInputProps("ca")}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Textarea
          {...pem}
          label={t("Client certificate", "Certificado de cliente")}
          description={t("Only if the server wants one", "Só se o servidor exigir")}
          {...form.getInputProps("certificate")}
        />
        <Textarea
          {...pem}
          label={t("Its private key", "A chave privada dele")}
          description={
            saved.key
              ? `${t("Leave it empty to keep", "Deixe vazia para manter")} ${saved.key}`
              : t("Kept as a secret, which nobody can read back", "Guardada como segredo, que ninguém lê de volta")
          }
          placeholder={t("The key, as PEM", "A chave, em PEM")}
          autoComplete="off"
          {...form.getInputProps("key")}
        />
      </SimpleGrid>
    </Form>
  );
}
