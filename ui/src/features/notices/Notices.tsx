import { Button, Group, Indicator, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { useNotices } from "./queries";

type Notice = Schemas["NoticeView"];

const noticeText = words<Notice["kind"]>({
  asked: ["Your decision is needed", "Sua decisão é necessária"],
  reminder: ["Still waiting for you", "Ainda espera por você"],
  escalated: ["Escalated, as nobody decided", "Escalada, pois ninguém decidiu"],
  expired: ["A request expired", "Um pedido expirou"],
  too_few_approvers: ["Too few people can approve", "Faltam pessoas para aprovar"],
  acted: ["The employee took an action", "O funcionário fez uma ação"],
  done: ["Done", "Concluída"],
  replied: ["A message from outside needs a person", "Uma mensagem de fora precisa de uma pessoa"],
  failed: ["Failed", "Falhou"],
  shared: ["Shared with you", "Compartilhada com você"],
  needs_input: ["Needs a person", "Precisa de uma pessoa"],
  watcher_fired: ["One of your watchers fired", "Um de seus vigias disparou"],
  work_assigned: ["Work for you", "Trabalho para você"],
  work_review: ["Waits for your approval", "Espera sua aprovação"],
  work_late: ["Past its deadline", "Prazo vencido"],
  work_ended: ["Ended", "Terminou"],
  signed_off: ["Approved", "Aprovada"],
  declined: ["Not approved", "Não aprovada"],
  over_budget: ["The project's budget is used up", "O orçamento do projeto acabou"],
  project_joined: ["You were added to a project", "Você entrou em um projeto"],
  project_report: ["Your project has a new report", "Seu projeto tem um novo relatório"],
  break_glass: ["Someone opened emergency access", "Alguém abriu um acesso de emergência"],
  unconfirmed: ["Someone needs confirming to get back in", "Alguém precisa de confirmação para voltar"],
  handed_over: ["A colleague's work was handed over to you", "O trabalho de um colega foi transferido para você"],
  briefing_ready: ["The briefing is ready", "A preparação está pronta"],
  minutes_ready: ["The minutes are ready", "A ata está pronta"],
  meeting_stuck: ["The meeting needs you", "A reunião precisa de você"],
  started: ["A run started", "Uma execução começou"],
  member_left: [
    "Someone has left, and their work needs handing over",
    "Alguém saiu, e o trabalho dessa pessoa precisa ser repassado",
  ],
  policy_waits: ["A policy from the hub needs an admin", "Uma política do hub precisa de um admin"],
  second_factor_cleared: [
    "Your second factor was cleared. If you did not ask for that, tell an admin",
    "Seu segundo fator foi removido. Se você não pediu isso, avise um admin",
  ],
  address_changed: [
    "The e-mail address of your account was changed. If you did not ask for that, tell an admin",
    "O e-mail da sua conta foi alterado. Se você não pediu isso, avise um admin",
  ],
  deputy_changed: [
    "An admin changed your deputy or your days away",
    "Um admin alterou quem substitui você ou seus dias de ausência",
  ],
  password_reset: [
    "A link to reset your password was made. If you did not ask for that, tell an admin",
    "Foi criado um link para redefinir sua senha. Se você não pediu isso, avise um admin",
  ],
});

const pages: Partial<Record<Notice["kind"], string>> = {
  watcher_fired: "/watchers",
  handed_over: "/employees",
  member_left: "/admin/people",
  policy_waits: "/admin/hub?tab=policy",
};

const destination = ({ kind, task, project_id, page }: Notice) =>
  task ? `/tasks/${task}` : project_id ? `/projects/${project_id}` : (page ?? pages[kind] ?? "/profile");

export function Notices() {
  const notices = useNotices();
  const { atHub } = useSession();
  const Headed = atHub ? Page : Section; // a hub has no inbox for them to be part of
  const { time } = useFormats();
  const all = notices.data?.pages.flatMap((page) => page.items) ?? [];
  const markRead = useChange(() => must(api.POST("/api/notices/read", { body: { through: all[0]!.id } })));
  const markOne = useChange((id: string) => must(api.POST("/api/notices/{id}/read", { params: { path: { id } } })));
  const unread = all.some((notice) => !notice.read);
  return (
    <Headed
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
            empty={
              atHub
                ? t(
                    "You will hear here of changes to your account.",
                    "Aqui você fica sabendo de mudanças na sua conta.",
                  )
                : t(
                    "You will hear here when your tasks end or need you.",
                    "Aqui você fica sabendo quando suas tarefas terminam ou precisam de você.",
                  )
            }
          >
            {all.map((notice) => (
              <Link
                key={notice.id}
                to={destination(notice)}
                className="row"
                onClick={() => notice.read || markOne.mutate(notice.id)}
              >
                <Group wrap="nowrap" gap="sm">
                  <Indicator disabled={notice.read} size={7} w={4} zIndex={1} />
                  <Text truncate={!!(notice.task ?? notice.page)} flex={1}>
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
    </Headed>
  );
}
