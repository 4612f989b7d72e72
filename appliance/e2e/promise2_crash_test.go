package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// A crash loses nothing and repeats nothing blindly.

// crashRun kills the real binary again and again while tasks run, and keeps what it acknowledged.
type crashRun struct {
	system *System
	// fuse counts down at each model call, outside write and acknowledgement. At zero, the server is killed.
	fuse    atomic.Int64
	linger  atomic.Int64
	process atomic.Pointer[Process]

	tasks     []string
	decisions map[string]string
	unknowns  int
}

func (r *crashRun) point() {
	if r.fuse.Add(-1) != 0 {
		return
	}
	process := r.process.Load().Process
	if linger := time.Duration(r.linger.Load()); linger > 0 {
		time.AfterFunc(linger, func() { process.Kill() }) // lands inside whatever commit comes next
	} else {
		process.Kill()
	}
}

func (r *crashRun) script(t *Turn) {
	r.point()
	name, _, _ := strings.Cut(t.Messages[1].Content, "\n")
	argument := func(step string) string { return fmt.Sprintf(`{"write":"%s/%s"}`, name, step) }
	Steps(
		Call("note", argument("first"), "write_file", `{"name":"log.txt","content":"x"}`),
		Call("pay", argument("approved")),
		Call("note", argument("last")),
		Say("Finished."),
	)(t)
}

// act answers every open decision truthfully, and keeps a few tasks going. It returns how many have not ended.
func (r *crashRun) act(c *Client, assign bool) (open int, err error) {
	decisions, err := c.Try(get, "/api/decisions?status=open", nil)
	if err != nil {
		return 0, err
	}
	for _, d := range decisions.Get("items").Array() {
		choice := "approve"
		if d.Get("kind").Str == "unknown_outcome" {
			r.unknowns++
			if choice = "not_happened"; slices.Contains(r.system.Bodies(), d.Get("effect.content").Raw) {
				choice = "happened"
			}
		}
		answer, err := c.Try(post, "/api/decisions/"+d.Get("id").Str, Object{"choice": choice, "digest": d.Get("digest").Str})
		if err != nil {
			return 0, err
		}
		require.Equal(c.T, 200, answer.Status, answer.Body)
		r.decisions[d.Get("id").Str] = choice
		r.point()
	}
	tasks, err := c.Try(get, "/api/tasks?limit=1000", nil)
	if err != nil {
		return 0, err
	}
	require.Empty(c.T, tasks.Get(`items.#(status=="failed")#.error`).Array())
	if open = len(tasks.Get(`items.#(status!="done")#`).Array()); assign && open < 4 {
		created, err := c.Try(post, "/api/employees/clerk/tasks", Object{"body": fmt.Sprint("task", rand.Uint64()), "files": []Object{Attach("in.txt", "kept")}})
		if err != nil {
			return 0, err
		}
		r.tasks = append(r.tasks, "/api/tasks/"+created.Get("id").Str)
		r.point()
	}
	return open, nil
}

func TestKillingTheBinaryAt200SeededPoints(t *testing.T) {
	t.Parallel()
	home, random := t.TempDir(), rand.New(rand.NewPCG(2027, 1))
	r := &crashRun{system: NewSystem(t), decisions: map[string]string{}}
	r.system.Answer(func(http.ResponseWriter, *http.Request) { r.point() })
	model := NewModel(t, r.script)
	process := Spawn(t, home, model.URL, "scripted")
	owner := process.Owner(t)
	owner.Staff()
	owner.Must(put, "/api/models/default", Object{"concurrency": 4})
	owner.Must(put, "/api/http-tools/note", Object{"url": r.system.URL, "action_type": "delegate"})
	owner.Must(put, "/api/http-tools/pay", Object{"url": r.system.URL, "action_type": "write_internal"})

	for range 200 {
		r.process.Store(process)
		r.linger.Store(random.Int64N(2) * random.Int64N(int64(3*time.Millisecond)))
		r.fuse.Store(1 + random.Int64N(12))
		for err := error(nil); err == nil; {
			_, err = r.act(owner, true)
		}
		process.End(syscall.SIGKILL)
		process = Spawn(t, home, model.URL, "scripted")
		owner.URL = process.URL
	}
	Until(t, func() bool { open, err := r.act(owner, false); return err == nil && open == 0 }, func() string { return owner.Get("/api/tasks").Body })

	for _, task := range r.tasks {
		assert.Equal(t, "Finished.", owner.Get(task).Get("result").Str)
		assert.Equal(t, "kept", owner.Get(task+"/files/in.txt").Body)
		assert.Equal(t, []string{"1", "1"}, Strings(owner.Get(task+"/files").Get("items.#.version")))
	}
	for id, choice := range r.decisions {
		assert.Equal(t, choice, owner.Get("/api/decisions/"+id).Get("choice").Str)
	}
	var want []string
	for _, title := range Strings(owner.Get("/api/tasks?limit=1000").Get("items.#.title")) {
		for _, step := range []string{"first", "approved", "last"} {
			want = append(want, fmt.Sprintf(`{"write":"%s/%s"}`, title, step))
		}
	}
	assert.ElementsMatch(t, want, r.system.Bodies(), "each write arrives exactly once")
	assert.Greater(t, r.unknowns, 20, "the kills must land inside writes")
	t.Logf("%d tasks, %d decisions, %d of them about an unknown outcome", len(r.tasks), len(r.decisions), r.unknowns)
	output, err := Command(t, "audit", "verify", "--home", home).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestEveryConnectionSyncsItsCommits(t *testing.T) {
	t.Parallel()
	s := Start(t)
	check := func(q store.Querier) {
		for pragma, want := range map[string]int{"PRAGMA synchronous": 2, "PRAGMA secure_delete": 1} {
			got, err := store.Value[int](q, pragma)
			assert.NoError(t, err)
			assert.Equal(t, want, got, pragma)
		}
	}
	check(s.Inner.DB)
	require.NoError(t, s.Inner.DB.Write(func(tx *store.Tx) error { check(tx); return nil }))
}

func TestAWriteWhoseOutcomeIsUnknownIsPutToAPerson(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"the connection drops": dropConnection,
		"a server error":       func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(502) },
		"a redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/again", http.StatusTemporaryRedirect)
		},
		"no answer in time": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The first write would leave a connection open, on which net/http replays the second.
			warm := hold()
			s := Start(t, Call("pay", `{"warm":"up"}`), warm.then(Call("pay", pay100)), Say("Finished."))
			s.Tool("pay", "delegate")
			s.System.Answer(func(w http.ResponseWriter, r *http.Request) {
				if len(s.System.Received()) > 1 {
					answer(w, r)
				}
			})
			task := s.Assign("clerk", work)
			if <-warm.reached; name == "no answer in time" {
				s.Must(put, "/api/http-tools/pay", Object{"timeout_seconds": 3})
			}
			close(warm.release)
			decision := s.Decision(task)
			assert.Equal(t, "unknown_outcome", decision.Get("kind").Str)
			assert.JSONEq(t, pay100, decision.Get("effect.content").Raw)
			ok(t, s.Decide(decision, "happened"))
			s.Await(task, "done")
			assert.Equal(t, []string{`{"warm":"up"}`, pay100}, s.System.Bodies())
		})
	}
}

func TestAWriteThatDidNotHappenIsSentAgainOnlyWithApprovalAndTheSameKey(t *testing.T) {
	s := paying(t, "delegate")
	s.System.Answer(dropConnection)
	task := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(task), "not_happened"))
	again := s.Decision(task)
	assert.Equal(t, "approval", again.Get("kind").Str)
	s.System.Answer(func(http.ResponseWriter, *http.Request) {})
	ok(t, s.Decide(again, "approve"))
	s.Await(task, "done")
	sent := s.System.Received()
	require.Len(t, sent, 2)
	assert.Equal(t, sent[0].Header.Get("Idempotency-Key"), sent[1].Header.Get("Idempotency-Key"))
}

func TestKilledAfterTheOtherSideAcceptedIsLookedUp(t *testing.T) {
	t.Parallel()
	home, system, model := t.TempDir(), NewSystem(t), NewModel(t, Steps(Call("pay", pay100), Say("Finished.")))
	process := Spawn(t, home, model.URL, "scripted")
	owner, accepted := process.Owner(t), hold()
	owner.Staff()
	owner.Must(put, "/api/http-tools/pay", Object{"url": system.URL, "action_type": "delegate", "lookup_url": system.URL + "/writes/{key}"})
	system.Answer(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == post {
			accepted.wait(r)
		}
	})
	task := owner.Assign("clerk", work)
	<-accepted.reached
	process.End(syscall.SIGKILL)
	owner.URL = Spawn(t, home, model.URL, "scripted").URL
	owner.Await(task, "done")
	sent := system.Received()
	require.Len(t, sent, 2)
	assert.Equal(t, "GET /writes/"+sent[0].Header.Get("Idempotency-Key"), sent[1].Method+" "+sent[1].URI)
}

func TestStoppingDuringAWriteStillRecordsItsOutcome(t *testing.T) {
	for outcome, finish := range map[string]http.HandlerFunc{"result": func(http.ResponseWriter, *http.Request) {}, "asked": dropConnection} {
		t.Run(outcome, func(t *testing.T) {
			s, sending := paying(t, "delegate"), hold()
			s.System.Answer(func(w http.ResponseWriter, r *http.Request) { sending.wait(r); finish(w, r) })
			task := s.Assign("clerk", work)
			<-sending.reached
			s.Must(post, task+"/stop", nil)
			close(sending.release)
			Until(t, func() bool { return len(s.Events(task, outcome, "seq")) == 1 }, func() string { return s.Get(task + "/events").Body })
			assert.Equal(t, "stopped", s.Get(task).Get("status").Str)

			s.Must(post, task+"/messages", Object{"text": "Go on."})
			if outcome == "asked" {
				ok(t, s.Decide(s.Decision(task), "happened"))
			}
			s.Await(task, "done")
			assert.Equal(t, []string{"ok"}, s.Events(task, "result", "outcome"))
			assert.Len(t, s.System.Received(), 1)
		})
	}
}

func TestAFullDiskRefusesNewWorkAndStillTakesStopAll(t *testing.T) {
	t.Parallel()
	s := Start(t)
	reserve := filepath.Join(filepath.Dir(s.Home.Database()), "reserve")
	require.NoError(t, os.Remove(reserve)) // the harness's stand-in
	s.Restart()
	s.Await(s.Assign("clerk", work), "done")
	info, err := os.Stat(reserve)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, info.Size(), int64(1<<20))

	require.NoError(t, s.Inner.DB.Write(func(*store.Tx) error {
		s.Inner.DB.Reserve.Free = func() int64 { return 0 }
		return nil
	}))
	refused(t, 507, s.Do(post, "/api/employees/clerk/tasks", work))
	s.Must(put, "/api/site", json.RawMessage(`{"stopped":true}`))
	assert.NoFileExists(t, reserve, "its space went to the commit")
}

func TestAKilledServerLeavesNoSandboxAndRepeatsNoCommand(t *testing.T) {
	t.Parallel()
	home, model, asleep := t.TempDir(), NewModel(t, nil), newSleeper()
	process := Spawn(t, home, model.URL, "scripted")
	owner := process.Owner(t)
	owner.Staff()
	task := owner.Assign("clerk", Object{"body": Drive(model).Plan(Python("x = 1"), Shell("echo once >> log; "+string(asleep)), Python("print(open('log').read())"))})
	asleep.await(t, true)
	process.End(syscall.SIGKILL)
	asleep.await(t, false)

	process = Spawn(t, home, model.URL, "scripted")
	defer process.End(syscall.SIGTERM) // which ends its sandboxes before their folders are removed
	results := process.Owner(t).Results(task)
	assert.Contains(t, results[1], "It was not run again")
	assert.Equal(t, "once\nPython was restarted since your last cell, so its variables and what you created in SQL are gone. The files and their tables are still there.", results[2])
}
