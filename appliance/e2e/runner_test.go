package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func endless(t *Turn) {
	Call("write_file", fmt.Sprintf(`{"name":"n.txt","content":"%d"}`, t.Step()))(t)
}

func order(s *Site) (titles []string) {
	for _, turn := range s.Model.Turns() {
		title, _, _ := strings.Cut(turn.Messages[1].Content, "\n")
		titles = append(titles, title)
	}
	return titles
}

// settle lets tasks that are on their way to the model's queue get there, by sending one more along the same way.
func settle(s *Site) {
	s.Must(put, "/api/models/spare", Object{"urls": []string{s.Model.URL}, "model": "scripted"})
	s.Must(post, "/api/employees", Object{"name": "Idle", "team": "finance", "model": "spare"})
	s.Must(del, "/api/models/spare", nil)
	awaitReason(s.Client, s.Assign("idle", work), "no_model")
}

func TestChatsGoFirstThenEmployeesTakeTurnsByPriority(t *testing.T) {
	t.Parallel()
	busy := hold()
	s := Start(t, busy.then(Say("Done.")))
	s.Must(post, "/api/employees", Object{"name": "Other", "team": "finance"})
	tasks := []string{s.Assign("clerk", Object{"body": "running"})}
	<-busy.reached
	tasks = append(tasks,
		s.Assign("clerk", Object{"body": "low", "priority": "low"}), s.Assign("clerk", Object{"body": "normal"}),
		s.Assign("clerk", Object{"body": "urgent", "priority": "urgent"}),
		s.Assign("other", Object{"body": "other 1"}), s.Assign("other", Object{"body": "other 2"}),
		s.Assign("clerk", Object{"body": "chat", "chat": true}))
	settle(s)
	assert.Len(t, s.Model.Turns(), 1, "the connection's concurrency is one")
	close(busy.release)
	for _, task := range tasks {
		s.Await(task, "done")
	}
	assert.Equal(t, []string{"running", "chat", "other 1", "urgent", "other 2", "normal", "low"}, order(s))
}

func TestALongTaskYieldsAfterItsRound(t *testing.T) {
	t.Parallel()
	first := hold()
	var answered, gap atomic.Int64
	s := Start(t, first.then(func(t *Turn) {
		now := time.Now().UnixMilli()
		if before := answered.Swap(now); strings.HasPrefix(t.Messages[1].Content, "short") {
			gap.Store(now - before)
			Say("Done.")(t)
		} else {
			endless(t)
		}
	}))
	s.Must(post, "/api/employees", Object{"name": "Other", "team": "finance"})
	long := s.Assign("clerk", Object{"body": "long", "limits": Object{"actions": 20}})
	<-first.reached
	short := s.Assign("other", Object{"body": "short"})
	settle(s)
	close(first.release)
	s.Await(long, "failed")
	s.Await(short, "done")
	// A call that takes a quarter of a second, as any can on a busy machine, gives the model up sooner.
	if at := slices.Index(order(s), "short"); at > 12 || gap.Load() < 250 {
		assert.Equal(t, 12, at)
	}
}

func TestASlowToolDoesNotHoldTheModel(t *testing.T) {
	s, slow := paying(t, "read"), hold()
	s.System.Answer(func(_ http.ResponseWriter, r *http.Request) { slow.wait(r) })
	waiting := s.Assign("clerk", work)
	<-slow.reached
	s.Model.Script(Say("Done."))
	s.Await(s.Assign("clerk", work), "done")
	close(slow.release)
	s.Await(waiting, "done")
}

func TestLimitsEndATaskAndAMessageLetsItGoOn(t *testing.T) {
	t.Parallel()
	s := Start(t, endless)
	task := s.Assign("clerk", Object{"body": "Write.", "limits": Object{"actions": 3}})
	assert.Contains(t, s.Await(task, "failed").Get("error").Str, "3 actions")
	assert.Equal(t, "2", s.Get(task+"/files/n.txt").Body)
	assert.Equal(t, "0", s.Get(task+"/files/n.txt?version=1").Body)
	s.Model.Script(Say("Finished."))
	s.Must(post, task+"/messages", Object{"text": "Go on."})
	assert.Empty(t, s.Await(task, "done").Get("error").Str)

	s.Model.Script(endless)
	s.Must(put, "/api/models/default", Object{"prices": Object{"input": "5000"}}) // 0.50 a turn
	failed := s.Await(s.Assign("clerk", work), "failed")
	assert.Contains(t, failed.Get("error").Str, "2 in model costs")
	assert.Equal(t, "2", failed.Get("usage.cost").Str)
}

func TestAMessageThatArrivesDuringATurnIsAnswered(t *testing.T) {
	t.Parallel()
	thinking := hold()
	s := Start(t, thinking.then(Say("First.")), Say("Second."))
	task := s.Assign("clerk", work)
	<-thinking.reached
	s.Must(post, task+"/messages", Object{"text": "One more thing."})
	close(thinking.release)
	assert.Equal(t, "Second.", s.Await(task, "done").Get("result").Str)
	assert.Contains(t, s.Model.Turns()[1].Last(), "One more thing.")
}

func TestStopWithdrawsAnApprovalAndContinueDoesNotRunIt(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	decision := s.Decision(task)
	s.Must(post, task+"/stop", nil)
	refused(t, 409, s.Decide(decision, "approve"))
	s.Must(post, task+"/messages", Object{"text": "Just tell me."})
	s.Await(task, "done")
	assert.Equal(t, []string{"cancelled"}, s.Events(task, "result", "outcome"))
	assert.Empty(t, s.System.Received())
}

func TestAResultCanBeSentBackAndAccepted(t *testing.T) {
	t.Parallel()
	s := Start(t, Say("Draft."), Say("Better."))
	task := s.Assign("clerk", Object{"body": "Write.", "review": true})
	first := s.Decision(task)
	assert.JSONEq(t, `["review","Draft."]`, first.Get("[kind,text]").Raw)
	refused(t, 400, s.Decide(first, "send_back"))
	ok(t, s.Decide(first, "send_back", Object{"note": "Shorter, please."}))
	ok(t, s.Decide(s.Decision(task), "accept"))
	assert.Equal(t, "Better.", s.Await(task, "done").Get("result").Str)
	require.Len(t, s.Model.Turns(), 2)
	assert.Contains(t, s.Model.Turns()[1].Last(), "Shorter, please.")
}

func TestADedupeKeyReturnsTheFirstTask(t *testing.T) {
	t.Parallel()
	s, once := Start(t), Object{"body": "Once.", "dedupe_key": "k"}
	assert.Equal(t, s.Assign("clerk", once), s.Assign("clerk", once))
	assert.NotEqual(t, s.Assign("clerk", once), s.Add("other", "member", "finance").Assign("clerk", once), "a key reveals nobody else's task")
}
