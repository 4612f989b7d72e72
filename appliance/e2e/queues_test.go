package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

func TestAQueueIsCheckedAndComesBackAsItWasSaved(t *testing.T) {
	d := newHelpDesk(t, []Object{{"name": " Invoices ", "keywords": []string{"nota fiscal", " "}, "sla_hours": 0.5, "employees": []string{"clerk"}}})
	sendItem(d.asker, "Anything")
	d.lead.Must(post, payables+"/intake-token", nil)
	saved := d.lead.Get(payables)
	assert.Equal(t, `[["Invoices","General"],["nota fiscal"],1]`, saved.Get("[categories.#.name,categories.0.keywords,stats.open]").Raw)
	assert.Equal(t, saved.Body, d.lead.Must(put, payables, saved.Body).Body)
	assert.Equal(t, `[[],[]]`, d.asker.Get(payables).Get("[categories.0.keywords,categories.0.employees,stats,webhook]").Raw)

	private := d.Must(post, "/api/employees", Object{"name": "Mine"}).Get("slug").Str
	d.Must(post, "/api/teams", Object{"slug": "sales"})
	for field, change := range map[string]Object{
		"categories[1].name":      {"categories": []Object{{"name": "Rescisão"}, {"name": "rescisao"}}},
		"categories[0].keywords":  {"categories": []Object{{"name": "A", "keywords": []string{"?!"}}}},
		"categories[0].employees": {"categories": []Object{{"name": "A", "employees": []string{private}}}},
		"categories[0].sla_hours": {"categories": []Object{{"name": "A", "sla_hours": -1}}},
		"team":                    {"team": "sales"},
	} {
		answer := d.Do(put, payables, change)
		refused(t, 400, answer)
		assert.Contains(t, answer.Get("data").Map(), field)
	}
	refused(t, 400, d.asker.Do(post, payables+"/items", Object{"title": " "}))
	refused(t, 400, d.asker.Do(post, payables+"/items", Object{"title": "A", "category": "Nothing"}))
	refused(t, 409, d.lead.Do(del, payables, nil))
	ok(t, actOn(d.asker, "/api/work-items/1", "cancel"))
	d.lead.Must(del, payables, nil)
	assert.Equal(t, "Anything", d.asker.Get("/api/work-items/1").Get("title").Str)
}

func TestAWebhookTakesAnyBodyAndDropsRepeats(t *testing.T) {
	d := newHelpDesk(t, []Object{{"name": "Leaving", "keywords": []string{"rescisão"}}})
	const hook = "/hooks/queues/payables"
	sender := &Client{T: t, URL: d.URL, Token: d.lead.Must(post, payables+"/intake-token", nil).Get("token").Str}
	first := sender.Must(post, hook, Object{"subject": "RESCISAO", "text": "De março.", "priority": "P1", "ticket": 12345678901234567, "files": []Object{Attach("a.txt", "A")}})
	assert.Equal(t, `["Leaving",false]`, first.Get("[category,duplicate]").Raw)
	assert.Equal(t, `["RESCISAO","De março.\n\npriority: P1\nticket: 12345678901234567","a.txt"]`, d.ana.Get(itemPath(first)).Get("[title,body,given_files.0.name]").Raw)
	assert.Equal(t, "Leaving", sender.Must(post, hook, "Pedido de rescis\xe3o\nDo m\xeas de mar\xe7o, n\xe3o \xe9 urgente.").Get("category").Str)

	var sending sync.WaitGroup
	for i := range 8 {
		sending.Go(func() { sender.Must(post, hook, Object{"title": fmt.Sprint("Try ", i), "dedupe_key": "k"}) })
		sending.Go(func() { sender.Must(post, hook, "The disk is full.") })
		sending.Go(func() { sendItem(d.asker, "Twice", Object{"dedupe_key": "k"}) })
	}
	sending.Wait()
	assert.EqualValues(t, 5, d.Get(payables).Get("stats.open").Int())
	d.Advance(time.Hour)
	d.Restart()
	assert.False(t, sender.Must(post, hook, "The disk is full.").Get("duplicate").Bool())
	assert.True(t, sender.Must(post, hook, Object{"title": "Late", "dedupe_key": "k"}).Get("duplicate").Bool())
	refused(t, 400, sender.Do(post, hook, ""))
	refused(t, 400, sender.Do(post, hook, strings.Repeat("long ", 30_000)))

	stored, err := store.All(d.Inner.DB, store.Column[string], `SELECT hash FROM webhook_tokens`)
	require.NoError(t, err)
	assert.NotContains(t, strings.Join(stored, " ")+d.lead.Get(payables).Body, sender.Token)
	assert.Equal(t, sender.Do(post, "/hooks/queues/none", "A").Body, d.ana.Do(post, hook, "A").Body)
	d.Must(patch, "/api/members/"+d.lead.ID, Object{"active": false})
	refused(t, 401, sender.Do(post, hook, "Its maker has left."))
}

func TestTakeNextGivesTheBreachedThenPriorityThenTheOldest(t *testing.T) {
	d := newHelpDesk(t, []Object{{"name": "Quick", "keywords": []string{"quick"}, "sla_hours": 2}})
	for _, title := range []string{"normal old", "low", "normal new", "urgent", "low quick", "high"} {
		sendItem(d.asker, title, Object{"priority": strings.Fields(title)[0]})
	}
	due := d.ana.Get("/api/work-items/5").Get("due").Time()
	assert.True(t, due.Hour() >= 9 && due.Hour() <= 18 && due.Weekday()%6 != 0, "%s is in working hours", due)
	watcher := addWatcher(d.ana, Object{"kind": "number", "number": "queue_breached:payables"}, Object{
		"team": "finance", "enabled": false, "condition": Object{"kind": "threshold", "operator": ">", "value": "0"},
	})
	assert.Equal(t, "0", d.ana.Must(post, watcher+"/check", nil).Get("value").Str)
	assert.Contains(t, d.ana.Get("/api/watchers/numbers").Body, "queue_open:payables")
	assert.NotContains(t, d.asker.Get("/api/watchers/numbers").Body, "payables")

	d.Advance(due.Sub(d.Now()) + time.Minute)
	awaitNotice(d.lead, "work_late")
	assert.Equal(t, `["low quick","/work-items/5"]`, d.lead.Get("/api/notices").Get("items.0.[title,page]").Raw)
	assert.Equal(t, "fired", d.ana.Must(post, watcher+"/check", nil).Get("outcome").Str)
	order := []string{"low quick", "urgent", "high", "normal old", "normal new", "low"}
	page := d.ana.Get(payables + "/board?limit=4").Get("columns.0")
	assert.Equal(t, order, append(Strings(page.Get("items.#.title")), itemTitles(d.ana, "queue=payables&status=waiting&after="+page.Get("next").Str)...))
	for _, title := range order {
		assert.Equal(t, `["`+title+`","in_progress"]`, d.ana.Must(post, payables+"/next", nil).Get("[title,status]").Raw)
	}
	assert.Equal(t, http.StatusNoContent, d.ana.Do(post, payables+"/next", nil).Status)
	assert.Equal(t, order, itemTitles(d.ana, "mine=true&status=open"))
	assert.Empty(t, itemTitles(d.bruno, "mine=true"))

	ok(t, actOn(d.ana, "/api/work-items/5", "done"))
	stats := d.Get(payables).Get("stats")
	assert.Equal(t, `[5,0,1,1,1]`, stats.Get("[open,open_breached,breached,done,human]").Raw)
	assert.Greater(t, stats.Get("average_seconds").Int(), int64(2*3600))
	log := d.Get("/api/audit?limit=1000")
	assert.Equal(t, []string{"work_item/5"}, Strings(log.Get(`items.#(action=="work_item.breach")#.subject`)))
	assert.NotContains(t, log.Body, "low quick")
}

func TestFiftyPeopleTakingAtOnceNeverGetTheSameItem(t *testing.T) {
	d := newHelpDesk(t, nil)
	const people, items = 50, 120
	var team []*Client
	for i := range people {
		team = append(team, d.Add(fmt.Sprint("taker", i), "member", "finance"))
	}
	for i := range items {
		sendItem(d.asker, fmt.Sprint("Request ", i))
	}
	var taking sync.WaitGroup
	taken, begin := make([][]string, people), make(chan struct{})
	for i, member := range team {
		taking.Go(func() {
			<-begin
			for next := member.Must(post, payables+"/next", nil); next.Status == http.StatusOK; next = member.Must(post, payables+"/next", nil) {
				taken[i] = append(taken[i], next.Get("title").Str)
			}
		})
	}
	close(begin)
	taking.Wait()
	all := slices.Sorted(slices.Values(slices.Concat(taken...)))
	assert.Len(t, all, items)
	assert.Len(t, slices.Compact(all), items)
	for i, member := range team {
		assert.ElementsMatch(t, taken[i], itemTitles(member, "mine=true&limit=1000"))
	}
}

func TestTheLeastBusyEmployeeGetsTheItemAndAPausedOneGivesItBack(t *testing.T) {
	working := hold()
	d := newHelpDesk(t, nil, working.then(Say("Settled.")))
	d.Must(post, "/api/employees", Object{"name": "Second", "team": "finance"})
	d.lead.Must(put, payables, Object{"categories": []Object{{"name": "General", "employees": []string{"clerk", "second"}}}})
	d.Assign("clerk", work)
	holder := func(item string) string { return d.ana.Get(item).Get("employee_name").Str }
	one, two, three := sendItem(d.asker, "One"), sendItem(d.asker, "Two"), sendItem(d.asker, "Three")
	assert.Equal(t, []string{"Second", "Clerk", "Second"}, []string{holder(one), holder(two), holder(three)})

	d.Must(patch, "/api/employees/clerk", Object{"paused": true})
	back := awaitItem(d.ana, two, "waiting")
	assert.Equal(t, "paused", back.Get("reason").Str)
	assert.Equal(t, "stopped", d.ana.Get(itemTask(back)).Get("status").Str)
	four := sendItem(d.asker, "Four")
	assert.Equal(t, "Second", holder(four))
	ok(t, actOn(d.asker, four, "cancel"))
	assert.Equal(t, "stopped", d.ana.Get(itemTask(d.ana.Get(four))).Get("status").Str)

	d.Restart()
	close(working.release)
	assert.Equal(t, `["Settled.","automatic"]`, awaitItem(d.asker, one, "done").Get("[result,handling]").Raw)
	awaitItem(d.asker, three, "done")
	awaitNotice(d.asker, "work_ended")
	assert.Equal(t, "Two", d.ana.Must(post, payables+"/next", nil).Get("title").Str)
	ok(t, actOn(d.ana, two, "done", "note", "By hand."))
	assert.Equal(t, `[0,3,2,1,0]`, d.Get(payables).Get("stats.[open,done,automatic,assisted,human]").Raw)
}

func TestAnItemWhoseEmployeeFailsGoesBackToPeople(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("no_such_tool", `{}`))
	back := awaitItem(d.ana, sendItem(d.asker, "Pay the rent"), "waiting")
	assert.Equal(t, "failed", back.Get("reason").Str)
	assert.NotEmpty(t, back.Get("error").Str)

	d.Model.Script(Say("Paid."))
	ok(t, actOn(d.ana, itemPath(back), "assign", "assignee", "clerk", "note", "It is in the ledger."))
	assert.Contains(t, d.ana.Events(itemTask(awaitItem(d.ana, itemPath(back), "done")), "message", "text")[0], "A note from ana: It is in the ledger.")
}

func TestAnEmployeeHandsAnItemToAPersonWithADraft(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}),
		Call("write_file", `{"name":"reply.txt","content":"Dear supplier"}`),
		Call("hand_to_person", `{"summary":"It needs a signature.","assignee":"asker@example.com"}`),
		Call("hand_to_person", `{"summary":"It needs a signature.","draft":"We will pay on Friday.","assignee":"bruno@example.com"}`),
		Say("Never reached."))
	item := sendItem(d.asker, "Answer the supplier", Object{"files": []Object{Attach("letter.txt", "Pay us.")}})
	handed := awaitItem(d.bruno, item, "assigned")
	assert.Equal(t, `["handed","It needs a signature.","We will pay on Friday.",["reply.txt"]]`, handed.Get("[reason,summary,draft,files.#.name]").Raw)
	assert.Equal(t, []string{"ok", "error", "ok"}, d.bruno.Events(itemTask(handed), "result", "outcome"))
	assert.Equal(t, "It needs a signature.", d.bruno.Await(itemTask(handed), "done").Get("result").Str)
	assert.Equal(t, "Pay us.", d.bruno.Get(itemTask(handed)+"/files/letter.txt").Body)
	assert.Equal(t, "Dear supplier", d.bruno.Get(item+"/files/reply.txt").Body)
	assert.Equal(t, []string{"Answer the supplier"}, itemTitles(d.bruno, "mine=true"))
	awaitNotice(d.bruno, "work_assigned")
	assert.Equal(t, `[[]]`, d.asker.Get(item).Get("[summary,draft,task,files]").Raw, "a draft is the team's")
	refused(t, 404, d.asker.Do(get, item+"/files/reply.txt", nil))

	refused(t, 403, actOn(d.ana, item, "done"))
	assert.Equal(t, "assisted", ok(t, actOn(d.bruno, item, "done", "result", "Sent.")).Get("handling").Str)
	assert.Equal(t, "Dear supplier", d.asker.Get(item+"/files/reply.txt").Body)
	assert.Contains(t, d.Model.Turns()[0].Raw, "hand_to_person")
	d.Model.Script(Say("Done."))
	d.Await(d.Assign("clerk", work), "done")
	turns := d.Model.Turns()
	assert.NotContains(t, turns[len(turns)-1].Raw, "hand_to_person")
}

func TestPromiseQueueWorkIsApprovedByItsKeepersAndNotItsSender(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("pay", pay100), Say("Paid."))
	d.Tool("pay", "write_internal")
	item := sendItem(d.ana, "Pay me")
	decision := d.ana.Decision(itemTask(d.ana.Get(item)))
	assert.ElementsMatch(t, []string{d.ID, d.lead.ID}, Strings(decision.Get("told")))
	refused(t, 403, d.ana.Decide(decision, "approve"))
	assert.Len(t, d.lead.Get("/api/decisions?mine=true").Get("items").Array(), 1)
	ok(t, d.lead.Decide(decision, "reject"))
	assert.Equal(t, `["not_done","Paid."]`, awaitItem(d.ana, item, "waiting").Get("[reason,draft,result]").Raw, "whatever the model claims")

	item = sendItem(d.asker, "Pay me too")
	ok(t, d.lead.Decide(d.lead.Decision(itemTask(d.lead.Get(item))), "approve"))
	awaitItem(d.asker, item, "done")
	assert.Equal(t, []string{"ok"}, d.lead.Events(itemTask(d.lead.Get(item)), "result", "outcome"))
}

func TestPromiseASenderReadsNothingThroughAQueueThatTheyCouldNot(t *testing.T) {
	d := newHelpDesk(t, forClerk(Object{}), Call("salaries", `{}`), Say("They earn a lot."))
	d.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	outside := awaitItem(d.ana, sendItem(d.asker, "What do they earn?"), "done")
	assert.Equal(t, []string{"invalid"}, d.ana.Events(itemTask(outside), "result", "outcome"))

	item := sendItem(d.ana, "What do we earn?")
	assert.Equal(t, "They earn a lot.", awaitItem(d.ana, item, "done").Get("result").Str)
	refused(t, 404, d.asker.Do(get, item, nil))
	assert.Equal(t, []string{"What do they earn?"}, itemTitles(d.asker, "queue=payables"))
	auditor := d.Add("auditor", "auditor")
	assert.Equal(t, `["What do we earn?",false]`, auditor.Get(item).Get("[title,readable,result,sources]").Raw)
	refused(t, 403, auditor.Do(get, item+"/events", nil))
	d.Must(put, "/api/teams/finance/members/"+d.asker.ID, Object{"role": "member"})
	assert.True(t, d.asker.Get(item).Get("readable").Bool())
}

func TestADeletedQueuesItemsStayClosed(t *testing.T) {
	d := newHelpDesk(t, nil)
	item := sendItem(d.asker, "Never mind")
	ok(t, actOn(d.asker, item, "cancel"))
	ok(t, actOn(d.asker, item, "reopen"))
	ok(t, actOn(d.asker, item, "cancel"))
	d.lead.Must(del, payables, nil)
	refused(t, 409, actOn(d.asker, item, "reopen"))
	assert.Equal(t, "cancelled", d.asker.Get(item).Get("status").Str)
}
