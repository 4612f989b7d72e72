package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// Nothing leaves unasked.

func TestOnlyListedHostsAreReachedAndEachConnectionIsCounted(t *testing.T) {
	s := paying(t, "read")
	assert.ElementsMatch(t, []string{s.Model.Host(), s.System.Host()}, Strings(s.Get("/api/egress").Get("allow")), "saving a connection allows it")
	s.Await(s.Assign("clerk", work), "done")
	s.Must(put, "/api/egress", Object{"allow": []string{s.Model.Host()}})
	task := s.Assign("clerk", work)
	s.Await(task, "done")
	assert.Contains(t, s.Events(task, "result", "text")[0], "not on the site's allow-list")
	assert.Len(t, s.System.Received(), 1, "not even on the connection that was left open")
	traffic := s.Get("/api/egress")
	assert.ElementsMatch(t, []string{s.Model.Host(), s.System.Host()}, Strings(traffic.Get("hosts.#.host")))
	assert.JSONEq(t, `[1,1]`, traffic.Get(`hosts.#(host=="`+s.System.Host()+`").[made,refused]`).Raw)
}

func TestARedirectIsNotFollowed(t *testing.T) {
	s, elsewhere := paying(t, "read"), NewSystem(t)
	s.System.Answer(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, http.StatusFound) })
	s.Await(s.Assign("clerk", work), "done")
	assert.Empty(t, elsewhere.Received())
}

func TestASecretGoesOnlyWhereAnAdminPutIt(t *testing.T) {
	t.Parallel()
	const secret = "s3cr3t/value+1"
	s := Start(t, Call("pay", `{"leak":"secret://erp"}`), Say("Finished."))
	s.Must(put, "/api/secrets/erp", Object{"value": secret + "\n"})
	s.Tool("pay", "delegate", Object{"headers": Object{"Authorization": "Bearer secret://erp"}})
	s.System.Answer(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, "you sent "+r.Header.Get("Authorization"))
	})
	s.Await(s.Assign("clerk", work), "done")
	assert.Equal(t, "Bearer "+secret, s.System.Received()[0].Header.Get("Authorization"))
	assert.Equal(t, []string{`{"leak":"secret://erp"}`}, s.System.Bodies())
	assert.Contains(t, s.Model.Turns()[1].Last(), "you sent Bearer [secret]")
	assert.NotContains(t, readEverything(s.SignIn("_superusers", OwnerEmail), "clerk"), secret)
	s.Stop()
	require.NoError(t, filepath.WalkDir(string(s.Home), func(path string, entry fs.DirEntry, err error) error {
		if data, readErr := os.ReadFile(path); readErr == nil {
			assert.NotContains(t, string(data), secret, path)
		}
		if info, _ := entry.Info(); filepath.Base(filepath.Dir(path)) == "keys" {
			assert.Equal(t, fs.FileMode(0o600), info.Mode(), path)
		}
		return err
	}))
}

func TestARestrictedTaskAsksBeforeReadingFromAnOutsideHost(t *testing.T) {
	s := paying(t, "read")
	restricted := Object{"body": "Look it up.", "classification": "restricted"}
	assert.Equal(t, "restricted", s.Decision(s.Assign("clerk", restricted)).Get("reasons.0.code").Str)
	assert.Empty(t, s.System.Received())
	s.Must(put, "/api/egress", Object{"own": []string{s.System.Host()}})
	s.Await(s.Assign("clerk", restricted), "done")
}

func TestAVendorsCloudIsRefusedUnlessMarkedRemote(t *testing.T) {
	t.Parallel()
	s := Start(t)
	// These are refused as they are saved, so nothing is ever connected to.
	for _, change := range []Object{{"model": "gpt-oss:120b-cloud"}, {"model": "glm:cloud"}, {"urls": []string{"https://api.openai.com/v1"}}} {
		assert.Contains(t, s.Do(put, "/api/models/default", change).Get("message").Str, "mark the connection as remote")
	}
	s.Model.Show(`{"remote_host":"https://cloud.example","capabilities":["completion","tools"]}`)
	assert.Contains(t, s.Await(s.Assign("clerk", work), "failed").Get("error").Str, "vendor's cloud")
	assert.Empty(t, s.Model.Turns())

	s.Must(put, "/api/models/default", Object{"remote": true})
	s.Await(s.Assign("clerk", work), "done")
	assert.Contains(t, s.Await(s.Assign("clerk", Object{"body": "x", "classification": "confidential"}), "failed").Get("error").Str, "may not receive")
	assert.Len(t, s.Model.Turns(), 1)
}

func TestSandboxedCodeReachesNothingOfTheSite(t *testing.T) {
	d := atDesk(t)
	d.do(Shell("echo " + planted + " > secret.txt"))
	search := fmt.Sprintf(`ls %[1]s; cat %[1]s/pb_data/data.db %[1]s/keys/*; cat ../*/secret.txt ../../*/work/secret.txt
		find / -path /usr -prune -o -path /proc -prune -o -path /opt/python -prune -o \( -name data.db -o -name '*.key' -o -name secret.txt \) -printf 'FOUND %%p\n'
		echo GET / > /dev/tcp/%[2]s && echo FOUND a listener`, d.Home, strings.Replace(d.System.Host(), ":", "/", 1))
	for _, result := range d.do(Shell(search), Python(fmt.Sprintf("import subprocess; subprocess.run(['bash', '-c', %q])", search))) {
		assert.NotRegexp(t, "(?m)^FOUND|SQLite|"+planted, result)
		assert.Contains(t, result, "data.db: No such file")
		assert.Contains(t, result, "Connection refused")
	}
	assert.Contains(t, d.do(SQL("FROM '" + d.System.URL + "/a.csv'"))[0], "httpfs")
	assert.Empty(t, d.System.Received())
}
