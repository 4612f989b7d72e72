import { Badge, MultiSelect, Select, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { api, must, useChange, usePages, type Schemas } from "../../api/client";
import { choices, useFormats, useNames, useRoles, useTeams, useSession } from "../../api/session";
import { Add, Delete } from "../../components/Buttons";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t } from "../../i18n";
import { roleName } from "../../words";
import { Entry } from "./Entry";
import { NewLink } from "./Once";

export function Invitations() {
  const roles = useRoles().data ?? [];
  const invitations = usePages(["signin", "invitations"], (after) =>
    must(api.GET("/api/invitations", { params: { query: { after } } })),
  );
  const revoke = useChange((id: string) => must(api.DELETE("/api/invitations/{id}", { params: { path: { id } } })));
  const [inviting, dialog] = useDisclosure();
  const { time } = useFormats();
  const name = useNames();
  return (
    <Section
      title={t("Invitations", "Convites")}
      about={t(
        "You hand over a link, and they choose their own password. No e-mail is sent.",
        "Você entrega um link, e a pessoa escolhe a própria senha. Nenhum e-mail é enviado.",
      )}
      actions={<Add onClick={dialog.open}>{t("Invite", "Convidar")}</Add>}
    >
      <Loaded query={invitations}>
        {({ pages }) => (
          <Rows empty={t("Nobody is waiting to join. Invite someone.", "Nenhum convite em aberto. Convide alguém.")}>
            {pages
              .flatMap((page) => page.items)
              .map(({ id, email, role, custom_roles = [], teams = [], maker, state, expires }) => (
                <Entry
                  key={id}
                  title={email}
                  facts={[
                    roleName(role),
                    ...custom_roles.map((held) => roles.find((known) => known.id === held)?.name),
                    ...teams.map((team) => name(team)),
                    t(`invited by ${name(maker)}`, `convite de ${name(maker)}`),
                    t(`until ${time(expires)}`, `até ${time(expires)}`),
                  ]}
                >
                  {state === "expired" && <Badge color="gray">{t("Expired", "Expirado")}</Badge>}
                  <Delete verb={["Revoke", "Revogar"]} onConfirm={() => revoke.mutate(id)} />
                </Entry>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={invitations} />
      {inviting && <Invite onClose={dialog.close} />}
    </Section>
  );
}

function Invite({ onClose }: { onClose: () => void }) {
  const roles = useRoles().data ?? [];
  const { atHub } = useSession();
  const teams = choices(useTeams().data);
  const [link, setLink] = useState<Schemas["SigninLink"]>();
  const form = useForm<Schemas["SigninInvitee"]>({
    initialValues: { email: "", name: "", role: "member", custom_roles: [], teams: [] },
  });
  const invite = useChange(() => must(api.POST("/api/invitations", { body: form.values })), { form, done: setLink });
  const title = t("Invite someone", "Convidar alguém");
  if (link) return <NewLink title={title} link={link} onClose={onClose} />;
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={form.onSubmit(() => invite.mutate())}
      busy={invite.isPending}
      submit={t("Make the link", "Criar o link")}
    >
      <TextInput
        label={t("E-mail", "E-mail")}
        type="email"
        required
        data-autofocus
        autoComplete="off"
        {...form.getInputProps("email")}
      />
      <TextInput label={t("Name", "Nome")} {...form.getInputProps("name")} />
      <Select label={t("Role", "Papel")} data={roleName.options()} {...form.getInputProps("role")} />
      {roles.length > 0 && (
        <MultiSelect
          label={t("Custom roles", "Papéis personalizados")}
          data={choices(roles)}
          {...form.getInputProps("custom_roles")}
        />
      )}
      {!atHub && <MultiSelect label={t("Teams", "Equipes")} searchable data={teams} {...form.getInputProps("teams")} />}
    </Dialog>
  );
}
