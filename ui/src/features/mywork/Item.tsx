import { Alert, Anchor, Badge, Group, Paper, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { Link, useParams } from "react-router";
import { api, must } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Markdown } from "../../components/Markdown";
import { Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { Actions } from "./Actions";
import { Attachments } from "./Attachments";
import { History } from "./History";
import { ItemStatus, Urgency, useHolder } from "./ItemList";
import { isUnderWay, Review } from "./Review";
import { handlingName, originName, reasonText, titleOf, type Item } from "./words";

export default function ItemPage() {
  const { id = "" } = useParams();
  const item = useQuery({
    queryKey: ["work_item", id],
    queryFn: () => must(api.GET("/api/work-items/{id}", { params: { path: { id } } })),
    // A review's progress is its task's event, and not the item's.
    refetchInterval: ({ state }) => isUnderWay(state.data?.review) && 1500,
  });
  return <Loaded query={item}>{(loaded) => <Shown key={id} item={loaded} />}</Loaded>;
}

function Shown({ item }: { item: Item }) {
  const about = (
    <Group gap={8} mt={4}>
      <ItemStatus status={item.status} waits={item.waits} />
      <Urgency item={item} />
      {item.classification && item.classification !== "internal" && (
        <Badge color="gray">{classificationName(item.classification)}</Badge>
      )}
    </Group>
  );
  return (
    <Page title={titleOf(item)} about={about} actions={<Actions item={item} />}>
      {item.reason && (
        <Alert color={item.status === "failed" ? "red" : "yellow"} title={reasonText(item.reason)} className="verbatim">
          {item.reason === "handed" ? item.summary : item.reason === "failed" && item.error}
        </Alert>
      )}
      {!item.readable && (
        <Alert>
          {t(
            "This item holds something that you may not read, so what came of it is left out.",
            "Este item contém algo que você não pode ler, então o que resultou dele foi omitido.",
          )}
        </Alert>
      )}
      <Facts item={item} />
      <Part title={t("Request", "Pedido")}>{item.body && <Text className="verbatim">{item.body}</Text>}</Part>
      <Part title={t("The employee's draft", "Rascunho do funcionário")}>
        {item.draft && !item.result && <Markdown>{item.draft}</Markdown>}
      </Part>
      <Part title={t("Result", "Resultado")}>{item.result && <Markdown>{item.result}</Markdown>}</Part>
      <Attachments item={item} />
      <Review item={item} />
      {item.readable && <History item={item} />}
    </Page>
  );
}

const Part = ({ title, children }: { title: string; children: ReactNode }) =>
  children && (
    <Section title={title}>
      <Paper p="md">{children}</Paper>
    </Section>
  );

const link = (to: string, text: string) => (
  <Anchor component={Link} to={to} underline="always">
    {text}
  </Anchor>
);

function Facts({ item }: { item: Item }) {
  const name = useNames();
  const holder = useHolder();
  const { time } = useFormats();
  const { kind, title, page } = item.origin;
  const evidence = [
    item.evidence.file && t("A file", "Um arquivo"),
    item.evidence.approval && t("Approval by someone who did not do it", "Aprovação de quem não o fez"),
  ];
  const facts: [string, ReactNode][] = [
    [originName(kind), page ? link(page, title ?? t("Open", "Abrir")) : title],
    [t("Category", "Categoria"), item.category],
    [t("Team", "Equipe"), item.team && name(item.team)],
    [
      t("Asked by", "Pedido por"),
      item.requester ? name(item.requester) : item.outside && t("Another system", "Outro sistema"),
    ],
    [item.closed ? t("Last with", "Por último com") : t("With", "Com"), holder(item)],
    [t("Received", "Recebido"), time(item.created)],
    [t("Deadline", "Prazo"), item.due && time(item.due)],
    [t("Done when", "Pronto quando"), item.criteria],
    [t("Evidence", "Evidência"), evidence.filter(Boolean).join(" · ")],
    [
      t("Can approve", "Podem aprovar"),
      item.status === "in_review" &&
        (item.approvers?.map((id) => name(id)).join(", ") ??
          t("Nobody. The team needs another maintainer.", "Ninguém. A equipe precisa de outro mantenedor.")),
    ],
    [t("Handling", "Atendimento"), handlingName(item.handling)],
    [
      t("Employee's task", "Tarefa do funcionário"),
      item.task && link(`/tasks/${item.task}`, item.employee_name ?? item.task),
    ],
  ];
  return (
    <Paper p="md">
      <dl className="fields">
        {facts.map(
          ([label, fact]) =>
            fact && (
              <Fragment key={label}>
                <dt>{label}</dt>
                <dd className="verbatim">{fact}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </Paper>
  );
}
