import { ActionIcon, Menu, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconDots } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t, words } from "../../i18n";
import { KeyList } from "./Keys";
import { NewLink, Notice } from "./Once";
import { of, useSecurity } from "./queries";

const actName = words({
  reset: ["Reset the password", "Redefinir a senha"],
  clear: ["Clear the second factor", "Remover o segundo fator"],
  address: ["Change the e-mail address", "Alterar o e-mail"],
  local: ["Make local", "Tornar local"],
  keys: ["API keys", "Chaves de API"],
});

type Member = Pick<Schemas["Colleague"], "id" | "name" | "email" | "origin">;

/** A member's menu, for those who manage people. children are further items. */
export function MemberActions({ member, children }: { member: Member; children?: ReactNode }) {
  const { me } = useSession();
  const [opened, setOpened] = useState(false);
  const [act, setAct] = useState<(typeof actName.codes)[number]>();
  const { data: security, error } = useSecurity(member.id, opened);
  const possible = {
    reset: security?.can_reset,
    clear: security?.can_clear,
    address: security?.can_change_address,
    local: me.role === "owner",
    keys: security,
  };
  const acts = actName.codes.filter((code) => code !== "local" || member.origin);
  const dialog = { title: `${actName(act)}: ${member.name}`, onClose: () => setAct(undefined) };
  return (
    <>
      <Menu opened={opened} onChange={setOpened} position="bottom-end" transitionProps={{ duration: 0 }}>
        <Menu.Target>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t(`Actions for ${member.name}`, `Ações para ${member.name}`)}
          >
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown maw={280}>
          {error && <Menu.Label>{error.message}</Menu.Label>}
          {acts.map((code) => (
            <Menu.Item key={code} disabled={!possible[code]} onClick={() => setAct(code)}>
              {actName(code)}
            </Menu.Item>
          ))}
          {children}
        </Menu.Dropdown>
      </Menu>
      {act === "reset" && <Reset member={member} {...dialog} />}
      {act === "clear" && <Clear member={member} {...dialog} />}
      {act === "address" && <Address member={member} {...dialog} />}
      {act === "local" && <MakeLocal member={member} {...dialog} />}
      {act === "keys" && (
        <Notice {...dialog}>
          <KeyList member={member.id} empty={t("They have made no keys.", "Nenhuma chave foi criada.")} />
        </Notice>
      )}
    </>
  );
}

type Act = { member: Member; title: string; onClose: () => void };

function Reset({ member, ...dialog }: Act) {
  const reset = useChange(() => must(api.POST("/api/members/{id}/reset", of(member.id))));
  if (reset.data) return <NewLink {...dialog} link={reset.data} />;
  return (
    <Dialog
      {...dialog}
      onSubmit={() => reset.mutate()}
      busy={reset.isPending}
      submit={t("Make the link", "Criar o link")}
    >
      <Text>
        {t(
          "You get a link that sets a new password. They are told that you made it, and their present password works until it is used.",
          "Você recebe um link que define uma nova senha. A pessoa é avisada de que você o criou, e a senha atual vale até ele ser usado.",
        )}
      </Text>
    </Dialog>
  );
}

function Clear({ member, ...dialog }: Act) {
  const clear = useChange(() => must(api.DELETE("/api/members/{id}/second-factor", of(member.id))), {
    done: dialog.onClose,
    saved: true,
  });
  return (
    <Dialog {...dialog} onSubmit={() => clear.mutate()} busy={clear.isPending} submit={t("Clear", "Remover")}>
      <Text>
        {t(
          "They are told and signed out, and their app and recovery codes stop working. First make sure that it is really they who ask.",
          "A pessoa é avisada, as sessões dela são encerradas, e o aplicativo e os códigos de recuperação deixam de valer. Confirme antes que o pedido é mesmo dela.",
        )}
      </Text>
    </Dialog>
  );
}

function Address({ member, ...dialog }: Act) {
  const form = useForm({ initialValues: { email: member.email } });
  const change = useChange(() => must(api.PATCH("/api/members/{id}", { ...of(member.id), body: form.values })), {
    form,
    done: dialog.onClose,
    saved: true,
  });
  return (
    <Dialog {...dialog} onSubmit={form.onSubmit(() => change.mutate())} busy={change.isPending}>
      <TextInput
        label={t("E-mail", "E-mail")}
        description={t(
          "They are told and signed out, and sign in with this from now on. The old address becomes free.",
          "A pessoa é avisada, sai das sessões e passa a entrar com este. O endereço antigo fica livre.",
        )}
        type="email"
        required
        data-autofocus
        autoComplete="off"
        {...form.getInputProps("email")}
      />
    </Dialog>
  );
}

function MakeLocal({ member, ...dialog }: Act) {
  const make = useChange(
    async () => {
      await must(api.PATCH("/api/members/{id}", { ...of(member.id), body: { origin: "" } }));
      // There is no link for an inactive member, or while passwords are off.
      const { can_reset } = await must(api.GET("/api/members/{id}/security", of(member.id)));
      return can_reset ? must(api.POST("/api/members/{id}/reset", of(member.id))) : null;
    },
    { saved: true, done: (link) => link ?? dialog.onClose() },
  );
  if (make.data) return <NewLink {...dialog} link={make.data} />;
  return (
    <Dialog {...dialog} onSubmit={() => make.mutate()} busy={make.isPending} submit={actName("local")}>
      <Text>
        {t(
          "The company directory no longer changes or deactivates them, and its password stops working here. If they can sign in by password, you get a link with which they set one.",
          "O diretório da empresa deixa de alterar ou desativar a pessoa, e a senha dele deixa de valer aqui. Se ela puder entrar com senha, você recebe um link para que defina uma.",
        )}
      </Text>
    </Dialog>
  );
}
