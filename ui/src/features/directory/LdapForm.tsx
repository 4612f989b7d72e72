import { Checkbox, NumberInput, PasswordInput, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Add } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t, words } from "../../i18n";
import { settingName } from "./Findings";

const presetName = words({
  openldap: ["OpenLDAP", "OpenLDAP"],
  active_directory: ["Active Directory", "Active Directory"],
});

const secret = "ldap-password";

const unusual = [
  "group_base_dn",
  "user_filter",
  "group_filter",
  "id_attribute",
  "login_attribute",
  "email_attribute",
  "name_attribute",
] as const;

export function LdapForm({ saved, onClose }: { saved: Schemas["LdapSettings"]; onClose: () => void }) {
  const form = useForm({ initialValues: { ...saved, enabled: saved.enabled || !saved.url } });
  const [password, setPassword] = useState("");
  const [detailed, setDetailed] = useState(unusual.some((name) => saved[name]));
  const save = useChange(
    async () => {
      const body = { ...form.values };
      if (password) {
        await must(api.PUT("/api/secrets/{name}", { params: { path: { name: secret } }, body: { value: password } }));
        body.bind_password = `secret://${secret}`;
      }
      return must(api.PUT("/api/ldap", { params: { header: ifMatch(body.version) }, body }));
    },
    { form, done: onClose },
  );
  const field = (name: (typeof settingName.codes)[number]) => ({
    label: settingName(name),
    ...form.getInputProps(name),
  });
  const windows = form.values.preset === "active_directory";
  return (
    <Dialog
      title={t("LDAP or Active Directory", "LDAP ou Active Directory")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select label={t("Kind", "Tipo")} data={presetName.options()} {...form.getInputProps("preset")} />
        <TextInput required placeholder="ldaps://dc1.example.com" {...field("url")} />
        <TextInput
          placeholder={windows ? "deskhand@example.com" : "cn=deskhand,dc=example,dc=com"}
          autoComplete="off"
          {...field("bind_dn")}
        />
        <PasswordInput
          label={settingName("bind_password")}
          placeholder={saved.bind_password && t("Unchanged", "Sem alteração")}
          autoComplete="new-password"
          value={password}
          error={form.errors.bind_password}
          onChange={(event) => setPassword(event.currentTarget.value)}
        />
        <TextInput required placeholder="dc=example,dc=com" {...field("base_dn")} />
        <NumberInput
          label={t("Sync every (minutes)", "Sincronizar a cada (minutos)")}
          min={1}
          max={1440}
          allowDecimal={false}
          {...form.getInputProps("sync_minutes")}
        />
      </SimpleGrid>
      <Textarea
        description={t(
          "Paste your company's own, if it signed the server's certificate. The connection is always encrypted, unless it stays on this machine.",
          "Cole a da sua empresa, se ela assinou o certificado do servidor. A conexão é sempre criptografada, a menos que fique nesta máquina.",
        )}
        placeholder="-----BEGIN CERTIFICATE-----"
        autosize
        maxRows={4}
        {...field("ca_certificate")}
      />
      {detailed ? (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
          {unusual.map((name) => (
            <TextInput
              key={name}
              size="xs"
              placeholder={t("The usual for this kind", "O padrão deste tipo")}
              {...field(name)}
            />
          ))}
        </SimpleGrid>
      ) : (
        <Add onClick={() => setDetailed(true)}>{t("Filters and attributes", "Filtros e atributos")}</Add>
      )}
      <Checkbox
        label={t("Sign in and sync through this server", "Entrar e sincronizar por este servidor")}
        description={t(
          "While this is off, its members are signed out and their API keys do not work.",
          "Enquanto estiver desligado, os membros dele ficam sem acesso e as chaves de API deles não funcionam.",
        )}
        {...form.getInputProps("enabled", { type: "checkbox" })}
      />
    </Dialog>
  );
}
