package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/mod/sumdb/note"

	"deskhand/app/formats"
	"deskhand/app/oversight/evidence"
	. "deskhand/appliance/harness"
)

func (c *company) evidenceRows() []row {
	return []row{
		{route: "GET /api/tasks/{id}/evidence", may: seers, at: number(c.task)},
		{route: "GET /api/tasks/{id}/evidence", may: admins + "maintainer teammate", at: "2"},
	}
}

// unpacked is an evidence pack's members, by name.
type unpacked map[string]string

func unpack(t testing.TB, pack string) unpacked {
	files, err := formats.Unzip([]byte(pack))
	require.NoError(t, err)
	members := unpacked{}
	for _, f := range files {
		members[f.Name] = string(f.Data)
	}
	return members
}

// zipped packs the members again, and then whatever more adds.
func (u unpacked) zipped(more ...func(*zip.Writer)) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	w.Create("files/")
	for name, content := range u {
		member, _ := w.Create(name)
		io.WriteString(member, content)
	}
	for _, add := range more {
		add(w)
	}
	w.Close()
	return out.String()
}

func (u unpacked) editLines(edit func([]string) []string, names ...string) {
	for _, name := range names {
		u[name] = strings.Join(edit(slices.Collect(strings.Lines(u[name]))), "")
	}
}

func auditKey(s *Site) string { return filepath.Join(string(s.Home), "keys", "audit.pub") }

// checkPack runs the command where there is no home.
func checkPack(t testing.TB, pack string, flags ...string) (string, error) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "pack.zip"), []byte(pack), 0o600))
	output, err := Command(t, append([]string{"audit", "verify", filepath.Join(folder, "pack.zip"), "--home", filepath.Join(folder, "none")}, flags...)...).CombinedOutput()
	return string(output), err
}

// packChecker is the same check without a process for each pack.
func packChecker(s *Site) func(pack string) error {
	key, err := note.NewVerifier(s.Get("/api/audit/verify").Get("public_key").Str)
	require.NoError(s.T, err)
	return func(pack string) error {
		_, err := evidence.Verify(strings.NewReader(pack), int64(len(pack)), evidence.Keys{Site: key})
		return err
	}
}

// withEvidence runs an approved task with two versions of a file, between the steps of another task.
func withEvidence(t *testing.T) (s *Site, task string) {
	s = paying(t, "write_internal")
	other := s.Assign("clerk", Object{"body": planted, "files": []Object{Attach(planted, planted)}})
	task = s.Assign("clerk", Object{"body": "Pay <script>Acme</script>\x1b[2J", "files": []Object{Attach("fatura é.txt", "100"), Attach("order.txt", "PO 7")}})
	decision := s.Decision(task)
	ok(t, s.Decide(s.Decision(other), "approve", Object{"note": planted}))
	ok(t, s.Decide(decision, "approve", Object{"note": "Matches the order."}))
	s.Await(task, "done")
	s.Must(post, task+"/messages", Object{"text": "Corrected.", "files": []Object{Attach("fatura é.txt", "101")}})
	s.Await(task, "done")
	s.Await(other, "done")
	return s, task
}

func TestPromiseAnEvidencePackVerifiesElsewhereAndHoldsOneTask(t *testing.T) {
	s, task := withEvidence(t)
	reader, before := s.Add("reader", "member", "finance"), s.Get(task).Body
	pack := reader.Get(task + "/evidence").Body
	assert.JSONEq(t, `["task.exported","task/2","`+reader.ID+`"]`, s.Get("/api/audit").Get("items.0.[action,subject,actor]").Raw)
	assert.Equal(t, before, s.Get(task).Body)

	members := unpack(t, pack)
	assert.NotContains(t, fmt.Sprint(members), planted)
	assert.Equal(t, []string{"task/2"}, slices.Compact(Strings(gjson.Get(members["proof/audit.jsonl"], "..#.subject"))))
	assert.Equal(t, []string{"100", "101"}, []string{members["files/v1/fatura é.txt"], members["files/v2/fatura é.txt"]})
	assert.Equal(t, Strings(s.Get(task+"/events").Get("items.#.kind")), Strings(gjson.Get(members["journal.jsonl"], "..#.kind")))
	assert.Equal(t, "Matches the order.", gjson.Get(members["decisions.json"], "0.votes.0.note").Str)
	assert.Contains(t, members["summary.html"], "Matches the order.")
	assert.NotContains(t, members["summary.html"], "<script>")

	key := s.Get("/api/audit/verify").Get("public_key").Str
	fromWindows := filepath.Join(t.TempDir(), "key.txt")
	require.NoError(t, os.WriteFile(fromWindows, []byte("\uFEFF"+key+"\r\n"), 0o600))
	for _, given := range []string{key, auditKey(s), fromWindows} {
		output, err := checkPack(t, pack, "--site-key", given)
		require.NoError(t, err, output)
		for _, said := range []string{"The pack is intact: task 2", "Files: 3", ModelDigest, `Decision `, "Approved by", s.ID, "No hub has witnessed", "does not prove"} {
			assert.Contains(t, output, said)
		}
		assert.NotContains(t, output, "\x1b")
	}

	_, impostor, err := note.GenerateKey(rand.Reader, strings.Split(key, "+")[0])
	require.NoError(t, err)
	for want, flags := range map[string][]string{
		"give the site's public key":   nil,
		"not the site's key":           {"--site-key", impostor},
		"--site-key must be a public":  {"--site-key", "nonsense"},
		"--hub-key must be a public":   {"--site-key", key, "--hub-key", ""},
		"it holds no receipt of a hub": {"--site-key", key, "--hub-key", impostor},
	} {
		output, err := checkPack(t, pack, flags...)
		require.Error(t, err, want)
		assert.Contains(t, output, want)
	}
}

func TestVerifyNamesAnyTamperingWithAPack(t *testing.T) {
	s, task := withEvidence(t)
	check, whole, another := packChecker(s), unpack(t, s.Get(task+"/evidence").Body), unpack(t, s.Get("/api/tasks/1/evidence").Body)
	require.NoError(t, check(whole.zipped()))
	const journal, leaves, proofs = "journal.jsonl", "proof/audit.jsonl", "proof/inclusion.jsonl"
	replace := func(name, old, with string) func(unpacked) {
		return func(u unpacked) { u[name] = strings.Replace(u[name], old, with, 1) }
	}
	lines := func(edit func([]string) []string, names ...string) func(unpacked) {
		return func(u unpacked) { u.editLines(edit, names...) }
	}
	drop := func(l []string) []string { return slices.Delete(l, 2, 3) }
	swap := func(l []string) []string { l[2], l[3] = l[3], l[2]; return l }
	cut := func(l []string) []string { return l[:len(l)-1] }
	for _, c := range []struct {
		edit func(unpacked)
		want string
	}{
		{replace(journal, `"100"`, `"900"`), "line 2 of the journal was changed"},
		{replace(journal, ModelDigest, "0"), "line 2 of the journal was changed"},
		{lines(drop, journal), "entry 4 where entry 3 belongs"},
		{lines(swap, journal), "entry 4 where entry 3 belongs"},
		{lines(func(l []string) []string { return append(l, l[1]) }, journal), "entry 2 where"},
		{func(u unpacked) { u[journal] += another[journal] }, "changed or added"},
		{lines(cut, journal), "the journal's end was cut off"},
		{lines(cut, journal, leaves, proofs), "the entry of the export itself is not last"},
		{lines(drop, leaves, proofs), "one was dropped, added or moved"},
		{lines(swap, leaves, proofs), "one was dropped, added or moved"},
		{lines(swap, proofs), "line 3 of proof/audit.jsonl is not in the log"},
		{replace(leaves, s.ID, "someoneelse0000"), "line 1 of proof/audit.jsonl is not in the log"},
		{replace("proof/checkpoint.txt", "\n", "\n1"), "does not carry the signature"},
		{replace("proof/manifest.json", `"entries":`, `"entries":1`), "not the one that the site recorded"},
		{replace("summary.html", "Matches", "Breaks"), `"summary.html" was changed`},
		{replace("decisions.json", "approve", "reject"), `"decisions.json" was changed`},
		{replace("files/v1/order.txt", "7", "8"), `"files/v1/order.txt" was changed`},
		{replace("files/v1/order.txt", "7", "77"), `"files/v1/order.txt" was changed`},
		{func(u unpacked) { u["files/v1/fatura é.txt"], u["files/v2/fatura é.txt"] = "101", "100" }, "was changed"},
		{func(u unpacked) { u["files/v1/more.txt"] = "" }, `"files/v1/more.txt" was added`},
		{func(u unpacked) { u["proof/receipt.txt"] = u["proof/checkpoint.txt"] }, `"proof/receipt.txt" was added`},
	} {
		changed := maps.Clone(whole)
		c.edit(changed)
		assert.ErrorContains(t, check(changed.zipped()), c.want)
	}
	assert.ErrorContains(t, check(whole.zipped(func(w *zip.Writer) { w.Create("summary.html") })), "twice")
	assert.ErrorContains(t, check(whole.zipped(func(w *zip.Writer) {
		w.CreateRaw(&zip.FileHeader{Name: "huge", Method: zip.Deflate, UncompressedSize64: 1 << 63})
	})), "larger than any evidence pack")
	pack := whole.zipped()
	for _, damaged := range []string{"", "text", pack[:len(pack)/2]} {
		assert.ErrorContains(t, check(damaged), "not a whole ZIP file")
	}

	random := mathrand.New(mathrand.NewPCG(5, 5))
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		changed := maps.Clone(whole)
		delete(changed, name)
		assert.ErrorContains(t, check(changed.zipped()), "is missing", name)
		for range 15 {
			content := []byte(whole[name])
			content[random.IntN(len(content))] ^= 0x80
			changed[name] = string(content)
			assert.Error(t, check(changed.zipped()), name)
		}
	}
}

func TestTheSummaryShowsTheCallThatAnEditApproved(t *testing.T) {
	s := paying(t, "write_internal")
	task := s.Assign("clerk", work)
	ok(t, s.Decide(s.Decision(task), "approve", Object{"arguments": Object{"amount": "90"}}))
	s.Await(task, "done")
	s.Must(put, "/api/site", Object{"language": "pt-BR"})
	assert.Contains(t, unpack(t, s.Get(task+"/evidence").Body)["summary.html"], "Editada para {&#34;amount&#34;:&#34;90&#34;}")
}

func TestARunningTaskExportsWhole(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Tool("look", "read")
	s.Model.Script(func(turn *Turn) { Call("look", fmt.Sprintf(`{"page":%d}`, len(s.Model.Turns())))(turn) })
	check, task := packChecker(s), s.Assign("clerk", work)
	for range 15 {
		require.NoError(t, check(s.Get(task+"/evidence").Body))
	}
}

func TestASiteGivesNoEvidenceOfWhatWasAlteredInItsStore(t *testing.T) {
	s, task := withEvidence(t)
	tamper(t, s.Home, `UPDATE journal SET entry = replace(entry, '"100"', '"900"') WHERE task = 1`)
	refused(t, 409, s.Do(get, "/api/tasks/1/evidence", nil))
	blobs, _ := filepath.Glob(filepath.Join(string(s.Home), "pb_data", "task_files", "*", "*"))
	for _, blob := range blobs {
		require.NoError(t, os.WriteFile(blob, []byte("999"), 0o600))
	}
	_, err := s.Try(get, task+"/evidence", nil)
	require.Error(t, err, "the download is broken off")
}

func TestATurnNamesTheDigestOfItsOwnModelOrNone(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for model, want := range map[string][]string{"Scripted:latest": {ModelDigest}, "scripted:other": {}} {
		s.Must(put, "/api/models/default", Object{"model": model})
		task := s.Assign("clerk", work)
		s.Await(task, "done")
		assert.Equal(t, want, s.Events(task, "turn", "model_digest"))
	}
}
