package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

// trustClerk lets the clerk use the tools pay and tell without asking.
func (d *helpDesk) trustClerk() {
	d.Tool("pay", "write_internal")
	d.Tool("tell", "write_internal")
	d.Must(patch, clerk, Object{"level": "regular"})
}

// inReply makes a call after each thing that the employee is told, and then answers.
func inReply(call Reply, answer string) Reply {
	return func(turn *Turn) {
		if turn.Messages[len(turn.Messages)-1].Role == "user" {
			call(turn)
		} else {
			Say(answer)(turn)
		}
	}
}

func TestPromiseAnItemsNextEmployeeRepeatsNoChangeUnasked(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("pay", pay100), Call("no_such_tool", `{}`))
	d.trustClerk()
	d.Must(post, "/api/employees", Object{"name": "Second", "team": "finance", "level": "regular"})
	item := sendItem(d.asker, "Pay me")
	awaitItem(d.lead, item, "waiting")

	d.Model.Script(inReply(Call("pay", `{"amount":"100.00"}`), "Paid."))
	task := itemTask(ok(t, actOn(d.lead, item, "assign", "assignee", "second")))
	assert.Equal(t, []string{"repeat_in_chain"}, reasonCodes(d.lead.Decision(task)))
	assert.Regexp(t, `Done: pay .*"100"`, d.lead.Events(task, "heard", "text")[0])
	assert.Len(t, d.System.Received(), 1)
	ok(t, d.lead.Decide(d.lead.Decision(task), "approve"))
	awaitItem(d.lead, item, "done")
	assert.Len(t, d.System.Received(), 2)
}

func TestPromiseAStepThatStartsAnewRepeatsNoChangeUnasked(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("pay", pay100), Call("no_such_tool", `{}`))
	d.trustClerk()
	d.System.Answer(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	ok(t, putPlaybook(d.lead, playStep("pay", "employee:clerk", "")))
	run := openRun(d.lead, nil)
	item := run.await("pay", "with_employee")
	assert.Equal(t, "unknown_outcome", d.lead.Decision(itemTask(d.lead.Get(item))).Get("kind").Str)
	ok(t, actOn(d.lead, item, "cancel"))

	for _, anew := range [][2]string{{"retry", ""}, {"reassign", "queue:payables"}} {
		ok(t, run.act("pay", anew[0], anew[1]))
		next := run.await("pay", "with_employee")
		assert.NotEqual(t, item, next)
		task := itemTask(d.lead.Get(next))
		assert.Equal(t, []string{"repeat_in_chain"}, reasonCodes(d.lead.Decision(task)))
		assert.Equal(t, 1, strings.Count(d.lead.Events(task, "heard", "text")[0], "may have happened: pay"))
		item = next
	}
	assert.Len(t, d.System.Received(), 1)
}

func TestAFailedChangeIsMadeGoodOnlyByItsOwnTool(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}))
	d.trustClerk()
	d.System.Answer(func(w http.ResponseWriter, _ *http.Request) {
		if len(d.System.Received())%2 == 1 {
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
	})
	d.Model.Script(Steps(Call("pay", pay100), Call("tell", `{}`), Say("Paid.")))
	assert.Equal(t, "not_done", awaitItem(d.ana, sendItem(d.asker, "Pay me"), "waiting").Get("reason").Str)
	d.Model.Script(Steps(Call("pay", pay100), Call("pay", `{"amount":"100.00"}`), Say("Paid.")))
	awaitItem(d.ana, sendItem(d.asker, "Pay me too"), "done")
	assert.Len(t, d.System.Received(), 4)
}

func TestATaskThatLostItsItemOnlyAnswers(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("no_such_tool", `{}`))
	d.trustClerk()
	ok(t, putPlaybook(d.lead, playStep("pay", "employee:clerk", "")))
	run := openRun(d.lead, nil)
	lost := map[string]string{"failed": run.await("pay", "failed"), "waiting": sendItem(d.asker, "Pay me")}
	awaitItem(d.lead, lost["waiting"], "waiting")

	for status, item := range lost {
		task := itemTask(d.lead.Get(item))
		d.Model.Script(inReply(Call("pay", pay100), "The bank was down."))
		d.lead.Must(post, task+"/messages", Object{"text": "Why did you fail?"})
		d.lead.Await(task, "done")
		assert.Contains(t, d.lead.Events(task, "result", "refusal"), "item_left")
		assert.Equal(t, status, d.lead.Get(item).Get("status").Str)
	}
	assert.Empty(t, d.System.Received())
	ok(t, run.act("pay", "retry", ""))
	run.await("pay", "done")
	assert.Len(t, d.System.Received(), 1)
}

func TestAQuestionFromAStoppedTaskDoesNotTakeItsItemBack(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), inReply(Call("ask_human", `{"question":"Which?"}`), "Because."))
	item := sendItem(d.asker, "Pay me")
	task := itemTask(d.lead.Get(item))
	d.lead.Decision(task)
	d.lead.Must(post, task+"/stop", nil)
	d.Model.Script(Call("ask_human", `{"question":"What do you mean?"}`))
	d.lead.Must(post, task+"/messages", Object{"text": "Why did you stop?"})
	d.lead.Decision(task)
	assert.Equal(t, `["waiting","stopped"]`, d.lead.Get(item).Get("[status,reason]").Raw)
}

func TestAWronglyAttachedFileCanBeRemovedUntilTheReview(t *testing.T) {
	d := newHelpDesk(t, []Object{{"name": "General", "evidence": Object{"file": true, "approval": true}}})
	item := sendItem(d.asker, "Reconcile", Object{"files": []Object{Attach("bank.csv", "1")}})
	ok(t, actOn(d.ana, item, "start"))
	const wrong = "/files/sal%C3%A1rios.txt"
	for _, version := range []string{"one", "two"} {
		d.ana.Must(post, item+"/files?name=sal%C3%A1rios.txt", version)
	}
	refused(t, 403, d.bruno.Do(http.MethodDelete, item+wrong, nil))
	refused(t, 404, d.ana.Do(http.MethodDelete, item+"/files/bank.csv", nil))
	assert.Empty(t, d.ana.Must(http.MethodDelete, item+wrong, nil).Get("files").Array())
	refused(t, 404, d.ana.Do(http.MethodGet, item+wrong, nil))
	assert.Equal(t, []string{"salários.txt"}, d.ana.Events(item, "detach", "text"))
	refused(t, 409, actOn(d.ana, item, "done"))

	d.ana.Must(post, item+"/files?name=proof.txt", "It matches.")
	ok(t, actOn(d.ana, item, "done"))
	refused(t, 409, d.lead.Do(http.MethodDelete, item+"/files/proof.txt", nil))
}
