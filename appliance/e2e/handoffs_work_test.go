package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

// Hand-offs together with queues, playbooks and the tools that ask a person.

// takeIn sends a queue's item to the clerk, and returns it with its task and its first hand-off.
func (c chain) takeIn(evidence Object, uses ...Use) (item, parent, child string) {
	c.Must(put, payables, Object{"name": "Payables", "team": "finance", "categories": forClerk(evidence), "default_category": "General"})
	item = sendItem(c.Client, c.Plan(uses...))
	parent = itemTask(c.Get(item))
	return item, parent, handedBy(c.Client, parent, 1)[0]
}

func TestAnItemsTaskWaitsForItsHandoffAndHearsWhatWasNotDone(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	paying := func() (item, parent string, asked Response) {
		item, parent, child := c.takeIn(Object{}, unawaited(c.to("ana", calling("pay"))))
		return item, parent, c.Decision(child)
	}
	item, parent, asked := paying()
	c.Await(parent, "waiting_task")
	ok(t, c.Decide(asked, "approve"))
	awaitItem(c.Client, item, "done")

	_, parent, asked = paying()
	ok(t, c.Decide(asked, "reject"))
	c.Await(parent, "done")
	assert.Contains(t, c.Events(parent, "heard", "text")[0], "was not done")

	_, parent, asked = paying()
	c.Must(patch, "/api/employees/ana", Object{"paused": true})
	c.Await(parent, "done")
	assert.Equal(t, []string{"rejected"}, c.Events(parent, "heard", "outcome"))
	refused(t, 409, c.Decide(asked, "approve"))
	assert.Len(t, c.System.Received(), 1)
}

func TestAnItemThatGoesToAPersonLeavesNoHandoffAtWork(t *testing.T) {
	c := newChain(t)
	c.Model.Script(func(t *Turn) {
		if speaking(t, "Clerk") {
			inOneTurn(c.to("ana"), Use{Tool: "hand_to_person", Arguments: Object{"summary": "Yours."}})(t)
			return
		}
		Call("ask_human", `{"question":"Now?"}`)(t)
	})
	item, _, child := c.takeIn(Object{})
	assert.Equal(t, "handed", awaitItem(c.Client, item, "waiting").Get("reason").Str)
	assert.Equal(t, "stopped", c.Get(child).Get("status").Str)
}

func TestAColleaguesFileIsAStepsEvidenceAndReachesTheNextStep(t *testing.T) {
	c := newChain(t)
	plan := c.Plan(c.to("ana", Use{Tool: "write_file", Arguments: Object{"name": "balance.csv", "content": "a,b"}}))
	ok(t, putPlaybook(c.Client, playStep("extract", "employee:clerk", "", Object{"title": plan, "evidence": []string{"file"}}), playStep("check", "team", "extract")))
	run := openRun(c.Client, Object{})
	assert.Contains(t, c.Get(run.await("extract", "done")).Body, "balance.csv")
	assert.Contains(t, c.Get("/api/work-items/"+run.step("check").Get("item").Str).Body, "balance.csv")
}

func TestAParentIsToldThatAColleagueOnlySimulated(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	c.Must(patch, "/api/employees/ana", Object{"shadow": true})
	heard := func(mode string) string {
		parent := c.Assign("clerk", Object{"body": c.Plan(c.to("ana", calling("pay"))), "mode": mode})
		c.Await(parent, "done")
		assert.Equal(t, []string{"simulated"}, c.Events(parent, "heard", "outcome"))
		return c.Events(parent, "heard", "text")[0]
	}
	assert.Contains(t, heard("normal"), "They did not happen")
	assert.NotContains(t, heard("shadow"), "They did not happen")
}

func TestPromiseAHandoffGetsAroundNoReview(t *testing.T) {
	c := newChain(t)
	certifyAs(c.Client, c.Add("checker", "admin"), lateFee, feeAt("2", Object{"requires_review": true}))
	accept := func(task string) {
		review := c.Decision(task)
		assert.Equal(t, "review", review.Get("kind").Str)
		ok(t, c.Decide(review, "accept"))
		c.Await(task, "done")
	}
	parent := c.Assign("clerk", c.asks(c.to("ana", feeOn("10"))))
	accept(handedBy(c.Client, parent, 1)[0])
	accept(parent)

	parent = c.Assign("clerk", c.asks(feeOn("10"), c.to("ana"), unawaited(c.to("ana"))))
	accept(handedBy(c.Client, parent, 2)[1])
	accept(parent)

	c.hire("Bia", Object{"level": "senior"})
	c.lists("ana", "bia")
	parent = c.Assign("clerk", c.asks(feeOn("10"), c.to("ana", unawaited(c.to("bia")))))
	accept(handedBy(c.Client, handedBy(c.Client, parent, 1)[0], 1)[0])
}

func TestAColleaguesApprovedProposalChangesTheFileThatItWasHanded(t *testing.T) {
	c := newChain(t)
	handoff := c.to("ana", proposing("file:terms.txt", "thirty", "sixty"))
	handoff.Arguments["files"] = []string{"terms.txt"}
	parent := c.Assign("clerk", Object{"body": c.Plan(handoff), "files": []Object{Attach("terms.txt", "Pay within thirty days.")}})
	ok(t, c.Decide(c.Decision(handedBy(c.Client, parent, 1)[0]), "approve"))
	c.Await(parent, "done")
	assert.Equal(t, "Pay within sixty days.", c.Get(parent+"/files/terms.txt").Body)
}

func TestAColleaguesCheckedFieldsComeBack(t *testing.T) {
	c := newChain(t)
	c.Model.Script(billReader(c.Model.Scripted()))
	c.Must(put, "/api/extraction/schemas", billSchema)
	handoff := c.to("ana", Use{Tool: "extract_fields", Arguments: Object{"file": "bill.txt", "schema": "Bill"}})
	handoff.Arguments["files"] = []string{"bill.txt"}
	parent := c.Assign("clerk", Object{"body": c.Plan(handoff), "files": []Object{Attach("bill.txt", billText("77", "tricky"))}})
	check := c.Decision(handedBy(c.Client, parent, 1)[0])
	assert.Equal(t, "field_check", check.Get("kind").Str)
	ok(t, c.Decide(check, "approve", Object{"arguments": Object{"values": Object{"total": "1234.50"}}}))
	c.Await(parent, "done")
	assert.Equal(t, "1234.50", c.Get(parent+"/files/extraction-bill.json").Get("documents.0.fields.total.value").Str)
}

func TestPromiseARecipientWhomOnlyTheGivingModelNamedNeedsAPerson(t *testing.T) {
	c := newChain(t)
	o := connectPost(c.Site)
	c.Driver = o.driver
	c.Must(patch, clerk, Object{"level": "senior"})
	sendUnasked(c.Site, "")
	c.hire("Boss", Object{"level": "senior"})
	c.lists("boss", "clerk")
	handoff := Use{Tool: "handoff_task", Arguments: Object{"colleague": "clerk", "task": c.Plan(writeTo(debtor)) + " Write to " + debtor + "."}}
	asked := c.Decision(handedBy(c.Client, c.Assign("boss", c.asks(handoff)), 1)[0])
	assert.Equal(t, []string{"recipient"}, reasonCodes(asked))
	assert.Empty(t, o.mail.Letters(debtor))
	ok(t, c.Decide(asked, "approve"))
	o.mail.Await(debtor, 1)
}

func TestPromiseWhoeverHadAPartInAnItemsHandoffCannotApproveTheItem(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	helper, editor := financeLead(c.Site, "helper"), financeLead(c.Site, "editor")
	item, _, child := c.takeIn(Object{"approval": true}, c.to("ana", Use{Tool: "ask_human", Arguments: Object{"question": "How much?"}}, calling("pay")))
	ok(t, helper.Decide(c.Decision(child), "answer", Object{"note": "Plenty."}))
	ok(t, editor.Decide(c.Decision(child), "edit", Object{"arguments": Object{"amount": "900"}}))
	awaitItem(c.Client, item, "in_review")
	refused(t, 403, actOn(helper, item, "approve"))
	refused(t, 403, actOn(editor, item, "approve"))
	ok(t, actOn(c.Client, item, "approve"))
}

func TestAnItemIsDoneOnlyIfItsHandoffDidTheWork(t *testing.T) {
	c := newChain(t)
	c.Tool("pay", "write_internal")
	item, _, _ := c.takeIn(Object{}, c.to("ana"), c.to("nobody"))
	awaitItem(c.Client, item, "done")

	item, _, child := c.takeIn(Object{}, c.to("ana", calling("pay")))
	ok(t, c.Decide(c.Decision(child), "reject"))
	assert.Equal(t, "not_done", awaitItem(c.Client, item, "waiting").Get("reason").Str)

	plans := c.Model.Scripted()
	c.Model.Script(func(t *Turn) {
		if speaking(t, "Clerk") {
			plans(t)
			return
		}
		Say("")(t)
	})
	item, _, child = c.takeIn(Object{}, c.to("ana"))
	c.Await(child, "failed")
	assert.Equal(t, "not_done", awaitItem(c.Client, item, "waiting").Get("reason").Str)
}
