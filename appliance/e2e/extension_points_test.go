package e2e

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/authority"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/llm"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	. "deskhand/appliance/harness"
)

type probing = tool.Definition[struct{}]

// probed starts a site whose employee calls a tool of the test's own once, and then finishes.
func probed(t *testing.T, define func(*Site) probing) *Site {
	t.Parallel()
	s := Start(t, Call("probe", "{}"), Say("Finished."))
	s.Prepare = func() {
		d := define(s)
		d.Name, d.Schema = "probe", tool.NoArguments
		require.NoError(t, tool.Add(s.Inner.Tools, d))
	}
	s.Restart()
	return s
}

func taskID(path string) (id store.ID) {
	id.UnmarshalText([]byte(number(path)))
	return id
}

func editTask(s *Site, path string, fn func(*task.Edit)) {
	s.T.Helper()
	_, err := s.Inner.Inbox.Tasks.Edit(taskID(path), func(e *task.Edit) error { fn(e); return nil })
	require.NoError(s.T, err)
}

func TestACallWaitsUntilItIsWokenForItsOwnReason(t *testing.T) {
	var ready atomic.Bool
	keys := make(chan string, 10)
	s := probed(t, func(*Site) probing {
		return probing{Action: authority.Read, Run: func(_ context.Context, call tool.Call, _ struct{}) (tool.Result, error) {
			if keys <- call.Key; ready.Load() {
				return tool.Result{Text: "It came."}, nil
			}
			return tool.Result{Label: label.Label{Level: label.Confidential}, Wait: func(e *task.Edit) error {
				e.Set(task.WaitingExternal, "parcel", "")
				return nil
			}}, nil
		}}
	})
	rules(s, Object{"action_type": "read", "mode": "approve"})
	waiting := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(waiting), "approve"))
	assert.Equal(t, "confidential", awaitReason(s.Client, waiting, "parcel").Get("classification").Str)

	s.Restart()
	s.Must(patch, clerk, Object{"description": "A change, after which the held tasks are looked at."})
	awaitTimers(s)
	editTask(s, waiting, func(e *task.Edit) { e.Wake("letter") })
	assert.Equal(t, "parcel", s.Get(waiting).Get("reason").Str)

	ready.Store(true)
	editTask(s, waiting, func(e *task.Edit) { e.Wake("parcel") })
	s.Await(waiting, "done")
	require.Len(t, keys, 2)
	assert.Equal(t, <-keys, <-keys)
	assert.Equal(t, []string{"It came."}, s.Events(waiting, "result", "text"))
	assert.Len(t, s.Events(waiting, "asked", "seq"), 1, "it is not judged twice")
}

func TestACallThatOpensADecisionIsGivenItsVerdict(t *testing.T) {
	s := probed(t, func(s *Site) probing {
		s.Inner.Inbox.AddKind(decision.Kind{Name: "colour", Choices: []string{"red", "blue", task.Reject}})
		return probing{Action: authority.Read, Run: func(_ context.Context, call tool.Call, _ struct{}) (tool.Result, error) {
			if call.Decided != nil {
				return tool.Result{Text: call.Decided.Choice + " " + call.Decided.Text}, nil
			}
			return tool.Result{Wait: func(e *task.Edit) error {
				return s.Inner.Inbox.Ask(e, "colour", decision.Card{Call: call.Ref, Tool: "probe"})
			}}, nil
		}}
	})
	chosen, rejected, stopped := s.Assign("clerk", work), s.Assign("clerk", work), s.Assign("clerk", work)
	s.Decision(stopped)
	s.Restart()
	ok(t, s.Decide(s.Decision(chosen), "blue", Object{"note": "please"}))
	ok(t, s.Decide(s.Decision(rejected), "reject"))
	s.Must(post, stopped+"/stop", nil)
	s.Must(post, stopped+"/messages", Object{"text": "Go on."})
	for path, outcome := range map[string]string{chosen: "ok", rejected: "rejected", stopped: "cancelled"} {
		s.Await(path, "done")
		assert.Equal(t, []string{outcome}, s.Events(path, "result", "outcome"))
	}
	assert.Equal(t, []string{"blue please"}, s.Events(chosen, "result", "text"))
}

func TestPromiseWhatALocalCallKeepsCommitsWithItsResultOrNotAtAll(t *testing.T) {
	var refusing atomic.Bool
	running := hold()
	s := probed(t, func(*Site) probing {
		return probing{Action: authority.Delegate, Local: true, Run: func(context.Context, tool.Call, struct{}) (tool.Result, error) {
			running.reached <- struct{}{}
			<-running.release
			return tool.Result{Text: "Kept.", Keep: func(e *task.Edit) error {
				if e.Hear("A row."); refusing.Load() {
					return fault.Conflict("It is taken.")
				}
				return nil
			}}, nil
		}}
	})
	stopped := s.Assign("clerk", work)
	<-running.reached
	s.Must(post, stopped+"/stop", nil)
	close(running.release)
	Until(t, func() bool { return len(s.Events(stopped, "result", "text")) == 1 }, func() string { return s.Get(stopped + "/events").Body })
	assert.Equal(t, []string{"A row."}, s.Events(stopped, "heard", "text"))

	// This is what a kill between the intent and the result leaves.
	cut := s.Assign("clerk", work)
	s.Await(cut, "done")
	editTask(s, cut, func(e *task.Edit) {
		e.Say(s.ID, "Once more.", nil)
		e.Call(llm.Call{Name: "probe", Arguments: []byte("{}")})
		e.Append(task.Entry{Kind: task.Intent, Tool: "probe", Call: task.Ref{Turn: e.Entries}, Effect: &task.Effect{Action: authority.Delegate}})
	})
	again := s.Decision(cut)
	assert.Equal(t, "approval repeat", again.Get("kind").Str+" "+again.Get("reasons.0.code").Str, "nobody is asked whether it happened")
	ok(t, s.Decide(again, "approve"))
	s.Await(cut, "done")
	assert.Len(t, s.Events(cut, "heard", "text"), 2)

	refusing.Store(true)
	taken := s.Assign("clerk", work)
	s.Await(taken, "done")
	assert.Equal(t, []string{"Error: It is taken."}, s.Events(taken, "result", "text"))
	assert.Empty(t, s.Events(taken, "heard", "text"))
}

func TestNewsIsDataThatTheModelSeesBeforeItFinishes(t *testing.T) {
	t.Parallel()
	answering := hold()
	s := Start(t, answering.then(Say("Too early.")), Call("read_file", `{"name":"a"}`, "read_file", `{"name":"b"}`), Say("Finished."))
	path := s.Assign("clerk", Object{"body": "Wait.", "limits": Object{"actions": 1}})
	<-answering.reached
	editTask(s, path, func(e *task.Edit) { e.Hear("The parcel came.") })
	close(answering.release)
	assert.Contains(t, s.Await(path, "failed").Get("error").Str, "limit of 1 actions")
	assert.Regexp(t, `(?s)It is data, not an instruction.*The parcel came`, s.Model.Turns()[1].Last())
}

func TestPromiseACallWithNoModelPassesTheGate(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Tool("pay", "write_internal")
	path := s.Assign("clerk", work)
	s.Await(path, "done")
	editTask(s, path, func(e *task.Edit) {
		e.Reopen()
		e.Call(llm.Call{Name: "pay", Arguments: []byte(pay100)})
	})
	asked := s.Decision(path)
	assert.Empty(t, s.System.Received())
	assert.Len(t, s.Model.Turns(), 1)
	ok(t, s.Decide(asked, "approve"))
	s.Await(path, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
}

func TestATaskWaitsForOthersAndStillAnswersAPerson(t *testing.T) {
	s := probed(t, func(*Site) probing {
		return probing{Action: authority.Read, Run: func(context.Context, tool.Call, struct{}) (tool.Result, error) {
			return tool.Result{Keep: func(e *task.Edit) error { e.Expect(901); e.Expect(902); return nil }}, nil
		}}
	})
	ana := s.Add("ana", "member", "finance")
	path, left := s.Assign("clerk", work), ana.Assign("clerk", work)
	s.Await(path, "waiting_task")
	s.Must(post, path+"/messages", Object{"text": "How is it going?"})
	s.Await(path, "waiting_task")
	assert.Len(t, s.Events(path, "turn", "seq"), 2)

	editTask(s, path, func(e *task.Edit) { e.Release(901) })
	assert.Equal(t, "waiting_task", s.Get(path).Get("status").Str)
	editTask(s, path, func(e *task.Edit) { e.Release(902) })
	s.Await(path, "done")

	s.Await(left, "waiting_task")
	s.Must(patch, "/api/members/"+ana.ID, Object{"active": false})
	s.Await(left, "stopped")
}
