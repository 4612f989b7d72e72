package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestBrowserMakesAStandingTaskFollowsItsRunAndAnswersItsWait(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("post_entry", pay100), Call("report_criteria", `{"criteria":[{"number":1,"met":true,"note":"Both say 100"}]}`), Say("The day is closed."))
	s.Tool("post_entry", "write_internal")
	s.Must(put, "/api/models/default", Object{"prices": Object{"input": "100"}})
	if s.Now().Hour() == 8 { // the form's first moment, at nine, must not come by itself
		s.Advance(time.Hour)
	}
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/admin/tools")
	p.press("Add a folder")
	p.fill("Name", "statements")
	p.fill("Path on the server", t.TempDir())
	p.inspect("standing-folder")
	p.press("Save")
	awaitJSON(s.Client, "/api/folders", "items.0.name", "statements")

	p.open("/employees/clerk?tab=standing")
	p.press("Set up the account")
	p.fill("Monthly cap ("+s.Get("/api/site").Get("currency").Str+")", "50")
	p.inspect("standing-account")
	p.press("Save")
	p.see("Change the account")
	p.press("New standing task")
	p.fill("Title", "Close the day")
	p.fill("The work", "Match the bank statement of {{yesterday}} with the ledger.")
	p.inspect("standing-simple")
	p.press("More options")
	p.fill("Criteria for a successful run", "The totals match")
	p.choose("Run for each file that arrives in", "statements")
	p.click("input", "Human approval")
	p.fill("When to ask", "Before any entry above 50.")
	p.inspect("standing-full")
	p.press("Save")
	p.see("When a file arrives")
	p.inspect("standing-list")
	saved := s.Get("/api/standing-tasks").Get("items.0")
	assert.Equal(t, `["0 9 * * 1-5",true]`, saved.Get("[schedule,approval.on]").Raw)

	p.press("Run now")
	p.see("The standing task asks for human approval.")
	p.open("/cockpit")
	p.see("Waiting on you")
	p.see("Waiting for a person")
	p.inspect("standing-cockpit")
	p.click("a", "Close the day")
	p.see("Waiting since")
	p.inspect("standing-wait")
	p.press("Approve")
	p.see("The day is closed.")
	p.see("Both say 100")
	p.see("Run again")
	p.inspect("standing-run")
	assert.Equal(t, []string{pay100}, s.System.Bodies())

	p.open("/standing/" + saved.Get("id").Str + "?tab=webhook")
	p.press("Make a token")
	p.see("dhw_")
	p.see("Token made by")
	p.inspect("standing-task")
}
