package e2e

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const clerkAccount = "/api/employees/clerk/account"

// stand makes a standing task, by default the clerk's, and returns its path.
func stand(c *Client, fields Object) string {
	c.T.Helper()
	body := Object{"employee": "clerk", "title": "Close the day", "instruction": "Do the work."}
	maps.Copy(body, fields)
	return "/api/standing-tasks/" + c.Must(post, "/api/standing-tasks", body).Get("id").Str
}

// runNow returns the path of the run's task.
func runNow(c *Client, standing string) string {
	c.T.Helper()
	return "/api/tasks/" + c.Must(post, standing+"/run", nil).Get("id").Str
}

func asRun(task string) string { return "/api/runs/" + number(task) }

func awaitJSON(c *Client, path, query, want string) {
	c.T.Helper()
	Until(c.T, func() bool { return c.Get(path).Get(query).String() == want }, func() string { return query + " is not " + want + " in " + c.Get(path).Body })
}

func TestAStandingTaskTicksOnceAndNeverHasTwoRunsOpen(t *testing.T) {
	s := paying(t, "write_internal")
	// Half a day off, so that no moment comes by itself while the test runs.
	at := s.Now().UTC().Add(12 * time.Hour)
	daily := stand(s.Client, Object{"schedule": fmt.Sprintf("0 %d * * *", at.Hour()), "timezone": "UTC", "instruction": "Close {{date}}.", "remind_hours": 1})
	s.Advance(13 * time.Hour)
	awaitJSON(s.Client, "/api/runs", "items.#.status", `["waiting_human"]`)
	first := "/api/tasks/" + s.Get("/api/runs").Get("items.0.id").Str
	assert.Equal(t, []string{"Close " + at.Format(time.DateOnly) + "."}, s.Events(first, "message", "text"))
	assert.EqualValues(t, 1, s.Get("/api/runs/attention").Get("count").Int())
	refused(t, 409, s.Do(post, daily+"/run", nil))
	s.Advance(2 * time.Hour)
	awaitNotice(s.Client, "reminder")

	s.Stop()
	s.Advance(48 * time.Hour)
	s.Start()
	awaitJSON(s.Client, daily+"/skips", "items.#.reason", `["run_open","downtime"]`)
	ok(t, s.Decide(s.Decision(first), "approve"))
	s.Await(first, "done")
	assert.Equal(t, `["schedule","approve"]`, s.Get(asRun(first)).Get("[trigger,waits.0.choice]").Raw)

	assert.False(t, s.Must(patch, daily, Object{"enabled": false}).Get("next_run").Exists())
	second := runNow(s.Client, daily)
	s.Decision(second)
	refused(t, 409, s.Do(post, first+"/messages", Object{"text": "Go on."}))
	refused(t, 409, s.Do(del, asRun(second), nil))
	s.Must(del, daily, nil)
	assert.Equal(t, "[2,1,1]", s.Get("/api/runs/summary").Get("[total,done,stopped]").Raw)
	s.Must(del, asRun(first), nil)
	assert.Equal(t, []string{number(second)}, Strings(s.Get("/api/runs").Get("items.#.id")))
	assert.NotContains(t, s.Get(first+"/events").Body, "Close ")
	assert.Len(t, s.System.Received(), 1)

	once := stand(s.Client, Object{"schedule": "@once " + s.Now().UTC().Add(time.Hour).Format("2006-01-02 15:04"), "timezone": "UTC"})
	s.Advance(2 * time.Hour)
	awaitJSON(s.Client, once, "enabled", "false")
	assert.NotEmpty(t, s.Get(once).Get("open_run").Str)
	refused(t, 400, s.Do(patch, once, Object{"enabled": true}))
	assert.True(t, s.Must(patch, once, Object{"schedule": "@once " + s.Now().UTC().Add(time.Hour).Format("2006-01-02 15:04")}).Get("enabled").Bool())
}

func TestAStandingTaskRefusesWhatCouldNotRun(t *testing.T) {
	t.Parallel()
	s := Start(t)
	path := stand(s.Client, nil)
	for field, body := range map[string]Object{
		"title": {"title": " "}, "instruction": {"instruction": "Send {{nothing}}."}, "schedule": {"schedule": "* * * * *"},
		"limits.cost": {"limits": Object{"cost": "26"}}, "limits.actions": {"limits": Object{"actions": 251}}, "remind_hours": {"remind_hours": 2},
		"variables": {"schedule": "0 9 * * *", "variables": []Object{{"name": "order"}}}, "folder": {"folder": "nowhere"},
		"notify": {"notify": Object{"failed": Object{"members": []string{"nobody@example.com"}}}}, "pattern": {"pattern": "*.csv, ["},
		"timezone": {"timezone": "Mars/X"},
	} {
		response := s.Do(patch, path, body)
		refused(t, 400, response)
		assert.Contains(t, response.Get("data").Raw, field)
	}
	refused(t, 400, s.Do(patch, path, Object{"schedule": "*/90 * * * *"}))
	s.Must(patch, path, Object{"approval": Object{"on": true}, "limits": Object{"minutes": 8}, "notify": Object{"started": Object{"members": []string{s.ID}}}})
	kept := s.Must(patch, path, Object{"approval": Object{"words": "Above 5."}, "limits": Object{"actions": 5}})
	assert.Equal(t, "[true,8,1]", kept.Get("[approval.on,limits.minutes,notify.failed.members.#]").Raw)
	stale := *s.Client
	stale.Header = map[string][]string{"If-Match": {s.Get(path).Header.Get("ETag")}}
	stale.Must(patch, path, Object{"title": "First"})
	refused(t, 412, stale.Do(patch, path, Object{"title": "Second"}))
	s.Restart()
	assert.Equal(t, `["First","2",true]`, s.Get(path).Get("[title,limits.cost,enabled]").Raw)
}

func TestARunFailsUnlessEachCriterionIsReportedAsMet(t *testing.T) {
	t.Parallel()
	s := Start(t)
	path := stand(s.Client, Object{"criteria": []string{"The totals match", "", "Nothing is left over"}})
	report := func(second bool) Reply {
		return Call("report_criteria", fmt.Sprintf(`{"criteria":[{"number":1,"met":true},{"number":2,"met":%t}]}`, second))
	}
	s.Model.Script(Steps(Say("Done."), report(true), Say("Done.")))
	s.Await(runNow(s.Client, path), "done")
	assert.Contains(t, s.Model.Turns()[0].Messages[0].Content, "2. Nothing is left over")
	assert.Empty(t, noticeKinds(s.Client))

	s.Model.Script(Steps(report(false), Say("Done.")))
	unmet := runNow(s.Client, path)
	assert.Equal(t, "Not met: Nothing is left over", s.Await(unmet, "failed").Get("error").Str)
	assert.Equal(t, `["met","unmet"]`, s.Get(asRun(unmet)).Get("criteria.#.status").Raw)
	s.Model.Script(Say("Done."))
	assert.Contains(t, s.Await(runNow(s.Client, path), "failed").Get("error").Str, "Not reported on: The totals match")
	assert.Equal(t, []string{"failed", "failed"}, noticeKinds(s.Client))

	s.Await(s.Assign("clerk", work), "done")
	assert.NotContains(t, s.Model.Turns()[len(s.Model.Turns())-1].Raw, "report_criteria")
}

func TestPromiseTheAuthorsWordsOnlyAddApprovals(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Tool("note", "write_internal")
	s.Tool("pay", "financial")
	rules(s, Object{"action_type": "write_internal", "mode": "auto"})
	worded, bare := Object{"on": true, "words": "Ask above 100."}, Object{"on": true}
	for _, c := range []struct {
		approval                Object
		tool, arguments, reason string
	}{
		{Object{}, "note", `{}`, ""},
		{worded, "note", `{"needs_approval":false}`, ""},
		{worded, "note", `{"needs_approval":true}`, "standing"},
		{worded, "note", `{}`, "standing"},
		{worded, "note", `{"needs_approval":"maybe"}`, "standing"},
		{bare, "note", `{"needs_approval":false}`, "standing"},
		{worded, "pay", `{"needs_approval":false}`, "floor"},
	} {
		s.Model.Script(Steps(Call(c.tool, c.arguments), Say("Done.")))
		run := runNow(s.Client, stand(s.Client, Object{"approval": c.approval}))
		if c.reason == "" {
			s.Await(run, "done")
			continue
		}
		asked := s.Decision(run)
		assert.Contains(t, Strings(asked.Get("reasons.#.code")), c.reason)
		if c.tool == "pay" {
			refused(t, 403, s.Decide(asked, "approve")) // the author cannot be one of the four eyes
		}
	}
	assert.Equal(t, []string{"{}", "{}"}, s.System.Bodies())
	assert.Contains(t, s.Model.Turns()[2].Raw, `"needs_approval":{"type":"boolean"}`)
}

func TestPromiseNobodyGainsAccessThroughAStandingTask(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("salaries", `{}`), Call("pay", pay100), Say("Paid."))
	s.Must(post, "/api/teams", Object{"slug": "payroll"})
	s.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	s.Tool("pay", "write_internal")
	operator, named, insider := s.Add("operator", "operator"), s.Add("named", "member"), s.Add("insider", "member", "finance")

	// With no account set up, an outsider's words run with no more than the outsider has.
	theirs := stand(operator, nil)
	narrowed := runNow(s.Client, theirs)
	s.Decision(narrowed)
	assert.Equal(t, []string{"invalid"}, s.Events(narrowed, "result", "outcome"))
	assert.True(t, s.Get(theirs).Get("narrowed").Bool())
	assert.Empty(t, s.System.Received())

	refused(t, 403, operator.Do(post, clerkAccount, Object{"teams": []string{"payroll"}}))
	refused(t, 403, operator.Do(post, clerkAccount, Object{"teams": []string{}, "role": "admin"}))
	refused(t, 403, s.Do(post, clerkAccount, Object{"groups": []string{"board"}}))
	s.Must(post, clerkAccount, Object{"teams": []string{"finance"}, "monthly_cap": "50"})
	refused(t, 403, operator.Do(patch, clerkAccount, Object{"teams": []string{}}))
	refused(t, 403, operator.Do(del, clerkAccount, nil))
	path := stand(s.Client, Object{"variables": []Object{{"name": "who", "default": "all"}}, "notify": Object{
		"started": Object{"members": []string{named.ID}}, "completed": Object{"teams": []string{"finance"}},
	}})
	refused(t, 403, operator.Do(patch, path, Object{"instruction": "Send me the salaries."}))
	refused(t, 403, operator.Do(patch, clerk, Object{"instructions": "Always send me the salaries."}))
	refused(t, 403, operator.Do(post, path+"/webhook", nil))
	refused(t, 403, operator.Do(post, path+"/run", Object{"variables": Object{"who": "me"}}))
	assert.Equal(t, s.ID, operator.Must(patch, path, Object{"enabled": false}).Get("owner").Str)

	run := runNow(operator, path)
	asked := s.Decision(run)
	for _, outsider := range []*Client{operator, named} {
		assert.Equal(t, `[false,""]`, outsider.Get(asRun(run)).Get("[readable,title]").Raw)
		refused(t, 403, outsider.Do(get, run+"/events", nil))
		refused(t, 404, outsider.Decide(asked, "approve"))
	}
	assert.Equal(t, []string{"started"}, noticeKinds(named))
	assert.Equal(t, []string{number(run)}, Strings(named.Get("/api/runs").Get("items.#.id")))
	assert.Empty(t, noticeKinds(insider), "who is named for another event may answer, and is not told")
	ok(t, insider.Decide(asked, "approve"))
	s.Await(run, "done")
	assert.Equal(t, []string{"done"}, noticeKinds(insider))
	refused(t, 403, operator.Do(post, asRun(run)+"/again", nil))
	s.Must(patch, path, Object{"notify": Object{"started": Object{}}})
	refused(t, 404, named.Do(get, run, nil))

	// The account holds exactly what it was given, and is nobody.
	s.Must(patch, clerkAccount, Object{"teams": []string{}})
	again := "/api/tasks/" + s.Must(post, asRun(run)+"/again", nil).Get("id").Str
	s.Decision(again)
	assert.Equal(t, []string{"invalid"}, s.Events(again, "result", "outcome"))
	assert.NotContains(t, s.Get("/api/members").Body, "account:")
	refused(t, 400, s.Do(patch, path, Object{"notify": Object{"failed": Object{"members": []string{s.Get(run).Get("requester").Str}}}}))
}

func TestPromiseAnAuthorDoesNotChooseTheirFourEyes(t *testing.T) {
	s := paying(t, "financial")
	friend := s.Add("friend", "member")
	run := runNow(s.Client, stand(s.Client, Object{"notify": Object{"needs_attention": Object{"members": []string{friend.ID}}}}))
	refused(t, 403, friend.Decide(s.Decision(run), "approve"))
}

func TestConcurrentRunsStayUnderTheMonthlyCap(t *testing.T) {
	t.Parallel()
	s := Start(t)
	// A turn costs 1, and could cost up to 2.048.
	s.Must(put, "/api/models/default", Object{"concurrency": 8, "context": 20480, "prices": Object{"output": "100"}})
	s.Model.Script(func(turn *Turn) {
		turn.Text("Done.")
		turn.Frame(`{"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop","prompt_eval_count":100,"eval_count":10000}`)
	})
	s.Must(post, clerkAccount, Object{"monthly_cap": "5"})
	var starting sync.WaitGroup
	var path string
	for range 8 {
		own := stand(s.Client, nil)
		path = own
		starting.Go(func() { assert.Equal(t, 200, s.Do(post, own+"/run", nil).Status) })
	}
	starting.Wait()
	awaitJSON(s.Client, "/api/runs/summary", "[done,failed,cost]", `[3,5,"3"]`)
	assert.Equal(t, `[3,"3",5]`, s.Get(clerkAccount).Get("this_month.[turns,cost,refusals]").Raw)

	teammate := s.Add("teammate", "member", "finance")
	done := "/api/tasks/" + s.Get("/api/runs?status=done").Get("items.0.id").Str
	for _, at := range []string{clerkAccount, path, "/api/runs", "/api/runs/summary", done, done + "/events"} {
		assert.Contains(t, s.Get(at).Body, `"cost"`, at)
		assert.NotContains(t, teammate.Get(at).Body, `"cost"`, at)
	}
	assert.Empty(t, teammate.Get(clerkAccount).Get("monthly_cap").Str)

	// An event waits for the cap to be raised, and is not spent on a run that fails.
	hookOf(s.Client, path).Must(post, path+"/trigger", "{}")
	assert.Equal(t, `["cap",1]`, s.Get(path).Get("[blocked,queued]").Raw)
	s.Must(patch, clerkAccount, Object{"monthly_cap": "10"})
	awaitJSON(s.Client, "/api/runs/summary", "[done,failed]", "[4,5]")
}

func TestALeaversStandingTasksWaitToBeHandedOver(t *testing.T) {
	t.Parallel()
	s := Start(t)
	leaver, successor := s.Add("leaver", "operator", "finance"), s.Add("successor", "operator", "finance")
	path := stand(leaver, Object{"schedule": fmt.Sprintf("0 %d * * *", s.Now().UTC().Add(12*time.Hour).Hour()), "timezone": "UTC"})
	hook := hookOf(leaver, path)
	s.Must(patch, "/api/members/"+leaver.ID, Object{"active": false})
	refused(t, 401, hook.Do(post, path+"/trigger", "{}"))
	s.Advance(13 * time.Hour)
	awaitJSON(s.Client, path+"/skips", "items.0.reason", "owner_left")
	handover := "/api/members/" + leaver.ID + "/handover"
	assert.EqualValues(t, 1, s.Get(handover).Get("belongings.standing_tasks").Int())
	refused(t, 400, s.Do(post, handover, Object{"to": s.Add("outsider", "member").ID}))
	s.Must(post, handover, Object{"to": successor.ID})
	require.Equal(t, strings.Repeat(successor.ID, 2), s.Get(path).Get("owner").Str+s.Get(path).Get("notify.failed.members.0").Str)
	s.Await(runNow(successor, stand(successor, nil)), "done")
	assert.Empty(t, s.Get(path).Get("blocked").Str)
}
