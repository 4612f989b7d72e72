import { Alert, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { ForwardingForm } from "./ForwardingForm";

export function Forwarding() {
  const { can } = useSession();
  // No event tells of a single batch, which would show every member when private work goes on.
  const status = useQuery({
    queryKey: ["audit_forwarding", "status"],
    queryFn: () => must(api.GET("/api/audit/forwarding/status")),
    staleTime: 0,
    refetchInterval: 3000,
  });
  return (
    <Section
      title={t("Forward to a SIEM", "Encaminhar a um SIEM")}
      about={t(
        "Every entry goes to a syslog server over TLS, from the log's start and then as it happens. After an outage, some may arrive twice.",
        "Cada entrada vai a um servidor syslog por TLS, desde o início do registro e depois conforme acontece. Após uma queda, algumas podem chegar duas vezes.",
      )}
    >
      <Loaded query={status}>{(now) => <State status={now} />}</Loaded>
      {can("configure") && <ForwardingForm down={status.data?.state === "down"} />}
    </Section>
  );
}

function State({ status }: { status: Schemas["AuditexportStatus"] }) {
  const { time, number } = useFormats();
  const waiting = `${t("Entries waiting", "Entradas em espera")}: ${number(status.waiting)}`;
  if (status.state === "off")
    return (
      <Alert color="gray" py="xs">
        {t(
          "Forwarding is off until an admin names a server.",
          "O encaminhamento fica desligado até um administrador informar um servidor.",
        )}
      </Alert>
    );
  if (status.state === "down")
    return (
      <Alert color="yellow" py="xs">
        <Text fw={600}>
          {t("Forwarding is held up, and resumes by itself.", "O encaminhamento parou, e retoma sozinho.")} {waiting}
        </Text>
        <Text className="verbatim">{status.problem}</Text>
      </Alert>
    );
  return (
    <Alert color={status.waiting ? "gray" : "green"} py="xs">
      {status.waiting ? waiting : t("Every entry was delivered", "Todas as entradas foram entregues")}
      {status.confirmed && ` · ${t("Last delivery", "Última entrega")}: ${time(status.confirmed, true)}`}
    </Alert>
  );
}
