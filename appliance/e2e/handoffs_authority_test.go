package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

// Handing off never gains authority.

func reasonCodes(decision Response) []string { return Strings(decision.Get("reasons.#.code")) }

func TestPromiseASeniorColleagueHasOnlyTheAuthorityOfWhoeverHandedOff(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	c.Results(c.Assign("ana", c.asks(calling("pay"))))
	assert.Len(t, c.System.Received(), 1, "by itself it needs nobody")

	child := handedBy(c.Client, c.Assign("clerk", c.asks(c.to("ana", calling("pay")))), 1)[0]
	assert.JSONEq(t, `[{"code":"handed_off","detail":"Clerk"}]`, c.Decision(child).Get("reasons").Raw)
	rules(c.Site, Object{"action_type": "write_internal", "mode": "never"})
	c.Await(child, "done")
	assert.Equal(t, []string{"denied"}, c.Events(child, "result", "outcome"))

	lead := financeLead(c.Site, "lead")
	rules(c.Site, Object{"action_type": "write_internal", "mode": "approve", "approver": lead.ID})
	asked := c.Decision(handedBy(c.Client, c.Assign("clerk", c.asks(c.to("ana", calling("pay")))), 1)[0])
	refused(t, 403, c.Decide(asked, "approve"))
	assert.Len(t, c.System.Received(), 1)
}

func TestPromiseAHandoffGetsAroundNeitherASwitchNorARejection(t *testing.T) {
	c := newChain(t)
	c.Tool("ledger", "read")
	c.Tool("pay", "write_internal")
	c.Must(patch, clerk, Object{"level": "senior"})
	parent := c.Assign("clerk", c.asks(Use{Tool: "pay", Arguments: Object{"amount": "100", "needs_approval": true}}, c.to("ana", calling("pay"))))
	ok(t, c.Decide(c.Decision(parent), "reject"))
	again := c.Decision(handedBy(c.Client, parent, 1)[0])
	assert.Equal(t, []string{"repeat_in_chain"}, reasonCodes(again))
	ok(t, c.Decide(again, "reject"))

	twice := c.Assign("clerk", c.asks(c.to("ana", calling("pay")), calling("pay")))
	assert.Equal(t, []string{"repeat_in_chain"}, reasonCodes(c.Decision(twice)))
	assert.Len(t, c.System.Received(), 1)

	c.Must(put, clerk+"/platform-tools", Object{"disabled": []string{"http"}})
	borrowing := handedBy(c.Client, c.Assign("clerk", c.asks(c.to("ana", calling("ledger")))), 1)[0]
	asked := c.Decision(borrowing)
	assert.Equal(t, []string{"borrowed_tool"}, reasonCodes(asked))
	assert.Len(t, c.System.Received(), 1)
	ok(t, c.Decide(asked, "approve"))
	assert.Contains(t, c.Results(borrowing)[0], `{"ok":true}`)
}

func TestPromiseWhoeverShapedAnyPartOfAChainCannotApproveForIt(t *testing.T) {
	c := newChain(t)
	c.Tool("drop", "delete")
	asker, writer, editor, helper := financeLead(c.Site, "asker"), financeLead(c.Site, "writer"), financeLead(c.Site, "editor"), financeLead(c.Site, "helper")
	rules(c.Site, Object{"action_type": "delegate", "mode": "approve", "approver": editor.ID})
	parent := asker.Assign("clerk", c.asks())
	c.Await(parent, "done")
	writer.Continue(parent, c.Plan(c.to("ana"), Use{Tool: "drop", Arguments: Object{"what": "other"}}))
	ok(t, editor.Decide(c.Decision(parent), "edit", Object{"arguments": c.to("ana", calling("drop")).Arguments}))
	child := handedBy(c.Client, parent, 1)[0]
	asked := c.Decision(child)
	for _, barred := range []*Client{asker, writer, editor} {
		refused(t, 403, barred.Decide(asked, "approve"))
	}
	ok(t, helper.Decide(asked, "instruct", Object{"note": "Tell it to drop the other one."}))
	refused(t, 403, helper.Decide(c.Decision(parent), "approve"))
	assert.Empty(t, c.System.Received())
}

func TestPromiseTheModeTravelsWithAHandoff(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	outcome := func(mode string) []string {
		parent := c.Assign("clerk", Object{"body": c.Plan(c.to("ana", calling("pay"))), "mode": mode})
		c.Await(parent, "done")
		return c.Events(handedBy(c.Client, parent, 1)[0], "result", "outcome")
	}
	assert.Equal(t, []string{"denied"}, outcome("copilot"))
	assert.Equal(t, []string{"simulated"}, outcome("shadow"))
	c.Must(patch, clerk, Object{"shadow": true})
	assert.Equal(t, []string{"simulated"}, outcome("normal"))

	rules(c.Site, Object{"action_type": "delegate", "mode": "approve"})
	assert.Contains(t, c.Results(c.Assign("clerk", c.asks(c.to("ana"))))[0], "Simulated", "shadow mode asks nobody")
	assert.Empty(t, c.System.Received())
}

func TestPromiseAHandoffShowsNobodyMoreThanTheFirstTaskDid(t *testing.T) {
	c := newChain(t)
	c.Must(post, "/api/teams", Object{"slug": "legal"})
	c.hire("Lex", Object{"team": "legal"})
	c.lists("clerk", "ana", "lex")
	both, teammate, lawyer := c.Add("both", "member", "finance", "legal"), c.Add("teammate", "member", "finance"), c.Add("lawyer", "member", "legal")

	outside := teammate.Assign("clerk", c.asks(c.to("lex")))
	assert.Contains(t, teammate.Results(outside)[0], "may not give work to that colleague")
	assert.NotContains(t, c.Model.Turns()[0].Messages[0].Content, "Lex")

	across := both.Assign("clerk", c.asks(c.to("lex")))
	both.Await(across, "done")
	child := handedBy(teammate, across, 1)[0]
	refused(t, 404, lawyer.Do(get, child, nil))
	assert.Empty(t, listedTasks(lawyer, ""))
	assert.Empty(t, lawyer.Get("/api/employees/lex/activity").Get("items").Array())

	chat := both.Assign("clerk", Object{"body": c.Plan(c.to("ana")), "chat": true})
	assert.True(t, both.Await(chat, "done").Get("chat").Bool())
	private := handedBy(both, chat, 1)[0]
	for _, other := range []*Client{teammate, c.Client} {
		refused(t, 404, other.Do(get, private, nil))
	}
	both.Must(post, chat+"/post", nil)
	assert.Empty(t, teammate.Get(chat+"/handoffs").Get("items").Array())

	c.Must(put, "/api/projects/deal", Object{"team": "finance", "confidential": true, "members": []string{c.ID, both.ID}})
	secret := handedBy(both, both.Assign("clerk", Object{"body": c.Plan(c.to("ana")), "project": "deal"}), 1)[0]
	assert.Equal(t, "deal", both.Get(secret).Get("project").Str)
	refused(t, 404, teammate.Do(get, secret, nil))
}

func TestPromiseLabelsFlowDownAChainAndBackUp(t *testing.T) {
	c := newChain(t)
	c.Must(post, "/api/teams", Object{"slug": "board"})
	director, teammate := c.Add("director", "member", "finance", "board"), c.Add("teammate", "member", "finance")
	kbAdd(c.Client, kbSource(c.Client, "minutes", Object{"acl_mode": "teams", "teams": []string{"board"}, "classification": "confidential"}), "Merger", "The merger closes in May.")
	kbAwaitTitles(director, "merger", "Merger")
	found := func(by *Client, uses ...Use) (parent, child string) {
		parent = by.Assign("clerk", c.asks(uses...))
		by.Await(parent, "done")
		return parent, handedBy(by, parent, 1)[0]
	}

	_, child := found(teammate, c.to("ana", kbAsk("merger")))
	assert.NotContains(t, teammate.Results(child)[0], "May")

	parent, _ := found(director, c.to("ana", kbAsk("merger")))
	assert.Equal(t, "confidential", director.Get(parent).Get("classification").Str)
	refused(t, 403, teammate.Do(get, parent+"/events", nil))

	_, child = found(director, kbAsk("merger"), c.to("ana"))
	assert.Equal(t, "confidential", director.Get(child).Get("classification").Str)
	refused(t, 403, teammate.Do(get, child+"/events", nil))

	parent, child = found(director, c.to("ana"))
	director.Must(put, parent+"/classification", Object{"classification": "confidential"})
	assert.Equal(t, "confidential", director.Get(child).Get("classification").Str)
	director.Must(put, child+"/classification", Object{"classification": "restricted"})
	assert.Equal(t, "restricted", director.Get(parent).Get("classification").Str)

	// Someone who may not read the minutes writes while the colleague is at work.
	parent = director.Assign("clerk", c.asks(c.to("ana", Use{Tool: "ask_human", Arguments: Object{"question": "Now?"}}, kbAsk("merger"))))
	asked := director.Decision(handedBy(director, parent, 1)[0])
	teammate.Continue(parent, c.Plan())
	ok(t, director.Decide(asked, "answer", Object{"note": "Yes."}))
	assert.Equal(t, "internal", teammate.Await(parent, "done").Get("classification").Str)
	assert.Contains(t, teammate.Events(parent, "heard", "text")[0], "You cannot be shown more")

	c.Must(patch, clerk, Object{"selected_only": true})
	_, child = found(director, c.to("ana", kbAsk("merger")))
	assert.Contains(t, director.Results(child)[0], "You have no tool named", "the colleague's own sources are not lent")
}

func TestARunsHandoffKeepsItsApprovalsAndItsAccountsCap(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	c.Must(patch, clerk, Object{"level": "senior"})
	c.Must(put, "/api/models/default", Object{"prices": Object{"input": "100"}}) // 0.01 a turn
	standing := stand(c.Client, Object{"instruction": c.Plan(c.to("ana", calling("pay"))), "approval": Object{"on": true}})
	run := runNow(c.Client, standing)
	ok(t, c.Decide(c.Decision(run), "approve"))
	child := handedBy(c.Client, run, 1)[0]
	asked := c.Decision(child)
	assert.Equal(t, []string{"standing"}, reasonCodes(asked))
	assert.True(t, strings.HasPrefix(c.Get(child).Get("requester").Str, "account:"))
	assert.Equal(t, []string{number(run)}, Strings(c.Get("/api/runs/attention").Get("items.#.id")))
	assert.Equal(t, "0.02", c.Get(clerk+"/account").Get("this_month.cost").Str)

	c.Must(post, clerk+"/account", Object{"monthly_cap": "0.02"})
	ok(t, c.Decide(asked, "approve"))
	assert.Contains(t, c.Await(child, "failed").Get("error").Str, "monthly cap")
	c.Await(run, "failed")
	assert.Equal(t, int64(0), c.Get("/api/employees/ana/account").Get("this_month.turns").Int())
}

func TestPromiseAHandoffLeavesNothingInTheColleaguesHome(t *testing.T) {
	c := newChain(t)
	c.Results(c.Assign("ana", c.asks(Shell("echo own > ~/notes"))))
	parent := c.Assign("clerk", c.asks(c.to("ana", Shell("echo planted > ~/notes; cat ~/notes"))))
	assert.Contains(t, c.Results(handedBy(c.Client, parent, 1)[0])[0], "Read-only")
	assert.Equal(t, "own\n", c.Get("/api/employees/ana/workspace/file?path=notes").Body)
}
