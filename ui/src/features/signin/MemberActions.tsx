import { ActionIcon, Menu, Text } from "@mantine/core";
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
  keys: ["API keys", "Chaves de API"],
});

type Member = Pick<Schemas["Colleague"], "id" | "name">;

/** A member's menu, for those who manage people. children are further items. */
export function MemberActions({ member, children }: { member: Member; children?: ReactNode }) {
  const other = useSession().me.id !== member.id;
  const [opened, setOpened] = useState(false);
  const [act, setAct] = useState<(typeof actName.codes)[number]>();
  const { data: security, error } = useSecurity(member.id, opened);
  const possible = { reset: other && security?.password, clear: other && security?.second_factor, keys: security };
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
          {actName.codes.map((code) => (
            <Menu.Item key={code} disabled={!possible[code]} onClick={() => setAct(code)}>
              {actName(code)}
            </Menu.Item>
          ))}
          {children}
        </Menu.Dropdown>
      </Menu>
      {act === "reset" && <Reset member={member} {...dialog} />}
      {act === "clear" && <Clear member={member} {...dialog} />}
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
          "They are signed out, and their app and recovery codes stop working. First make sure that it is really they who ask.",
          "As sessões da pessoa são encerradas, e o aplicativo e os códigos de recuperação deixam de valer. Confirme antes que o pedido é mesmo dela.",
        )}
      </Text>
    </Dialog>
  );
}
