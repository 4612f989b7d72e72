package e2e

import (
	"encoding/json"
	"testing"

	. "deskhand/appliance/harness"
)

func (c *company) handoffRows() []row {
	const leads = admins + "operator maintainer "
	const readers = leads + "teammate auditor reader"
	c.Must(put, "/api/projects/push", Object{"team": "finance", "members": []string{c.callers["teammate"].ID}})
	hidden := c.author.Must(put, "/api/projects/quiet-push", Object{"confidential": true, "team": "finance"}).Get("id").Str
	return []row{
		{route: "GET /api/tasks/{id}/handoffs", may: seers, at: number(c.task)},
		{route: "GET /api/projects/{slug}/autonomy", may: readers, at: "push"},
		{route: "GET /api/projects/{slug}/autonomy", may: nobody, at: hidden},
		{route: "PUT /api/projects/{slug}/autonomy", may: leads, at: "push", body: Object{"auto_retry": 1}},
		{route: "PUT /api/projects/{slug}/autonomy", may: nobody, at: hidden, body: Object{}},
		{route: "GET /api/projects/{slug}/supervision", may: readers, at: "push"},
		{route: "GET /api/projects/{slug}/supervision", may: nobody, at: hidden},
		{route: "GET /api/projects/{slug}/reports", may: "owner teammate", at: "push"},
		{route: "GET /api/projects/{slug}/reports", may: nobody, at: hidden},
	}
}

// chain is a site where the intern clerk can hand work to the senior ana, and each message brings its own calls.
type chain struct {
	*Site
	*Driver
}

func newChain(t *testing.T) chain {
	t.Parallel()
	c := chain{Site: Start(t)}
	c.Driver = Drive(c.Model)
	c.hire("Ana", Object{"level": "senior"})
	c.lists("clerk", "ana")
	return c
}

func (c chain) hire(name string, fields Object) {
	fields["name"] = name
	if fields["team"] == nil {
		fields["team"] = "finance"
	}
	c.Must(post, "/api/employees", fields)
}

func (c chain) lists(slug string, colleagues ...string) {
	c.Must(patch, "/api/employees/"+slug, Object{"colleagues": colleagues})
}

// to is a hand-off that has the colleague make these calls.
func (c chain) to(colleague string, uses ...Use) Use {
	return Use{Tool: "handoff_task", Arguments: Object{"colleague": colleague, "task": c.Plan(uses...)}}
}

func (c chain) asks(uses ...Use) Object { return Object{"body": c.Plan(uses...)} }

func calling(tool string) Use { return Use{Tool: tool, Arguments: Object{"amount": "100"}} }

func unawaited(handoff Use) Use {
	handoff.Arguments["wait"] = false
	return handoff
}

// handedBy waits until a task has handed off n others, and returns their paths.
func handedBy(c *Client, task string, n int) (paths []string) {
	c.T.Helper()
	Until(c.T, func() bool { paths = Strings(c.Get(task + "/handoffs").Get("items.#.id")); return len(paths) == n },
		func() string { return c.Get(task + "/events").Body })
	for i, id := range paths {
		paths[i] = "/api/tasks/" + id
	}
	return paths
}

// inOneTurn makes several calls at once.
func inOneTurn(uses ...Use) Reply {
	var pairs []string
	for _, use := range uses {
		arguments, _ := json.Marshal(use.Arguments)
		pairs = append(pairs, use.Tool, string(arguments))
	}
	return Call(pairs...)
}
