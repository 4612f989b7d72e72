package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// One mobile as a person writes it, and as WhatsApp knows it, without its ninth digit.
const mobile, mobileID = "+55 (11) 98765-4321", "551187654321"

type chatLine struct {
	*Site
	meta   *WhatsApp
	driver *Driver
}

func newChatLine(t *testing.T) *chatLine {
	t.Parallel()
	s := Start(t)
	l := &chatLine{s, s.WhatsApp(), Drive(s.Model)}
	sendUnasked(s, "")
	approveTemplate(s, "overdue", Object{"body": "{{name}}: {{number}}, {{name}}", "whatsapp_template": "cobranca", "whatsapp_language": "pt_BR", "attachments": true})
	return l
}

func (l *chatLine) ask(uses ...Use) string {
	return l.Assign("clerk", Object{"body": l.driver.Plan(uses...) + " Write to " + mobile, "files": []Object{Attach("fatura.txt", "100")}})
}

func (l *chatLine) settle() {
	Until(l.T, func() bool {
		waiting, err := store.Value[bool](l.Inner.DB, `SELECT 1 FROM whatsapp_events LIMIT 1`)
		return err == nil && !waiting
	}, func() string { return "events still wait" })
}

func TestWhatsAppKeepsToItsWindowAndTakesEachMessageOnce(t *testing.T) {
	l := newChatLine(t)
	assert.Contains(t, l.Results(l.ask(writeTo(mobile)))[0], "has not written in the last 24 hours")
	assert.Contains(t, l.Results(l.ask(writeTo("11 98765-4321")))[0], "country code")
	task := l.ask(writeTo(mobile, fromTemplate(Object{"wait_reply": true, "attachments": []string{"fatura.txt"}})), writeTo(mobile, Object{"attachments": []string{"fatura.txt"}}), writeTo(mobile))
	sent := l.meta.Await(1)
	assert.Equal(t, `["+5511987654321","cobranca",["Ana","1042"]]`, sent.Get("[to,template.name,template.components.1.parameters.#.text]").Raw)
	assert.Equal(t, "100", l.meta.File(sent.Get("template.components.0.parameters.0.document.id").Str))
	awaitReason(l.Client, task, "reply")
	for _, status := range []string{"read", "delivered"} {
		l.meta.Post(l.meta.Payload("statuses", Object{"id": "wamid.out1", "status": status, "recipient_id": mobileID, "recipient_user_id": "BR.1"}))
	}
	l.meta.Write("5511900000000", "A stranger.")
	l.meta.File("77", []byte("receipt")...)
	l.meta.Down()
	reply := l.meta.Payload("messages", Object{"from_user_id": "BR.1", "type": "document", "document": Object{"id": "77", "filename": "recibo.txt", "caption": "Paguei."}})
	assert.Equal(t, "1 0", l.meta.Post(reply).Get("new").Raw+" "+l.meta.Post(reply).Get("new").Raw)
	l.Stop()
	l.meta.Up()
	l.Start()
	l.Await(task, "done")
	assert.Equal(t, "receipt", l.Get(task+"/files/recibo.txt").Body)
	assert.Equal(t, `[["outbound","read"],["reply"],["outbound","sent"],["outbound","sent"]]`, talk(l.Client, task, "messages.#.[kind,status]"))
	assert.Equal(t, "It is overdue.It is overdue.", l.meta.Await(2).Get("document.caption").Str+l.meta.Await(3).Get("text.body").Str)

	rules(l.Site, Object{"action_type": "send_external", "mode": "approve"})
	late := l.ask(writeTo(mobile))
	asked := l.Decision(late)
	l.Advance(25 * time.Hour)
	ok(t, l.Decide(asked, "approve"))
	assert.Contains(t, l.Results(late)[0], "has not written in the last 24 hours")
}

func TestPromiseWhatsAppFailuresAreWaitedOutReportedOrLookedUp(t *testing.T) {
	l := newChatLine(t)
	waits := writeTo(mobile, fromTemplate(waitingForReply))
	l.meta.Fail(GraphError(http.StatusTooManyRequests, 80007, "Rate limit hit"), GraphError(http.StatusBadRequest, 131056, "Pair rate limit hit"))
	task := l.ask(waits)
	Until(t, func() bool { l.Advance(time.Second); return l.Get(task).Get("reason").Str == "reply" }, func() string { return l.Get(task + "/events").Body })
	assert.Len(t, l.Events(task, "unsent", "text"), 2)
	failure := l.meta.Payload("statuses", Object{"id": "wamid.out3", "status": "failed", "recipient_id": mobileID, "errors": []Object{{"code": 131047, "message": "Re-engagement message"}}})
	l.meta.Post(failure)
	l.meta.Post(failure)
	l.Await(task, "done")
	heard := l.Events(task, "heard", "text")
	require.Len(t, heard, 1)
	assert.Contains(t, heard[0], "131047")

	l.meta.Fail(GraphError(http.StatusBadRequest, 132001, "Template name does not exist"), GraphError(http.StatusInternalServerError, 131000, "Something went wrong"))
	assert.Contains(t, l.Results(l.ask(waits))[0], "does not exist")
	assert.Equal(t, "unknown_outcome", l.Decision(l.ask(waits)).Get("kind").Str)

	accepted := hold()
	l.meta.Fail(func(w http.ResponseWriter, r *http.Request) { accepted.wait(r); dropConnection(w, r) })
	task = l.ask(waits)
	<-accepted.reached
	key, err := store.Value[string](l.Inner.DB, `SELECT key FROM conversation_messages WHERE task = ?`, number(task))
	require.NoError(t, err)
	l.meta.Post(strings.NewReplacer("wamid.out3", "wamid.out6", `"failed"`, `"sent","biz_opaque_callback_data":"`+key+`"`).Replace(failure))
	l.settle()
	close(accepted.release)
	awaitReason(l.Client, task, "reply")
	assert.Equal(t, key, l.meta.Await(6).Get("biz_opaque_callback_data").Str)
	assert.Len(t, l.meta.Messages(), 6)

	l.Must(put, "/api/secrets/access_token", Object{"value": "an-expired-token"})
	awaitReason(l.Client, l.ask(waits), "unreachable")
	assert.Contains(t, l.Get("/api/outbox").Get("items.0.problem").Str, "Bearer [secret]")
}

func TestPromiseOnlyALinkedNumberAsksForWorkOverASignedWebhook(t *testing.T) {
	l := newChatLine(t)
	stranger := Client{T: t, URL: l.URL, Header: http.Header{"X-Hub-Signature-256": {"sha256=00"}}}
	refused(t, 401, stranger.Do(post, WhatsAppHook, l.meta.Payload("messages", Object{"from": mobileID})))
	refused(t, 401, stranger.Do(get, WhatsAppHook+"?hub.mode=subscribe&hub.challenge=42&hub.verify_token=wrong", nil))
	assert.Equal(t, "42", stranger.Get(WhatsAppHook+"?hub.mode=subscribe&hub.challenge=42&hub.verify_token="+WhatsAppVerify).Body)

	const mine = "/api/me/whatsapp"
	member := l.Add("member", "member", "finance")
	refused(t, 400, l.Add("outsider", "member").Do(post, mine, Object{"employee": "clerk"}))
	stale := member.Must(post, mine, Object{"employee": "clerk"}).Get("code").Str
	l.Advance(16 * time.Minute)
	l.meta.Write(mobileID, "link "+stale)
	l.meta.Write(mobileID, "Not linked yet.")
	l.settle()
	code := member.Must(post, mine, Object{"employee": "clerk"}).Get("code").Str
	l.meta.Write(mobileID, "Link "+strings.ToLower(code))
	l.meta.Write("5511900000000", "link "+code)
	l.Tool("pay", "write_internal")
	l.meta.Write(mobileID, l.driver.Plan(Use{Tool: "pay", Arguments: Object{}}))
	assert.Regexp(t, `^Task \d+ has started`, l.meta.Await(2).Get("text.body").Str)
	assert.Equal(t, "+5511987654321", member.Get(mine).Get("number").Str)
	require.Equal(t, `["`+member.ID+`"]`, l.Get("/api/tasks").Get("items.#.requester").Raw)
	task := "/api/tasks/" + l.Get("/api/tasks").Get("items.0.id").Str
	member.Decision(task)
	l.meta.Write(mobileID, "approve")
	l.meta.Await(3)
	assert.Equal(t, "waiting_human", l.Get(task).Get("status").Str)

	for _, active := range []bool{false, true} {
		l.Must(patch, "/api/members/"+member.ID, Object{"active": active})
	}
	l.meta.Write(mobileID, "More work.")
	l.settle()
	assert.Len(t, l.Get("/api/tasks").Get("items").Array(), 2)
}

func TestAWhatsAppReplyThatLooksLikeACodeIsStillTheReply(t *testing.T) {
	l := newChatLine(t)
	task := l.ask(writeTo("+55 (0)11 98765-4321", fromTemplate(waitingForReply)))
	awaitReason(l.Client, task, "reply")
	l.meta.Write(mobileID, "Link atualizado")
	l.Await(task, "done")
	assert.Equal(t, "Link atualizado", talk(l.Client, task, "messages.1.text"))
}

func TestAskingForRemindersOfFreeTextOnWhatsAppIsRefusedAtOnce(t *testing.T) {
	l := newChatLine(t)
	l.meta.Write(mobileID, "Hello.")
	l.settle()
	results := l.Results(l.ask(writeTo(mobile, Object{"follow_up_days": 1}), Use{Tool: "list_message_templates", Arguments: Object{}}))
	assert.Contains(t, results[0], "a reminder would fall outside WhatsApp's 24 hours")
	assert.Contains(t, results[1], "overdue: (WhatsApp has approved it.)")
	assert.Empty(t, l.meta.Messages())
	awaitReason(l.Client, l.ask(writeTo(mobile, Object{"follow_up_days": 1, "max_follow_ups": 0})), "reply")
	awaitReason(l.Client, l.ask(writeTo(mobile, fromTemplate(Object{"follow_up_days": 1}))), "reply")
}

func TestAWhatsAppFileThatCannotBeFetchedDelaysOnlyItsSendersDeadline(t *testing.T) {
	l := newChatLine(t)
	(&postOffice{Site: l.Site}).toMonday()
	await := func(number string) string {
		task := l.Assign("clerk", Object{"body": l.driver.Plan(writeTo(number, fromTemplate(Object{"follow_up_days": 1, "max_follow_ups": 0}))) + " Write to " + number})
		awaitReason(l.Client, task, "reply")
		return task
	}
	plain, hidden, silent := await(mobile), await("+351912345678"), await("+351912345679")
	l.meta.Post(l.meta.Payload("statuses", Object{"id": "wamid.out2", "status": "read", "recipient_id": "351912345678", "recipient_user_id": "PT.1"}))
	l.settle()
	l.Advance(23 * time.Hour)
	l.meta.File("77", []byte("receipt")...)
	l.meta.Down()
	for field, sender := range map[string]string{"from": mobileID, "from_user_id": "PT.1"} {
		l.meta.Post(l.meta.Payload("messages", Object{field: sender, "type": "document", "document": Object{"id": "77", "filename": "recibo.txt"}}))
	}
	l.Advance(2 * time.Hour)
	l.Await(silent, "done")
	assert.Contains(t, l.Events(silent, "heard", "text")[0], "No reply came")
	awaitTimers(l.Site)
	l.meta.Up()
	l.meta.Write("5511900000000", "Any event has the others tried again.")
	for _, task := range []string{plain, hidden} {
		l.Await(task, "done")
		assert.Equal(t, "receipt", l.Get(task+"/files/recibo.txt").Body)
		assert.Len(t, l.Events(task, "heard", "text"), 1, "the reply, and no word of silence")
	}
}
