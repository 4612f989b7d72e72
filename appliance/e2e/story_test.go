package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestTheStoryInABrowser(t *testing.T) {
	t.Parallel()
	const address = `{"supplier":"Acme Fasteners Ltd","address":"42 Harbour Road, Leeds LS1 4AB"}`
	s, writing := Blank(t), hold()
	s.Model.Script(Steps(
		Call("read_file", `{"name":"supplier-letter.txt"}`),
		func(turn *Turn) {
			assert.Contains(t, turn.Last(), "42 Harbour Road")
			Call("register_address", address)(turn)
		},
		func(turn *Turn) { turn.Text("The new address is"); writing.then(Say(" **registered**."))(turn) },
	))
	p := browse(t, s.URL)

	p.open(s.Inner.SetupPath())
	p.fill("Your name", "Site Owner")
	p.fill("E-mail", OwnerEmail)
	p.fill("Password", Password)
	p.choose("Dates", "DD/MM/YYYY")
	p.inspect("setup")
	p.press("Create the owner")
	p.see("One step is missing")
	p.inspect("first-inbox")

	p.press("Connect a model")
	p.see("No model yet")
	p.press("Connect a model")
	p.fill("Addresses", "\b"+s.Model.URL+"\r")
	p.fill("Model", "scripted")
	p.inspect("model-form")
	p.press("Save")
	p.see("Ready")

	p.admin("Tools")
	p.press("Set a secret")
	p.fill("Name", "erp")
	p.fill("Value", "the-erp-key")
	p.press("Save")
	p.see("secret://erp")
	p.press("Add a tool")
	p.fill("Name", "register_address")
	p.fill("What it does", "Register a supplier's new address.")
	p.fill("Address", "erp.example")
	for _, field := range []string{"supplier", "address"} {
		p.press("Add a field")
		p.fill("Field name", field)
	}
	p.press("Add a header")
	p.fill("Header value", "Bearer secret://erp")
	p.fill("Header name", "Authorization")
	p.press("Save")
	p.see("Expected an address that starts with http://")
	p.inspect("tool-form")
	p.fill("Address", s.System.URL+"/suppliers/address")
	p.press("Save")
	p.see("POST " + s.System.URL)

	p.press("Employees")
	p.press("Hire an employee")
	p.press("Next")
	p.press("Blank")
	p.fill("Name", "Supplier desk")
	p.fill("Instructions", "Keep supplier records up to date.")
	p.press("Next")
	p.press("Hire")
	p.fill("What should Supplier desk do?", "Register the supplier's new address from this letter.")
	p.do("attach", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{filepath.Join(Root(), "testdata", "supplier-letter.txt")}))
	p.see("supplier-letter.txt")
	p.inspect("new-task")
	p.press("Assign")
	p.see("Read file")
	p.see("Supplier desk asks to: Register address")
	p.inspect("task-waiting")

	p.press("Inbox")
	p.see("Notices")
	p.see("42 Harbour Road, Leeds LS1 4AB")
	p.inspect("inbox")
	assert.Empty(t, s.System.Received())
	p.press("Approve")
	p.see("Nothing is waiting for you")

	p.open("/tasks/1")
	p.see("The new address is")
	assert.NotContains(t, p.text(), "registered")
	close(writing.release)
	p.see("The new address is registered.")
	p.see("Site Owner approved")
	s.Client = s.SignIn("users", OwnerEmail)
	s.Await("/api/tasks/1", "done")
	p.inspect("task-done")
	p.press("Timeline")
	p.see("Sending")
	p.inspect("timeline")

	require.Equal(t, []string{address}, s.System.Bodies())
	assert.Equal(t, "Bearer the-erp-key", s.System.Received()[0].Header.Get("Authorization"))
	p.admin("Audit")
	p.press("Verify the log")
	p.see("The log is intact")
	output, err := command(t, s.Home, "audit", "verify")
	require.NoError(t, err, output)
}

func TestTheInboxInABrowser(t *testing.T) {
	t.Parallel()
	const figures = `2*150*3 in 5~10 or 14~30 days, at \\srv\_in`
	s := Start(t, func(turn *Turn) {
		amount, _, _ := strings.Cut(strings.TrimPrefix(turn.Messages[1].Content, "Pay "), "\n")
		Call("pay", `{"supplier":"Acme","amount":`+amount+`}`)(turn)
	}, Say("I sent the e-mail. <img src=x onerror=alert(1)> ![chart](http://127.0.0.1:1/leak)\n\n"+figures))
	s.Tool("pay", "write_internal")
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)

	p.see("Nothing is waiting for you")
	p.inspect("empty-inbox")

	// A decision opens at another address, while the browser has no connection.
	s.Stop()
	p.see("The connection is lost")
	known := s.URL
	s.URL = "http://127.0.0.1:0"
	s.Start()
	edited := s.Assign("clerk", Object{"body": "Pay 100"})
	s.Decision(edited)
	s.URL = known
	s.Restart()
	p.see("Clerk asks to: Pay")
	p.await(`!document.body.innerText.includes("The connection is lost")`)

	p.press("Edit")
	p.fill("Amount", "1.250,75")
	p.press("Approve with edits")
	p.see("Write it like 1,234.56")
	p.fill("Amount", "1,250.75")
	p.inspect("edit")
	p.press("Approve with edits")
	s.Await(edited, "done")
	assert.Equal(t, []string{`{"supplier":"Acme","amount":1250.75}`}, s.System.Bodies())

	first, second := s.Assign("clerk", Object{"body": "Pay 1200.10"}), s.Assign("clerk", Object{"body": "Pay 0.20"})
	p.press("Review together")
	p.see("1,200.30")
	p.inspect("group")
	p.press("Approve all 2")
	s.Await(first, "done")
	s.Await(second, "done")

	p.open("/tasks/1")
	p.see("<img src=x onerror=alert(1)> chart")
	p.see(figures)
	assert.Equal(t, 1, evaluate[int](p, `document.querySelectorAll("main [aria-expanded]:is(button)").length`), "one call, so one receipt")

	p.open("/_/")
	p.see("Superuser login")
}

func TestEveryScreenInBothLanguagesThemesAndWidths(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("write_file", `{"name":"notes.txt","content":"Checked."}`, "pay", `{"supplier":"Acme Fasteners Ltd","amount":"1250.00"}`))
	s.Tool("pay", "financial")
	s.Add("approver", "admin", "finance")
	rules(s, Object{"action_type": "write_internal", "mode": "auto", "when": "amount <= 1000"})
	s.Decision(s.Assign("clerk", Object{"body": "Pay invoice 2027-014 from Acme Fasteners"}))
	p := browse(t, s.URL)
	p.open("/")
	p.see("Sign in")
	p.inspect("sign-in")
	p.signIn(OwnerEmail)

	screens := [][3]string{
		{"inbox", "Too few people", "Faltam pessoas"}, {"employees", "Keep the books", "Pronto"}, {"employees/clerk", "Needs a person", "Aguarda"},
		{"tasks", "Needs a person", "Aguarda"}, {"tasks/1", "0 of 2 approvals", "0 de 2"}, {"profile", "Deputy", "Ausente até"},
		{"admin/models", "This month", "Neste mês"}, {"admin/tools", "Reading scans", "Ler digitalizações"}, {"admin/floor", "Move money", "Movimentar"},
		{"admin/deliverables", "Accent colour", "Cor de destaque"}, {"admin/site", "Emergency stop", "emergência"},
		{"admin/people", "approver@", "Ativo"}, {"admin/people?tab=teams", "Maintainers", "Mantenedores"}, {"admin/people?tab=roles", "Built-in", "Papéis padrão"},
		{"admin/workspaces", "Employees on", "ligados"}, {"hire", "only me", "só eu"}, {"employees/clerk?tab=chats", "Only you", "Só você"},
		{"employees/clerk?tab=activity", "asked for approval", "pediu aprovação"}, {"admin/audit", "Person asked", "Pessoa consultada"},
	}
	tour := func(language int, suffix string) {
		for _, screen := range screens {
			p.open("/" + screen[0])
			p.see(screen[language])
			p.inspect(strings.NewReplacer("/", "-", "?tab=", "-").Replace(screen[0]) + suffix)
		}
	}
	tour(1, "")
	p.open("/employees/clerk")
	p.press("Authority")
	p.fill("When", "amount <= 50")
	p.inspect("authority")
	p.press("Save")
	p.told("Saved")
	p.press("Settings")
	p.press("Shadow mode")
	p.inspect("settings")
	p.press("Save")
	Until(t, func() bool { return s.Get("/api/employees/clerk").Get("shadow").Bool() }, p.text)
	assert.Equal(t, "amount <= 50", s.Get("/api/employees/clerk").Get("rules.0.when").Str)

	p.press("Light or dark")
	s.Must(put, "/api/site", Object{"language": "pt-BR"})
	p.do("narrow", chromedp.EmulateViewport(390, 800))
	tour(2, "-pt-dark-phone")
}
