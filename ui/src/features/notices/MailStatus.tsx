import { Alert, Text } from "@mantine/core";
import { useFormats, useNames } from "../../api/session";
import { t } from "../../i18n";
import { useMailStatus } from "./queries";

/** Tells an admin what keeps mail from getting through, if anything does. */
export function MailStatus() {
  const status = useMailStatus().data;
  const name = useNames();
  const { time } = useFormats();
  return (
    <>
      {status?.state === "off" && (
        <Alert color="gray" py="xs">
          {t("Mail is off. Name a server to turn it on.", "O e-mail está desligado. Informe um servidor para ligá-lo.")}
        </Alert>
      )}
      {status?.state === "down" && (
        <Alert color="yellow" py="xs">
          <Text fw={600}>
            {t(
              `Mail is not getting through, and resumes by itself. Notices waiting: ${status.waiting}`,
              `Os e-mails não estão saindo, e retomam sozinhos. Avisos em espera: ${status.waiting}`,
            )}
          </Text>
          <Text className="verbatim">{status.problem}</Text>
        </Alert>
      )}
      {!!status?.rejected.length && (
        <Alert color="yellow" py="xs">
          <Text fw={600}>
            {t("The server does not take mail for these members", "O servidor não aceita e-mails para estes membros")}
          </Text>
          {status.rejected.map(({ member, problem, retry }) => (
            <Text key={member} className="verbatim">
              {`${name(member)}: ${problem} · ${t("next try", "próxima tentativa")} ${time(retry)}`}
            </Text>
          ))}
        </Alert>
      )}
    </>
  );
}
