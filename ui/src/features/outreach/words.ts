import type { Schemas } from "../../api/client";
import { t, words } from "../../i18n";

export const channelName = words({ email: ["E-mail", "E-mail"], whatsapp: ["WhatsApp", "WhatsApp"] });

export const deliveryName = words<NonNullable<Schemas["ConversationsMessage"]["status"]>>({
  sending: ["Not confirmed", "Não confirmada"],
  waiting: ["In the outbox", "Na caixa de saída"],
  withdrawn: ["Not sent", "Não enviada"],
  sent: ["Sent", "Enviada"],
  delivered: ["Delivered", "Entregue"],
  read: ["Read", "Lida"],
  failed: ["Not delivered", "Não entregue"],
});

export const arrivalName = words({
  reply: ["Reply", "Resposta"],
  request: ["Request", "Pedido"],
  other_sender: ["Another sender: not counted as the reply", "Outro remetente: não vale como resposta"],
  auto_reply: ["Automatic reply", "Resposta automática"],
  automatic: ["Automatic message", "Mensagem automática"],
});

export const promiseName = words<Schemas["ConversationsPromise"]["status"]>({
  open: ["Promised by", "Prometido até"],
  passed: ["Deadline passed", "Prazo vencido"],
  replaced: ["Replaced by a later promise", "Substituída por outra promessa"],
  closed: ["No longer awaited", "Não é mais aguardada"],
});

export const letterEnd = words({
  started: ["Started work", "Iniciaram trabalho"],
  reply: ["Replies", "Respostas"],
  bounce: ["Bounces", "Devoluções"],
  automatic: ["Automatic", "Automáticas"],
  not_allowed: ["Sender not allowed", "Remetente não permitido"],
  forged: ["Forged sender", "Remetente falsificado"],
  unreadable: ["Unreadable", "Ilegíveis"],
});

type Draft = Schemas["ConversationsMessage"] & { channel: string; to: string; whatsapp_template?: { name: string } };

function patience(days: number, reminders?: number) {
  const span = days === 1 ? t("1 business day", "1 dia útil") : t(`${days} business days`, `${days} dias úteis`);
  if (!reminders) return t(`Waits up to ${span} for the reply`, `Espera a resposta por até ${span}`);
  const times = reminders === 1 ? t("once", "uma vez") : t(`up to ${reminders} times`, `até ${reminders} vezes`);
  return t(`Reminds after ${span} without a reply, ${times}`, `Envia um lembrete após ${span} sem resposta, ${times}`);
}

/** A message to someone outside as its approver reads it, or nothing for any other effect. */
export function messageOf(effect?: Schemas["TaskEffect"]) {
  const draft = effect?.facts ? (effect.content as Partial<Draft> | undefined) : undefined;
  if (!draft?.channel || draft.text === undefined) return undefined;
  const { days, reminders } = draft.waits ?? {};
  const rows: [string, string | false | undefined][] = [
    [t("To", "Para"), `${draft.to} (${channelName(draft.channel)})`],
    [t("Subject", "Assunto"), draft.subject],
    [draft.reminder ? `${t("Reminder", "Lembrete")} ${draft.reminder}` : t("Message", "Mensagem"), draft.text],
    [t("Template", "Modelo"), draft.template ?? t("None: this is free text", "Nenhum: é texto livre")],
    [t("In WhatsApp", "No WhatsApp"), draft.whatsapp_template?.name],
    [t("Afterwards", "Depois"), !!days && patience(days, reminders)],
  ];
  return Object.fromEntries(rows.filter(([, value]) => value));
}
