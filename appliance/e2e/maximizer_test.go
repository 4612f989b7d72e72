package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

const closing = "/api/projects/closing"

func maximizing(t *testing.T, settings Object) chain {
	c := newChain(t)
	c.Must(put, closing, Object{"team": "finance"})
	settings["mode"] = "maximizer"
	c.Must(put, closing+"/autonomy", settings)
	return c
}

func (c chain) inClosing(uses ...Use) string {
	return c.Assign("clerk", Object{"body": c.Plan(uses...), "project": "closing"})
}

func TestAutonomyIsCheckedAndKept(t *testing.T) {
	c := newChain(t)
	c.Must(put, closing, Object{"team": "finance"})
	usual := c.Get(closing + "/autonomy")
	assert.Equal(t, `["normal",5,24,2,true,24]`, usual.Get("[mode,extra_rounds,max_steps,auto_retry,delegate,report_hours]").Raw)
	for field, value := range (Object{"mode": "turbo", "max_steps": 11, "extra_rounds": -1, "auto_retry": 6, "report_hours": 721}) {
		answer := c.Do(put, closing+"/autonomy", Object{field: value})
		refused(t, 400, answer)
		assert.True(t, answer.Get("data."+field).Exists(), answer.Body)
	}
	guarded := *c.Client
	guarded.Header = http.Header{"If-Match": {usual.Header.Get("ETag")}}
	guarded.Must(put, closing+"/autonomy", strings.Replace(usual.Body, `"normal"`, `"maximizer"`, 1))
	refused(t, 412, guarded.Do(put, closing+"/autonomy", Object{"auto_retry": 0}))
	c.Must(put, closing+"/autonomy", Object{"auto_retry": 0})
	c.Restart()
	assert.Equal(t, `["maximizer",0]`, c.Get(closing+"/autonomy").Get("[mode,auto_retry]").Raw)
	assert.Contains(t, c.Get("/api/audit").Body, "project_autonomy.changed")

	c.Must(del, closing, nil)
	c.Advance(25 * time.Hour)
	awaitTimers(c.Site)
	assert.Empty(t, c.Get("/api/notices").Get("items").Array())
}

func TestMaximizerModeGivesLongerRoundsAndMoreOfThem(t *testing.T) {
	c := maximizing(t, Object{"max_steps": 15, "extra_rounds": 1})
	c.Model.Script(func(t *Turn) {
		var uses []Use
		for i := range 5 {
			uses = append(uses, Use{Tool: "read_file", Arguments: Object{"name": fmt.Sprint(t.Step(), "-", i)}})
		}
		inOneTurn(uses...)(t)
	})
	c.Must(put, "/api/models/default", Object{"context": 131072})
	usual, far := c.Assign("clerk", work), c.Assign("clerk", inProject("closing"))
	assert.Contains(t, c.Await(usual, "failed").Get("error").Str, "limit of 100 actions")
	assert.Contains(t, c.Await(far, "failed").Get("error").Str, "limit of 140 actions")
	assert.Equal(t, []string{"74"}, c.Events(usual, "round", "seq"))
	assert.Equal(t, []string{"92"}, c.Events(far, "round", "seq"))
	assert.Empty(t, c.Events(far, "heard", "seq"), "a limit is no technical failure")

	chosen := c.Assign("clerk", Object{"body": "Do it.", "project": "closing", "limits": Object{"actions": 3}})
	assert.Contains(t, c.Await(chosen, "failed").Get("error").Str, "limit of 3 actions")
}

func TestPromiseMaximizerModeChangesNeitherAuthorityNorTheBudget(t *testing.T) {
	c := maximizing(t, Object{})
	c.Tool("pay", "write_internal")
	told := func() string { turns := c.Model.Turns(); return turns[len(turns)-1].Messages[0].Content }
	paying := c.inClosing(calling("pay"))
	asked := c.Decision(paying)
	assert.Contains(t, told(), "Split large work among your colleagues")
	c.Must(put, closing+"/autonomy", Object{"delegate": false})
	ok(t, c.Decide(asked, "reject"))
	c.Await(paying, "done")
	assert.Contains(t, told(), "Finish the whole job")
	assert.NotContains(t, told(), "Split large work")
	c.Await(c.Assign("clerk", work), "done")
	assert.NotContains(t, told(), "Finish the whole job")
	assert.Empty(t, c.System.Received())

	c.Must(put, "/api/models/default", Object{"prices": Object{"input": "1000"}}) // 0.10 a turn
	c.Must(put, closing, Object{"budget": "0.10"})
	parent := c.inClosing(c.to("ana"))
	child := handedBy(c.Client, parent, 1)[0]
	awaitReason(c.Client, child, "budget")
	c.Await(parent, "waiting_task")
	assert.Equal(t, []string{number(child)}, Strings(c.Get(closing+"/supervision").Get("stuck_tasks.#.id")))
	c.Must(put, closing, Object{"budget": "1"})
	c.Await(parent, "done")
}

func TestOnlyTechnicalFailuresAreTriedAgain(t *testing.T) {
	c := maximizing(t, Object{"auto_retry": 2})
	var mended atomic.Bool
	c.Model.Script(func(t *Turn) {
		switch {
		case strings.HasPrefix(t.Messages[1].Content, "Mumble"):
			Say("")(t)
		case mended.Load():
			Say("Done.")(t)
		default:
			http.Error(t.Writer, `{"error":"the runner crashed"}`, http.StatusInternalServerError)
		}
	})
	mumbling, crashing := c.Assign("clerk", Object{"body": "Mumble.", "project": "closing"}), c.Assign("clerk", inProject("closing"))
	stopped := c.Assign("clerk", Object{"body": "Mumble on.", "project": "closing"})
	outside := c.Assign("clerk", Object{"body": "Mumble."})
	for _, path := range []string{mumbling, crashing, stopped} {
		awaitReason(c.Client, path, "retry")
	}
	c.Await(outside, "failed")
	c.Must(post, stopped+"/stop", nil)
	mended.Store(true)
	c.Restart()
	Until(t, func() bool {
		c.Advance(time.Minute)
		return c.Get(mumbling).Get("status").Str == "failed"
	}, func() string { return c.Get(mumbling + "/events").Body })
	assert.Len(t, c.Events(mumbling, "heard", "seq"), 2)
	assert.Len(t, c.Events(mumbling, "turn", "seq"), 12, "each try has its own repairs")
	c.Await(crashing, "done")
	assert.Contains(t, c.Events(crashing, "heard", "text")[0], "the runner crashed")
	assert.Equal(t, "stopped", c.Get(stopped).Get("status").Str)

	c.Must(put, "/api/models/default", Object{"max_classification": "internal"})
	above := c.Assign("clerk", Object{"body": "Do it.", "project": "closing", "classification": "restricted"})
	c.Await(above, "failed")
	assert.Empty(t, c.Events(above, "heard", "seq"))
	retries := 2 + len(c.Events(crashing, "heard", "seq")) + len(c.Events(stopped, "heard", "seq"))
	assert.Equal(t, fmt.Sprintf("[%d,1,2]", retries), c.Get(closing+"/supervision").Get("[retries,delivered,failed]").Raw)
}

func TestThePanelAndTheReportsCountWhatHappened(t *testing.T) {
	c := maximizing(t, Object{"report_hours": 48})
	c.Tool("pay", "write_internal")
	c.Must(put, "/api/models/default", Object{"prices": Object{"input": "100"}}) // 0.01 a turn
	kim, teammate := c.Add("kim", "member", "finance"), c.Add("teammate", "member", "finance")
	split := kim.Assign("clerk", Object{"body": c.Plan(c.to("ana"), c.to("ana")), "project": "closing"})
	c.Await(split, "done")
	kim.Continue(split, c.Plan())
	c.Await(split, "done")
	waiting, approved := c.inClosing(calling("pay")), c.inClosing(calling("pay"))
	ok(t, c.Decide(c.Decision(approved), "approve"))
	c.Await(approved, "done")
	c.Await(c.Assign("clerk", work), "done")
	mine := c.Must(post, "/api/employees", Object{"name": "Mine"}).Get("slug").Str
	c.Await(c.Assign(mine, inProject("closing")), "done")
	asked := c.Decision(waiting)

	const figures = "[delivered,waiting_for_a_person,handoffs,decisions,supervisors,deliveries_per_supervisor,cost,stuck]"
	panel := c.Get(closing + "/supervision")
	assert.Equal(t, `[3,1,2,1,2,"1.5","0.1",0]`, panel.Get(figures).Raw)
	assert.Len(t, panel.Get("days").Array(), 7)
	part := teammate.Get(closing + "/supervision")
	assert.Equal(t, `[2,1,2,1,2,"1","0.09",0]`, part.Get(figures).Raw, "a private employee's task is not theirs to count")
	assert.False(t, part.Get("whole").Bool())

	c.Stop()
	c.Advance(5 * 24 * time.Hour)
	c.Start()
	awaitNotice(c.Client, "project_report")
	awaitTimers(c.Site)
	assert.Equal(t, `[[3,1,2,1,2,"1.5","0.1",1]]`, c.Get(closing+"/reports").Get("items.#."+figures).Raw, "downtime brings one report, with no gap")
	assert.NotContains(t, kim.Get("/api/notices").Body, "project_report")

	ok(t, c.Decide(asked, "approve"))
	c.Await(waiting, "done")
	assert.Equal(t, `[1,0,0,1,1,"1","0.01",0]`, c.Get(closing+"/supervision?days=2").Get(figures).Raw)
	c.Advance(49 * time.Hour)
	awaitJSON(c.Client, closing+"/reports", "items.#.delivered", "[1,3]")

	c.Must(put, closing+"/autonomy", Object{"mode": "normal"})
	c.Advance(49 * time.Hour)
	awaitTimers(c.Site)
	assert.Len(t, c.Get(closing+"/reports").Get("items").Array(), 2)
}
