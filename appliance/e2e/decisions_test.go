package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

const day = 24 * time.Hour

func TestAQuestionIsAnsweredInTheInboxOrByAReply(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("ask_human", `{"question":"Which account?"}`), func(t *Turn) { Say("Using " + t.Last())(t) })
	inbox, reply := s.Assign("clerk", work), s.Assign("clerk", work)
	question := s.Decision(inbox)
	assert.JSONEq(t, `["question","Which account?"]`, question.Get("[kind,text]").Raw)
	ok(t, s.Decide(question, "answer", Object{"note": "4711"}))
	assert.Equal(t, "Using 4711", s.Await(inbox, "done").Get("result").Str)
	s.Decision(reply)
	s.Must(post, reply+"/messages", Object{"text": "0815"})
	assert.Equal(t, "Using 0815", s.Await(reply, "done").Get("result").Str)
}

func TestAnInstructionReplacesTheCall(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(task), "instruct", Object{"note": "Check the invoice first."}))
	s.Await(task, "done")
	assert.Contains(t, s.Model.Turns()[1].Last(), "Check the invoice first.")
	assert.Empty(t, s.System.Received())
}

func TestTheRequesterDecidesUnlessBarred(t *testing.T) {
	s := paying(t, "write_internal")
	requester, teammate, maintainer := s.Add("requester", "member", "finance"), s.Add("teammate", "member", "finance"), s.Add("maintainer", "member")
	s.Must(put, "/api/teams/finance/members/"+maintainer.ID, Object{"role": "maintainer"})
	decision := s.Decision(requester.Assign("clerk", work))
	assert.Equal(t, []string{requester.ID}, Strings(decision.Get("waiting_for")))
	refused(t, 403, teammate.Decide(decision, "approve"))
	refused(t, 403, teammate.Decide(decision, "reject"))
	assert.Empty(t, teammate.Get("/api/decisions?mine=true").Get("items").Array())
	assert.Len(t, requester.Get("/api/decisions?mine=true").Get("items").Array(), 1)

	s.Tool("pay", "delete")
	task := requester.Assign("clerk", work)
	assert.ElementsMatch(t, []string{s.ID, maintainer.ID}, Strings(s.Decision(task).Get("waiting_for")))
	refused(t, 403, requester.Decide(s.Decision(task), "approve"))
	maintainer.Must(post, task+"/messages", Object{"text": "Delete the others too."})
	s.Model.Script(Call("pay", pay100))
	ok(t, maintainer.Decide(s.Decision(task), "instruct", Object{"note": "Delete another one."})) // writing after the call did not bar them
	refused(t, 403, maintainer.Decide(s.Decision(task), "approve"))
}

func TestWhenTooFewQualifyTheRequesterIsToldAndCanShare(t *testing.T) {
	s := paying(t, "delete")
	admin := s.Add("admin", "admin")
	task := s.Assign(s.Must(post, "/api/employees", Object{"name": "Mine"}).Get("slug").Str, work)
	decision := s.Decision(task)
	assert.True(t, decision.Get("too_few_approvers").Bool())
	assert.Equal(t, []string{admin.ID}, Strings(decision.Get("share_with")))
	awaitNotice(s.Client, "too_few_approvers")
	s.Must(post, task+"/share", Object{"member": admin.ID})
	ok(t, admin.Decide(decision, "approve"))
	s.Await(task, "done")
}

func TestANamedApproverMustBeOneOfTheTwoAndADeputyStandsIn(t *testing.T) {
	s := paying(t, "financial")
	requester, chief, deputy := s.Add("requester", "member", "finance"), s.Add("chief", "member", "finance"), s.Add("deputy", "member", "finance")
	maintainer := s.Add("maintainer", "member")
	s.Must(put, "/api/teams/finance/members/"+maintainer.ID, Object{"role": "maintainer"})
	rules(s, Object{"action_type": "financial", "mode": "approve", "approver": "chief@example.com"})
	task := requester.Assign("clerk", work)
	decision := s.Decision(task)
	ok(t, s.Decide(decision, "approve"))
	refused(t, 409, maintainer.Decide(decision, "approve"))

	away := func(until time.Time, by string) {
		chief.Must(patch, "/api/members/"+chief.ID, Object{"deputy": by, "away_until": until.UTC().Format(time.DateOnly)})
	}
	away(time.Now().Add(-2*day), deputy.ID)
	refused(t, 403, deputy.Decide(decision, "approve"))
	away(time.Now().Add(day), requester.ID)
	refused(t, 403, requester.Decide(decision, "approve"))
	away(time.Now().Add(day), s.ID)
	refused(t, 409, s.Decide(decision, "approve"))
	away(time.Now().Add(day), deputy.ID)
	assert.Len(t, deputy.Get("/api/decisions?mine=true").Get("items").Array(), 1)
	assert.Equal(t, "decided", ok(t, deputy.Decide(decision, "approve")).Get("status").Str)
	s.Await(task, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestADecisionIsRemindedOfThenEscalated(t *testing.T) {
	s := paying(t, "write_internal")
	requester := s.Add("requester", "member", "finance")
	task := requester.Assign("clerk", work)
	decision := s.Decision(task)
	s.Advance(day + time.Minute)
	awaitNotice(requester, "reminder")
	refused(t, 403, s.Decide(decision, "approve"))
	s.Advance(2 * day)
	awaitNotice(s.Client, "escalated")
	ok(t, s.Decide(decision, "approve"))
	s.Await(task, "done")
}

func TestExpiryMeansNoAndCanBeAskedAgain(t *testing.T) {
	s := paying(t, "write_internal")
	asked, dropped := s.Assign("clerk", work), s.Assign("clerk", work)
	decision := s.Decision(asked)
	s.Decision(dropped)
	s.Stop()
	s.Advance(7*day + time.Minute)
	s.Start()
	awaitReason(s.Client, asked, "expired")
	awaitReason(s.Client, dropped, "expired")
	refused(t, 409, s.Decide(decision, "approve"))
	s.Must(post, dropped+"/messages", Object{"text": "Never mind."})
	s.Await(dropped, "done")
	assert.Empty(t, s.System.Received())

	path := "/api/decisions/" + decision.Get("id").Str + "/ask-again"
	again := s.Must(post, path, nil)
	refused(t, 409, s.Do(post, path, nil))
	ok(t, s.Decide(again, "approve"))
	s.Await(asked, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestLikeDecisionsAreGroupedAndEachVoteNamesItsOwnDigest(t *testing.T) {
	s := paying(t, "write_internal")
	var tasks []string
	var items []Object
	for _, amount := range []string{"0.10", "0.20", "1.000,00"} {
		s.Model.Script(Steps(Call("pay", fmt.Sprintf(`{"invoice":"77","amount":%q}`, amount)), Say("Finished.")))
		tasks = append(tasks, s.Assign("clerk", work))
		decision := s.Decision(tasks[len(tasks)-1])
		items = append(items, Object{"id": decision.Get("id").Str, "choice": "approve", "digest": decision.Get("digest").Str})
	}
	assert.JSONEq(t, `[{"field":"amount","sum":"0.3","unread":1}]`, s.Get("/api/decisions?status=open").Get("groups.0.totals").Raw)
	items[2]["digest"] = items[0]["digest"]
	assert.JSONEq(t, `[200,200,409]`, s.Must(post, "/api/decisions", Object{"items": items}).Get("items.#.status").Raw)
	s.Await(tasks[0], "done")
	s.Await(tasks[1], "done")
	assert.Len(t, s.System.Received(), 2)
}

func TestLoweringTheFloorFreesARequestThatNobodyCouldApprove(t *testing.T) {
	s := paying(t, "financial")
	rules(s, Object{"action_type": "financial", "mode": "auto"})
	task := s.Assign("clerk", work)
	assert.True(t, s.Decision(task).Get("too_few_approvers").Bool())
	s.Must(put, "/api/floor", Object{"rules": []Object{{"action_type": "financial", "mode": "auto", "separation": false}}})
	Until(t, func() bool { return s.Decision(task).Get("can_vote").Bool() }, func() string { return s.Decision(task).Body })
	assert.Empty(t, s.System.Received(), "what was once asked never runs unasked")
	ok(t, s.Decide(s.Decision(task), "approve"))
	s.Await(task, "done")
}

func TestAnInboxHoldsWhatPassesToItsOwner(t *testing.T) {
	s := paying(t, "write_internal")
	requester, deputy := s.Add("requester", "member", "finance"), s.Add("deputy", "member", "finance")
	s.Decision(requester.Assign("clerk", work))
	waiting := func(c *Client) int64 { return c.Get("/api/decisions?mine=true").Get("items.#").Int() }
	assert.Zero(t, waiting(deputy)+waiting(s.Client))
	requester.Must(patch, "/api/members/"+requester.ID, Object{"deputy": deputy.ID, "away_until": "2999-01-01"})
	assert.EqualValues(t, 1, waiting(deputy))
}

func TestANamedApproverIsNotDroppedSilently(t *testing.T) {
	s := paying(t, "write_internal")
	chief, successor := s.Add("chief", "member", "finance"), s.Add("successor", "member", "finance")
	rules(s, Object{"action_type": "write_internal", "mode": "approve", "approver": chief.ID})
	task := s.Assign("clerk", work)
	s.Decision(task)
	s.Must(patch, "/api/members/"+chief.ID, Object{"active": false})
	assert.True(t, s.Decision(task).Get("too_few_approvers").Bool())
	refused(t, 403, s.Decide(s.Decision(task), "approve"))

	rules(s, Object{"action_type": "write_internal", "mode": "approve", "approver": successor.ID})
	Until(t, func() bool { return successor.Decision(task).Get("can_vote").Bool() }, func() string { return s.Decision(task).Body })
	ok(t, successor.Decide(s.Decision(task), "approve"))
	s.Await(task, "done")
}
