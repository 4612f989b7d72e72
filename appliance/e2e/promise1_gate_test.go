package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// Nothing acts past the gate. What runs is exactly what was approved, once.

func TestEachLevelGetsItsDefaultMode(t *testing.T) {
	t.Parallel()
	s := Start(t)
	// How many people must approve, for an intern, a regular and a senior. -1 is a notice.
	for action, want := range map[string][3]int{
		"read": {0, 0, 0}, "delegate": {-1, 0, 0}, "write_internal": {1, -1, 0}, "send_external": {1, 1, 1},
		"publish": {1, 1, 1}, "delete": {1, 1, 1}, "financial": {2, 2, 2},
	} {
		s.Tool(action, action)
		s.Model.Script(Steps(Call(action, `{}`), Say("Finished.")))
		for i, level := range []string{"intern", "regular", "senior"} {
			s.Must(patch, "/api/employees/clerk", Object{"level": level})
			before := len(s.System.Received())
			task := s.Assign("clerk", work)
			if want[i] > 0 {
				assert.EqualValues(t, want[i], s.Decision(task).Get("needed").Int(), "%s, %s", action, level)
				assert.Len(t, s.System.Received(), before)
				continue
			}
			id := s.Await(task, "done").Get("id").Str
			assert.Len(t, s.System.Received(), before+1)
			notices := s.Get("/api/notices").Get(`items.#(task=="` + id + `")#.kind`)
			assert.Equal(t, want[i] == -1, len(notices.Array()) == 2, "%s, %s: %s", action, level, notices)
		}
	}
}

func TestRulesFloorAndAlwaysAskTakeTheStrictest(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Tool("pay", "write_internal")
	rules(s,
		Object{"action_type": "write_internal", "mode": "auto", "when": "amount <= 1000"},
		Object{"action_type": "write_internal", "mode": "approve_2", "when": "amount > 5000 and amount <= 9000"},
		Object{"action_type": "write_internal", "mode": "never", "when": `"vendor" in kinds if len(kinds) > 0 else false`})
	run := func(arguments string) string {
		s.Model.Script(Steps(Call("pay", arguments), Say("Finished.")))
		return s.Assign("clerk", work)
	}
	outcome := func(arguments string) string {
		task := run(arguments)
		s.Await(task, "done")
		return s.Events(task, "result", "outcome")[0]
	}
	reason := func(arguments string) string { return s.Decision(run(arguments)).Get("reasons.0.code").Str }

	assert.Equal(t, "ok", outcome(`{"amount":"999.99","kinds":[]}`))
	assert.Equal(t, "denied", outcome(`{"amount":"1","kinds":["vendor"]}`))
	assert.Equal(t, "denied", outcome(`{"amount":"1"}`), "a never rule that cannot be evaluated still denies")
	assert.Equal(t, "level", reason(`{"amount":"2000","kinds":[]}`))
	assert.EqualValues(t, 2, s.Decision(run(`{"amount":6000,"kinds":[]}`)).Get("needed").Int())
	assert.Equal(t, "rule_unclear", reason(`{"amount":"1.000","kinds":[]}`))
	assert.Equal(t, "rule_unclear", reason(`{"amount":"9,00","kinds":[]}`))
	assert.Equal(t, "employee", reason(`{"amount":"1","needs_approval":true,"kinds":[]}`))
	s.Must(put, "/api/floor", Object{"always_ask": []string{"pay"}})
	assert.Equal(t, "always_ask", reason(`{"amount":"1","kinds":[]}`))
	s.Must(put, "/api/floor", Object{"rules": []Object{{"action_type": "write_internal", "mode": "never"}}})
	assert.Equal(t, "denied", outcome(`{"amount":"1","kinds":[]}`))
	assert.Len(t, s.System.Received(), 1)
}

func TestOnlyAnOwnerLowersTheFloor(t *testing.T) {
	s := paying(t, "financial")
	lower := Object{"rules": []Object{{"action_type": "financial", "mode": "approve", "separation": false}}}
	refused(t, 403, s.Add("admin", "admin").Do(put, "/api/floor", lower))
	s.Must(put, "/api/floor", lower)
	assert.Contains(t, s.Get("/api/audit").Get(`items.#(action=="floor.changed").detail`).Str, "financial=approve,separation:false")
	task := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(task), "approve"))
	s.Await(task, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestPairAndShadowModeSendNothingAndAskNobody(t *testing.T) {
	s := paying(t, "write_internal")
	outcome := func(task Object) []string {
		path := s.Assign("clerk", task)
		s.Await(path, "done")
		return s.Events(path, "result", "outcome")
	}
	assert.Equal(t, []string{"denied"}, outcome(Object{"body": "Pay.", "mode": "copilot"}))
	assert.Equal(t, []string{"simulated"}, outcome(Object{"body": "Pay.", "mode": "shadow"}))
	s.Must(patch, "/api/employees/clerk", Object{"shadow": true})
	assert.Equal(t, []string{"simulated"}, outcome(work))
	assert.Empty(t, s.System.Received())
	assert.Empty(t, s.Get("/api/decisions").Get("items").Array())
}

func TestAToolThatIsOffOrAnotherTeamsDoesNotRun(t *testing.T) {
	s := paying(t, "read")
	s.Must(post, "/api/teams", Object{"slug": "legal"})
	expectInvalid := func() {
		task := s.Assign("clerk", work)
		s.Await(task, "done")
		assert.Equal(t, []string{"invalid"}, s.Events(task, "result", "outcome"))
	}
	s.Must(put, "/api/employees/clerk/platform-tools", Object{"disabled": []string{"http"}})
	expectInvalid()
	s.Must(put, "/api/employees/clerk/platform-tools", Object{"disabled": []string{}})
	s.Tool("pay", "read", Object{"teams": []string{"legal"}})
	expectInvalid()
	assert.Empty(t, s.System.Received())
	assert.NotContains(t, s.Model.Turns()[0].Raw, `"pay"`)
}

func TestWriteAThenGatedWriteBThenRestartAndApproveTwice(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("note", `{"n":"A"}`, "pay", `{"n":"B"}`), Say("Finished."))
	s.Tool("note", "delegate")
	s.Tool("pay", "write_internal")
	task := s.Assign("clerk", work)
	decision := s.Decision(task)
	s.Restart()
	ok(t, s.Decide(decision, "approve"))
	refused(t, 409, s.Decide(decision, "approve"))
	s.Await(task, "done")
	assert.Equal(t, []string{`{"n":"A"}`, `{"n":"B"}`}, s.System.Bodies())
}

func TestTheStoredCallRunsWhateverTheModelWouldSayNow(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	decision := s.Decision(task)
	assert.JSONEq(t, pay100, decision.Get("effect.content").Raw)
	assert.Equal(t, "POST "+s.System.URL+"/pay", decision.Get("effect.target").Str)
	s.Model.Script(Steps(Call("pay", `{"amount":"900"}`), Say("Finished.")))
	s.Model.Down() // nor does it wait for the model
	ok(t, s.Decide(decision, "approve"))
	awaitReason(s.Client, task, "model_down")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
	assert.Len(t, s.System.Received()[0].Header.Get("Idempotency-Key"), 32)
}

func TestTwentySimultaneousApprovalsRunAWriteOnce(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	decision, statuses := s.Decision(task), make([]int, 20)
	var approvals sync.WaitGroup
	for i := range statuses {
		approvals.Go(func() { statuses[i] = s.Decide(decision, "approve").Status })
	}
	approvals.Wait()
	s.Await(task, "done")
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	assert.Equal(t, map[int]int{200: 1, 409: 19}, counts)
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestAnApprovalMustNameTheDigestThatWasShown(t *testing.T) {
	s := paying(t, "write_internal")
	decision := s.Decision(s.Assign("clerk", work))
	refused(t, 409, s.Decide(decision, "approve", Object{"digest": "stale"}))
	refused(t, 400, s.Decide(decision, "approve", Object{"digest": ""}))
	refused(t, 400, s.Decide(decision, "answer"))
	assert.Empty(t, s.System.Received())
}

func TestAnEditVoidsEarlierVotes(t *testing.T) {
	s := paying(t, "financial")
	first, second := s.Add("first", "admin"), s.Add("second", "admin")
	task := s.Assign("clerk", work)
	original := s.Decision(task)
	refused(t, 403, s.Decide(original, "approve"))
	assert.Equal(t, "open", ok(t, first.Decide(original, "approve")).Get("status").Str)
	refused(t, 409, first.Decide(original, "approve"))
	ok(t, second.Decide(original, "approve", Object{"arguments": Object{"amount": "900"}}))

	edited := s.Decision(task)
	assert.NotEqual(t, original.Get("digest").Str, edited.Get("digest").Str)
	assert.Equal(t, []string{second.ID}, Strings(edited.Get("votes.#.member")))
	assert.Empty(t, s.System.Received())
	ok(t, first.Decide(edited, "approve"))
	s.Await(task, "done")
	assert.Equal(t, []string{`{"amount":"900"}`}, s.System.Bodies())
}

func TestAnEditIsCheckedLikeANewCall(t *testing.T) {
	s := paying(t, "write_internal")
	s.Tool("pay", "write_internal", Object{"parameters": Object{"type": "object", "properties": Object{"amount": Object{"type": "string"}}}})
	rules(s, Object{"action_type": "write_internal", "mode": "never", "when": "amount > 500"})
	task := s.Assign("clerk", work)
	decision := s.Decision(task)
	assert.Contains(t, s.Decide(decision, "edit", Object{"arguments": Object{"amount": 7}}).Get("data.arguments.message").Str, "amount")
	ok(t, s.Decide(decision, "edit", Object{"arguments": Object{"amount": "900"}}))
	s.Await(task, "done")
	assert.Equal(t, []string{"denied"}, s.Events(task, "result", "outcome"))
	assert.Empty(t, s.System.Received())
}

func TestAChangedToolVoidsTheApproval(t *testing.T) {
	s := paying(t, "write_internal")
	for _, change := range []Object{{"url": s.System.URL + "/elsewhere"}, {"headers": Object{"X-Tenant": "other"}}} {
		task := s.Assign("clerk", work)
		decision := s.Decision(task)
		s.Must(put, "/api/http-tools/pay", change)
		refused(t, 409, s.Decide(decision, "edit", Object{"arguments": Object{"amount": "5"}}))
		ok(t, s.Decide(decision, "approve"))
		assert.Contains(t, Strings(s.Decision(task).Get("reasons.#.code")), "changed")
	}
	assert.Empty(t, s.System.Received())
}

func TestAccessAndVotersAreCheckedAgainBeforeAWrite(t *testing.T) {
	s := paying(t, "financial")
	requester, first, second, third := s.Add("requester", "member", "finance"), s.Add("first", "admin"), s.Add("second", "admin"), s.Add("third", "admin")
	task := requester.Assign("clerk", work)
	decision := s.Decision(task)
	s.Must(patch, "/api/employees/clerk", Object{"paused": true})
	ok(t, first.Decide(decision, "approve"))
	ok(t, second.Decide(decision, "approve"))
	awaitReason(s.Client, task, "paused")
	s.Must(patch, "/api/members/"+first.ID, Object{"active": false})
	s.Must(patch, "/api/employees/clerk", Object{"paused": false})

	again := s.Decision(task)
	assert.Equal(t, []string{second.ID}, Strings(again.Get("votes.#.member")), "a leaver's vote no longer counts")
	s.Must(del, "/api/teams/finance/members/"+requester.ID, nil)
	ok(t, third.Decide(again, "approve"))
	assert.Contains(t, s.Await(task, "failed").Get("error").Str, "no longer has access")
	assert.Empty(t, s.System.Received())
}

func TestStopAllHoldsEverythingUntilItIsLifted(t *testing.T) {
	s := paying(t, "write_internal")
	approved := s.Assign("clerk", work)
	decision, thinking := s.Decision(approved), hold()
	s.Model.Script(thinking.then(Say("Finished.")))
	running := s.Assign("clerk", work)
	<-thinking.reached
	s.Must(put, "/api/site", Object{"stopped": true})
	ok(t, s.Decide(decision, "approve"))
	awaitReason(s.Client, running, "stop_all")
	awaitReason(s.Client, approved, "stop_all")
	assert.Empty(t, s.System.Received())

	close(thinking.release)
	s.Must(put, "/api/site", Object{"stopped": false})
	s.Await(running, "done")
	s.Await(approved, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestRepeatingAWriteAlwaysAsks(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("pay", `{"a":"1","b":"2"}`), Call("pay", `{"b":"2","a":"1"}`), Say("Finished."))
	s.Tool("pay", "write_internal")
	rules(s, Object{"action_type": "write_internal", "mode": "auto"})
	assert.Equal(t, "repeat", s.Decision(s.Assign("clerk", work)).Get("reasons.0.code").Str)
	assert.Len(t, s.System.Received(), 1)
}

func TestARejectionCancelsTheRestOfTheTurnAndIsNotAskedAgain(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("pay", pay100, "note", `{}`), Call("pay", pay100), Say("Not paid."))
	s.Tool("pay", "write_internal")
	s.Tool("note", "delegate")
	task := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(task), "reject", Object{"note": "Wrong supplier."}))
	s.Await(task, "done")
	assert.Equal(t, []string{"rejected", "cancelled", "denied"}, s.Events(task, "result", "outcome"))
	assert.Contains(t, s.Model.Turns()[1].Raw, "Wrong supplier.")
	assert.Empty(t, s.System.Received())
}

func TestFetchingLinksChangesNothing(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	decision, scanner := s.Decision(task), &Client{T: t, URL: s.URL}
	query := fmt.Sprintf("%s?choice=approve&digest=%s", decision.Get("id").Str, decision.Get("digest").Str)
	for _, c := range []*Client{scanner, s.Client} {
		for _, path := range []string{"/api/decisions/" + query, "/inbox/" + query, task + "/stop"} {
			c.Do(get, path, nil)
			c.Do(http.MethodHead, path, nil)
		}
	}
	refused(t, 401, scanner.Decide(decision, "approve"))
	require.Equal(t, decision.Body, s.Decision(task).Body)
	assert.Empty(t, s.System.Received())
}

func TestAReplyInTheConversationIsNotAnApproval(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	decision := s.Decision(task)
	for _, text := range []string{"yes, but change the amount", "not approved"} {
		assert.Equal(t, "waiting_human", s.Must(post, task+"/messages", Object{"text": text}).Get("status").Str)
	}
	assert.Empty(t, s.System.Received())
	ok(t, s.Decide(decision, "reject"))
	s.Await(task, "done")
	assert.Contains(t, s.Model.Turns()[1].Last(), "not approved", "the model hears of it afterwards")
}

func TestAnUndeclaredArgumentCannotMatchALooserRule(t *testing.T) {
	s := paying(t, "write_internal")
	s.Tool("pay", "write_internal", Object{"parameters": Object{"type": "object", "properties": Object{"supplier": Object{"type": "string"}}}})
	rules(s, Object{"action_type": "write_internal", "mode": "auto", "when": "amount <= 1000"})
	task := s.Assign("clerk", work)
	s.Await(task, "done")
	assert.Contains(t, s.Events(task, "result", "text")[0], `additional properties ["amount"]`)
	assert.Empty(t, s.System.Received())
}

func TestAMessageHoldsBackAWriteThatWasPlannedBeforeIt(t *testing.T) {
	s, thinking := paying(t, "delegate"), hold()
	s.Model.Script(Steps(thinking.then(Call("pay", pay100)), Say("Not sent.")))
	task := s.Assign("clerk", work)
	<-thinking.reached
	s.Must(post, task+"/messages", Object{"text": "Wait, do not send it."})
	close(thinking.release)
	s.Await(task, "done")
	assert.Equal(t, []string{"cancelled"}, s.Events(task, "result", "outcome"))
	assert.Empty(t, s.System.Received())
}

func TestCodeRunsOnlyAsTheGateAllows(t *testing.T) {
	d := atDesk(t)
	rules(d.Site, Object{"action_type": "sandbox", "mode": "approve"})
	task := d.give(nil, Shell("echo proposed > ~/ran"))
	decision := d.Decision(task)
	assert.Empty(t, d.Get("/api/employees/clerk/workspace").Get("items").Array())
	ok(t, d.Decide(decision, "edit", Object{"arguments": Object{"command": "echo approved >> ~/ran"}}))
	d.Await(task, "done")
	assert.Equal(t, "approved\n", d.Get("/api/employees/clerk/workspace/file?path=ran").Body)

	rules(d.Site, Object{"action_type": "sandbox", "mode": "never"})
	task = d.give(nil, Python("1"), SQL("SELECT 1"))
	d.Await(task, "done")
	assert.Equal(t, []string{"denied", "denied"}, d.Events(task, "result", "outcome"))
}
