package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"deskhand/app/work/mywork"
	. "deskhand/appliance/harness"
)

func TestNobodyApprovesTheirOwnEvidence(t *testing.T) {
	d := newHelpDesk(t, []Object{{"name": "General", "evidence": Object{"file": true, "approval": true}}})
	item := sendItem(d.asker, "Reconcile", Object{"files": []Object{Attach("bank.csv", "a,b")}})
	ok(t, actOn(d.lead, item, "start"))
	refused(t, 409, actOn(d.lead, item, "done"))
	refused(t, 400, d.lead.Do(post, item+"/files?name=../proof.txt", "x"))
	d.lead.Must(post, item+"/files?name=concilia%C3%A7%C3%A3o.txt", "It \x00 matches.")
	assert.Equal(t, "It \x00 matches.", d.ana.Get(item+"/files/conciliac\u0327a\u0303o.txt").Body)

	// Having someone else press done does not make the file theirs.
	ok(t, actOn(d.lead, item, "assign", "assignee", "ana@example.com"))
	submitted := ok(t, actOn(d.ana, item, "done"))
	assert.Equal(t, `["in_review",["`+d.ID+`"]]`, submitted.Get("[status,approvers]").Raw, "an admin is asked when no maintainer may")
	for _, member := range []*Client{d.lead, d.ana, d.bruno, d.asker} {
		refused(t, 403, actOn(member, item, "approve"))
	}
	refused(t, 409, d.ana.Do(post, item+"/files?name=late.txt", "x"))
	assert.Equal(t, []string{"Reconcile"}, itemTitles(d.Client, "mine=true"))
	awaitNotice(d.Client, "work_review")
	refused(t, 400, actOn(d.Client, item, "reject"))
	assert.Equal(t, `["assigned","rejected"]`, ok(t, actOn(d.Client, item, "reject", "note", "March is missing.")).Get("[status,reason]").Raw)
	ok(t, actOn(d.ana, item, "done"))
	stale := *d.Client
	stale.Header = http.Header{"If-Match": {submitted.Header.Get("ETag")}}
	refused(t, 412, actOn(&stale, item, "approve"))
	assert.Equal(t, "done", ok(t, actOn(d.Client, item, "approve")).Get("status").Str)
	refused(t, 409, actOn(d.Client, item, "approve"))
	assert.Equal(t, []string{"create", "start", "attach", "assign", "done", "reject", "done", "approve"}, Strings(d.asker.Get(item+"/events").Get("items.#.kind")))

	own := sendItem(d.asker, "Reconcile again")
	d.Must(post, own+"/files?name=proof.txt", "x")
	ok(t, actOn(d.Client, own, "done"))
	refused(t, 403, actOn(d.Client, own, "approve"))
	ok(t, actOn(d.lead, own, "approve"))
}

func TestAnEmployeeOwesEvidenceToo(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{"file": true, "approval": true}), Say("Reconciled."))
	assert.Equal(t, `["no_file","Reconciled."]`, awaitItem(d.ana, sendItem(d.asker, "Reconcile"), "waiting").Get("[reason,draft]").Raw)

	d.Model.Script(Steps(Say("Reconciled."), Call("write_file", `{"name":"proof.txt","content":"It matches."}`), Say("Here it is.")))
	item := sendItem(d.asker, "Reconcile")
	first := awaitItem(d.lead, item, "in_review")
	assert.Equal(t, `["Here it is.",["proof.txt"]]`, first.Get("[result,files.#.name]").Raw)
	ok(t, actOn(d.lead, item, "reject", "note", "March is missing."))
	second := awaitItem(d.lead, item, "in_review")
	assert.NotEqual(t, itemTask(first), itemTask(second))
	assert.Contains(t, d.lead.Events(itemTask(second), "message", "text")[0], "March is missing.")
	assert.Equal(t, "automatic", ok(t, actOn(d.lead, item, "approve")).Get("handling").Str)
}

func TestAnOriginCanHaveItsItemFailAndIsToldOfEachChange(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("no_such_tool", `{}`))
	told := make(chan string, 100)
	s.Prepare = func() {
		s.Inner.Items.Follow(func(c *mywork.Change) error {
			told <- c.Event.Kind + " " + string(c.Item.Status)
			return nil
		})
	}
	s.Restart()
	clerk := s.Get("/api/employees/clerk")
	item := makeItem(s, mywork.Terms{Title: "Close the books", Team: clerk.Get("team").Str, Employee: clerk.Get("id").Str, Fails: true})
	awaitItem(s.Client, item, "failed")
	s.Must(patch, "/api/employees/clerk", Object{"paused": true})
	refused(t, 409, actOn(s.Client, item, "reopen"))
	s.Must(patch, "/api/employees/clerk", Object{"paused": false})
	s.Model.Script(Say("Closed."))
	ok(t, actOn(s.Client, item, "reopen"))
	awaitItem(s.Client, item, "done")
	for _, want := range []string{"create with_employee", "fail failed", "reopen with_employee", "done done"} {
		assert.Equal(t, want, <-told)
	}
}

func TestALeaversItemsMoveOn(t *testing.T) {
	d := newHelpDesk(t, nil)
	queued, dropped := sendItem(d.asker, "Queued"), sendItem(d.asker, "Dropped")
	ok(t, actOn(d.ana, queued, "start"))
	ok(t, actOn(d.bruno, dropped, "start"))
	refused(t, 400, actOn(d.lead, queued, "assign", "assignee", d.asker.ID))
	asked := makeItem(d.Site, mywork.Terms{Title: "Asked", Assignee: d.ana.ID, Requester: d.asker.ID})
	own := makeItem(d.Site, mywork.Terms{Title: "Own", Assignee: d.ana.ID})
	assert.Equal(t, []string{"Queued", "Asked", "Own"}, itemTitles(d.ana, "mine=true"))

	d.Must(patch, "/api/members/"+d.ana.ID, Object{"active": false})
	d.Must(del, "/api/teams/finance/members/"+d.bruno.ID, nil)
	assert.Equal(t, "left", awaitItem(d.lead, queued, "waiting").Get("reason").Str)
	awaitItem(d.lead, dropped, "waiting")
	awaitTimers(d.Site)
	assert.Equal(t, d.asker.ID, d.asker.Get(asked).Get("assignee").Str)
	d.Must(post, "/api/members/"+d.ana.ID+"/handover", Object{"to": d.lead.ID})
	assert.Equal(t, "assigned", d.lead.Get(own).Get("status").Str)
}

func TestPromiseAnItemOfAConfidentialProjectStaysInside(t *testing.T) {
	d := newHelpDesk(t, nil)
	project := d.lead.Must(put, "/api/projects/merger", Object{"team": "finance", "confidential": true, "members": []string{d.lead.ID, d.ana.ID}})
	item := makeItem(d.Site, mywork.Terms{Title: "Value the target", Team: project.Get("team").Str, Project: project.Get("id").Str, Assignee: d.bruno.ID})
	assert.Equal(t, []string{"Value the target"}, itemTitles(d.ana, "mine=true"))
	refused(t, 400, actOn(d.lead, item, "assign", "assignee", d.bruno.ID))
	for _, outside := range []*Client{d.bruno, d.Client} {
		refused(t, 404, outside.Do(get, item, nil))
		assert.Empty(t, itemTitles(outside, ""))
		assert.Empty(t, outside.Get("/api/notices").Get("items").Array())
	}
}

func TestRetentionErasesClosedItems(t *testing.T) {
	d := newHelpDesk(t, nil)
	closed, open := sendItem(d.asker, "Pay "+markerName, Object{"files": []Object{Attach("a.txt", markerName)}}), sendItem(d.asker, "Still owed")
	ok(t, actOn(d.ana, closed, "done", "result", "Paid "+markerName))
	d.Must(put, "/api/governance", Object{"retention_days": Object{"internal": 1}})
	d.Advance(49 * time.Hour)
	Until(t, func() bool { return d.Get(closed).Get("erased").Bool() && len(markerTraces(d.Site)) == 0 }, func() string { return d.Get(closed).Body })
	assert.Equal(t, "Still owed", d.Get(open).Get("title").Str)
	assert.EqualValues(t, 1, d.Get(payables).Get("stats.done").Int())
	refused(t, 409, actOn(d.lead, closed, "reopen"))
}

func TestPromiseAReviewOfMyWorkChangesNothingAndGivesAChecklist(t *testing.T) {
	reading := hold()
	d := newHelpDesk(t, nil, reading.then(Call("pay", pay100)), Say("It looks fine."), Say("Mostly right.\n\n- [x] The total matches.\n* [ ] March is missing."))
	d.Tool("pay", "write_internal")
	item := sendItem(d.asker, "Reconcile the quarter", Object{"files": []Object{Attach("bank.csv", "a,b")}})
	ask := Object{"employee": "clerk", "note": "I summed the months."}
	refused(t, 409, d.ana.Do(post, item+"/review-request", ask))
	ok(t, actOn(d.ana, item, "start"))
	d.ana.Must(post, item+"/files?name=sums.csv", "1,2")
	refused(t, 400, d.ana.Do(post, item+"/review-request", Object{"employee": "nobody"}))
	review := d.ana.Must(post, item+"/review-request", ask)
	assert.Equal(t, review.Get("id").Str, d.ana.Must(post, item+"/review-request", ask).Get("id").Str, "a double click")
	close(reading.release)

	task := "/api/tasks/" + review.Get("id").Str
	assert.Equal(t, "copilot", d.ana.Await(task, "done").Get("mode").Str)
	assert.Equal(t, []string{"denied"}, d.ana.Events(task, "result", "outcome"))
	assert.Empty(t, d.Get("/api/decisions").Get("items").Array())
	assert.Equal(t, []string{"bank.csv", "sums.csv"}, Strings(d.ana.Get(task+"/files").Get("items.#.name")))
	for _, part := range []string{"Reconcile the quarter", "I summed the months."} {
		assert.Contains(t, d.ana.Events(task, "message", "text")[0], part)
	}
	assert.Equal(t, `["in_progress",[{"ok":true,"text":"The total matches."},{"ok":false,"text":"March is missing."}]]`, d.ana.Get(item).Get("[status,review.checklist]").Raw)
	assert.False(t, d.asker.Get(item).Get("review").Exists())
}
