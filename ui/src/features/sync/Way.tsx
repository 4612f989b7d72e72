import {
  Autocomplete,
  Button,
  Checkbox,
  FileButton,
  NumberInput,
  Radio,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";
import { useState } from "react";
import { api, must, useChange } from "../../api/client";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { useSecretReferences } from "../admin/Secrets";
import type { Sync } from "./queries";

const usualDropMinutes = 15;
const noLink = { hub: "", ca: "", proxy: "", proxy_user: "", proxy_password: "" };

function valuesOf(sync: Sync) {
  const { hub = "", ca = "", proxy = "", proxy_user = "", proxy_password = "", one_way = false } = sync;
  const drop_minutes = sync.drop_minutes || usualDropMinutes;
  return {
    by: hub || sync.state === "off" ? "link" : "file",
    token: "",
    hub,
    ca,
    proxy,
    proxy_user,
    proxy_password,
    one_way,
    drop_minutes,
  };
}

type Values = ReturnType<typeof valuesOf>;

/** What was typed for the way that was not chosen is left behind. */
const wayOf = ({ by, hub, ca, proxy, proxy_user, proxy_password, one_way, drop_minutes }: Values) => ({
  ...(by === "link" ? { hub, ca, proxy, proxy_user, proxy_password, one_way: false } : { ...noLink, one_way }),
  drop_minutes: Number(drop_minutes),
});

export function Enrol({ sync }: { sync: Sync }) {
  const form = useForm({ initialValues: valuesOf(sync) });
  const enrol = useChange(
    () => must(api.POST("/api/sync/enroll", { body: { ...wayOf(form.values), token: form.values.token } })),
    { form, saved: true, done: () => form.setValues({ token: "" }) },
  );
  return (
    <Form onSubmit={form.onSubmit(() => enrol.mutate())} busy={enrol.isPending} submit={t("Enrol", "Inscrever")}>
      <Textarea
        label={t("Token", "Token")}
        description={t(
          "The hub's admin gets it by adding this site to the fleet.",
          "O admin do hub o recebe ao adicionar esta instalação à frota.",
        )}
        required
        autosize
        minRows={2}
        autoComplete="off"
        spellCheck={false}
        {...form.getInputProps("token")}
      />
      <Fields form={form} drop={!!sync.drop_folder} />
    </Form>
  );
}

export function WayForm({ sync }: { sync: Sync }) {
  const form = useForm({ initialValues: valuesOf(sync) });
  const save = useChange(() => must(api.PUT("/api/sync", { body: wayOf(form.values) })), { form, saved: true });
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <Fields form={form} drop={!!sync.drop_folder} />
    </Form>
  );
}

function Fields({ form, drop }: { form: UseFormReturnType<Values>; drop: boolean }) {
  return (
    <>
      <Radio.Group label={t("How it reaches the hub", "Como ela chega ao hub")} {...form.getInputProps("by")}>
        <Stack gap="xs" mt="xs">
          <Radio
            value="link"
            label={t("Over a link", "Por conexão")}
            description={t(
              "The site calls the hub. Nothing calls the site.",
              "A instalação chama o hub. Nada chama a instalação.",
            )}
          />
          <Radio
            value="file"
            label={t("By file", "Por arquivo")}
            description={t(
              "Someone carries bundles, or a folder does.",
              "Alguém leva os pacotes, ou uma pasta faz isso.",
            )}
          />
        </Stack>
      </Radio.Group>
      {form.values.by === "link" ? (
        <LinkFields form={form} />
      ) : (
        <Checkbox
          label={t("One way only", "Só em um sentido")}
          description={t(
            "Nothing ever comes back, as through a data diode. The drop folder's files overlap, so some may be lost.",
            "Nada volta, como em um diodo de dados. Os arquivos da pasta de troca se sobrepõem, então alguns podem se perder.",
          )}
          {...form.getInputProps("one_way", { type: "checkbox" })}
        />
      )}
      {drop && (
        <NumberInput
          label={t("Write to the drop folder every (minutes)", "Gravar na pasta de troca a cada (minutos)")}
          maw={320}
          min={1}
          max={10080}
          allowDecimal={false}
          {...form.getInputProps("drop_minutes")}
        />
      )}
    </>
  );
}

function LinkFields({ form }: { form: UseFormReturnType<Values> }) {
  const secrets = useSecretReferences();
  const [more, setMore] = useState(!!(form.values.ca || form.values.proxy));
  return (
    <>
      <TextInput
        label={t("The hub's address", "Endereço do hub")}
        description={t("Saving allows its host.", "Salvar permite esse endereço.")}
        placeholder="https://hub.example.com"
        required
        {...form.getInputProps("hub")}
      />
      {more ? (
        <>
          <Textarea
            label={t("Private CA's certificate", "Certificado da AC privada")}
            description={t(
              "As PEM. A certificate that the hub made for itself needs none.",
              "Em PEM. Um certificado que o próprio hub gerou não precisa.",
            )}
            placeholder="-----BEGIN CERTIFICATE-----"
            rows={3}
            spellCheck={false}
            {...form.getInputProps("ca")}
          />
          <FileButton
            accept=".pem,.crt,.cer"
            onChange={(file) => void file?.text().then((ca) => form.setFieldValue("ca", ca))}
          >
            {(props) => (
              <Button size="xs" variant="default" w="fit-content" {...props}>
                {t("Read it from a file", "Ler de um arquivo")}
              </Button>
            )}
          </FileButton>
          <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
            <TextInput
              label={t("Proxy", "Proxy")}
              placeholder="http://proxy.example.com:3128"
              {...form.getInputProps("proxy")}
            />
            <TextInput
              label={t("Proxy's user", "Usuário do proxy")}
              autoComplete="off"
              {...form.getInputProps("proxy_user")}
            />
            <Autocomplete
              label={t("Proxy's password", "Senha do proxy")}
              description={t("A secret, set under Tools", "Um segredo, definido em Ferramentas")}
              inputWrapperOrder={["label", "input", "description", "error"]}
              placeholder="secret://proxy"
              data={secrets}
              {...form.getInputProps("proxy_password")}
            />
          </SimpleGrid>
        </>
      ) : (
        <Button size="compact-sm" variant="subtle" w="fit-content" onClick={() => setMore(true)}>
          {t("Use a private CA or a proxy", "Usar uma AC privada ou um proxy")}
        </Button>
      )}
    </>
  );
}
