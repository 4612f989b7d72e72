package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestHandoffsAndMaximizerModeInABrowser(t *testing.T) {
	c := newChain(t)
	c.Tool("post_entry", "write_internal")
	c.Must(put, "/api/models/default", Object{"prices": Object{"input": "1500"}})
	c.Must(post, "/api/teams", Object{"slug": "legal", "name": "Legal"})
	c.hire("Contracts reviewer", Object{"team": "legal"})
	c.hire("Reconciler", Object{"manager": financeLead(c.Site, "lead").ID, "level": "regular"})
	c.lists("ana", "contracts-reviewer")
	c.Must(put, closing, Object{"name": "December close", "team": "finance", "budget": "50"})
	c.Model.Script(func(t *Turn) {
		switch {
		case strings.HasPrefix(t.Messages[1].Content, "Accrue"):
			Say("")(t)
		case speaking(t, "Clerk"):
			Steps(Call("handoff_task", `{"colleague":"ana","task":"Post December's depreciation."}`,
				"handoff_task", `{"colleague":"reconciler","task":"Reconcile the bank account."}`), Say("December is closed."))(t)
		case speaking(t, "Ana"):
			Steps(Call("post_entry", `{"amount":"1250.00"}`), Say("Posted 1,250.00."))(t)
		default:
			Steps(Call("write_file", `{"name":"bank.csv","content":"a,b"}`), Say("The account agrees with the statement."))(t)
		}
	})
	p := browse(t, c.URL)
	p.signIn(OwnerEmail)

	p.press("Employees")
	p.press("Org chart")
	p.press("Colleagues of Clerk")
	p.choose("Hands work to", "Reconciler")
	p.inspect("colleagues")
	p.press("Save")
	Until(t, func() bool { return !strings.Contains(p.text(), "Works alone") }, p.text)
	p.inspect("org-chart")

	p.open("/projects/closing")
	p.press("Supervision")
	p.see("Nothing is stuck.")
	p.press("Set maximizer mode")
	p.press("Employees go further by themselves")
	p.fill("Retries", "9")
	p.press("Save")
	p.see("A number from 0 to 5")
	p.fill("Retries", "0")
	p.inspect("autonomy")
	p.press("Save")
	p.see("Maximizer mode is on.")

	parent := c.Assign("clerk", Object{"body": "Close December.", "project": "closing"})
	p.open(strings.TrimPrefix(parent, "/api"))
	p.see("Waiting for what it handed off")
	p.see("The account agrees with the statement.")
	p.see("Needs a person")
	p.inspect("handoffs")
	p.open(strings.TrimPrefix(handedBy(c.Client, parent, 2)[0], "/api"))
	p.see("The employee that handed this work off would have to ask.")
	p.inspect("handed-off")
	p.press("Approve")
	p.press("Handed off by Clerk")
	p.see("December is closed.")

	c.Await(c.Assign("clerk", Object{"body": "Accrue the bonuses.", "project": "closing"}), "failed")
	p.open("/projects/closing")
	p.see("could not get its next step right")
	c.Advance(25 * time.Hour)
	p.see("Delivered: 1 · Waiting for a person: 0 · Stuck: 1")
	p.inspect("supervision")
	assert.Len(t, c.System.Received(), 1)
}
