import { Alert, Anchor, Badge, Box, Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, useChange, usePages, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { useMailStatus } from "../notices/queries";
import { MailboxForm } from "./MailboxForm";
import { letterEnd } from "./words";

type Mailbox = Schemas["Mailbox"];

export default function Mailboxes() {
  const mailboxes = usePages(["mailbox", "all", "list"], (after) =>
    must(api.GET("/api/mailboxes", { params: { query: { after, limit: 50 } } })),
  );
  const [editing, setEditing] = useState<Mailbox | "new">();
  const off = useMailStatus().data?.state === "off";
  return (
    <Page
      title={t("Mailboxes", "Caixas de e-mail")}
      about={t(
        "With a mailbox of its own, an employee gets replies, and work from the senders that you allow.",
        "Com uma caixa própria, o funcionário recebe respostas, e trabalho dos remetentes que você permitir.",
      )}
      actions={
        <Button size="xs" onClick={() => setEditing("new")}>
          {t("Connect a mailbox", "Conectar uma caixa")}
        </Button>
      }
    >
      {off && (
        <Alert color="yellow" py="xs">
          {t(
            "Employees send through the site's mail server, which is off.",
            "Os funcionários enviam pelo servidor de e-mail da instalação, que está desligado.",
          )}{" "}
          <Anchor component={Link} to="/admin/mail" c="inherit" underline="always">
            {t("Set it up", "Configurar")}
          </Anchor>
        </Alert>
      )}
      <Loaded query={mailboxes}>
        {({ pages }) => (
          <Rows
            empty={t(
              "No mailboxes yet. Make an account on your mail server, and connect it here.",
              "Ainda não há caixas. Crie uma conta no seu servidor de e-mail e conecte-a aqui.",
            )}
          >
            {pages
              .flatMap(({ items }) => items)
              .map((mailbox) => (
                <Row key={mailbox.id} mailbox={mailbox} onEdit={() => setEditing(mailbox)} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={mailboxes} />
      {editing && <MailboxForm saved={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

function Row({ mailbox: { name, employee, address }, onEdit }: { mailbox: Mailbox; onEdit: () => void }) {
  const [nameOf, { time }] = [useNames(), useFormats()];
  const params = { path: { name } };
  const status = useQuery({
    queryKey: ["mailbox", name],
    queryFn: () => must(api.GET("/api/mailboxes/{name}/status", { params })),
    refetchInterval: 60_000,
  }).data;
  const check = useChange(() => must(api.POST("/api/mailboxes/{name}/check", { params })));
  const facts = [
    status?.last_read && `${t("Last read", "Última leitura em")} ${time(status.last_read)}`,
    ...letterEnd.codes.map((end) => status?.letters[end] && `${letterEnd(end)}: ${status.letters[end]}`),
  ];
  return (
    <div className="row">
      <Group gap="xs">
        <Box flex="1 1 280px" miw={0}>
          <Text fw={600} truncate>{`${nameOf(employee)} · ${address}`}</Text>
          <Text c="dimmed" size="xs">
            {facts.filter(Boolean).join(" · ")}
          </Text>
          <Text size="xs" className="verbatim">
            {status?.problem}
          </Text>
        </Box>
        {status?.problem ? (
          <Badge color="red">{t("Needs attention", "Requer atenção")}</Badge>
        ) : (
          status?.last_read && <Badge color="green">{t("Connected", "Conectada")}</Badge>
        )}
        <Button size="xs" variant="default" loading={check.isPending} onClick={() => check.mutate()}>
          {t("Read now", "Ler agora")}
        </Button>
        <Button size="xs" variant="default" onClick={onEdit}>
          {t("Edit", "Editar")}
        </Button>
      </Group>
    </div>
  );
}
