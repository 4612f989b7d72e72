package e2e

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

// Offline is normal: work waits, visibly, and resumes by itself.

func TestTasksWaitWhileTheModelIsDownEvenAcrossARestart(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Model.Down()
	tasks := []string{s.Assign("clerk", work), s.Assign("clerk", work)}
	for _, task := range tasks {
		view := awaitReason(s.Client, task, "model_down")
		assert.Equal(t, "waiting_external", view.Get("status").Str)
		assert.Contains(t, view.Get("detail").Str, "connection refused")
	}
	assert.Equal(t, "down", s.Get("/api/status").Get("model").Str)
	s.Advance(3 * time.Hour) // far past the limit on working time
	s.Restart()
	s.Model.Up()
	for _, task := range tasks {
		s.Await(task, "done")
	}
}

func TestWithNoModelTheSiteSaysSoAndWorkWaitsForOne(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(del, "/api/models/default", nil)
	assert.Equal(t, "missing", s.Get("/api/status").Get("model").Str)
	task := s.Assign("clerk", work)
	awaitReason(s.Client, task, "no_model")
	s.Must(put, "/api/models/default", Object{"urls": []string{s.Model.URL}, "model": "scripted"})
	s.Await(task, "done")
}

func TestAnotherServerTakesOver(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dead, failing := NewModel(t, nil), NewModel(t, func(t *Turn) { t.Writer.WriteHeader(500) })
	dead.Down()
	s.Must(put, "/api/models/default", Object{"urls": []string{dead.URL, failing.URL, s.Model.URL}})
	s.Await(s.Assign("clerk", work), "done")
	s.Await(s.Assign("clerk", work), "done")
	assert.Len(t, failing.Turns(), 1, "a server that just failed goes last")
}

func TestAnApprovedWriteWaitsForItsSystem(t *testing.T) {
	s := paying(t, "write_internal")
	s.System.Down()
	task := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(task), "approve"))
	assert.Equal(t, s.System.Host(), awaitReason(s.Client, task, "unreachable").Get("detail").Str)
	s.System.Up()
	s.Advance(time.Minute)
	s.Await(task, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
	assert.Len(t, s.Events(task, "asked", "seq"), 1)
}

func TestAStreamCatchesUpOnWhatItMissed(t *testing.T) {
	s := paying(t, "write_internal")
	seen := follow(t, s.Client, "")("reset")[0].Get("sequence").Raw
	s.Decision(s.Assign("clerk", work))
	missed := follow(t, s.Client, "?after="+seen)("notice")
	assert.Equal(t, "1", missed[0].Get("task").Str)
	s.Restart()
	assert.Len(t, follow(t, s.Client, "?after="+seen)("reset"), 1, "after a restart, it is told to reload")
}

func TestWithoutASandboxItsToolsAreOffAndSayWhy(t *testing.T) {
	d := atDesk(t)
	d.Sandbox.Root = t.TempDir()
	d.Restart()
	results := d.Results(d.give([]Object{Attach("a.txt", "plain")}, Shell("true"), SQL("SELECT 1"), Use{Tool: "read_file", Arguments: Object{"name": "a.txt"}}))
	assert.Contains(t, results[0], "run_command is off, since there is no working sandbox")
	assert.Contains(t, results[1], "query_data is off")
	assert.Equal(t, "plain", results[2])
	assert.NotContains(t, d.Model.Turns()[0].Raw, "run_command")
	assert.Len(t, d.Get("/api/status").Get("tools_off").Array(), 6)
	assert.Contains(t, d.Get("/api/sandbox").Get("parts.0.detail").Str, "holds no root image")
	assert.Contains(t, d.Get("/api/employees/clerk/platform-tools").Get(`groups.#(name=="shell").problem`).Str, "no working sandbox")

	doctor := Command(t, "doctor")
	doctor.Env = append(os.Environ(), "DESKHAND_SANDBOX_PYTHON="+t.TempDir())
	said, err := doctor.CombinedOutput()
	assert.Error(t, err)
	assert.Regexp(t, "ok +sandbox programs.*\nFAIL +sandbox python: .*make sandbox", string(said))
	said, err = Command(t, "doctor").CombinedOutput()
	assert.NoError(t, err, "%s", said)
}
