package e2e

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

const closeBook = "/api/playbooks/close"

// playStep is a step whose key is its title. more overrides its fields.
func playStep(key, owner, after string, more ...Object) Object {
	step := Object{"key": key, "owner": owner, "depends_on": append([]string{}, strings.Fields(after)...)}
	for _, fields := range more {
		for name, value := range fields {
			step[name] = value
		}
	}
	return step
}

func putPlaybook(c *Client, steps ...Object) Response {
	return c.Do(put, closeBook, Object{"team": "finance", "steps": steps})
}

// playRun is a run, as one member sees it.
type playRun struct {
	*Client
	path string
}

func openRun(c *Client, body any) playRun {
	c.T.Helper()
	return playRun{c, "/api/playbook-runs/" + c.Must(post, closeBook+"/runs", body).Get("id").Str}
}

func (r playRun) step(key string) gjson.Result {
	return r.Get(r.path).Get(`steps.#(key=="` + key + `")`)
}

func (r playRun) all(field string) string {
	return strings.Join(Strings(r.Get(r.path).Get("steps.#."+field)), " ")
}

// await waits until a step has a status, and returns the path of its work item.
func (r playRun) await(key, status string) string {
	r.T.Helper()
	var step gjson.Result
	Until(r.T, func() bool { step = r.step(key); return step.Get("status").Str == status }, func() string { return key + " in " + r.Get(r.path).Body })
	return "/api/work-items/" + step.Get("item").Str
}

func (r playRun) finish(key, result string) {
	r.T.Helper()
	r.Must(post, "/api/work-items/"+r.step(key).Get("item").Str, Object{"action": "done", "result": result})
}

func (r playRun) act(key, action, owner string) Response {
	return r.Do(post, r.path+"/steps/"+key, Object{"action": action, "owner": owner})
}

// comingMonday is one to two weeks away, as a midnight in UTC.
func comingMonday() time.Time {
	day := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 8)
	return day.AddDate(0, 0, (8-int(day.Weekday()))%7)
}

func financeMaintainer(c *Client, name string) *Client {
	m := c.Add(name, "member")
	c.Must(put, "/api/teams/finance/members/"+m.ID, Object{"role": "maintainer"})
	return m
}

func TestAPlaybookIsRefusedByNameAndItsRunsKeepTheirVersion(t *testing.T) {
	t.Parallel()
	s := Start(t)
	private := s.Must(post, "/api/employees", Object{"name": "Mine", "instructions": "Help."}).Get("slug").Str
	for want, steps := range map[string][]Object{
		"steps[0].depends_on: these steps wait for each other, so none could be first: a → c → b → a": {playStep("a", "team", "c"), playStep("b", "team", "a"), playStep("c", "team", "b")},
		"steps[0].deadline: these steps wait for each other, so none could be first: a → b → a":       {playStep("a", "team", "", Object{"deadline": "b+1"}), playStep("b", "team", "a")},
		`steps[0].depends_on: "a" names the step "extarct"`:                                           {playStep("a", "team", "extarct")},
		`steps[0].deadline: "a" names the step "b"`:                                                   {playStep("a", "team", "", Object{"deadline": "b+2"})},
		`steps[1].key: two steps have the key "conciliacao"`:                                          {{"title": "Conciliação", "owner": "team"}, playStep("conciliacao", "team", "")},
		"steps[0].owner: is no team's employee":                                                       {playStep("a", "employee:"+private, "")},
		"steps[0].owner: is no active member":                                                         {playStep("a", "person:nobody@example.com", "")},
		"steps[0].owner: is no queue":                                                                 {playStep("a", "queue:none", "")},
		"steps[0].evidence[0]":                                                                        {playStep("a", "team", "", Object{"evidence": []string{"photo"}})},
	} {
		answer := putPlaybook(s.Client, steps...)
		refused(t, 400, answer)
		assert.Contains(t, answer.Get("message").Str, want)
	}
	refused(t, 404, s.Do(get, closeBook, nil))

	first := ok(t, putPlaybook(s.Client, playStep("a", "team", ""), playStep("b", "person:"+OwnerEmail, "a", Object{"instructions": "The old way."})))
	assert.Equal(t, first.Body, s.Must(put, closeBook, first.Body).Body, "an answer can be sent back")
	refused(t, 400, s.Do(put, closeBook, Object{"run_title": "{mnth}"}))
	refused(t, 400, s.Do(post, closeBook+"/runs", Object{"anchor": "0027-01-01"}))
	old := openRun(s.Client, Object{"dedupe_key": "once"})
	assert.Equal(t, old.path, openRun(s.Client, Object{"dedupe_key": "once"}).path)
	assert.EqualValues(t, 2, ok(t, putPlaybook(s.Client, playStep("new", "team", ""))).Get("revision").Int())
	assert.Equal(t, "new", openRun(s.Client, nil).all("key"))

	s.Must(del, closeBook, nil)
	refused(t, 409, s.Do(post, closeBook+"/runs", nil))
	assert.Empty(t, s.Get("/api/playbooks").Get("items").Array())
	old.finish("a", "Done.")
	assert.Contains(t, s.Get(old.await("b", "assigned")).Get("body").Str, "The old way.")
	old.finish("b", "")
	assert.Equal(t, `["done",1]`, s.Get(old.path).Get("[status,revision]").Raw)
	assert.Equal(t, s.Get(old.path).Get("title").Str, s.Get("/api/notices").Get(`items.#(page%"/playbook-runs/*").title`).Str)

	s.Must(put, "/api/governance", Object{"retention_days": Object{"internal": 1}})
	s.Advance(72 * time.Hour)
	Until(t, func() bool { return s.Get(old.path).Get("erased").Bool() }, func() string { return s.Get(old.path).Body })
	assert.False(t, tableHolds(s, "playbook_runs", "The old way"))
}

func TestDeadlinesCountBusinessDaysAndShowWhereRunsAreLate(t *testing.T) {
	t.Parallel()
	s, monday := Start(t), comingMonday()
	day := func(n int) string { return monday.AddDate(0, 0, n).Format(time.DateOnly) }
	goTo := func(n int) { s.Advance(monday.AddDate(0, 0, n).Add(15 * time.Hour).Sub(s.Now())) }
	dues := func(days ...int) string {
		var all []string
		for _, n := range days {
			all = append(all, day(n)+"T21:00:00Z")
		}
		return strings.Join(all, " ")
	}
	s.Must(put, "/api/calendar", Object{"timezone": "America/Sao_Paulo", "holidays": []Object{{"date": day(2)}}})
	ok(t, putPlaybook(s.Client, playStep("extract", "team", "", Object{"deadline": "1"}), playStep("match", "team", "extract", Object{"deadline": "extract+2"}),
		playStep("report", "team", "match", Object{"deadline": "start+4"})))
	goTo(0)
	run := openRun(s.Client, nil)
	assert.Equal(t, dues(1, 4, 7), run.all("due"), "past Wednesday's holiday and the weekend")

	s.Must(put, "/api/calendar", Object{"holidays": []Object{{"date": day(1)}, {"date": day(2)}}})
	assert.Equal(t, dues(3, 7, 8), run.all("due"))
	assert.Equal(t, dues(3), s.Get(run.await("extract", "waiting")).Get("due").Str, "the item moved too")

	goTo(7)
	assert.Equal(t, "2 0 0", run.all("late_days"), "Friday and Monday; the next step's days have not begun")
	assert.True(t, s.Get("/api/playbook-runs").Get("items.0.late").Bool())
	run.finish("extract", "")
	assert.Equal(t, dues(3, 9, 8), run.all("due"))
	goTo(9)
	run.finish("match", "")
	run.finish("report", "")
	assert.Equal(t, "2 0 1", run.all("late_days"))

	timely := openRun(s.Client, nil)
	for _, key := range []string{"extract", "match", "report"} {
		timely.finish(key, "")
	}
	early := openRun(s.Client, Object{"anchor": day(14)})
	early.finish("extract", "")
	assert.Equal(t, dues(15, 16, 18), early.all("due"), "nothing counts from before the anchor")
	s.Must(post, early.path+"/cancel", nil)
	dropped := openRun(s.Client, Object{"anchor": day(-30)})
	s.Must(post, dropped.path+"/cancel", nil)
	assert.Equal(t, `[["extract",2,1,0,2],["report",2,1,1,1],["match",2,0,0,0]]`, s.Get(closeBook+"/lateness").Get("steps.#.[key,runs,late,started_late,average_days]").Raw)
}

func TestPromiseAScheduleOpensOneRunAfterDowntime(t *testing.T) {
	t.Parallel()
	s := Start(t)
	ok(t, putPlaybook(s.Client, playStep("a", "employee:clerk", "")))
	next := s.Must(put, closeBook, Object{"schedule": "@bd 1 08:00", "timezone": "Pacific/Auckland", "run_title": "Closing {mes}/{ano}"}).Get("next_run").Time()
	s.Stop()
	later := next.AddDate(0, 0, 10+30+30)
	s.Advance(later.Sub(s.Now()))
	s.Start()
	awaitTimers(s)
	s.Restart()
	awaitTimers(s)
	runs := s.Get(closeBook + "/runs")
	require.Equal(t, `[["Closing `+later.Format("01/2006")+`",2]]`, runs.Get("items.#.[title,missed]").Raw)
	playRun{s.Client, "/api/playbook-runs/" + runs.Get("items.0.id").Str}.await("a", "done")
	s.Must(del, closeBook, nil)
	assert.False(t, s.Get(closeBook).Get("next_run").Exists())
}

func TestAFailedStepBlocksUntilItIsRetriedOrReassigned(t *testing.T) {
	t.Parallel()
	reports := func(met string) Reply {
		return Steps(Call("report_criteria", `{"criteria":[{"number":1,"met":`+met+`}]}`), Say("Matched."))
	}
	s := Start(t, reports("false"))
	lead, ana := financeMaintainer(s.Client, "lead"), s.Add("ana", "member", "finance")
	s.Must(put, "/api/queues/desk", Object{"team": "finance"})
	ok(t, putPlaybook(lead, playStep("match", "employee:clerk", "", Object{"done_criteria": "The totals agree"}), playStep("post", "person:"+ana.ID, "match"),
		playStep("report", "queue:desk", "post"), playStep("aside", "team", "")))
	run := openRun(ana, nil)
	assert.Contains(t, ana.Get(run.await("match", "failed")).Get("error").Str, "The totals agree")
	assert.Equal(t, "failed blocked blocked waiting", run.all("status"))
	assert.Equal(t, `["match"]`, run.step("report").Get("blocked_by").Raw)
	refused(t, 403, run.act("match", "reassign", "team"))
	refused(t, 409, run.act("aside", "retry", ""))

	s.Model.Script(reports("true"))
	ok(t, run.act("match", "retry", ""))
	refused(t, 409, run.act("match", "retry", ""))
	posting, leads := run.await("post", "assigned"), playRun{lead, run.path}
	refused(t, 409, lead.Do(post, run.await("match", "done"), Object{"action": "reopen"}))

	lead.Must(post, posting, Object{"action": "cancel"})
	assert.Equal(t, "done cancelled blocked waiting", run.all("status"))
	lead.Must(post, run.await("match", "done"), Object{"action": "reopen"})
	assert.NotEqual(t, posting, run.await("post", "assigned"), "it starts anew, with what was delivered this time")
	refused(t, 409, lead.Do(post, posting, Object{"action": "reopen"}))
	run.finish("post", "Posted.")
	assert.Equal(t, run.await("report", "waiting"), "/api/work-items/"+ana.Must(post, "/api/queues/desk/next", nil).Get("id").Str)
	ok(t, leads.act("report", "reassign", "person:"+lead.ID))
	assert.Contains(t, lead.Get(run.await("report", "assigned")).Get("body").Str, "Posted.")
	assert.EqualValues(t, 0, lead.Get("/api/work-items?queue=desk&status=open").Get("items.#").Int())

	s.Must(patch, clerk, Object{"paused": true})
	second := openRun(lead, nil)
	assert.Equal(t, "paused", second.step("match").Get("reason").Str)
	refused(t, 409, second.act("match", "retry", ""))
	ok(t, second.act("match", "reassign", "person:ana@example.com"))
	ok(t, second.act("post", "reassign", "team"))
	playRun{ana, second.path}.finish("match", "By hand.")
	waiting := second.await("post", "waiting")
	refused(t, 403, ana.Do(post, second.path+"/cancel", nil))
	assert.Equal(t, `["done","cancelled","cancelled","cancelled"]`, lead.Must(post, second.path+"/cancel", nil).Get("steps.#.status").Raw)
	refused(t, 409, lead.Do(post, waiting, Object{"action": "reopen"}))
}

func TestAStepStartsOnceAndReceivesEveryResultWhole(t *testing.T) {
	t.Parallel()
	s := Start(t)
	keys, long := strings.Fields("a b c d"), strings.Repeat("Conciliação de março. ", 4000)+"The end."
	steps := []Object{playStep("sum", "employee:clerk", "a b c d")}
	for _, key := range keys {
		steps = append(steps, playStep(key, "team", ""))
	}
	ok(t, putPlaybook(s.Client, steps...))
	run := openRun(s.Client, nil)
	var finishing sync.WaitGroup
	for i, key := range keys {
		s.Must(post, run.await(key, "waiting")+"/files?name=data.csv", key)
		finishing.Go(func() { run.finish(key, []string{"Result of " + key, long}[i/3]) })
	}
	finishing.Wait()
	task := "/api/tasks/" + s.Get(run.await("sum", "done")).Get("task").Str
	assert.Len(t, s.Get("/api/tasks").Get("items").Array(), 1)
	assert.Contains(t, s.Model.Turns()[0].Last(), "From “c”:\nResult of c\nFiles: c-data.csv")
	for name, want := range map[string]string{"data.csv": "a", "b-data.csv": "b", "d-data.csv": "d", "whole-result-d.md": long} {
		assert.Equal(t, want, s.Get(task+"/files/"+name).Body)
	}
}

func TestAStepIsToldThatAnEarlierResultWasErased(t *testing.T) {
	t.Parallel()
	s := Start(t)
	ok(t, putPlaybook(s.Client, playStep("a", "team", ""), playStep("b", "team", ""), playStep("sum", "team", "a b")))
	run := openRun(s.Client, nil)
	run.finish("a", "Three differences.")
	first := run.await("a", "done")
	s.Must(put, "/api/governance", Object{"retention_days": Object{"internal": 1}})
	s.Advance(72 * time.Hour)
	Until(t, func() bool { return s.Get(first).Get("erased").Bool() }, func() string { return s.Get(first).Body })
	run.finish("b", "None.")
	assert.Contains(t, s.Get(run.await("sum", "waiting")).Get("body").Str, "From “a”:\n(It has been erased.)")
}

func TestPromiseNobodyReadsThroughARunWhatTheyCouldNotThemselves(t *testing.T) {
	t.Parallel()
	const secret = "salaries-total-9917"
	s := Start(t, Call("salaries", "{}"), Call("write_file", `{"name":"`+secret+`.txt","content":"`+secret+`"}`), Say(secret))
	s.Must(post, "/api/teams", Object{"slug": "hr"})
	s.Tool("salaries", "read", Object{"teams": []string{"hr"}})
	s.Must(post, "/api/employees", Object{"name": "Payroll", "instructions": "Pay people.", "access": "team", "team": "hr"})
	ana, bia, outsider := s.Add("ana", "member", "finance"), s.Add("bia", "member", "finance", "hr"), s.Add("outsider", "member")
	ok(t, putPlaybook(s.Client, playStep("read", "employee:payroll", ""), playStep("check", "person:"+ana.ID, "read"), playStep("file", "person:"+ana.ID, "check")))
	run := openRun(ana, nil)
	run.await("read", "done")
	require.Len(t, s.System.Received(), 1)
	check := run.await("check", "waiting")
	assert.Equal(t, "unavailable", run.step("check").Get("reason").Str, "its owner may not read what it received")
	refused(t, 400, playRun{s.Client, run.path}.act("check", "reassign", "person:"+ana.ID))
	assert.Equal(t, secret, bia.Get(check+"/files/"+secret+".txt").Body)
	playRun{bia, run.path}.finish("check", "Checked "+secret)
	last := run.await("file", "waiting")
	assert.Contains(t, bia.Get(last).Body, secret)
	for _, path := range []string{run.path, closeBook, "/api/playbook-runs", "/api/work-items", "/api/notices", "/api/tasks", run.await("read", "done"), check, check + "/events", last} {
		assert.NotContains(t, ana.Do(get, path, nil).Body, secret, path)
	}
	refused(t, 404, ana.Do(get, check+"/files/"+secret+".txt", nil))
	refused(t, 404, outsider.Do(get, run.path, nil))
	assert.NotContains(t, s.Get("/api/audit?limit=1000").Body, secret)

	// Whoever changes the playbook, or titles a run, lends its employees no more than their own access.
	ok(t, putPlaybook(s.Add("lead", "operator"), playStep("read", "employee:payroll", "")))
	for _, narrowed := range []func() playRun{
		func() playRun { return openRun(bia, nil) },
		func() playRun {
			s.Must(put, closeBook, Object{})
			return openRun(ana, Object{"title": "Read the salaries"})
		},
	} {
		s.Model.Script(Steps(Call("salaries", "{}"), Say("Done.")))
		run := narrowed()
		Until(t, func() bool { return run.step("read").Get("status").Str != "with_employee" }, func() string { return run.Get(run.path).Body })
		assert.Len(t, s.System.Received(), 1)
	}
}

func TestALeaversPlaybooksGoOnAndAreHandedOver(t *testing.T) {
	t.Parallel()
	s := Start(t)
	leaver, successor := financeMaintainer(s.Client, "leaver"), financeMaintainer(s.Client, "successor")
	ok(t, putPlaybook(leaver, playStep("a", "employee:clerk", ""), playStep("b", "person:"+leaver.ID, "a"), playStep("c", "employee:clerk", "b")))
	member := "/api/members/" + leaver.ID
	s.Must(patch, member, Object{"active": false})
	run := openRun(successor, nil)
	assert.Equal(t, `["waiting","author_left"]`, run.step("a").Get("[status,reason]").Raw)
	assert.Equal(t, `{"playbooks":2}`, s.Get(member+"/handover").Get("belongings").Raw)
	assert.Equal(t, `{}`, s.Must(post, member+"/handover", Object{"to": successor.ID}).Get("belongings").Raw)
	ok(t, run.act("a", "reassign", "employee:clerk"))
	run.await("b", "assigned")
	run.finish("b", "")
	run.await("c", "done")
	assert.Equal(t, "person:"+successor.ID, s.Get(closeBook).Get("steps.1.owner").Str)
}

func (c *company) playbookRows() []row {
	const keepers, team = admins + "operator maintainer ", admins + "operator maintainer teammate auditor reader "
	body := Object{"team": "finance", "title": "planted-team-text", "steps": []Object{playStep("a", "team", "")}}
	c.Must(put, closeBook, body)
	opened := func(*Client) string { return strings.TrimPrefix(openRun(c.author, nil).path, "/api/playbook-runs/") }
	run := opened(nil)
	return []row{
		{route: "GET /api/playbooks", may: members},
		{route: "GET /api/playbook-runs", may: members},
		{route: "GET /api/playbooks/{name}", may: team, at: "close"},
		{route: "GET /api/playbooks/{name}/runs", may: team, at: "close"},
		{route: "GET /api/playbooks/{name}/lateness", may: team, at: "close"},
		{route: "PUT /api/playbooks/{name}", may: keepers, at: "close", body: Object{}},
		{route: "PUT /api/playbooks/{name}", may: keepers, at: func(*Client) string { return c.fresh() }, body: body},
		{route: "DELETE /api/playbooks/{name}", may: keepers, at: c.made("/api/playbooks/", body)},
		{route: "POST /api/playbooks/{name}/runs", may: keepers + "teammate", at: "close"},
		{route: "GET /api/playbook-runs/{id}", may: team, at: run},
		{route: "POST /api/playbook-runs/{id}/steps/{key}", may: keepers, at: run + " a", body: Object{"action": "reassign", "owner": "team"}},
		{route: "POST /api/playbook-runs/{id}/cancel", may: keepers, at: opened},
	}
}

func plantInPlaybooks(p *planter) {
	const path, key = "/api/playbooks/welcome-zuleica-quixabeira", "call-zuleica-quixabeira"
	p.author.Must(put, path, Object{"team": "finance", "title": "Welcome " + markerName, "steps": []Object{
		{"title": "Call " + markerName, "owner": "team", "instructions": "Be kind.\nWrite to " + markerAddress},
		playStep("file", "team", key, Object{"deadline": key + "+1", "done_criteria": markerName + " has signed"}),
	}})
	p.author.Must(post, path+"/runs", nil)
}
