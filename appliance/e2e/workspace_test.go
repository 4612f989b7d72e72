package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// desk is a site whose model does what each task's plan says.
type desk struct {
	*Site
	*Driver
}

func atDesk(t *testing.T) desk {
	t.Parallel()
	s := Start(t)
	s.Must(put, "/api/models/default", Object{"context": 32768})
	return desk{s, Drive(s.Model)}
}

func (d desk) give(files []Object, uses ...Use) string {
	return d.Assign("clerk", Object{"body": d.Plan(uses...), "files": append([]Object{}, files...)})
}

func (d desk) do(uses ...Use) []string { return d.Results(d.give(nil, uses...)) }

// sleeper is a command that never ends, and that can be found among the host's processes.
type sleeper string

func newSleeper() sleeper { return sleeper(fmt.Sprint("sleep ", 1e9+rand.Int64N(1e9))) }

func (s sleeper) runs() bool {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, line := range lines {
		if command, _ := os.ReadFile(line); strings.ReplaceAll(string(command), "\x00", " ") == string(s)+" " {
			return true
		}
	}
	return false
}

func (s sleeper) await(t *testing.T, running bool) {
	t.Helper()
	Until(t, func() bool { return s.runs() == running }, func() string { return fmt.Sprintf("%s running is not %t", s, running) })
}

func (s sleeper) inPython() string { return fmt.Sprintf("import os; os.system(%q)", s) }

func TestACommandWorksOnTheTasksFilesAndKeepsAHome(t *testing.T) {
	d := atDesk(t)
	task := d.give([]Object{Attach("in put.txt", "b\na\n")},
		Shell(`sort "in put.txt" > out.txt; mkdir sub; echo deep > sub/é.txt; echo kept > ~/note; echo hi; echo oh >&2`),
		Shell(`echo c >> out.txt; touch "in put.txt"; exit 3`),
		Use{Tool: "write_file", Arguments: Object{"name": "out.txt", "content": "replaced"}},
		Shell(`cat out.txt; rm "in put.txt"`), Shell(`cat "in put.txt"`))
	assert.Equal(t, []string{"hi\noh\nSaved in the task: out.txt.", "exit status 3\nSaved in the task: out.txt.", "Saved out.txt (8 bytes).", "replaced", "b\na"},
		d.Results(task))
	assert.Equal(t, []string{"ok", "error", "ok", "ok", "ok"}, d.Events(task, "result", "outcome"))
	assert.Equal(t, []string{"1", "3"}, Strings(d.Get(task+"/files").Get("items.#.version")))
	assert.Equal(t, "a\nb\nc\n", d.Get(task+"/files/out.txt?version=2").Body)
	assert.Equal(t, []string{"file", "file", "folder"}, Strings(d.Get(task+"/workspace").Get("items.#.kind")))
	assert.Equal(t, "deep\n", d.Get(task+"/workspace/file?path=sub/é.txt").Body)

	assert.Equal(t, []string{"kept"}, d.do(Shell(`ls; cat ~/note`)), "another task has the home, and a folder of its own")
	assert.Equal(t, "kept\n", d.Get("/api/employees/clerk/workspace/file?path=note").Body)
}

func TestNoLinkLeadsOutOfAWorkspace(t *testing.T) {
	d := atDesk(t)
	key := filepath.Join(string(d.Home), "keys", "vault.key")
	before, err := os.ReadFile(key)
	require.NoError(t, err)
	task := d.give([]Object{Attach("in.txt", "mine")},
		Shell(fmt.Sprintf(`ln -s %[1]s key.txt; ln -s %[1]s ~/key; ln -s %[2]s up; mkfifo pipe; ln -sf %[1]s in.txt`, key, d.Home)), Shell("cat in.txt"))
	assert.Equal(t, "mine", d.Results(task)[1])
	assert.Equal(t, []string{"in.txt"}, Strings(d.Get(task+"/files").Get("items.#.name")))
	for _, path := range []string{task + "/workspace/file?path=key.txt", task + "/workspace/file?path=up/keys/vault.key", task + "/workspace?path=up",
		task + "/workspace/file?path=pipe", "/api/employees/clerk/workspace/file?path=key"} {
		refused(t, 400, d.Do(get, path, nil))
	}
	for _, path := range []string{"../state.json", key, "missing"} {
		refused(t, 404, d.Do(get, task+"/workspace/file?path="+path, nil))
	}
	after, _ := os.ReadFile(key)
	assert.Equal(t, before, after)
}

func TestStopEndsOneTasksProcessesAndContinueKeepsItsFiles(t *testing.T) {
	d := atDesk(t)
	one, other := newSleeper(), newSleeper()
	stopped := d.give(nil, Shell("echo half > made.txt; "+string(one)))
	going := d.give(nil, Python(other.inPython()))
	one.await(t, true)
	other.await(t, true)
	d.Must(post, stopped+"/stop", nil)
	one.await(t, false)
	assert.True(t, other.runs())

	d.Continue(stopped, d.Plan(Shell("cat made.txt")))
	assert.Equal(t, "half\nSaved in the task: made.txt.", d.Results(stopped)[1])
	assert.Contains(t, d.Results(stopped)[0], "may have done part of its work")
	d.Must(post, going+"/stop", nil)
	other.await(t, false)
}

func TestPauseStopsProcessesAndDeleteRemovesTheFiles(t *testing.T) {
	d := atDesk(t)
	asleep := newSleeper()
	task := d.give(nil, Shell("echo once >> log; echo kept > ~/note; "+string(asleep)), Shell("cat log ~/note"))
	asleep.await(t, true)
	d.Must(patch, "/api/employees/clerk", Object{"paused": true})
	asleep.await(t, false)
	awaitReason(d.Client, task, "paused")
	d.Must(patch, "/api/employees/clerk", Object{"paused": false})
	results := d.Results(task)
	assert.Contains(t, results[0], "It was not run again")
	assert.Equal(t, "once\nkept", results[1])

	open := d.give(nil, Python(asleep.inPython()))
	asleep.await(t, true)
	folder := filepath.Join(string(d.Home), "desks", d.Get("/api/employees/clerk").Get("id").Str)
	require.DirExists(t, folder)
	refused(t, 403, d.Add("teammate", "member", "finance").Do(del, "/api/employees/clerk", nil))
	d.Must(del, "/api/employees/clerk", nil)
	asleep.await(t, false)
	d.Await(open, "stopped")
	Until(t, func() bool { _, err := os.Stat(folder); return os.IsNotExist(err) }, func() string { return "the workspace is still there" })
	refused(t, 404, d.Do(get, "/api/employees/clerk", nil))
	refused(t, 403, d.Do(post, task+"/messages", Object{"text": "Go on."}))
	assert.Equal(t, "once\n", d.Get(task+"/files/log").Body, "what its tasks delivered stays")
}

func TestARunawayCellEndsThatCallOnly(t *testing.T) {
	d := atDesk(t)
	d.Sandbox.Limits.Memory, d.Sandbox.Limits.Disk = 600<<20, 64<<20
	d.Restart()
	asleep := newSleeper()
	neighbour := d.give(nil, Shell(string(asleep)))
	asleep.await(t, true)
	results := d.do(Python("x = 1"),
		Python("import time\nheld = b'x' * (700 << 20)\ntime.sleep(60)"),
		Python("import os, time\nfor _ in range(9): os.system('for n in $(seq 40); do sleep 60 & done')\ntime.sleep(60)"),
		Python("while True: print('x' * 1000)"), Shell("cat /dev/zero > ~/big"), Python("6 * 7"))
	for i, cause := range []string{"600 MB of memory|MemoryError", "too many processes", "printed more than 1 MB", "filled /home/employee past 64 MB", "^42$"} {
		assert.Regexp(t, cause, results[i+1])
	}
	assert.Contains(t, results[2], "variables were lost")
	assert.True(t, asleep.runs())
	assert.Empty(t, d.Get("/api/employees/clerk/workspace").Get("items").Array())
	d.Must(post, neighbour+"/stop", nil)
}
