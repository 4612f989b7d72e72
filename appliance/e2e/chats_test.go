package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func count(c *Client, path string) int { return len(c.Get(path).Get("items").Array()) }

func TestAChatStaysOffTheBoardUntilItIsAdded(t *testing.T) {
	t.Parallel()
	s := Start(t)
	author, teammate := s.Add("author", "member", "finance"), s.Add("teammate", "member", "finance")
	first, second := author.Assign("clerk", Object{"body": "One", "chat": true}), author.Assign("clerk", Object{"body": "Two", "chat": true})
	author.Await(first, "done")
	author.Await(second, "done")
	assert.Equal(t, []string{"Two", "One"}, Strings(author.Get("/api/chats?employee=clerk").Get("items.#.title")))
	assert.Zero(t, count(author, "/api/tasks")+count(author, clerk+"/activity")+count(teammate, "/api/chats"))
	assert.False(t, s.Get(clerk).Get("last_activity").Exists())
	refused(t, 404, teammate.Do(post, first+"/post", nil))
	refused(t, 409, author.Do(post, first+"/request-approval", nil))

	author.Must(post, first+"/post", Object{"title": "First task"})
	author.Must(post, first+"/post", Object{"title": "Twice"})
	assert.Equal(t, []string{"First task"}, Strings(teammate.Get("/api/tasks?employee=clerk&status=failed&status=done").Get("items.#.title")))
	posted := author.Get(first + "/events").Get(`items.#(kind=="posted")#`).Array()
	require.Len(t, posted, 1)
	assert.ElementsMatch(t, []string{s.ID, author.ID, teammate.ID}, Strings(posted[0].Get("readers")))
	assert.Equal(t, 2, count(author, "/api/chats"))
	assert.Equal(t, []string{"posted"}, Strings(teammate.Get(clerk+"/activity").Get("items.#.kind")))
	assert.True(t, s.Get(clerk).Get("last_activity").Exists())
	refused(t, 404, teammate.Do(get, second, nil))
}

func TestAChatBecomesATaskOnceWhenItFirstUsesTheWorkspace(t *testing.T) {
	d := atDesk(t)
	teammate := d.Add("teammate", "member", "finance")
	look := d.Plan(Use{Tool: "read_file", Arguments: Object{"name": "a.csv"}}, Use{Tool: "inspect_data_file", Arguments: Object{"name": "a.csv"}})
	chat := d.Assign("clerk", Object{"body": look, "chat": true, "files": []Object{Attach("a.csv", "n\n1\n")}})
	d.Await(chat, "done")
	require.Equal(t, []string{"ok", "ok"}, d.Events(chat, "result", "outcome"))
	refused(t, 404, teammate.Do(get, chat, nil))

	guest := d.Add("guest", "member")
	d.Must(post, chat+"/share", Object{"member": guest.ID})
	guest.Continue(chat, d.Plan(Shell("true")))
	d.Await(chat, "done")
	refused(t, 404, teammate.Do(get, chat, nil))

	chat = d.Assign("clerk", Object{"body": d.Plan(), "chat": true})
	d.Await(chat, "done")
	for range 2 {
		d.Continue(chat, d.Plan(Shell("echo kept > ~/note")))
		d.Await(chat, "done")
	}
	assert.Len(t, teammate.Events(chat, "posted", "seq"), 1)
	assert.Equal(t, 1, count(teammate, "/api/tasks"))
	assert.Equal(t, "kept\n", teammate.Get(clerk+"/workspace/file?path=note").Body)
}

func TestOnlyAClearReplyApproves(t *testing.T) {
	s := paying(t, "write_internal")
	requester, teammate := s.Add("requester", "member", "finance"), s.Add("teammate", "member", "finance")
	task := requester.Assign("clerk", work)
	decision := requester.Decision(task).Get("id").Str
	unclear := []string{
		"yes, but change the amount", "not approved", "approve?", "yes...", "no", "não aprovo", "sim, mas mude o valor", "ok", "approve\nnot",
		"\"approve\"", "> approve", "disapprove", "yes no", "approve 900", "👍",
	}
	for _, reply := range unclear {
		requester.Continue(task, reply)
	}
	requester.Continue(task, "approve", Attach("instead.txt", "900"))
	assert.Len(t, requester.Events(task, "asked_again", "text"), len(unclear)+1)
	teammate.Continue(task, "approve")
	requester.Must(post, task+"/messages", Object{"text": "yes", "seen_decision": "0"})
	assert.Equal(t, []string{"unclear", "others", "unseen"}, requester.Events(task, "asked_again", "choice")[len(unclear):])
	assert.Equal(t, decision, requester.Decision(task).Get("id").Str)
	assert.Empty(t, s.System.Received())

	requester.Must(post, task+"/messages", Object{"text": "Approve", "seen_decision": decision})
	requester.Await(task, "done")
	for _, reply := range []string{"  YES! ", "Yes, go ahead.", "Sim, pode enviar.", "aprovado"} {
		task = requester.Assign("clerk", work)
		requester.Decision(task)
		requester.Continue(task, reply)
		requester.Await(task, "done")
	}
	assert.Equal(t, []string{pay100, pay100, pay100, pay100, pay100}, s.System.Bodies())
}

func TestAReplyIsOneVoteUnderTheSameRules(t *testing.T) {
	s := paying(t, "write_internal")
	requester := s.Add("requester", "member", "finance")
	rules(s, Object{"action_type": "write_internal", "mode": "approve_2"})
	task := requester.Assign("clerk", work)
	requester.Decision(task)
	requester.Continue(task, "approve")
	requester.Continue(task, "approve")
	s.Continue(task, "approve")
	assert.Equal(t, []string{"others", "not_yours"}, s.Events(task, "asked_again", "choice"))
	assert.Len(t, s.Events(task, "message", "seq"), 1, "a reply that does not count instructs nobody")
	assert.Equal(t, []string{requester.ID}, Strings(s.Decision(task).Get("votes.#.member")))
	assert.Empty(t, s.System.Received())
	ok(t, s.Decide(s.Decision(task), "approve"))
	s.Await(task, "done")

	s.Tool("pay", "delete")
	barred := requester.Assign("clerk", work)
	requester.Decision(barred)
	requester.Continue(barred, "approve")
	assert.Empty(t, s.Decision(barred).Get("votes").Array())
	assert.Len(t, s.System.Received(), 1)
}

func TestAFinishedTaskIsApprovedByAnotherAndNothingRuns(t *testing.T) {
	t.Parallel()
	s := Start(t, Say("The total is 12."))
	requester, teammate, outsider := s.Add("requester", "member", "finance"), s.Add("teammate", "member", "finance"), s.Add("outsider", "member")
	task := requester.Assign("clerk", work)
	requester.Await(task, "done")
	ask := func(body Object) Response {
		return s.Get("/api/decisions/" + requester.Must(post, task+"/request-approval", body).Get("decision").Str)
	}
	for _, approver := range []string{requester.ID, outsider.ID, "nobody"} {
		refused(t, 400, requester.Do(post, task+"/request-approval", Object{"approver": approver}))
	}
	request := ask(Object{})
	assert.Equal(t, "The total is 12.", request.Get("text").Str)
	refused(t, 409, requester.Do(post, task+"/request-approval", nil))
	refused(t, 403, requester.Decide(request, "approve"))
	refused(t, 403, teammate.Decide(request, "approve"))
	refused(t, 400, s.Decide(request, "approve", Object{"arguments": Object{}}))
	ok(t, s.Decide(request, "approve", Object{"note": "Checked."}))
	awaitNotice(requester, "signed_off")
	assert.Equal(t, `["`+s.ID+`","Checked."]`, requester.Get(task+"/events").Get(`items.#(kind=="decided").[actor,text]`).Raw)

	ask(Object{})
	requester.Continue(task, "approve")
	s.Continue(task, "approve")
	assert.Equal(t, []string{"approve", "approve"}, s.Events(task, "decided", "choice"))

	ok(t, teammate.Decide(ask(Object{"approver": teammate.ID}), "reject"))
	awaitNotice(requester, "declined")

	status := func(d Response) string { return s.Get("/api/decisions/" + d.Get("id").Str).Get("status").Str }
	request = ask(Object{})
	s.Advance(8 * 24 * time.Hour)
	Until(t, func() bool { return status(request) == "expired" }, func() string { return status(request) })
	assert.Equal(t, `["done","The total is 12."]`, s.Get(task).Get("[status,result]").Raw)
	assert.Len(t, s.Events(task, "turn", "seq"), 1)

	request = ask(Object{})
	assert.Equal(t, "done", requester.Must(post, task+"/stop", nil).Get("status").Str)
	assert.Equal(t, "withdrawn", status(request))
	request = ask(Object{})
	requester.Continue(task, "Count again.")
	assert.Equal(t, "withdrawn", status(request), "it was about the old result")
	requester.Await(task, "done")
}

func TestWatchersHearOfWhatTheyMayRead(t *testing.T) {
	s := paying(t, "write_internal")
	requester, watcher, former := s.Add("requester", "member", "finance"), s.Add("watcher", "member", "finance"), s.Add("former", "member", "finance")
	for _, c := range []*Client{requester, watcher, former} {
		assert.True(t, c.Must(put, clerk+"/watch", nil).Get("watching").Bool())
	}
	s.Must(del, "/api/teams/finance/members/"+former.ID, nil)
	assert.ElementsMatch(t, []string{requester.ID, watcher.ID}, Strings(s.Get(clerk+"/watch").Get("watchers")))
	requester.Decision(requester.Assign("clerk", Object{"body": planted, "chat": true}))
	task := requester.Assign("clerk", work)
	decision := requester.Decision(task)
	assert.Equal(t, 1, count(watcher, "/api/decisions?status=open&employee=clerk"))
	ok(t, requester.Decide(decision, "approve"))
	requester.Await(task, "done")

	kinds := func(c *Client) []string { return Strings(c.Get("/api/notices").Get("items.#.kind")) }
	assert.Equal(t, []string{"done", "needs_input"}, kinds(watcher))
	assert.Equal(t, []string{"done", "asked", "asked"}, kinds(requester), "nobody is told twice")
	assert.Empty(t, kinds(former))
	first := watcher.Get(clerk + "/activity?limit=3")
	assert.Equal(t, []string{"ended", "decided", "asked"}, Strings(first.Get("items.#.kind")))
	assert.Equal(t, []string{"assigned"}, Strings(watcher.Get(clerk+"/activity?after="+first.Get("next").Str).Get("items.#.kind")))

	assert.False(t, watcher.Must(del, clerk+"/watch", nil).Get("watching").Bool())
	requester.Decision(requester.Assign("clerk", work))
	assert.Len(t, kinds(watcher), 2)
}

func TestAManagerIsNotToldOfAChat(t *testing.T) {
	s := paying(t, "delegate")
	author := s.Add("author", "member", "finance")
	author.Await(author.Assign("clerk", Object{"body": planted, "chat": true}), "done")
	awaitNotice(author, "acted")
	assert.Zero(t, count(s.Client, "/api/notices"))
}

func TestAReplyThatIsSentTwiceApprovesOnce(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("pay", pay100), Call("pay", `{"amount":"99999"}`), Say("Finished."))
	s.Tool("pay", "write_internal")
	requester := s.Add("requester", "member", "finance")
	task := requester.Assign("clerk", work)
	first := requester.Decision(task).Get("id").Str
	requester.Continue(task, "yes")
	Until(t, func() bool { return s.Decision(task).Get("id").Str != first }, func() string { return s.Get(task).Body })
	requester.Continue(task, "yes")
	requester.Continue(task, "yes")
	assert.Equal(t, []string{"unseen", "unseen"}, s.Events(task, "asked_again", "choice"))
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestAClearReplyAcceptsAReview(t *testing.T) {
	t.Parallel()
	s := Start(t)
	task := s.Assign("clerk", Object{"body": "Count.", "review": true})
	s.Decision(task)
	s.Continue(task, "Approved")
	s.Await(task, "done")
	assert.Equal(t, []string{"accept"}, s.Events(task, "decided", "choice"))
}
