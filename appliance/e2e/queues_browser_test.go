package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestBrowserRunsAQueueFromRequestToApproval(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Model.Script(func(turn *Turn) {
		if strings.Contains(turn.Raw, "Review my work") {
			Say("- [x] The amount matches the order.\n- [ ] The due date is missing.")(turn)
		} else {
			Call("hand_to_person", `{"summary":"The order number is not in the ledger.","draft":"We will pay invoice 4711 on Friday."}`)(turn)
		}
	})
	lead, asker := s.Add("lead", "member"), s.Add("asker", "member")
	s.Must(put, "/api/teams/finance/members/"+lead.ID, Object{"role": "maintainer"})
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/tasks?tab=queues")
	p.see("No queues yet")
	p.press("New queue")
	p.fill("Name", "Payables")
	p.press("Add a category")
	p.fill("Category", "general")
	p.fill("Keywords", "invoice")
	p.choose("Goes to the least busy of", "Clerk")
	p.fill("Deadline in working hours", "1.5")
	p.press("Needs a file")
	p.press("Needs approval")
	p.press("Save")
	p.see("Two categories are named general")
	p.fill("Category", "Invoices")
	p.inspect("queue-form")
	p.press("Save")
	p.see("Take the next")
	assert.Equal(t, `[["invoice"],1.5,"General"]`, s.Get(payables).Get("[categories.1.keywords,categories.1.sla_hours,default_category]").Raw)

	p.press("New request")
	p.fill("What do you need?", "Pay invoice 4711 from Aço Forte")
	p.choose("Priority", "Urgent")
	p.press("Send")
	p.see("The order number is not in the ledger.")
	sendItem(asker, "Update the bank details of a supplier")
	ok(t, actOn(lead, sendItem(asker, "Send the statement for March"), "start"))
	ok(t, actOn(lead, sendItem(asker, "Who approves travel advances?"), "done"))
	p.press("Payables")
	p.see("Who approves travel advances?")
	p.inspect("queue-board")

	p.press("Take the next")
	p.see("We will pay invoice 4711 on Friday.")
	proof := filepath.Join(t.TempDir(), "comprovação.txt")
	require.NoError(t, os.WriteFile(proof, []byte("Paid."), 0o600))
	p.do("attach", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{proof}))
	p.see("File attached")
	p.press("Ask for a review of my work")
	p.choose("Employee", "Clerk")
	p.press("Ask")
	p.see("The due date is missing.")
	p.inspect("work-item")
	p.press("Finish")
	p.press("Finish")
	p.see("Can approve")
	assert.NotContains(t, p.text(), "Send back")
	assert.Equal(t, "Paid.", lead.Get("/api/work-items/1/files/comprovação.txt").Body)
	assert.Equal(t, "We will pay invoice 4711 on Friday.", ok(t, actOn(lead, "/api/work-items/1", "approve")).Get("result").Str)
	p.see("Assisted")

	p.open("/employees/clerk")
	p.press("Pair mode")
	p.fill("What should Clerk do?", "Review my work, please.")
	p.press("Assign")
	p.see("The due date is missing.")
	assert.Equal(t, "copilot", s.Get("/api/tasks").Get("items.0.mode").Str)

	ok(t, actOn(lead, "/api/work-items/2", "assign", "assignee", OwnerEmail))
	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.open("/inbox")
	p.see("Atribuído")
	p.inspect("my-work")
	p.open("/queues/payables?tab=categories")
	p.see("Invoices")
	p.inspect("queue-categories")
}
