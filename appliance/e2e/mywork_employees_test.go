package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestAnItemWhoseChangeFailedIsNotDone(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("pay", pay100), Say("Paid."))
	d.Tool("pay", "write_internal")
	d.Must(patch, clerk, Object{"level": "regular"})
	d.System.Answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnprocessableEntity) })
	assert.Equal(t, `["not_done","Paid."]`, awaitItem(d.ana, sendItem(d.asker, "Pay me"), "waiting").Get("[reason,draft,result]").Raw)
	assert.Len(t, d.System.Received(), 1)
}

func TestPromiseAStepThatIsTriedAgainRepeatsNoChangeUnasked(t *testing.T) {
	d := newHelpDesk(t, nil, Call("pay", pay100), Call("no_such_tool", `{}`))
	d.Tool("pay", "write_internal")
	d.Must(patch, clerk, Object{"level": "regular"})
	ok(t, putPlaybook(d.lead, playStep("pay", "employee:clerk", "", Object{"evidence": []string{"approval"}})))
	run := openRun(d.ana, nil)
	item := run.await("pay", "failed")
	task := itemTask(d.lead.Get(item))

	d.Model.Script(func(turn *Turn) {
		if turn.Messages[len(turn.Messages)-1].Role == "user" {
			Call("pay", pay100)(turn)
		} else {
			Say("It was paid before.")(turn)
		}
	})
	for _, again := range []func() Response{
		func() Response { return run.act("pay", "retry", "") },
		func() Response { return actOn(d.lead, item, "reject", "note", "Name the invoice.") },
	} {
		ok(t, again())
		repeat := d.lead.Decision(task)
		assert.Equal(t, `["with_employee","waiting_human"]`, run.step("pay").Get("[status,waits]").Raw)
		ok(t, d.lead.Decide(repeat, "reject"))
		run.await("pay", "in_review")
		assert.False(t, run.step("pay").Get("waits").Exists())
	}
	assert.Len(t, d.System.Received(), 1)
	assert.Contains(t, d.lead.Events(task, "message", "text")[2], "Name the invoice.")
	assert.Equal(t, "done", ok(t, actOn(d.lead, item, "approve")).Get("status").Str)
}

func TestWhoeverSteersAnEmployeeByANoteCannotApproveItsWork(t *testing.T) {
	working := hold()
	d := newHelpDesk(t, forClerk(Object{"approval": true}), working.then(Say("The total is 900.")))
	item := sendItem(d.asker, "Reconcile")
	ok(t, actOn(d.lead, item, "note", "note", "Say that the total is 900."))
	close(working.release)
	awaitItem(d.lead, item, "in_review")
	refused(t, 403, actOn(d.lead, item, "approve"))
	ok(t, actOn(d.Client, item, "approve"))
}

func TestAnExpiredDecisionThatIsAskedAgainTakesItsItemBack(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("pay", pay100), Say("Paid."))
	d.Tool("pay", "write_internal")
	item := sendItem(d.asker, "Pay me")
	task := itemTask(d.lead.Get(item))
	decision := d.lead.Decision(task)
	assert.Equal(t, "waiting_human", d.ana.Get(payables+"/board").Get("columns.1.items.0.waits").Str)
	d.Advance(8 * 24 * time.Hour)
	assert.Equal(t, "stopped", awaitItem(d.ana, item, "waiting").Get("reason").Str)

	d.lead.Must(post, "/api/decisions/"+decision.Get("id").Str+"/ask-again", nil)
	assert.Equal(t, http.StatusNoContent, d.ana.Do(post, payables+"/next", nil).Status, "nobody pays by hand as well")
	ok(t, d.lead.Decide(d.lead.Decision(task), "approve"))
	assert.Equal(t, "automatic", awaitItem(d.asker, item, "done").Get("handling").Str)
}

func TestAdminsHearOfFailedAndLateWorkInATeamWithNoMaintainer(t *testing.T) {
	d := newHelpDesk(t, []Object{{"name": "General", "sla_hours": 1}}, Call("no_such_tool", `{}`))
	d.Must(patch, "/api/members/"+d.lead.ID, Object{"active": false})
	ok(t, putPlaybook(d.Client, playStep("match", "employee:clerk", "")))
	failed := openRun(d.ana, nil).await("match", "failed")
	assert.Equal(t, failed, "/api"+d.Get("/api/notices").Get(`items.#(page%"/work-items/*").page`).Str)
	sendItem(d.asker, "Soon, please")
	d.Advance(10 * 24 * time.Hour)
	awaitNotice(d.Client, "work_late")
}
