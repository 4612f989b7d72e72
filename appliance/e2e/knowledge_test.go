package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const kbTravel = "# Travel policy\n\n## Meals\n\nMeals on a trip are reimbursed up to 85 euros a day.\n\n## Hotels\n\nA hotel may cost 140 euros a night."

func TestKnowledgeFindsWhatWasUploaded(t *testing.T) {
	t.Parallel()
	s := Start(t)
	source := kbSource(s.Client, "Políticas da casa", nil)
	assert.Equal(t, []string{"upload", "company", "internal", "365", s.ID}, Strings(s.Get(source).Get("[kind,acl_mode,classification,review_days,owner]")))
	id := s.Must(post, source+"/documents", kbFile("Travel policy.md", kbTravel)).Get("id").Str
	kbAdd(s.Client, source, "Desligamento", "😀 A rescisa\u0303o é paga em dez dias.")
	kbAdd(s.Client, source, "True", "合同审批需要三天")
	kbAdd(s.Client, source, "Decoy", "同事合作，审计批评")
	kbAdd(s.Client, source, "Code", `Rates: C++ AND "quoted" words`)
	assert.EqualValues(t, 5, kbSettled(s.Client, source).Get("documents").Int())

	hit := kbSearch(s.Client, "what may a hotel cost?", "").Get("items.0")
	assert.Equal(t, []string{id, "Travel policy", "Travel policy › Hotels", "A hotel may cost 140 euros a night.", "/knowledge/documents/" + id, "false"},
		Strings(hit.Get("[document,title,heading,text,link,outdated]")))
	assert.WithinDuration(t, s.Now(), hit.Get("date").Time(), time.Hour)
	for words, title := range map[string]string{"rescisao": "Desligamento", "RESCISÃO": "Desligamento", "合同审批": "True", `+rates: "quoted AND -words`: "Code"} {
		assert.Equal(t, title, kbSearch(s.Client, words, "").Get("items.0.title").Str, words)
	}
	assert.JSONEq(t, `[[5,13]]`, kbSearch(s.Client, "rescis", "&typing=true&highlight=true").Get("items.0.marks").Raw)
	assert.Equal(t, kbTravel, s.Get(kbDocuments+id+"/file").Body)
	first := s.Get(kbDocuments + id + "/passages?limit=1")
	assert.Equal(t, []string{hit.Get("text").Str}, Strings(s.Get(kbDocuments+id+"/passages?after="+first.Get("next").Str).Get("items.#.text")))

	for message, body := range map[string]Object{
		"Travel policy.md has no text": kbFile("Travel policy.md", " \n"), "report.docx is damaged": kbFile("report.docx", "\x00\x01"),
		"not both": {"text": "a", "file_name": "a.txt"}, "send title and text": {"title": "Only"}, "file_name": kbFile("../a.txt", "a"),
		"is not base64": {"file_name": "a.txt", "content_base64": "!"}, "would not limit": {"text": "a", "readers": Object{"everyone": false}},
		"earlier day": {"text": "a", "date": "2999-01-01"},
	} {
		response := s.Do(post, source+"/documents", body)
		refused(t, 400, response)
		assert.Contains(t, response.Get("message").Str, message)
	}
	assert.Equal(t, []string{"Travel policy"}, kbTitles(s.Client, "hotel"), "a refusal loses nothing")

	again := s.Must(post, source+"/documents", kbFile("Travel policy.md", "A hostel may cost 40 euros."))
	assert.Equal(t, []string{id, "true"}, Strings(again.Get("[id,replaced]")))
	assert.Empty(t, kbTitles(s.Client, "hotel"))
	assert.Equal(t, kbAdd(s.Client, source, "Note", "Parking is free."), kbAdd(s.Client, source, "Note", "Parking is free."))
	kbAdd(s.Client, source, "Note", "Parking closes at ten.")
	kbAwaitTitles(s.Client, "parking hostel", "Note", "Note", "Travel policy")

	s.Must(del, source, nil)
	assert.Empty(t, kbTitles(s.Client, "parking hostel"))
	refused(t, 404, s.Do(get, kbDocuments+id, nil))
	Until(t, func() bool {
		return kbCount(t, s, "knowledge_passages")+kbCount(t, s, "knowledge_files")+kbCount(t, s, "knowledge_syncs") == 0
	},
		func() string { return "a deleted source's documents stayed" })
	log := s.Get("/api/audit?limit=1000").Body
	for _, action := range []string{"source.created", "source.deleted", "document.added", "document.changed", "document.removed"} {
		assert.Contains(t, log, "knowledge_"+action)
	}
	assert.NotContains(t, log, "Travel")
}

func kbCount(t *testing.T, s *Site, table string) (n int) {
	require.NoError(t, s.Inner.DB.App().DB().NewQuery("SELECT count(*) FROM "+table).Row(&n))
	return n
}

func TestKnowledgeCitationsKeepTheirNumbers(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	s.Await(s.Assign("clerk", work), "done")
	assert.NotContains(t, s.Model.Turns()[0].Raw, "search_knowledge", "there is nothing to search yet")

	source := kbSource(s.Client, "policies", nil)
	id := kbAdd(s.Client, source, "Travel policy", kbTravel, Object{"date": "2020-03-04"})
	kbSettled(s.Client, source)
	task := s.Assign("clerk", Object{"body": driver.Plan(kbAsk("hotel"), kbAsk("meals reimbursed"), kbAsk("submarine"))})
	results := s.Results(task)
	assert.Contains(t, results[0], "[1] Travel policy › Hotels (2020-03-04, /knowledge/documents/"+id+", OUTDATED")
	assert.Contains(t, results[1], "[2] Travel policy › Meals")
	assert.Contains(t, results[2], "has nothing on this")
	s.Restart()
	s.Continue(task, driver.Plan(kbAsk("euros")))
	last := s.Results(task)[3]
	assert.Contains(t, last, "[1] Travel policy › Hotels")
	assert.Contains(t, last, "[2] Travel policy › Meals")
	cited := s.Get(task + "/events").Get(`items.#(kind=="result").citations.0`)
	assert.Equal(t, []string{"1", id, "A hotel may cost 140 euros a night.", "true"}, Strings(cited.Get("[number,document,text,outdated]")))

	// A small window gets whole passages, and only those that it was shown can be cited.
	for i := range 5 {
		kbAdd(s.Client, source, fmt.Sprint("Fleet ", i), strings.Repeat("Trucks are serviced monthly. ", 60))
	}
	kbSettled(s.Client, source)
	s.Must(put, "/api/models/default", Object{"context": 4096})
	task = s.Assign("clerk", Object{"body": driver.Plan(kbAsk("trucks"))})
	shown := strings.Count(s.Results(task)[0], "] Fleet")
	assert.Less(t, shown, 5)
	assert.Equal(t, []string{fmt.Sprint(shown)}, s.Events(task, "result", "citations.#"))
	assert.Empty(t, s.Get(task+"/files").Get("items").Array())
}

func TestKnowledgeListsOutdatedDocumentsAndGaps(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	owner, ana := s.Add("keeper", "member"), s.Add("ana", "member", "finance")
	source := kbSource(s.Client, "policies", Object{"owner": "keeper@example.com", "review_days": 3})
	salaries := kbSource(s.Client, "salaries", Object{"teams": []string{"finance"}, "review_days": 0})
	old := kbAdd(owner, source, "Old", "Badges are blue.", Object{"date": "2020-01-01"})
	kbAdd(owner, source, "New", "Badges are green.")
	kbAdd(s.Client, salaries, "Bands", "Salary bands by grade.", Object{"date": "2020-01-01"})
	kbSettled(s.Client, source, salaries)
	stale := func(c *Client) []string { return Strings(c.Get("/api/knowledge/stale").Get("items.#.title")) }
	assert.Equal(t, []string{"Old"}, stale(owner))
	assert.Equal(t, []string{"Old"}, stale(s.Client))
	assert.Empty(t, stale(ana))
	assert.Equal(t, []string{"Old"}, Strings(kbSearch(ana, "badges", "").Get("items.#(outdated==true)#.title")))
	for _, filter := range []string{"&current=true", "&since=2020-01-02"} {
		assert.Equal(t, []string{"New"}, Strings(kbSearch(ana, "blue badges", filter+"&limit=1").Get("items.#.title")))
	}
	assert.Equal(t, []string{"Bands"}, Strings(kbSearch(ana, "badges salary", "&source=salaries").Get("items.#.title")))
	s.Advance(48 * time.Hour)
	owner.Must(post, kbDocuments+old+"/review", nil)
	s.Advance(48 * time.Hour)
	assert.Equal(t, []string{"New"}, stale(owner))

	kbSearch(ana, "parental leave", "")
	kbSearch(ana, "What is the parental leave?", "")
	kbSearch(ana, "half typed wor", "&typing=true")
	for _, task := range []Object{
		{"body": driver.Plan(kbAsk("parental leave length"), kbAsk("bicycle subsidy"))},
		{"body": driver.Plan(kbAsk("layoff in march"), kbAsk("salary bands"))},
		{"body": driver.Plan(kbAsk("merger target")), "classification": "confidential"},
		{"body": driver.Plan(kbAsk("my divorce")), "chat": true},
	} {
		ana.Await(ana.Assign("clerk", task), "done")
	}
	gaps := s.Get(kbGaps)
	assert.JSONEq(t, `[["parental leave length",3,false],["bicycle subsidy",1,false]]`, gaps.Get("items.#.[question,count,answered]").Raw)
	assert.JSONEq(t, `[["What is the parental leave?",2]]`, owner.Get(kbGaps).Get("items.#.[question,count]").Raw, "who cannot read the tasks")
	assert.Empty(t, ana.Get(kbGaps).Get("items").Array())
	kbAdd(owner, source, "Bicycles", "The bicycle subsidy is 20 euros.")
	kbSettled(s.Client, source)
	s.Must(del, kbGaps+"/"+gaps.Get("items.0.id").Str, nil)
	assert.JSONEq(t, `[["bicycle subsidy",true]]`, s.Get(kbGaps).Get("items.#.[question,answered]").Raw)
}

func TestPromiseKnowledgeSurvivesTheLossOfItsIndex(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dir, ana := filepath.Join(string(s.Home), "index"), s.Add("ana", "member")
	source := kbSource(s.Client, "mirror", Object{"acl_mode": "inherited"})
	everyone := Object{"readers": Object{"everyone": true}}
	deleted, revoked := kbAdd(s.Client, source, "Deleted", "Kiwi kiwi", everyone), kbAdd(s.Client, source, "Revoked", "Kiwi kiwi", everyone)
	kbAdd(s.Client, source, "Kept", "A kiwi among many other fruits", everyone)
	kbSettled(s.Client, source)
	s.Stop()
	before := t.TempDir()
	require.NoError(t, os.CopyFS(before, os.DirFS(dir)))
	s.Start()
	s.Must(del, kbDocuments+deleted, nil)
	s.Must(put, kbDocuments+revoked+"/readers", Object{"members": []string{s.ID}})

	// As after a crash, the index knows of neither. With the record of changes hidden, it cannot catch up.
	sql := func(statement string) {
		_, err := s.Inner.DB.App().DB().NewQuery(statement).Execute()
		require.NoError(t, err)
	}
	kbSettled(s.Client, source)
	sql(`UPDATE knowledge_changes SET seq = -seq WHERE seq > 3`)
	s.Stop()
	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.CopyFS(dir, os.DirFS(before)))
	s.Start()
	assert.Equal(t, []string{"Kept"}, Strings(kbSearch(ana, "kiwi", "&limit=1").Get("items.#.title")))
	sql(`UPDATE knowledge_changes SET seq = abs(seq)`)

	for name, harm := range map[string]func() error{
		"lost": func() error { return os.RemoveAll(dir) },
		"damaged": func() error {
			return filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error {
				if entry.IsDir() {
					return nil
				}
				return os.Truncate(path, 20)
			})
		},
	} {
		s.Stop()
		require.NoError(t, harm())
		s.Start()
		kbSettled(s.Client, source)
		assert.Equal(t, []string{"Kept"}, kbTitles(ana, "kiwi"), name)
		assert.Equal(t, []string{"Revoked", "Kept"}, kbTitles(s.Client, "kiwi"), name)
	}
}

func TestPromiseKnowledgeMendsItsIndexWhileItRuns(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Model.Embed(Meanings("holiday vacation"))
	s.Must(put, "/api/models/default", Object{"embedding_model": "meanings"})
	dir, source := filepath.Join(string(s.Home), "index"), kbSource(s.Client, "handbook", nil)
	kbAdd(s.Client, source, "Leave", "Holiday holiday")
	each := func(pattern string, harm func(path string) error) func() {
		return func() {
			files, _ := filepath.Glob(filepath.Join(dir, pattern))
			require.NotEmpty(t, files)
			for _, file := range files {
				require.NoError(t, harm(file))
			}
		}
	}
	cut := func(path string) error { return os.Truncate(path, 0) }
	for _, harm := range []func(){each("words/*.zap", cut), each("*", os.RemoveAll), each("vectors", cut)} {
		kbAwait(s.Client, source, map[string]string{"pending": "0", "unembedded": "0"})
		kbAwaitTitles(s.Client, "vacation", "Leave")
		harm()
		found := kbSearch(s.Client, "holiday", "")
		assert.True(t, found.Get("rebuilding").Bool() || found.Get("items.#").Int() == 1, found.Body)
		kbAwaitTitles(s.Client, "vacation", "Leave")
	}
}

func TestPromiseKnowledgeWaitsForItsEmbeddingModel(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	s.Model.Embed(func(string) []float32 { return nil })
	s.Must(put, "/api/models/default", Object{"embedding_model": "meanings", "max_classification": "internal"})
	open, secret := kbSource(s.Client, "open", nil), kbSource(s.Client, "secret", Object{"classification": "confidential"})
	kbAdd(s.Client, open, "Holiday", "Holiday holiday")
	kbAdd(s.Client, secret, "Merger", "The holiday merger codename")
	kbSettled(s.Client, open, secret)
	Until(t, func() bool { return s.Get(open).Get("embedding_error").Str != "" }, func() string { return s.Get(open).Body })
	assert.EqualValues(t, 1, s.Get(open).Get("unembedded").Int())
	assert.Equal(t, []string{"Holiday", "Merger"}, kbTitles(s.Client, "holiday"), "keywords work alone")

	s.Model.Embed(Meanings("holiday vacation"))
	kbAwaitTitles(s.Client, "vacation", "Holiday")
	task := s.Assign("clerk", Object{"body": driver.Plan(kbAsk("holiday"))})
	result := s.Results(task)[0]
	assert.Contains(t, result, "[1] Holiday")
	assert.Contains(t, result, "Some sources were not searched")
	assert.NotContains(t, result+strings.Join(s.Model.Embedded(), " "), "codename")

	s.Stop()
	require.NoError(t, os.RemoveAll(filepath.Join(string(s.Home), "index")))
	sent := len(s.Model.Embedded())
	s.Start()
	kbAwaitTitles(s.Client, "vacation", "Holiday")
	assert.NotContains(t, strings.Join(s.Model.Embedded()[sent:], " "), "Holiday", "vectors come back from the database")

	s.Must(put, "/api/models/default", Object{"max_classification": "confidential"})
	kbAwaitTitles(s.Client, "vacation", "Holiday", "Merger")
	task = s.Assign("clerk", Object{"body": driver.Plan(kbAsk("merger codename"))})
	assert.Contains(t, s.Results(task)[0], "[1] Merger")
	assert.Equal(t, "confidential", s.Get(task).Get("classification").Str)
}
