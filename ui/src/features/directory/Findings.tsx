import { Alert, List, Text } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";

const warningName = words({
  missing_group: ["This mapped group was not found", "Este grupo mapeado não foi encontrado"],
  no_id: ["Has no id, and so cannot come in", "Não tem id e por isso não pode entrar"],
  no_email: ["Has no e-mail address", "Não tem endereço de e-mail"],
  no_disabled_flag: [
    "The reading account cannot see whether this person is disabled",
    "A conta de leitura não vê se esta pessoa está desativada",
  ],
});

export const settingName = words({
  url: ["Server address", "Endereço do servidor"],
  ca_certificate: ["Certificate authority", "Autoridade certificadora"],
  bind_dn: ["Reading account", "Conta de leitura"],
  bind_password: ["Reading account's password", "Senha da conta de leitura"],
  base_dn: ["Where people are", "Onde estão as pessoas"],
  group_base_dn: ["Where groups are", "Onde estão os grupos"],
  user_filter: ["Filter for people", "Filtro de pessoas"],
  group_filter: ["Filter for groups", "Filtro de grupos"],
  id_attribute: ["Id attribute", "Atributo de id"],
  login_attribute: ["User name attribute", "Atributo de usuário"],
  email_attribute: ["E-mail attribute", "Atributo de e-mail"],
  name_attribute: ["Name attribute", "Atributo de nome"],
});

/** What reading the directory showed, in a test or a sync. */
export function Findings({ problem, people, groups, admitted, warnings }: Schemas["LdapFindings"]) {
  if (problem)
    return (
      <Alert color="red" title={problem.field && `${t("Check:", "Verifique:")} ${settingName(problem.field)}`}>
        <span className="verbatim">{problem.message}</span>
      </Alert>
    );
  return (
    <>
      <Text>
        {t(
          `People: ${people} · Groups: ${groups} · May sign in: ${admitted}`,
          `Pessoas: ${people} · Grupos: ${groups} · Podem entrar: ${admitted}`,
        )}
      </Text>
      {admitted === 0 && (
        <Text c="dimmed">
          {t("Only people in a mapped group can sign in.", "Só entra quem está em um grupo mapeado.")}
        </Text>
      )}
      {warnings.length > 0 && (
        <Alert color="yellow" py="xs">
          <List size="sm">
            {warnings.map(({ kind, subject }) => (
              <List.Item key={kind + subject}>
                {warningName(kind)}: <span className="verbatim">{subject}</span>
              </List.Item>
            ))}
          </List>
        </Alert>
      )}
    </>
  );
}
