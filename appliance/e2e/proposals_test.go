package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	"deskhand/app/formats"
	. "deskhand/appliance/harness"
)

const proposedTerms = "Pay within thirty days.\r\nDeliver by road.\r\nThe fee is 100.\r\n"

// proposing is a call that replaces passages, given in pairs of before and after.
func proposing(document string, pairs ...string) Use {
	changes := []Object{}
	for pair := range slices.Chunk(pairs, 2) {
		changes = append(changes, Object{"before": pair[0], "after": pair[1]})
	}
	return Use{Tool: "propose_document_change", Arguments: Object{"document": document, "changes": changes}}
}

func proposeInTerms(c *Client, d *Driver, more ...Object) string {
	task := Object{
		"body": d.Plan(proposing("file:terms.txt", "thirty days", "sixty days", "by road", "by sea", "100", "120")), "files": []Object{Attach("terms.txt", proposedTerms)},
	}
	for _, fields := range more {
		maps.Copy(task, fields)
	}
	return c.Assign("clerk", task)
}

// wordFileOf is a DOCX with a paragraph for each line.
func wordFileOf(t testing.TB, lines ...string) string {
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types/>`},
		{"_rels/.rels", `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/document.xml", `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t>` +
			strings.Join(lines, `</w:t></w:r></w:p><w:p><w:r><w:t>`) + `</w:t></w:r></w:p></w:body></w:document>`},
	} {
		to, err := packed.Create(part[0])
		require.NoError(t, err)
		io.WriteString(to, part[1])
	}
	require.NoError(t, packed.Close())
	return out.String()
}

func TestPromiseOnlyTheAcceptedPassagesAreApplied(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(patch, "/api/employees/clerk", Object{"level": "senior"}) // who otherwise writes unasked
	driver := Drive(s.Model)
	task := proposeInTerms(s.Client, driver)
	asked := s.Decision(task)
	assert.JSONEq(t, `{"lead":"Pay within ","trail":".","places":1,"spans":[{"kind":"removed","text":"thirty"},{"kind":"added","text":"sixty"},{"kind":"kept","text":" days"}]}`,
		asked.Get("effect.content.passages.0").Raw)
	assert.Equal(t, proposedTerms, s.Get(task+"/files/terms.txt").Body)

	edit := func(document string, pairs ...string) Response {
		return s.Decide(asked, "edit", Object{"arguments": proposing(document, pairs...).Arguments})
	}
	refused(t, 400, edit("file:terms.txt"))
	refused(t, 400, edit("file:terms.txt", "Deliver", "Send"))
	refused(t, 400, edit("kb:1", "100", "110"))
	ok(t, edit("file:terms.txt", "thirty days", "forty days,\nnet", "100", "120"))
	refused(t, 409, s.Decide(asked, "approve"))
	assert.Contains(t, s.Results(task)[0], "Applied to terms.txt")
	assert.Equal(t, "Pay within forty days,\r\nnet.\r\nDeliver by road.\r\nThe fee is 120.\r\n", s.Get(task+"/files/terms.txt").Body)
	assert.Equal(t, proposedTerms, s.Get(task+"/files/terms.txt?version=1").Body)
	log := s.Get("/api/audit?limit=1000").Body
	assert.Contains(t, log, "proposal.applied")
	assert.NotContains(t, log, "forty")

	untouched := func(task, outcome string) {
		t.Helper()
		s.Await(task, "done")
		assert.Equal(t, []string{outcome}, s.Events(task, "result", "outcome"))
		assert.EqualValues(t, 1, s.Get(task+"/files").Get("items.0.version").Int())
	}
	rejected := proposeInTerms(s.Client, driver)
	ok(t, s.Decide(s.Decision(rejected), "reject"))
	untouched(rejected, "rejected")
	untouched(proposeInTerms(s.Client, driver, Object{"mode": "copilot"}), "denied")
	untouched(proposeInTerms(s.Client, driver, Object{"mode": "shadow"}), "simulated")
	untouched(proposeInTerms(s.Client, driver, Object{"body": driver.Plan(proposing("terms.txt", "ninety days", "x"))}), "invalid")
	rules(s, Object{"action_type": "write_internal", "mode": "never"})
	untouched(proposeInTerms(s.Client, driver), "denied")
}

func TestNothingIsAppliedToADocumentThatChanged(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	task := proposeInTerms(s.Client, driver)
	asked := s.Decision(task)
	s.Continue(task, "Here is a newer one.", Attach("terms.txt", proposedTerms+"More."))
	refused(t, 409, s.Decide(asked, "edit", Object{"arguments": proposing("file:terms.txt", "100", "120").Arguments}))
	ok(t, s.Decide(asked, "approve"))
	assert.Contains(t, s.Results(task)[0], "changed after the proposal")
	assert.Equal(t, proposedTerms+"More.", s.Get(task+"/files/terms.txt").Body)

	source := kbSource(s.Client, "handbook", Object{})
	id := kbAdd(s.Client, source, "Travel", "# Travel\n\nBook early.\n\n## Meals\n\nThe limit is 50 a day.")
	first := s.Assign("clerk", Object{"body": driver.Plan(proposing("kb:"+id, "is 50", "is 80"))})
	second := s.Assign("clerk", Object{"body": driver.Plan(proposing("/knowledge/documents/"+id, "early", "late"))})
	late := s.Decision(second)
	ok(t, s.Decide(s.Decision(first), "approve"))
	s.Await(first, "done")
	ok(t, s.Decide(late, "approve"))
	assert.Contains(t, s.Results(second)[0], "changed after the proposal")
	assert.Equal(t, `[["Travel","Book early."],["Travel › Meals","The limit is 80 a day."]]`, s.Get(kbDocuments+id+"/passages").Get("items.#.[heading,text]").Raw)

	dir := t.TempDir()
	kbWrite(t, dir, "rules.txt", "Book early.")
	copied := kbSource(s.Client, "share", Object{"kind": "folder", "config": Object{"path": dir}})
	Until(t, func() bool { id = s.Get(copied + "/documents").Get("items.0.id").Str; return id != "" }, func() string { return s.Get(copied).Body })
	assert.Contains(t, s.Results(s.Assign("clerk", Object{"body": driver.Plan(proposing("kb:"+id, "early", "late"))}))[0], "which is only read")
}

func TestPromiseADocumentIsChangedOnlyByWhoLooksAfterIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	kim, keeper, lee := s.Add("kim", "member", "finance"), s.Add("keeper", "member", "finance"), s.Add("lee", "member", "finance")
	source := kbSource(s.Client, "contracts", Object{"owner": keeper.ID})
	id := s.Must(post, source+"/documents", kbFile("lease.docx", wordFileOf(t, "The rent is due in March.", "Pets are barred."))).Get("id").Str
	task := kim.Assign("clerk", Object{"body": driver.Plan(proposing("kb:"+id, "in March", "in August"))})
	asked := kim.Decision(task)
	assert.Equal(t, `[["`+keeper.ID+`"],true,"contracts"]`, asked.Get("[waiting_for,effect.content.tracked,effect.content.source,effect.content.wider]").Raw)
	refused(t, 403, kim.Decide(asked, "approve"))
	assert.Equal(t, asked.Get("id").Str, keeper.Get("/api/decisions?mine=true").Get("items.0.id").Str)
	ok(t, keeper.Decide(asked, "approve"))
	kim.Await(task, "done")
	kbAwaitTitles(kim, "August", "lease")
	parts, err := formats.Unzip([]byte(kim.Get(kbDocuments + id + "/file").Body))
	require.NoError(t, err)
	assert.Regexp(t, `<w:del [^>]*w:author="keeper".*March.*<w:ins [^>]*w:author="keeper".*August`, string(parts[2].Data))

	// A rule's approver is not enough, and is not passed over either.
	rules(s, Object{"action_type": "write_internal", "mode": "approve", "approver": lee.ID})
	task = kim.Assign("clerk", Object{"body": driver.Plan(proposing("kb:"+id, "barred", "welcome"))})
	ok(t, lee.Decide(kim.Decision(task), "approve"))
	asked = kim.Decision(task)
	assert.NotContains(t, kim.Get(kbDocuments+id+"/passages").Body, "welcome")
	ok(t, keeper.Decide(asked, "approve"))
	assert.Contains(t, kim.Results(task)[0], "as lee, keeper approved")
}

func TestPromiseAProposalShowsNothingToWhoMayNotReadIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	s.Must(post, "/api/teams", Object{"slug": "legal"})
	kim, lawyer := s.Add("kim", "member", "finance"), s.Add("lawyer", "member", "finance", "legal")
	secret := kbAdd(s.Client, kbSource(s.Client, "cases", Object{"teams": []string{"legal"}}), "Case", "We settle for 9 million.")
	open := kbAdd(s.Client, kbSource(s.Client, "news", Object{"owner": lawyer.ID}), "News", "Nothing is new.")
	settle := proposing("kb:"+secret, "settle", "pay")
	assert.Contains(t, kim.Results(kim.Assign("clerk", Object{"body": driver.Plan(settle)}))[0], "no such document")

	task := lawyer.Assign("clerk", Object{"body": driver.Plan(settle, proposing("kb:"+open, "Nothing", "9 million"))})
	asked := lawyer.Decision(task)
	assert.False(t, asked.Get("effect.content.wider").Bool())
	refused(t, 404, kim.Do(get, "/api/decisions/"+asked.Get("id").Str, nil))
	refused(t, 403, kim.Do(get, task+"/events", nil))
	ok(t, s.Decide(asked, "approve"))
	assert.True(t, lawyer.Decision(task).Get("effect.content.wider").Bool())

	// A task that is restricted while its proposal waits is asked about again, with the warning.
	task = lawyer.Assign("clerk", Object{"body": driver.Plan(proposing("kb:"+open, "new", "old"))})
	asked = lawyer.Decision(task)
	s.Must(put, task+"/classification", Object{"classification": "confidential"})
	ok(t, lawyer.Decide(asked, "approve"))
	assert.True(t, lawyer.Decision(task).Get("effect.content.wider").Bool())
	assert.Contains(t, s.Get(kbDocuments+open+"/passages").Body, "Nothing is new.")
}

// The database is left as a kill leaves it: with the intent, and nothing after.
func TestPromiseAProposalThatIsCutShortAppliesOnce(t *testing.T) {
	t.Parallel()
	s := Start(t)
	exec := func(query string) {
		require.NoError(t, s.Inner.DB.Write(func(tx *store.Tx) error { return tx.Exec(query) }))
	}
	driver := Drive(s.Model)
	id := kbAdd(s.Client, kbSource(s.Client, "handbook", Object{}), "Travel", "Book early.")
	tasks := []string{proposeInTerms(s.Client, driver), s.Assign("clerk", Object{"body": driver.Plan(proposing("kb:"+id, "early", "very early"))})}
	exec(`CREATE TRIGGER cut BEFORE INSERT ON journal WHEN new.entry ->> 'kind' IN ('result', 'unsent') BEGIN SELECT raise(ABORT, 'cut short'); END`)
	for _, task := range tasks {
		ok(t, s.Decide(s.Decision(task), "approve"))
		Until(t, func() bool { return len(s.Events(task, "intent", "tool")) > 0 }, func() string { return s.Get(task + "/events").Body })
	}
	s.Stop()
	s.Prepare = func() { exec(`DROP TRIGGER cut`) }
	s.Start()
	for _, task := range tasks {
		assert.Contains(t, s.Results(task)[0], "Applied")
		assert.Len(t, s.Events(task, "asked", "tool"), 1)
	}
	assert.EqualValues(t, 2, s.Get(tasks[0]+"/files").Get("items.0.version").Int())
	assert.Equal(t, `["Book very early."]`, s.Get(kbDocuments+id+"/passages").Get("items.#.text").Raw)
}
