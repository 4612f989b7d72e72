package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// retryUntil has the only message in the outbox tried again, with no poll of the mailbox between, until something holds.
func (o *postOffice) retryUntil(task string, holds func() bool) {
	o.T.Helper()
	Until(o.T, func() bool {
		if holds() {
			return true
		}
		if id := o.Get("/api/outbox").Get("items.0.id").Str; id != "" {
			o.Do(post, "/api/outbox/"+id+"/retry", nil)
		}
		return false
	}, func() string { return o.Get(task + "/events").Body })
}

// outage leaves a task that awaits a reply, and a mail server that is down. It returns the reply, which is yet to come.
func (o *postOffice) outage(then ...Use) (task, reply string) {
	sendUnasked(o.Site, "")
	o.Must(put, clerksMailbox, Object{"poll_seconds": 3600})
	o.toMonday()
	task = o.ask(append([]Use{writeTo(debtor, Object{"follow_up_days": 1})}, then...)...)
	awaitReason(o.Client, task, "reply")
	o.mail.Down()
	return task, incoming(debtor, "Re", referring(o.mail.Await(debtor, 1)), "Paid.")
}

func TestAReminderLeavesTheOutboxOnlyAfterTheMailboxWasRead(t *testing.T) {
	o := newPostOffice(t)
	task, reply := o.outage()
	o.Advance(wholeDay + time.Hour)
	awaitReason(o.Client, task, "unreachable")
	o.box.Down()
	o.box.Put(o.Now(), reply)
	const unread = "could not connect: incoming messages cannot be read yet, and the reply may be among them"
	held := func() bool { return o.Get("/api/outbox").Get("items.0.problem").Str == unread }
	o.retryUntil(task, held)

	o.mail.Up()
	tries := len(o.Events(task, "unsent", "text"))
	o.retryUntil(task, func() bool { return len(o.Events(task, "unsent", "text")) > tries+1 })
	o.box.Up()
	o.retryUntil(task, func() bool { return o.Get(task).Get("status").Str == "done" })
	assert.Equal(t, `[["outbound","sent"],["outbound","withdrawn"],["reply"]]`, talk(o.Client, task, "messages.#.[kind,status]"))
	assert.Len(t, o.mail.Letters(debtor), 1)
}

func TestAFollowUpInTheOutboxIsOvertakenByAnUnreadReply(t *testing.T) {
	o := newPostOffice(t)
	task, reply := o.outage(writeTo(debtor, Object{"body": "Any news?"}))
	o.Continue(task, "Ask again.")
	awaitReason(o.Client, task, "unreachable")
	o.box.Put(o.Now(), reply)
	o.retryUntil(task, func() bool { return len(o.Events(task, "heard", "text")) > 0 })
	o.mail.Up()
	o.retryUntil(task, func() bool { return o.Get(task).Get("status").Str == "done" })
	assert.Contains(t, o.Results(task)[1], "came first")
	assert.Len(t, o.mail.Letters(debtor), 1)
}

func TestPromiseKilledAfterTheMailServerTookAMessageAsksAPerson(t *testing.T) {
	t.Parallel()
	home, model := t.TempDir(), NewModel(t, nil)
	process := Spawn(t, home, model.URL, "scripted")
	owner, killed := process.Owner(t), make(chan struct{})
	owner.Staff()
	mail := (&Site{Client: owner}).Mail("none")
	mail.OnReceived(func(l Letter) error {
		if l.To == debtor {
			select {
			case <-killed:
			case <-t.Context().Done():
			}
		}
		return nil
	})
	task := owner.Assign("clerk", Object{"body": Drive(model).Plan(writeTo(debtor)) + " Write to " + debtor + "."})
	ok(t, owner.Decide(owner.Decision(task), "approve"))
	mail.Await(debtor, 1)
	process.End(syscall.SIGKILL)
	close(killed)

	owner.URL = Spawn(t, home, model.URL, "scripted").URL
	asked := owner.Decision(task)
	require.Equal(t, `["unknown_outcome","It is overdue."]`, asked.Get("[kind,effect.content.text]").Raw)
	assert.Equal(t, "[]", owner.Get("/api/outbox").Get("items").Raw)
	ok(t, owner.Decide(asked, "happened"))
	owner.Await(task, "done")
	assert.Equal(t, `["sent"]`, talk(owner, task, "messages.#.status"))
	assert.Len(t, mail.Letters(debtor), 1)
}
