package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// dashboardPage is PocketBase's dashboard in Chromium.
type dashboardPage struct {
	*page
	mu     sync.Mutex
	errors []string
}

func openDashboard(t *testing.T, s *Site, email string) *dashboardPage {
	d := &dashboardPage{page: browse(t, s.URL)}
	messages := chromedp.Console(d.ctx)
	go func() {
		for message, err := range messages {
			if err == nil && message.Type == chromedp.ConsoleError {
				d.mu.Lock()
				d.errors = append(d.errors, message.Text+" "+message.URL)
				d.mu.Unlock()
			}
		}
	}()
	d.open("/_/")
	d.fill("Email", email)
	d.fill("Password", Password)
	d.press("Login")
	d.see(OwnerEmail)
	return d
}

func (d *dashboardPage) until(script string) {
	d.t.Helper()
	d.settle()
	d.await(script)
}

// tap clicks what a selector finds in the dialog on top, for controls that have no name.
func (d *dashboardPage) tap(selector string) { d.t.Helper(); d.tapText(selector, "") }

func (d *dashboardPage) tapText(selector, text string) {
	d.t.Helper()
	d.until(fmt.Sprintf(`(() => { const e = [...document.querySelectorAll(%q)].findLast((e) => e.checkVisibility() && !e.disabled && !e.closest("[inert]") && e.innerText.includes(%q));
		e?.scrollIntoView({ block: "center" }); e?.click(); return e })()`, selector, text))
}

func (d *dashboardPage) list(collection string) {
	d.t.Helper()
	d.until(`(app.toasts.removeAll(false), !document.querySelector(".record-upsert-modal"))`)
	d.click(".collections-sidebar .nav-item .txt", collection)
	d.until(`document.body.dataset.collection === "` + collection + `" && !document.querySelector(".skeleton-loader, .total-count.faded")`)
}

func (d *dashboardPage) edit(collection, id string) {
	d.t.Helper()
	d.list(collection)
	d.tapText("tbody tr", id)
	d.until(`document.querySelector(".record-upsert-modal .grid[id]:not([inert])")`)
}

// set types into a field of the open form. "=" picks a choice and "@" a record.
func (d *dashboardPage) set(field, value string) {
	d.t.Helper()
	input := `.record-upsert-modal .record-field-input:has([name="` + field + `"])`
	switch value[0] {
	case '=':
		d.tap(input + " .selected-container")
		d.tapText(input+" .select-option", value[1:])
	case '@':
		d.tap(input + " button.block")
		d.tapText(".records-picker-list .list-item", value[1:])
		d.tap(".records-picker-modal .modal-footer .expanded")
		d.until(`!document.querySelector(".records-picker-modal")`)
	default:
		typed := fmt.Sprintf(`%s :is([name="%s"]:is(input, textarea), .editor-content)`, input, field)
		d.until(fmt.Sprintf(`(() => { const e = document.querySelector(%q); e?.focus();
			return e && document.activeElement === e && (document.execCommand("selectAll"), true) && document.execCommand("insertText", false, %q) && !e.blur() })()`, typed, value))
	}
}

func (d *dashboardPage) save() {
	d.t.Helper()
	d.tap(".record-upsert-modal .modal-footer .expanded-lg")
}

func (d *dashboardPage) refusedAt(field, message string) {
	d.t.Helper()
	d.until(fmt.Sprintf(`document.querySelector('.generated-error[data-input-name="%s"]')?.innerText.includes(%q)`, field, message))
}

func (d *dashboardPage) remove() {
	d.t.Helper()
	d.tap(`.record-upsert-modal [title="More options"]`)
	d.tap(".modal-header-dropdown .txt-danger")
	d.press("Delete record")
}

// assertQuiet allows only the browser's own report of an edit that was refused.
func (d *dashboardPage) assertQuiet() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, message := range d.errors {
		assert.Regexp(d.t, `status of 40[03].*/records/\w+$`, message)
	}
}

func TestAnEditInTheDashboardIsValidatedAuditedAndLiveInTheBrowser(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Add("admin", "admin")
	s.Await(s.Assign("clerk", work), "done")
	ours := browse(t, s.URL)
	s.Add("teammate", "member", "finance")
	ours.signIn("teammate@example.com")
	ours.open("/employees")
	ours.see("Clerk")
	d := openDashboard(t, s, "admin@example.com")
	d.picture("dashboard-landing")

	d.edit("employees", "clerk")
	s.Must(patch, "/api/employees/clerk", Object{"shadow": true})
	d.set("name", "Bookkeeper")
	d.set("rules", `[{"action_type":"read","mode":"auto","when":"("}]`)
	d.save()
	d.refusedAt("rules", "rules[0].when")
	d.picture("dashboard-refused")
	assert.Equal(t, "Clerk", s.Get("/api/employees/clerk").Get("name").Str)
	d.set("rules", `[]`)
	d.save()
	ours.see("Bookkeeper")
	assert.JSONEq(t, `["employee.changed","`+admin.ID+`"]`, s.Get("/api/audit").Get("items.0.[action,actor]").Raw)
	assert.True(t, s.Get("/api/employees/clerk").Get("shadow").Bool(), "the open form undid nothing")

	d.list("audit_log")
	d.see("fields=name ")
	d.picture("dashboard-audit")
	d.list("team_tasks")
	d.see("finance")
	assert.NotContains(t, d.text(), "Do the work")
	d.picture("dashboard-tasks")
	d.tap("tbody tr")
	d.until(`document.querySelector(".record-preview-modal")?.innerText.includes("done")`)
	d.assertQuiet()
}

func TestEveryPageOfTheDashboardInTheBrowser(t *testing.T) {
	t.Parallel()
	s := Start(t)
	d := openDashboard(t, s, OwnerEmail)
	latest := func(action string) string {
		t.Helper()
		var entry string
		Until(t, func() bool {
			entry = s.Get("/api/audit?limit=2").Get(`items.#(action=="` + action + `").subject`).Str
			return entry != ""
		}, func() string { return "no " + action + "\n" + d.text() })
		return entry[strings.Index(entry, "/")+1:]
	}
	for _, c := range []struct {
		collection, noun string
		create           []string
		field, value     string
		kept             string
	}{
		{"users", "member", []string{"email", "new@example.com", "password", Password, "passwordConfirm", Password}, "role", "=auditor", "deactivate them instead"},
		{"roles", "role", []string{"slug", "reader", "rights", "=see"}, "name", "Readers", ""},
		{"teams", "team", []string{"slug", "sales"}, "members", "@new@example.com", ""},
		{"workspaces", "workspace", []string{"slug", "second"}, "teams", "@finance", ""},
		{"employees", "employee", []string{"slug", "scribe", "name", "Scribe", "team", "@finance", "manager", "@" + OwnerEmail}, "level", "=senior", "turn on its field deleted"},
		{"models", "model", []string{"name", "spare", "model", "scripted", "urls", `["` + s.Model.URL + `"]`}, "context", "8192", ""},
		{"http_tools", "http_tool", []string{"name", "find", "url", s.Model.URL, "action_type", "=read"}, "headers", `{"X-Key":"secret://key"}`, ""},
		{"site", "site", nil, "timezone", "Europe/Lisbon", ""},
		{"floor", "floor", nil, "always_ask", `["run_command"]`, ""},
		{"egress", "egress", nil, "own", `["` + s.Model.Host() + `"]`, ""},
		{"brand", "brand", nil, "company", "Acme", ""},
		{"mail", "mail", nil, "sender", "deskhand@example.com", ""},
	} {
		id := "onlyrecord00000"
		if d.list(c.collection); c.create != nil {
			d.press("New record")
			for i := 0; i < len(c.create); i += 2 {
				d.set(c.create[i], c.create[i+1])
			}
			d.picture("dashboard-new-" + c.collection)
			d.save()
			id = latest(c.noun + ".created")
		} else {
			require.NotContains(t, d.text(), "New record")
		}
		d.edit(c.collection, id)
		d.set(c.field, c.value)
		d.picture("dashboard-edit-" + c.collection)
		d.save()
		assert.Equal(t, id, latest(c.noun+".changed"))
		if c.create != nil {
			d.edit(c.collection, id)
			if d.remove(); c.kept != "" {
				d.see(c.kept)
			} else {
				assert.Equal(t, id, latest(c.noun+".deleted"))
			}
		}
	}
	s.SignIn("users", "new@example.com")

	d.edit("users", OwnerEmail)
	d.press("Auth providers")
	d.see("No external auth providers")
	d.press("Close")
	d.list("teams")
	d.do("search", chromedp.SendKeys(chromedp.CSS(".searchbar .editor-content"), "nothing\r"))
	d.see("Total: 0")

	d.press("Settings")
	d.fill("Application name", "Acme's Deskhand")
	d.picture("dashboard-settings")
	d.press("Save changes")
	latest("settings.changed")
	for page, text := range map[string]string{"logs": "request log is off", "settings/mail": "set up in Deskhand", "settings/backups": "closed"} {
		evaluate[string](d.page, `location.hash = "#/`+page+`"`)
		d.see(text)
	}
	d.picture("dashboard-closed")
	d.assertQuiet()
}
