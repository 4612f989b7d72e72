package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// onCard waits until a step's card on the board says something.
func (p *page) onCard(title, text string) {
	p.t.Helper()
	p.await(fmt.Sprintf(`document.querySelector("article[aria-label='%s']")?.innerText.includes(%q)`, title, text))
	p.settle()
}

func (p *page) finishItem(result string) {
	p.t.Helper()
	p.press("Finish")
	p.fill("Result", result)
	p.press("Finish")
	p.await(`!document.querySelector("[role=dialog]")`)
}

// writeClose writes the first two steps in the editor, with a cycle on the way.
func writeClose(p *page) {
	pick := func(field, option string) {
		p.choose(field, option)
		evaluate[bool](p, `document.activeElement.blur(), true`) // the list stays open for more
	}
	p.open("/tasks?tab=playbooks")
	p.see("No playbooks yet")
	p.press("New playbook")
	p.fill("Name", "Close")
	p.fill("Title of each run", "Closing {mes}/{ano}")
	p.fill("Step", "Extract the ledger")
	p.choose("Owner", "Clerk")
	p.choose("Deadline counts from", "The start of the run")
	p.press("A file")
	p.press("Add a step")
	p.fill("Step", "Book the accruals")
	p.choose("Owner", "Clerk")
	p.choose("Deadline counts from", "The end of “Extract the ledger”")
	p.press("1. Extract the ledger")
	pick("Starts after", "Book the accruals")
	p.press("2. Book the accruals")
	p.press("Save")
	p.see("Extract the ledger → Book the accruals → Extract the ledger")
	p.inspect("playbook-cycle")
	p.typeInto("\b", func() { p.find("input", "Starts after") })
	evaluate[bool](p, `document.activeElement.blur(), true`)
	p.press("Save")
	p.see("It has not run yet.")
}

func TestPromiseAMonthEndCloseRunsInTheBrowserAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	var bankIsDown atomic.Bool
	bankIsDown.Store(true)
	halfWay := hold()
	model := NewModel(t, func(turn *Turn) {
		title, _, _ := strings.Cut(turn.Messages[1].Content, "\n")
		name, answer := strings.ToLower(title[strings.LastIndex(title, " ")+1:])+".csv", Say(title+": done.")
		calls := []string{"write_file", `{"name":"` + name + `","content":"account,amount"}`}
		switch title {
		case "Fetch the statements":
			calls = append(calls, "report_criteria", fmt.Sprintf(`{"criteria":[{"number":1,"met":%t}]}`, !bankIsDown.Load()))
		case "Explain the variances":
			answer = halfWay.then(answer)
		}
		Steps(Call(calls...), answer)(turn)
	})
	home, address, monday := t.TempDir(), ReserveAddress(t), comingMonday()
	day := func(n int) string { return monday.AddDate(0, 0, n).Format(time.DateOnly) }
	serve := func() *Process {
		return Launch(t, Command(t, "serve", "--home", home, "--http", address), "OLLAMA_HOST="+model.URL, "DESKHAND_MODEL=scripted")
	}
	process := serve()
	owner := process.Owner(t)
	owner.Staff()
	owner.Must(post, "/api/employees", Object{"name": "Analyst", "instructions": "Explain the figures.", "access": "team", "team": "finance"})
	owner.Must(put, "/api/calendar", Object{"holidays": []Object{{"date": day(2), "name": "The town's anniversary"}}})
	ana, bia := financeMaintainer(owner, "ana"), financeMaintainer(owner, "bia")

	p := browse(t, process.URL)
	p.signIn("ana@example.com")
	writeClose(p)
	const ledger, accruals = "extract-the-ledger", "book-the-accruals"
	written := ana.Get(closeBook).Get("steps")
	require.Equal(t, `[["`+ledger+`","start+1",["file"]],["`+accruals+`",["`+ledger+`"],"`+ledger+`+1"]]`, written.Get("#.[key,depends_on,deadline,evidence]").Raw)
	step := func(key, title, owner, after, deadline string, evidence ...string) Object {
		return playStep(key, owner, after, Object{"title": title, "deadline": deadline, "evidence": append([]string{}, evidence...)})
	}
	bank := step("bank", "Fetch the statements", "employee:analyst", "", "start+1", "file")
	bank["done_criteria"] = "Every account has one"
	ana.Must(put, closeBook, Object{"steps": []any{
		written.Get("0").Value(), written.Get("1").Value(), bank,
		step("match", "Reconcile the bank", "person:"+ana.ID, ledger+" bank", "start+2", "file", "approval"),
		step("variances", "Explain the variances", "employee:analyst", "match "+accruals, "start+3", "file"),
		step("review", "Review the figures", "person:"+bia.ID, "variances", "variances+1"),
		step("pack", "Assemble the pack", "employee:clerk", "review "+ledger, "start+4", "file", "approval"),
		step("sign", "Lock the period", "person:"+bia.ID, "pack", "start+5"),
	}})
	p.see("Lock the period")
	p.press("Open a run")
	p.pickValue("Start date", day(0))
	p.press("Open the run")
	p.see("Closing " + monday.Format("01/2006"))
	p.onCard("Reconcile the bank", "Due "+day(3)) // two business days, around Wednesday
	p.onCard("Lock the period", "Due "+day(8))
	p.onCard("Lock the period", "Blocked by Fetch the statements")
	p.onCard("Book the accruals", "Done")
	p.inspect("run-blocked")
	bankIsDown.Store(false)
	p.press("Retry")
	p.onCard("Reconcile the bank", "Assigned")

	p.open("/inbox")
	p.press("Reconcile the bank")
	p.see("Fetch the statements: done.")
	p.see("ledger.csv")
	evidence := filepath.Join(t.TempDir(), "reconciliation.csv")
	require.NoError(t, os.WriteFile(evidence, []byte("difference\n0"), 0o600))
	p.do("attach the evidence", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{evidence}))
	p.see("File attached")
	p.inspect("step-item")
	p.finishItem("No differences.")
	run := playRun{ana, "/api/playbook-runs/1"}
	match := run.await("match", "in_review")
	refused(t, 403, ana.Do(post, match, Object{"action": "approve"}))
	p.press("Sign out")
	p.signIn("bia@example.com")
	p.press("Reconcile the bank")
	p.press("Approve")
	p.open("/playbook-runs/1")
	p.onCard("Explain the variances", "With an employee")

	<-halfWay.reached
	process.End(syscall.SIGKILL)
	close(halfWay.release)
	serve()
	p.onCard("Review the figures", "Assigned") // in the page that stayed open
	p.press("Graph")
	p.inspect("run-graph")
	p.press("Board")
	p.press("Review the figures")
	p.see("variances.csv")
	p.finishItem("They are in order.")
	pack := run.await("pack", "in_review")
	p.open(strings.TrimPrefix(pack, "/api"))
	p.press("Approve")
	p.open(strings.TrimPrefix(run.await("sign", "assigned"), "/api"))
	p.finishItem("Locked.")
	p.open("/playbook-runs/1")
	p.see("8 of 8 steps done")

	assert.Equal(t, "done", owner.Get(run.path).Get("status").Str)
	assert.Len(t, owner.Get("/api/work-items").Get("items").Array(), 8, "each step started once")
	assert.Len(t, owner.Get("/api/tasks").Get("items").Array(), 6, "five steps of employees, and the retry")
	variances := "/api/tasks/" + owner.Get(run.await("variances", "done")).Get("task").Str
	assert.Equal(t, `[["accruals.csv",1],["reconciliation.csv",1],["variances.csv",1]]`, owner.Get(variances+"/files").Get("items.#.[name,version]").Raw)

	late := openRun(ana, Object{"anchor": day(-42)})
	late.await("match", "assigned")
	bia.Must(patch, "/api/members/"+bia.ID, Object{"language": "pt-BR"})
	p.open(strings.TrimPrefix(late.path, "/api"))
	p.onCard("Reconcile the bank", "dias úteis de atraso")
	p.click("article[aria-label='Reconcile the bank'] button", "Reatribuir")
	p.choose("Novo responsável", "bia")
	p.click("[role=dialog] button", "Reatribuir")
	p.onCard("Reconcile the bank", "bia")
	p.inspect("run-late")
	p.press("Close")
	p.see("Atrasou em 1 de 2")
	p.inspect("playbook")
}
