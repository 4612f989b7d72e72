import { Badge, Group, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link, useNavigate } from "react-router";
import { api, must, useChange, usePages } from "../../api/client";
import { useFormats, useNames, useSession } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Form, Section } from "../../components/Page";
import { t } from "../../i18n";
import { requestPath, requestStatus, requestTitle } from "./requestWords";

const colours: Record<string, string> = { found: "yellow", waiting: "yellow", erased: "green" };

const notGone = ["held", "manual", "unread", "remains", "kept"];

export function RequestBadge({ status, counts }: { status: string; counts: Record<string, number> }) {
  if (status === "erased" && notGone.some((outcome) => counts[outcome])) {
    return <Badge color="yellow">{t("Some remains", "Parte permanece")}</Badge>;
  }
  return <Badge color={colours[status] ?? "gray"}>{requestStatus(status)}</Badge>;
}

export function Requests() {
  const requests = usePages(["subject_request", "list"], (after) =>
    must(api.GET("/api/subject-requests", { params: { query: { after, limit: 20 } } })),
  );
  const name = useNames();
  const { time } = useFormats();
  return (
    <Section
      title={t("Data subject requests", "Pedidos de titulares de dados")}
      about={t(
        "Find a person in everything that is stored, to export it or to erase it. Case, accents and punctuation do not matter.",
        "Encontre uma pessoa em tudo o que está guardado, para exportar ou apagar. Maiúsculas, acentos e pontuação não importam.",
      )}
    >
      {useSession().can("configure") && <Search />}
      <Loaded query={requests}>
        {({ pages }) => (
          <Rows empty={t("No request has been made.", "Nenhum pedido foi feito.")}>
            {pages
              .flatMap((page) => page.items)
              .map((request) => (
                <Link key={request.id} to={requestPath(request.id)} className="row">
                  <Group wrap="nowrap" gap="sm">
                    <Text truncate flex={1} fw={500}>
                      {requestTitle(request)}
                    </Text>
                    <RequestBadge status={request.status} counts={request.counts} />
                    <Text c="dimmed" size="xs" visibleFrom="xs">
                      {name(request.requester)} · {time(request.created)}
                    </Text>
                  </Group>
                </Link>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={requests} />
    </Section>
  );
}

function Search() {
  const navigate = useNavigate();
  const form = useForm({ initialValues: { name: "", cpf: "", email: "" } });
  const [query = "", ...also] = Object.values(form.values).filter((value) => value.trim());
  const search = useChange(() => must(api.POST("/api/subject-requests", { body: { query, also, erase: false } })), {
    done: ({ id }) => navigate(requestPath(id)),
  });
  return (
    <Form onSubmit={() => search.mutate()} busy={search.isPending} submit={t("Find the person", "Buscar a pessoa")}>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        <TextInput label={t("Full name", "Nome completo")} autoComplete="off" {...form.getInputProps("name")} />
        <TextInput label="CPF" autoComplete="off" {...form.getInputProps("cpf")} />
        <TextInput label={t("E-mail", "E-mail")} autoComplete="off" {...form.getInputProps("email")} />
      </SimpleGrid>
    </Form>
  );
}
