package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	. "deskhand/appliance/harness"
)

const billSchema = `{"name": "bill", "title": "Bill", "team": "finance", "fields": [
	{"name": "number", "label": "Invoice number", "required": true}, {"name": "seller_cnpj", "label": "Seller CNPJ", "type": "cnpj"},
	{"name": "note", "label": "Note"}, {"name": "total", "label": "Total", "type": "money", "required": true}],
	"lines": [{"name": "item", "label": "Item"}, {"name": "amount", "label": "Amount", "type": "money"}],
	"checks": [{"label": "The lines add up", "formula": "sum(amount) == total"}]}`

const sellersCNPJ = "11.222.333/0001-81"

// billText is a document for billSchema. billReader takes the deposit for the total of one whose note says "tricky".
func billText(number, note string) string {
	return "Seller: Alfa Ltda\nCNPJ " + sellersCNPJ + "\nInvoice number: " + number + "\nNote: " + note +
		"\n\nItem      Amount\nBolts   1.200,00\nNuts       34,50\n\nDeposit   100,00\nTotal   1.234,50\n"
}

// billReader answers extraction's questions, and leaves any other turn to a script.
func billReader(other Reply) Reply {
	return func(t *Turn) {
		if !bytes.Contains(t.Format, []byte(`"snippet"`)) {
			other(t)
			return
		}
		claims := Object{}
		for name, label := range map[string]string{"number": "Invoice number: ", "seller_cnpj": "CNPJ ", "note": "Note: ", "total": `Total \| `} {
			if name == "total" && strings.Contains(t.Last(), "tricky") {
				label = `Deposit \| `
			}
			if found := regexp.MustCompile(`(?m)^` + label + `(.+)`).FindStringSubmatch(t.Last()); found != nil {
				claims[name] = Object{"snippet": found[0], "value": found[1], "confidence": 1}
			}
		}
		reply, _ := json.Marshal(Object{"fields": claims, "lines_confidence": 1, "lines": []Object{{"item": "Bolts", "amount": "1.200,00"}, {"item": "Nuts", "amount": "34,50"}}})
		Say(string(reply))(t)
	}
}

func extracting(t *testing.T, script ...Reply) *Site {
	s := Start(t)
	s.Model.Script(billReader(Steps(append(script, Say("Done."))...)))
	s.Must(put, "/api/extraction/schemas", billSchema)
	return s
}

func startBatch(c *Client, more Object, files ...Object) (batch, task string) {
	body := Object{"schema": "bill", "files": append([]Object{}, files...)}
	for name, value := range more {
		body[name] = value
	}
	id := c.Must(post, "/api/employees/clerk/batch", body).Get("id").Str
	return "/api/batches/" + id, "/api/tasks/" + id
}

func batchTasks(c *Client, batch string) (tasks []string) {
	for _, id := range Strings(c.Get(batch + "/documents").Get("items.#.task")) {
		tasks = append(tasks, "/api/tasks/"+id)
	}
	return tasks
}

func awaitBatch(c *Client, batch string, states ...string) {
	c.T.Helper()
	now := func() string { return fmt.Sprint(Strings(c.Get(batch + "/documents").Get("items.#.state"))) }
	Until(c.T, func() bool { return now() == fmt.Sprint(states) }, now)
}

func awaitConsolidated(c *Client, task, text string) (csv string) {
	c.T.Helper()
	Until(c.T, func() bool {
		csv = c.Do(get, task+"/files/bill-consolidated.csv", nil).Body
		return strings.Contains(csv, text)
	}, func() string { return csv + c.Get(task+"/events").Body })
	return csv
}

func TestSchemasAreTheirTeamsDevelopersToEdit(t *testing.T) {
	t.Parallel()
	const path = "/api/extraction/schemas"
	s := extracting(t)
	developer := s.Add("developer", "member")
	s.Must(post, "/api/teams", Object{"slug": "sales"})
	s.Must(put, "/api/teams/finance/members/"+developer.ID, Object{"role": "developer"})
	shown := developer.Get(path + "/bill")
	assert.Equal(t, shown.Body, developer.Must(put, path, shown.Body).Body)
	assert.InDelta(t, 0.95, developer.Must(put, path, Object{"name": "bill", "min_confidence": 0.95}).Get("min_confidence").Num, 0)
	refused(t, 403, developer.Do(put, path, Object{"name": "bill", "team": "sales"}))
	refused(t, 403, developer.Do(put, path, Object{"name": "mine", "fields": []Object{{"name": "a"}}}))
	assert.Contains(t, s.Do(put, path, Object{"name": "bill", "checks": []Object{{"formula": "sum(amount == total"}}}).Get("data").Raw, "checks[0].formula")
	developer.Must(del, path+"/bill", nil)
	assert.Empty(t, s.Get(path).Get("items").Array())
	refused(t, 400, s.Do(post, "/api/employees/clerk/batch", Object{"schema": "bill", "files": []Object{Attach("a.txt", "a")}}))
	assert.False(t, developer.Must(put, path, Object{"name": "bill"}).Get("archived").Bool())
}

func TestPromiseADoubtfulFieldWaitsForAPersonThroughARestart(t *testing.T) {
	t.Parallel()
	s := extracting(t, Call("extract_fields", `{"file": "março.txt", "schema": "Bill"}`), Call("export_extractions", `{"schema": "bill"}`))
	s.Must(put, "/api/site", Object{"language": "pt-BR"})
	task := s.Assign("clerk", Object{"body": "Extract it.", "files": []Object{Attach("março.txt", billText("77", "tricky"))}})
	check := s.Decision(task)
	assert.Equal(t, `["field_check",["total","item"]]`, check.Get("[kind,arguments.doubtful]").Raw, "with no sum to rule it out, the deposit could be a missed row")
	assert.Equal(t, `["100.00","mislabelled","1234.50"]`, s.Get(task+"/extractions").Get("items.0.fields.total.[value,doubt,others.0.value]").Raw)
	s.Restart()
	correct := func(values Object) Response {
		return s.Decide(check, "approve", Object{"arguments": Object{"values": values}})
	}
	assert.Contains(t, correct(Object{"total": "1.234,50"}).Get("data").Raw, "arguments.values.total")
	assert.Contains(t, correct(Object{"total": "1234.5", "seller_cnpj": "11.222.333/0001-82"}).Body, "check digits")
	assert.Contains(t, correct(Object{"total": "1234"}).Body, "The lines add up")
	ok(t, correct(Object{"total": "1234.50"}))
	refused(t, 409, correct(Object{"total": "1234.50"}))
	assert.Contains(t, s.Results(task)[0], "- Total: 1234.50")
	assert.Equal(t, `["checked","100.00","Total 1.234,50"]`, s.Get(task+"/extractions").Get("items.0.[status,fields.total.corrected_from,fields.total.snippet]").Raw)
	assert.Equal(t, "1234.50", s.Get(task+"/files/extracao-março.json").Get("documents.0.fields.total.value").Str)
	assert.Contains(t, s.Get(task+"/files/bill-consolidado.csv").Body, "março.txt,1,Conferido por uma pessoa,,77,"+sellersCNPJ+",tricky,1234.50")
	assert.Len(t, s.Events(task, "consulted", "model"), 1)
	log := s.Get("/api/audit?limit=1000").Body
	assert.Contains(t, log, "doubtful=3 corrected=1", "the total and two items")
	assert.NotContains(t, log, "tricky")
}

func TestABatchIsConsolidatedWhateverBecomesOfItsFiles(t *testing.T) {
	t.Parallel()
	s := extracting(t)
	files := []Object{
		Attach("a.txt", billText("1", "=1+1")), Attach("empty.txt", ""), Attach("b.txt", billText("2", "tricky")),
		Attach("copy.txt", billText("0001", "sent again")), Attach("c.txt", billText("3", "tricky")),
		Attach("scan.txt", billText("4", "tricky")+"\f"+billText("5", "tricky")),
	}
	batch, task := startBatch(s.Client, Object{"dedupe_key": "march"}, files...)
	again, _ := startBatch(s.Client, Object{"dedupe_key": "march"}, files...)
	assert.Equal(t, batch, again)
	s.Await(task, "done")
	csv, tasks := s.Get(task+"/files/bill-consolidated.csv").Body, batchTasks(s.Client, batch)
	assert.Contains(t, csv, "a.txt,1,Passed every check,,1,"+sellersCNPJ+",'=1+1,1234.50,")
	assert.Contains(t, csv, "empty.txt,,Failed,")
	assert.Contains(t, csv, "b.txt,1,Still being checked,,2,"+sellersCNPJ+`,tricky,,"Total, Item",`)
	assert.Contains(t, csv, "copy.txt,1,Passed every check,a.txt (task "+number(tasks[0])+"),0001")
	assert.Contains(t, csv, "scan.txt,2,Still being checked,,5,")
	assert.JSONEq(t, `{"total":6,"reading":0,"checking":3,"done":2,"rejected":0,"failed":1,"stopped":0}`, s.Get(batch).Get("progress").Raw)

	mended := Object{"arguments": Object{"values": Object{"total": "1234.50"}}}
	ok(t, s.Decide(s.Decision(tasks[2]), "approve", mended))
	ok(t, s.Decide(s.Decision(tasks[4]), "reject"))
	ok(t, s.Decide(s.Decision(tasks[5]), "approve", Object{"arguments": Object{"discard": true}}))
	ok(t, s.Decide(s.Decision(tasks[5]), "approve", mended))
	csv = awaitConsolidated(s.Client, task, "scan.txt,2,Checked by a person,,5,")
	assert.Contains(t, csv, "c.txt,1,Rejected by a person,,,,,,")
	awaitBatch(s.Client, batch, "done", "failed", "done", "done", "rejected", "done")
	assert.Len(t, s.Model.Turns(), 6, "one question for each document, and no other turn")

	book, err := excelize.OpenReader(strings.NewReader(s.Get(batch + "/export").Body))
	require.NoError(t, err)
	rows, err := book.GetRows("Line items", excelize.Options{RawCellValue: true})
	require.NoError(t, err)
	assert.Len(t, rows, 1+4*2)
	assert.Equal(t, []string{"Bolts", "1200"}, rows[1][4:6])
}

func TestPromiseABatchWaitsForItsModelAndCanBeCancelledAndRetried(t *testing.T) {
	t.Parallel()
	s := extracting(t)
	s.Model.Down()
	batch, task := startBatch(s.Client, nil, Attach("a.txt", billText("1", "fine")), Attach("b.txt", billText("2", "tricky")))
	tasks := batchTasks(s.Client, batch)
	awaitReason(s.Client, tasks[0], "model_down")
	assert.EqualValues(t, 2, s.Must(post, batch+"/cancel", nil).Get("progress.stopped").Int())
	s.Must(post, batch+"/retry", nil)
	s.Must(post, batch+"/retry", nil)
	awaitReason(s.Client, tasks[0], "model_down")
	awaitReason(s.Client, tasks[1], "model_down")
	s.Model.Up()
	Until(t, func() bool { s.Advance(3 * time.Second); return s.Get(task).Get("status").Str == "done" }, func() string { return s.Get(batch).Body })
	awaitBatch(s.Client, batch, "done", "checking")

	s.Must(post, batch+"/cancel", nil)
	awaitBatch(s.Client, batch, "done", "stopped")
	s.Must(post, batch+"/retry", nil)
	ok(t, s.Decide(s.Decision(tasks[1]), "approve"))
	assert.Contains(t, awaitConsolidated(s.Client, task, "Checked by a person"), "Check failed: The lines add up")
	assert.Len(t, s.Model.Turns(), 2, "a check is asked again without the model")
}

func TestPromiseExtractionKeepsTheModelsTerms(t *testing.T) {
	t.Parallel()
	s := extracting(t)
	var busy, most atomic.Int32
	s.Model.Script(func(turn *Turn) {
		most.Store(max(most.Load(), busy.Add(1)))
		turn.Text(" ")
		busy.Add(-1)
		billReader(Say("Done."))(turn)
	})
	s.Must(put, "/api/governance", Object{"dlp": Object{"mask": []string{"cnpj"}}})
	s.Must(put, "/api/models/default", Object{"concurrency": 1, "max_classification": "internal", "prices": Object{"input": "1000", "output": "0"}})
	secret := Attach("secret.txt", billText("9", "planted"))
	secret["classification"] = "restricted"
	s.Must(put, "/api/projects/audit", Object{"name": "Audit", "team": "finance", "budget": "0.15"})
	batch, task := startBatch(s.Client, Object{"project": "audit"}, secret, Attach("a.txt", billText("1", "x")), Attach("b.txt", billText("2", "x")), Attach("c.txt", billText("3", "x")))
	reasons := func() string {
		return s.Get(batch+"/documents").Get(`items.#(reason=="budget")#|#`).Raw + s.Get(batch).Get("progress.[done,failed]").Raw
	}
	Until(t, func() bool { return reasons() == "1[2,1]" }, reasons)
	s.Must(put, "/api/projects/audit", Object{"budget": "5"})
	s.Await(task, "done")
	assert.Contains(t, s.Get(batch+"/documents").Get("items.0.error").Str, "may not receive")
	assert.Equal(t, "0.1", s.Get(batchTasks(s.Client, batch)[1]).Get("usage.cost").Str)
	assert.Contains(t, s.Get(task+"/files/bill-consolidated.csv").Body, sellersCNPJ)
	assert.Equal(t, "restricted", s.Get(task).Get("classification").Str)
	for _, turn := range s.Model.Turns() {
		assert.NotRegexp(t, `11\.222|planted`, turn.Raw)
	}
	assert.EqualValues(t, 1, most.Load())
}

func TestPromiseADuplicateIsNamedOnlyToThoseWhoCanReadIt(t *testing.T) {
	t.Parallel()
	s := extracting(t)
	ana, bill := s.Add("ana", "operator", "finance"), Attach("planted.txt", billText("1", "x"))
	private := ana.Must(post, "/api/employees", Object{"name": "Mine"}).Get("slug").Str
	hidden := ana.Must(post, "/api/employees/"+private+"/batch", Object{"schema": "bill", "files": []Object{bill}}).Get("id").Str
	ana.Await("/api/tasks/"+hidden, "done")
	batch, task := startBatch(ana, nil, Attach("a.txt", billText("1", "x")))
	ana.Await(task, "done")
	assert.NotContains(t, s.Get(task+"/files/bill-consolidated.csv").Body+s.Get(batch+"/export?format=csv").Body, "planted")
	assert.False(t, s.Get(batch+"/documents").Get("items.0.duplicate_of").Exists())
	assert.Contains(t, ana.Get(batch+"/export?format=csv").Body, "planted.txt")
	assert.Len(t, s.Get("/api/batches").Get("items").Array(), 1)
	_, later := startBatch(ana, nil, Attach("b.txt", billText("1", "y")))
	awaitConsolidated(ana, later, "a.txt (task")
	s.Must(put, batchTasks(ana, batch)[0]+"/classification", Object{"classification": "restricted"})
	assert.Equal(t, "restricted", s.Get(task).Get("classification").Str)
}

func TestAFolderFeedsABatchOnceAndPassesToASuccessor(t *testing.T) {
	t.Parallel()
	s, dir := extracting(t), t.TempDir()
	ana := s.Add("ana", "operator", "finance")
	s.Must(put, "/api/folders/scans", Object{"path": dir})
	batch, task := startBatch(ana, Object{"folder": "scans"})
	arrive := func(name, number string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(billText(number, "x")), 0o600))
		Until(t, func() bool {
			s.Advance(31 * time.Second)
			return strings.Contains(s.Get(batch+"/documents").Body, name)
		}, func() string { return s.Get(batch).Body })
		awaitConsolidated(s.Client, task, name+",1,Passed")
		s.Await(task, "waiting_task")
	}
	arrive("a.txt", "1")
	refused(t, 409, s.Do(del, "/api/folders/scans", nil))
	s.Restart()
	s.Must(patch, "/api/members/"+ana.ID, Object{"active": false})
	s.Await(task, "stopped")
	s.Must(post, "/api/members/"+ana.ID+"/handover", Object{"to": s.ID})
	arrive("b.txt", "2")
	assert.Equal(t, `[2,"scans"]`, s.Get(batch).Get("[progress.total,folder]").Raw)
	assert.False(t, s.Must(post, batch+"/cancel", nil).Get("folder").Exists())
	s.Must(del, "/api/folders/scans", nil)
}

func TestAScansPageIsShownWithThePlacesOfItsWords(t *testing.T) {
	t.Parallel()
	draw := exec.CommandContext(t.Context(), "pdftoppm", "-png", "-gray", "-r", "200", "-H", "200", "-")
	draw.Stdin = bytes.NewReader(BrazilianInvoices(1, 1)[0].Data)
	scan, err := draw.Output()
	require.NoError(t, err)
	s := extracting(t)
	batch, _ := startBatch(s.Client, nil, Attach("scan.png", string(scan)))
	task := batchTasks(s.Client, batch)[0]
	pages := task + "/extractions/" + s.Decision(task).Get("arguments.extraction").Str + "/pages/"
	page := s.Get(pages + "1")
	assert.NotEmpty(t, page.Get("jpeg").Str)
	assert.InDelta(t, 300.0/595, page.Get(`words.#(text=="DANFE").left`).Num, 0.02)
	refused(t, 404, s.Do(get, pages+"2", nil))
}

func (c *company) extractionRows() []row {
	const path, builders = "/api/extraction/schemas", admins + "maintainer "
	c.Model.Script(billReader(c.Model.Scripted()))
	c.Must(put, path, billSchema)
	files := func(note string) Object {
		return Object{"schema": "bill", "files": []Object{Attach(note+".txt", billText("1", note))}}
	}
	batch, task := startBatch(c.author, files("planted-team-text"))
	c.author.Await(task, "done")
	document := batchTasks(c.author, batch)[0]
	extraction := number(document) + " " + c.Get(document+"/extractions").Get("items.0.id").Str
	c.hidden["/api/batches/{id}"] = []string{c.author.Must(post, "/api/employees/"+c.hidden["/api/employees/{slug}"][0]+"/batch", files(planted)).Get("id").Str}
	return []row{
		{route: "GET " + path, may: members},
		{route: "GET " + path + "/{name}", may: members, at: "bill"},
		{route: "PUT " + path, may: builders, body: Object{"name": "bill", "title": "Bills"}},
		{route: "DELETE " + path + "/{name}", may: builders, at: func(*Client) string {
			return c.Must(put, path, Object{"name": "spare", "team": "finance", "fields": []Object{{"name": "a"}}}).Get("name").Str
		}},
		{route: "GET /api/tasks/{id}/extractions", may: seers, at: number(document)},
		{route: "GET /api/tasks/{id}/extractions/{extraction}", may: seers, at: extraction},
		{route: "GET /api/tasks/{id}/extractions/{extraction}/pages/{page}", may: seers, at: extraction + " 1"},
		{route: "POST /api/employees/{slug}/batch", may: workers, at: "clerk", body: files("ordinary")},
		{route: "GET /api/batches", may: members},
		{route: "GET /api/batches/{id}", may: seers, at: number(task)},
		{route: "GET /api/batches/{id}/documents", may: seers, at: number(task)},
		{route: "GET /api/batches/{id}/export", may: seers, at: number(task) + "?format=csv"},
		{route: "POST /api/batches/{id}/cancel", may: workers, at: number(task)},
		{route: "POST /api/batches/{id}/retry", may: workers, at: number(task)},
	}
}

func plantInExtractions(p *planter) {
	p.Model.Script(billReader(p.Model.Scripted()))
	p.Must(put, "/api/extraction/schemas", billSchema)
	batch, task := startBatch(p.author, nil, Attach(markerName+".txt", billText("1", markerName)))
	p.author.Await(task, "done")
	p.tasks = append(p.tasks, task, batchTasks(p.author, batch)[0])
}
