package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestOrganisingAndHiringInABrowser(t *testing.T) {
	s := Start(t)
	s.Must(post, "/api/teams", Object{"name": "Payroll"})
	s.Tool("supplier_lookup", "read")
	s.Tool("register_address", "write_internal")
	s.Tool("salaries", "read", Object{"teams": []string{"payroll"}})
	leaver := s.Add("leaver", "operator")
	leaver.Must(post, "/api/employees", Object{"role": "support", "team": "payroll"})
	leaver.Must(post, "/api/employees", Object{"role": "coder"})
	successor := s.Add("successor", "member", "payroll")
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)

	p.open("/hire")
	p.see("Who does it work for?")
	assert.NotContains(t, evaluate[string](p, `document.querySelector("main").innerText`), "Workspace", "one workspace is no choice")

	p.admin("Workspaces")
	p.press("Add a workspace")
	p.fill("Name", "São Paulo")
	p.choose("Teams with access", "Finance")
	p.click("input", "Name")
	p.inspect("workspace-form")
	p.press("Save")
	p.see("São Paulo")

	p.press("Employees")
	p.press("Hire an employee")
	p.see("Who does it work for?")
	p.choose("Workspace", "São Paulo")
	p.press("Finance")
	p.inspect("hire-access")
	p.press("Next")
	p.press("Accounts payable")
	p.press("Every source that is open to it")
	p.press("Supplier lookup")
	p.see("Kept for other teams")
	p.inspect("hire-role")
	p.press("Next")
	p.see("Never guess an amount")
	p.inspect("hire-review")
	p.press("Hire")
	p.see("Check the attached invoice against its purchase order.")
	p.inspect("hired")
	hired := s.Get("/api/employees?workspace=sao-paulo").Get("items.0")
	assert.Equal(t, `["accounts-payable","accounts_payable","team",["supplier_lookup"]]`, hired.Get("[slug,role,access,connected]").Raw)

	p.admin("People")
	p.press("Roles")
	p.press("Add a role")
	p.fill("Name", "Controller")
	p.press("See")
	p.inspect("role-form")
	p.press("Save")
	p.press("Members")
	p.choose("Custom roles of successor", "Controller")
	Until(t, func() bool { return successor.Do(get, clerk, nil).Status == 200 }, p.text)
	p.fill("Find a member", "LEAVER")
	p.press("Active")
	p.press("Deactivate")
	p.press("Hand over…")
	p.choose("Successor", "successor")
	p.press("Retire their private employees")
	p.inspect("handover")

	p.press("Hand over")
	Until(t, func() bool { return s.Get("/api/employees/support").Get("manager").Str == successor.ID }, p.text)
	assert.Zero(t, s.Get("/api/members/"+leaver.ID+"/handover").Get("private_employees").Int())

	p.open("/employees")
	p.press("Manage Clerk")
	p.press("Pause")
	p.see("Paused")
	p.inspect("employees-table")
}

func TestAChatBecomesATaskAndAReplyApprovesInABrowser(t *testing.T) {
	s := Start(t, Say("Invoice 14 is due on Friday."), Call("pay", pay100), Say("It is paid."))
	s.Tool("pay", "write_internal")
	s.Must(patch, clerk, Object{"starters": []string{"When is invoice 14 due?"}})
	requester, teammate := s.Add("requester", "member", "finance"), s.Add("teammate", "member", "finance")
	p := browse(t, s.URL)
	p.signIn("requester@example.com")

	p.open("/employees/clerk")
	p.press("Watch")
	p.press("Chats")
	p.see("No chats yet.")
	p.press("When is invoice 14 due?")
	p.press("Start a chat")
	p.see("Invoice 14 is due on Friday.")
	p.see("Chats with Clerk")
	p.inspect("chat")
	const task = "/api/tasks/1"
	refused(t, 404, teammate.Do(get, task, nil))

	p.press("Add to Tasks")
	p.fill("Title", "Pay invoice 14")
	p.see("readable to Finance")
	p.inspect("add-to-tasks")
	p.press("Add")
	p.see("Who can read it: owner, you, teammate.")
	assert.Equal(t, "Pay invoice 14", teammate.Get(task).Get("title").Str)

	reply := func(label, text string) {
		p.fill(label, text)
		p.press("Send")
	}
	reply("Reply, or say what to do next", "Pay it.")
	const approving = "Reply “approve” to send it as shown"
	reply(approving, "yes, but change the amount")
	p.see("Nothing was sent.")
	p.inspect("asked-again")
	p.press("Clerk")
	p.see("Needs your input")
	p.inspect("board")
	assert.Empty(t, s.System.Received())
	p.open("/tasks/1")
	reply(approving, "Approve.")
	p.see("It is paid.")
	p.see("requester approved: Approve.")
	assert.Equal(t, []string{pay100}, s.System.Bodies())

	p.press("Request approval")
	p.choose("Approver", "teammate")
	p.press("Ask")
	p.see("Waiting for teammate")
	p.inspect("sign-off")
	ok(t, teammate.Decide(teammate.Get("/api/decisions/"+requester.Get(task).Get("decision").Str), "approve", Object{"note": "Matches the order."}))
	p.see("teammate approved: Matches the order.")
	p.open("/employees/clerk?tab=activity")
	p.see("made a task of a chat")
	p.inspect("activity")
}
