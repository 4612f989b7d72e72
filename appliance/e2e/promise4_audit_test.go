package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/store"
	"deskhand/appliance"
	. "deskhand/appliance/harness"
)

// History can be proved.

func withHistory(t *testing.T) *Site {
	t.Parallel()
	s := Start(t, Call("pay", `{"to":"`+planted+`"}`), Say(planted))
	s.Tool("pay", "write_internal")
	s.Must(put, "/api/secrets/key", Object{"value": planted})
	task := s.Assign("clerk", Object{"body": planted, "files": []Object{Attach(planted, planted)}})
	ok(t, s.Decide(s.Decision(task), "approve", Object{"note": planted}))
	s.Await(task, "done")
	return s
}

func command(t *testing.T, home appliance.Home, arguments ...string) (string, error) {
	output, err := Command(t, append(arguments, "--home", string(home))...).CombinedOutput()
	return string(output), err
}

func tamper(t *testing.T, home appliance.Home, statements string) {
	db, err := store.Connect(home.Database())
	require.NoError(t, err)
	defer db.Close()
	_, err = db.DB().Exec(statements)
	require.NoError(t, err)
}

// rootOf follows RFC 6962 from the leaves alone.
func rootOf(leaves []string) tlog.Hash {
	if len(leaves) == 1 {
		return tlog.RecordHash([]byte(leaves[0]))
	}
	split := 1
	for split*2 < len(leaves) {
		split *= 2
	}
	return tlog.NodeHash(rootOf(leaves[:split]), rootOf(leaves[split:]))
}

func TestTheExportIsWhatTheCheckpointSignsAndHoldsNoContent(t *testing.T) {
	s := withHistory(t)
	exported, err := command(t, s.Home, "audit", "export")
	require.NoError(t, err)
	leaves := strings.Split(strings.TrimSuffix(exported, "\n"), "\n")
	checkpoint := strings.Split(s.Get("/api/audit/checkpoint").Body, "\n")
	assert.Equal(t, []string{strconv.Itoa(len(leaves)), rootOf(leaves).String()}, checkpoint[1:3])
	assert.NotContains(t, exported, planted)
	assert.Subset(t, Strings(gjson.Get(exported, "..#.action")), []string{
		"member.created", "member.signed_in", "team.created", "employee.created", "model.created", "http_tool.created", "egress.changed", "secret.set",
		"file.saved", "task.message", "task.turn", "task.asked", "decision.voted", "task.decided", "task.intent", "task.result", "task.ended",
	})
	assert.Equal(t, s.ID, gjson.Get(exported, `..#(action=="decision.voted").actor`).Str)
	output, err := command(t, s.Home, "audit", "verify")
	require.NoError(t, err, output)
	assert.True(t, s.Get("/api/audit/verify").Get("intact").Bool())
}

func TestVerifyNamesThePositionOfAnyTampering(t *testing.T) {
	s := withHistory(t)
	s.Stop()
	for statements, want := range map[string]string{
		`UPDATE audit SET leaf = replace(leaf, '"actor":"', '"actor":"x') WHERE position = 7`: "position 7 was changed",
		`DELETE FROM audit WHERE position = 5`:                                                "position 5 is missing",
		`DELETE FROM audit WHERE position = 0`:                                                "position 0 is missing",
		`DELETE FROM audit WHERE position >= 12`:                                              "position 12 and all after it were cut off",
		`DELETE FROM audit`:                                                                   "position 0 and all after it were cut off",
		`DELETE FROM audit WHERE position = 5; UPDATE audit SET position = position - 1 WHERE position > 5`: "position 5 is out of order",
		`UPDATE audit SET position = -1 WHERE position = 8; UPDATE audit SET position = 8 WHERE position = 9;
			UPDATE audit SET position = 9 WHERE position = -1`: "position 8 is out of order",
	} {
		home := appliance.Home(t.TempDir())
		require.NoError(t, os.CopyFS(string(home), os.DirFS(string(s.Home))))
		tamper(t, home, statements)
		output, err := command(t, home, "audit", "verify")
		require.Error(t, err, statements)
		assert.Contains(t, output, want)
	}
}

func TestARestartDoesNotSignARewrittenHistory(t *testing.T) {
	s := withHistory(t)
	s.Stop()
	tamper(t, s.Home, `DELETE FROM audit WHERE position >= 12`)
	s.Start()
	for range 40 {
		s.Must(put, "/api/floor", Object{}) // grows the log past its old size, with valid hashes
	}
	refused(t, 409, s.Do(get, "/api/audit/checkpoint", nil))
	assert.Contains(t, s.Get("/api/audit/verify").Get("problem").Str, "rewritten")
}

func TestACheckpointKeptElsewhereCatchesARollback(t *testing.T) {
	s := withHistory(t)
	s.Stop()
	older := appliance.Home(t.TempDir())
	require.NoError(t, os.CopyFS(string(older), os.DirFS(string(s.Home))))
	s.Start()
	s.Must(put, "/api/floor", Object{})
	witness, signed := filepath.Join(t.TempDir(), "checkpoint"), s.Get("/api/audit/checkpoint").Body
	require.NoError(t, os.WriteFile(witness, []byte(signed), 0o600))
	output, err := command(t, older, "audit", "verify", "--checkpoint", witness)
	require.Error(t, err)
	assert.Contains(t, output, "cut off")

	require.NoError(t, os.WriteFile(witness, []byte(strings.Replace(signed, "\n", "\n1", 1)), 0o600))
	output, err = command(t, older, "audit", "verify", "--checkpoint", witness)
	require.Error(t, err)
	assert.Contains(t, output, "signature")
}

func TestWorkInTheSandboxIsInTheLogWithoutItsContent(t *testing.T) {
	d := atDesk(t)
	d.do(Shell("echo " + planted + " > " + planted + ".txt"))
	d.Must(del, "/api/employees/clerk", nil)
	log := d.Get("/api/audit").Body
	for _, recorded := range []string{"ok sandbox", "file.saved", "deleted=true"} {
		assert.Contains(t, log, recorded)
	}
	assert.NotContains(t, log, planted)
}
