import { Alert, Button, Group, Indicator, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { api, must, useChange, usePages } from "../../api/client";
import { useEmployees, useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { toolName } from "../../words";
import { DecisionCard } from "./DecisionCard";
import { GroupReview, type Review } from "./GroupReview";
import { useMyDecisions } from "./queries";

export default function Inbox() {
  const decisions = useMyDecisions();
  const nobodyHired = useEmployees().data?.length === 0;
  const name = useNames();
  const [review, setReview] = useState<Review>();
  return (
    <Page title={t("Inbox", "Caixa de entrada")}>
      <Loaded query={decisions}>
        {({ pages }) =>
          pages[0]?.items.length === 0 ? (
            <Rows
              empty={
                <>
                  {t("Nothing is waiting for you.", "Nada espera por você.")}
                  <br />
                  <Button component={Link} to="/employees" variant="light" mt="sm">
                    {nobodyHired
                      ? t("Start with an employee", "Comece por um funcionário")
                      : t("Give an employee work", "Dar trabalho a um funcionário")}
                  </Button>
                </>
              }
            >
              {[]}
            </Rows>
          ) : (
            pages.flatMap(({ items, groups }) => [
              ...groups.map((group) => (
                <Alert key={group.decisions.join()} py="xs">
                  <Group justify="space-between">
                    {`${name(group.employee_id)}: ${group.decisions.length} × ${toolName(group.tool)}`}
                    <Button
                      size="xs"
                      onClick={() =>
                        setReview({ group, decisions: items.filter(({ id }) => group.decisions.includes(id)) })
                      }
                    >
                      {t("Review together", "Revisar em conjunto")}
                    </Button>
                  </Group>
                </Alert>
              )),
              ...items.map((decision) => <DecisionCard key={decision.id} decision={decision} linked />),
            ])
          )
        }
      </Loaded>
      <More query={decisions} />
      {review && <GroupReview {...review} onClose={() => setReview(undefined)} />}
      <Notices />
    </Page>
  );
}

const noticeText = words({
  asked: ["Your decision is needed", "Sua decisão é necessária"],
  reminder: ["Still waiting for you", "Ainda espera por você"],
  escalated: ["Escalated, as nobody decided", "Escalada, pois ninguém decidiu"],
  expired: ["A request expired", "Um pedido expirou"],
  too_few_approvers: ["Too few people can approve", "Faltam pessoas para aprovar"],
  acted: ["The employee took an action", "O funcionário fez uma ação"],
  done: ["Done", "Concluída"],
  failed: ["Failed", "Falhou"],
  shared: ["Shared with you", "Compartilhada com você"],
});

function Notices() {
  const notices = usePages(["notice"], (after) =>
    must(api.GET("/api/notices", { params: { query: { after, limit: 15 } } })),
  );
  const { time } = useFormats();
  const all = notices.data?.pages.flatMap((page) => page.items) ?? [];
  const markRead = useChange(() => must(api.POST("/api/notices/read", { body: { through: all[0]!.id } })));
  const unread = all.some((notice) => !notice.read);
  return (
    <Section
      title={t("Notices", "Avisos")}
      actions={
        unread && (
          <Button size="compact-xs" variant="subtle" onClick={() => markRead.mutate()}>
            {t("Mark all as read", "Marcar todos como lidos")}
          </Button>
        )
      }
    >
      <Loaded query={notices}>
        {() => (
          <Rows
            empty={t(
              "You will hear here when your tasks end or need you.",
              "Aqui você fica sabendo quando suas tarefas terminam ou precisam de você.",
            )}
          >
            {all.map((notice) => (
              <Link key={notice.id} to={`/tasks/${notice.task}`} className="row">
                <Group wrap="nowrap" gap="sm">
                  <Indicator disabled={notice.read} size={7} w={4} zIndex={1} />
                  <Text truncate flex={1}>
                    <Text span fw={notice.read ? 400 : 600}>
                      {noticeText(notice.kind)}
                    </Text>
                    {notice.title && ` · ${notice.title}`}
                  </Text>
                  <Text c="dimmed" size="xs" visibleFrom="xs">
                    {time(notice.at)}
                  </Text>
                </Group>
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
      <More query={notices} />
    </Section>
  );
}
