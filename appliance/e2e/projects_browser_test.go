package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestAConfidentialProjectInABrowser(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("list_files", `{}`), Say("The offer is 4.2 times earnings."))
	s.Must(put, "/api/models/default", Object{"prices": Object{"input": "5000"}}) // 0.50 a turn
	lead, kim := financeLead(s, "lead"), s.Add("kim", "member", "finance")
	lead.Must(put, audit27, Object{"name": "Year-end audit", "team": "finance", "budget": "20"})
	lead.Await(lead.Assign("clerk", inProject("audit-27")), "done")
	p := browse(t, s.URL)
	p.signIn("lead@example.com")

	p.press("Work")
	p.press("Projects")
	p.press("New project")
	p.fill("Name", "Harbour acquisition")
	p.fill("Budget (USD)", "half")
	p.choose("Members", "kim")
	p.click("input", "Name")
	p.press("Confidential project")
	p.press("Save")
	p.see("Write it like")
	p.fill("Budget (USD)", "0.50")
	p.inspect("project-form")
	p.press("Save")
	p.see("USD 0.00 of USD 0.50")

	p.open("/employees/clerk")
	p.choose("Project", "Harbour acquisition")
	p.see("Only you and its members will read this task.")
	p.fill("What should Clerk do?", "Value the harbour company.")
	p.inspect("project-picker")
	p.press("Assign")
	p.see("The project's budget is used up.")
	p.inspect("project-task")

	ok(t, useLink(s, tokenOf(s.Must(post, "/api/members/"+kim.ID+"/reset", nil))))
	p.press("Harbour acquisition")
	p.see("who reads nothing here for now")
	p.see("Value the harbour company.")
	p.inspect("project")
	p.press("It is: let them back in")
	Until(t, func() bool { return !strings.Contains(p.text(), "who reads nothing here for now") }, p.text)
	p.press("Edit")
	p.fill("Budget (USD)", "1,000")
	p.press("Save")
	p.see("USD 1.00 of USD 1,000.00")
	p.press("Work")
	p.press("Projects")
	p.see("Year-end audit")
	p.inspect("projects")

	p.press("Sign out")
	p.signIn(OwnerEmail)
	p.open("/tasks?tab=projects")
	p.press("A confidential project")
	p.see("Nobody has opened one.")
	assert.NotContains(t, p.text(), "arbour")
	p.inspect("project-closed")
	p.press("Open emergency access")
	p.fill("Reason", "Court order 12/2027.")
	p.inspect("emergency-form")
	p.press("Open for an hour")
	p.see("Value the harbour company.")
	p.see("You are reading this under emergency access")
	p.inspect("project-emergency")
	s.Advance(time.Hour)
	Until(t, func() bool { return !strings.Contains(p.text(), "arbour") }, p.text)

	// The profile offers a change of password only to those who have one.
	p.open("/profile")
	p.see("Change your password")
	alter(t, s, `UPDATE users SET password = '$2a$10$NoPasswordNoPasswordNO' || substr(hex(randomblob(16)), 2) WHERE role = 'owner'`)
	p.open("/profile")
	p.see("API keys")
	p.inspect("profile-without-password")
	assert.NotContains(t, p.text(), "Change your password")
}
