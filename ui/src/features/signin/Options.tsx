import { Button, Checkbox, PasswordInput, Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Add, Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Form, Page, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { callbackAddress } from "./attempts";
import { Entry } from "./Entry";
import { Copyable } from "./Once";

type Saved = { options: Schemas["SigninOptions"] };

export default function Options() {
  const options = useQuery({ queryKey: ["signin", "options"], queryFn: () => must(api.GET("/api/signin")) });
  return (
    <Page
      title={t("Sign-in", "Entrada")}
      about={t(
        "Nobody can sign up: people get in by invitation, or from the company's directory.",
        "Ninguém se cadastra sozinho: entra-se por convite, ou pelo diretório da empresa.",
      )}
    >
      <Loaded query={options}>
        {(loaded) => (
          <>
            <Rules key={loaded.version} options={loaded} />
            <Providers options={loaded} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const ruleName = words({
  optional: ["Each member chooses", "Cada membro escolhe"],
  admins: ["Required of owners and admins", "Exigido de proprietários e admins"],
  everyone: ["Required of everyone", "Exigido de todos"],
});

function Rules({ options: { version, second_factor, passwords, providers } }: Saved) {
  const form = useForm({ initialValues: { second_factor, passwords } });
  const save = useChange(
    () => must(api.PUT("/api/signin", { params: { header: ifMatch(version) }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <Select
        label={t("Second factor", "Segundo fator")}
        description={t(
          "Whoever needs one and has none is signed out, and sets it up when they next sign in.",
          "Quem precisa de um e não tem sai da sessão, e o configura ao entrar de novo.",
        )}
        data={ruleName.options()}
        {...form.getInputProps("second_factor")}
      />
      <Checkbox
        label={t("Members can sign in with a password", "Membros podem entrar com senha")}
        description={t(
          "With a company sign-in you can turn this off. A local owner's password always works.",
          "Com uma entrada pela empresa, você pode desativar isto. A senha de um proprietário local sempre funciona.",
        )}
        disabled={providers.length === 0}
        {...form.getInputProps("passwords", { type: "checkbox" })}
      />
    </Form>
  );
}

function Providers({ options: { providers } }: Saved) {
  const [editing, dialog] = useDisclosure();
  const remove = useChange((name: string) =>
    must(api.DELETE("/api/signin/providers/{name}", { params: { path: { name } } })),
  );
  const owner = useSession().me.role === "owner";
  const oidc = providers.find(({ kind }) => kind === "oidc");
  return (
    <Section
      title={t("Company sign-in", "Entrada pela empresa")}
      about={t(
        "An OpenID Connect provider lets in the members whose e-mail address it has verified. Only an owner connects or changes one.",
        "Um provedor OpenID Connect deixa entrar os membros cujo e-mail ele verificou. Só um proprietário conecta ou altera um.",
      )}
      actions={owner && !oidc && <Add onClick={dialog.open}>{t("Connect a provider", "Conectar um provedor")}</Add>}
    >
      <Rows
        empty={t(
          "None yet. Register Deskhand with your provider, then connect it here.",
          "Nenhum ainda. Registre o Deskhand no seu provedor e conecte-o aqui.",
        )}
      >
        {providers.map(({ kind, name, issuer }) => (
          <Entry key={kind} title={name} facts={[issuer || t("Set up in the dashboard", "Configurado no painel")]}>
            {owner && kind === "oidc" && (
              <Button variant="subtle" onClick={dialog.open}>
                {t("Edit", "Editar")}
              </Button>
            )}
            <Delete onConfirm={() => remove.mutate(kind)} />
          </Entry>
        ))}
      </Rows>
      {editing && <ProviderForm saved={oidc} onClose={dialog.close} />}
    </Section>
  );
}

function ProviderForm({ saved, onClose }: { saved?: Schemas["SigninProvider"]; onClose: () => void }) {
  const { issuer = "", client_id = "", name = "" } = saved ?? {};
  const form = useForm({ initialValues: { issuer, client_id, client_secret: "", name } });
  const save = useChange(() => must(api.PUT("/api/signin/providers/oidc", { body: form.values })), {
    form,
    saved: true,
    done: onClose,
  });
  return (
    <Dialog
      title="OpenID Connect"
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
    >
      <Copyable
        label={t("Redirect address", "Endereço de retorno")}
        description={t("Register Deskhand with the provider under this", "Registre o Deskhand no provedor com ele")}
        value={callbackAddress}
      />
      <TextInput
        label={t("Issuer", "Emissor")}
        description={t(
          "Deskhand finds the provider's other addresses, and allows their hosts",
          "O Deskhand descobre os outros endereços do provedor e os permite",
        )}
        placeholder="https://id.example.com/realms/company"
        required
        data-autofocus
        {...form.getInputProps("issuer")}
      />
      <TextInput label={t("Client ID", "ID do cliente")} required {...form.getInputProps("client_id")} />
      <PasswordInput
        label={t("Client secret", "Segredo do cliente")}
        description={saved && t("Leave it empty to keep the present one", "Deixe vazio para manter o atual")}
        required={!saved}
        autoComplete="new-password"
        {...form.getInputProps("client_secret")}
      />
      <TextInput label={t("Name on the sign-in page", "Nome na página de entrada")} {...form.getInputProps("name")} />
    </Dialog>
  );
}
