package e2e

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
	. "deskhand/appliance/harness"
)

func speaking(t *Turn, name string) bool {
	return strings.HasPrefix(t.Messages[0].Content, "You are "+name+",")
}

func TestHandoffsOfOneTurnRunSideBySideAndComeBackWithTheirFiles(t *testing.T) {
	c := newChain(t)
	c.hire("João", Object{"description": "Knows\nthe south."})
	c.lists("clerk", "ana", "joao")
	c.Must(put, "/api/models/default", Object{"concurrency": 2})
	both := hold()
	part := func(to, text string) Use {
		return Use{Tool: "handoff_task", Arguments: Object{"colleague": to, "task": text, "files": []string{"sales.csv"}}}
	}
	c.Model.Script(func(t *Turn) {
		switch {
		case speaking(t, "Clerk"):
			Steps(inOneTurn(part("ana", "Total the north."), part(" JOÃO", "Total the south.")), Say("Both are in."))(t)
		case speaking(t, "Ana"):
			Steps(both.then(Call("write_file", `{"name":"total.txt","content":"north"}`)), Say("North is 7."))(t)
		default:
			Steps(both.then(Call("write_file", `{"name":"total.txt","content":"south"}`)), Say("South is 5. "+strings.Repeat("And so on. ", 2000)))(t)
		}
	})
	parent := c.Assign("clerk", Object{"body": "Total the sales.", "files": []Object{Attach("sales.csv", "a,b"), Attach("other.txt", "x")}})
	<-both.reached
	<-both.reached
	assert.Equal(t, "other_tasks", c.Await(parent, "waiting_task").Get("reason").Str)
	assert.Contains(t, c.Model.Turns()[0].Messages[0].Content, "- ana: Ana.\n- joao: João. Knows the south.")
	children := handedBy(c.Client, parent, 2)
	assert.Equal(t, []string{"sales.csv"}, Strings(c.Get(children[0]+"/files").Get("items.#.name")))
	assert.Equal(t, c.ID, c.Get(children[0]).Get("requester").Str)
	assert.Equal(t, []string{c.Get(clerk).Get("id").Str}, c.Events(children[0], "message", "actor"), "the person did not write it")

	close(both.release)
	assert.Equal(t, "Both are in.", c.Await(parent, "done").Get("result").Str)
	assert.Len(t, c.Events(parent, "turn", "seq"), 2, "the model is asked once both have ended")
	news := strings.Join(c.Events(parent, "heard", "text"), "\n")
	assert.Contains(t, news, "(Total the north.) is done. The answer:\nNorth is 7.")
	assert.Contains(t, news, "This is only the start")
	var totals []string
	for _, name := range Strings(c.Get(parent + "/files").Get("items.#.name")) {
		if strings.HasPrefix(name, "total") {
			totals = append(totals, c.Get(parent+"/files/"+name).Body)
		}
	}
	assert.ElementsMatch(t, []string{"north", "south"}, totals)
	assert.Greater(t, len(c.Get(parent+"/files/result-of-"+number(children[1])+".txt").Body), 20_000)
	assert.Equal(t, []string{number(parent)}, Strings(c.Get("/api/notices").Get(`items.#(kind=="done")#.task`)))
	assert.Contains(t, c.Get("/api/audit").Body, "task/"+number(children[0])+" wait=true")
}

func TestColleaguesAreListedByWhoeverMayUseThem(t *testing.T) {
	c := newChain(t)
	lead := financeLead(c.Site, "lead")
	c.Must(post, "/api/teams", Object{"slug": "legal"})
	c.hire("Lex", Object{"team": "legal"})
	mine := c.Must(post, "/api/employees", Object{"name": "Mine"}).Get("slug").Str
	refusal := func(by *Client, colleague string) string {
		answer := by.Do(patch, clerk, Object{"colleagues": []string{colleague}})
		refused(t, 400, answer)
		return answer.Get("data.colleagues.message").Str
	}
	assert.Equal(t, refusal(lead, "nobody"), refusal(lead, "lex"))
	assert.Equal(t, refusal(lead, "nobody"), refusal(lead, mine))
	assert.Contains(t, refusal(c.Client, mine), "is private")
	assert.Contains(t, refusal(lead, "clerk"), "its own colleague")
	c.lists(mine, "clerk")

	c.lists("clerk", "ana", "lex", "ana")
	c.Must(del, "/api/employees/ana", nil)
	c.Restart()
	lead.Must(patch, clerk, Object{"colleagues": lead.Get(clerk).Get("colleagues").Value()})
	assert.Equal(t, []string{c.Get("/api/employees/lex").Get("id").Str}, Strings(c.Get(clerk).Get("colleagues")))

	c.Await(c.Assign("lex", work), "done")
	assert.NotContains(t, c.Model.Turns()[0].Raw, "handoff_task", "an employee with no colleagues is not shown the tool")
}

func TestChainsAreBoundedAndNeedOnlyOneSeatAtTheModel(t *testing.T) {
	c := newChain(t)
	for _, name := range []string{"Bia", "Cai", "Dan"} {
		c.hire(name, Object{})
	}
	c.lists("ana", "bia", "clerk")
	c.lists("bia", "cai", "dan")
	c.lists("cai", "dan")
	c.Must(patch, "/api/employees/dan", Object{"paused": true})
	first := c.Assign("clerk", c.asks(c.to("dan"), c.to("Dan"), c.to("ana", c.to("clerk"), c.to("bia", c.to("dan"), c.to("cai", c.to("dan"))))))
	c.Await(first, "done")
	assert.Equal(t, `[["not_listed","dan"],["not_listed","Dan"]]`, c.Get(first+"/events").Get(`items.#(outcome=="denied")#.[refusal,effect.target]`).Raw)
	second := handedBy(c.Client, first, 1)[0]
	assert.Equal(t, []string{"cycle"}, c.Events(second, "result", "refusal"))
	third := handedBy(c.Client, second, 1)[0]
	assert.Equal(t, []string{"unavailable"}, c.Events(third, "result", "refusal"))
	assert.Contains(t, c.Results(handedBy(c.Client, third, 1)[0])[0], `You have no tool named "handoff_task"`)

	var many []Use
	for range 21 {
		many = append(many, c.to("ana"))
	}
	c.Model.Script(func(t *Turn) {
		if speaking(t, "Clerk") && t.Step() == 0 {
			inOneTurn(many...)(t)
			return
		}
		Say("Done.")(t)
	})
	wide := c.Assign("clerk", work)
	c.Await(wide, "done")
	assert.Equal(t, []string{"too_many"}, c.Events(wide, "result", "refusal"))
	assert.Len(t, c.Events(wide, "heard", "seq"), 20)
}

func TestAChainSharesTheLimitsOfItsFirstTask(t *testing.T) {
	c := newChain(t)
	write := func(name string) Use { return Use{Tool: "write_file", Arguments: Object{"name": name, "content": "x"}} }
	parent := c.Assign("clerk", Object{"body": c.Plan(write("a"), write("b")), "limits": Object{"actions": 4}})
	c.Await(parent, "done")
	c.Continue(parent, c.Plan(write("c"), c.to("ana", write("d"), write("e"), write("f")), write("g")))
	assert.Contains(t, c.Await(parent, "failed").Get("error").Str, "limit of 4 actions")
	child := handedBy(c.Client, parent, 1)[0]
	assert.Len(t, c.Events(child, "result", "seq"), 2, "the parent had used two since the message")
	assert.Contains(t, c.Events(parent, "heard", "text")[0], "failed, perhaps part of the way: The task reached its limit")

	c.Continue(child, c.Plan(write("h"), write("i")))
	c.Await(child, "done")
}

func TestAParentHearsHoweverItsHandoffEnds(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	waiting := func() (parent, child string) {
		parent = c.Assign("clerk", c.asks(c.to("ana", calling("pay"))))
		child = handedBy(c.Client, parent, 1)[0]
		c.Decision(child)
		return parent, child
	}
	heard := func(parent string) string {
		c.Await(parent, "done")
		return strings.Join(c.Events(parent, "heard", "text"), "\n")
	}
	parent, child := waiting()
	c.Must(post, child+"/stop", nil)
	assert.Contains(t, heard(parent), "was stopped before it was done")

	parent, child = waiting()
	require.NoError(t, c.Inner.DB.Write(func(tx *store.Tx) error { // before its end can be passed on
		inbox := c.Inner.Inbox
		doomed, err := task.In(tx, taskID(child))
		return errors.Join(err, inbox.Tasks.EditIn(tx, doomed, func(e *task.Edit) error { return inbox.Stop(e, c.ID) }),
			inbox.Tasks.EditIn(tx, doomed, func(e *task.Edit) error { return e.Erase(c.ID, task.ByDeletion, "Erased") }))
	}))
	assert.Contains(t, heard(parent), "was erased")

	parent, _ = waiting()
	c.Advance(8 * 24 * time.Hour)
	assert.Contains(t, heard(parent), "nobody gave one in time")

	parent, _ = waiting()
	c.Must(del, "/api/employees/ana", nil)
	assert.Contains(t, heard(parent), "was stopped")
	assert.Empty(t, c.System.Received())
}

func TestPromiseStoppingATaskStopsAllThatItHandedOff(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	c.hire("Bia", Object{})
	c.lists("ana", "bia")
	for _, chat := range []bool{false, true} {
		parent := c.Assign("clerk", Object{"chat": chat, "body": c.Plan(unawaited(c.to("ana", unawaited(c.to("bia", calling("pay"))))), c.to("ana", calling("pay")))})
		children := handedBy(c.Client, parent, 2)
		c.Await(children[0], "done")
		grandchild := handedBy(c.Client, children[0], 1)[0]
		asked := []Response{c.Decision(grandchild), c.Decision(children[1])}

		c.Must(post, parent+"/stop", nil)
		for i, path := range []string{grandchild, children[1]} {
			assert.Equal(t, "stopped", c.Get(path).Get("status").Str)
			refused(t, 409, c.Decide(asked[i], "approve"))
		}
		c.Continue(parent, c.Plan())
		c.Await(parent, "done")
		assert.Len(t, c.Events(parent, "heard", "seq"), 1)
	}
	assert.Empty(t, c.System.Received())
}

func TestPromiseAKillLosesAndRepeatsNoHandoff(t *testing.T) {
	t.Parallel()
	var fuse atomic.Int64
	var process atomic.Pointer[Process]
	model := NewModel(t, func(t *Turn) {
		if fuse.Add(-1) == 0 {
			doomed := process.Load().Process
			time.AfterFunc(time.Duration(t.Step()*2+len(t.Raw)%7)*time.Millisecond, func() { doomed.Kill() }) // inside the commits that follow
		}
		part := func(name string) string {
			return fmt.Sprintf(`{"colleague":"ana","task":"%s %s"}`, name, t.Messages[1].Content[:6])
		}
		if speaking(t, "Clerk") {
			Steps(Call("handoff_task", part("North"), "handoff_task", part("South")), Say("Both."))(t)
		} else {
			Say("Totalled.")(t)
		}
	})
	home := t.TempDir()
	process.Store(Spawn(t, home, model.URL, "scripted"))
	c := process.Load().Owner(t)
	c.Staff()
	c.Must(post, "/api/employees", Object{"name": "Ana", "team": "finance"})
	c.Must(patch, clerk, Object{"colleagues": []string{"ana"}})
	var parents []string
	for round := range 4 {
		c.Must(put, "/api/site", Object{"stopped": true})
		parents = append(parents, c.Assign("clerk", Object{"body": fmt.Sprint("Task ", round, ".")}))
		fuse.Store(int64(1 + round%2*2))
		c.Try(put, "/api/site", Object{"stopped": false}) // the kill may come before the answer
		process.Load().Wait()
		process.Store(Spawn(t, home, model.URL, "scripted"))
		c.URL = process.Load().URL
		c.Await(parents[round], "done")
	}
	for _, parent := range parents {
		children := handedBy(c, parent, 2)
		assert.Equal(t, []string{"ok", "ok"}, c.Events(parent, "result", "outcome"))
		assert.ElementsMatch(t, []string{number(children[0]), number(children[1])}, c.Events(parent, "heard", "from_task"))
	}
	assert.Empty(t, c.Get("/api/decisions").Get("items").Array())
	process.Load().End(syscall.SIGTERM)
}
