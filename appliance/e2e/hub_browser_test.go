package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// inspectAtHub also fails if the page was refused anything, as it is a route that only a site serves.
func (p *page) inspectAtHub(name, text string) {
	p.t.Helper()
	p.see(text)
	p.inspect("hub-" + name)
	assert.Empty(p.t, evaluate[[]string](p, `(() => {
		const refused = performance.getEntriesByType("resource").filter((e) => e.responseStatus >= 400).map((e) => e.name);
		performance.clearResourceTimings();
		return refused;
	})()`), name)
}

// exportBundle returns the file that the browser saved.
func (p *page) exportBundle() string {
	p.t.Helper()
	folder := p.t.TempDir()
	_, err := chromedp.Call(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	require.NoError(p.t, err)
	p.press("Export a bundle")
	var saved []string
	Until(p.t, func() bool { saved, _ = filepath.Glob(filepath.Join(folder, "*.bundle")); return len(saved) == 1 }, p.text)
	return saved[0]
}

func (p *page) importBundles(files ...string) {
	p.t.Helper()
	p.find("button", "Import bundles")
	p.do("choose bundles", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), files))
}

func (p *page) confirmed(step string) {
	p.t.Helper()
	p.press(step)
	p.press("Confirm")
	p.told("Saved.")
}

func (p *page) shownToken() string {
	p.find("input", "Token")
	return evaluate[string](p, `document.querySelector("[data-found]").value`)
}

// forked has a site's log part from the hub's copy, by a restore from a backup.
func forked(t *testing.T, s *Site) {
	s.Stop()
	backup := t.TempDir()
	require.NoError(t, os.CopyFS(backup, os.DirFS(string(s.Home))))
	s.Start()
	grow(s, 3)
	s.Sync()
	s.Stop()
	require.NoError(t, os.RemoveAll(string(s.Home)))
	require.NoError(t, os.CopyFS(string(s.Home), os.DirFS(backup)))
	s.Start()
	s.Sync()
	for range 4 {
		s.Must(put, "/api/site", Object{})
	}
	require.Equal(t, "diverged", s.Sync().Get("state").Str)
}

func TestBrowserSetsUpAHubWhoseSharedPagesLeaveWorkOut(t *testing.T) {
	t.Parallel()
	hub := Blank(t, func(s *Site) { s.IsHub = true })
	p := browse(t, hub.URL)
	p.open(hub.Inner.SetupPath())
	p.see("Set up the hub")
	p.fill("Your name", "Owner")
	p.fill("E-mail", OwnerEmail)
	p.fill("Password", Password)
	p.press("Create the owner")
	p.inspectAtHub("empty", "No sites yet")
	hub.Client = hub.SignIn("users", OwnerEmail)
	refused(t, 404, hub.Do(get, "/api/employees", nil))

	leavesWorkOut := func(name, text string) {
		p.inspectAtHub(name, text)
		assert.NotRegexp(t, `(?i)employee|task|approv|model|\btools?\b|floor|workspace|deputy|\bteams?\b`, p.text(), name)
	}
	for _, shown := range [][2]string{
		{"Sign-in", "Save"}, {"Directory", "LDAP"}, {"Connections", "Allowed hosts"}, {"Mail", "Save"},
		{"Site", "Language and formats"}, {"Audit", "Member: created"}, {"People", "Invitations"},
	} {
		p.admin(shown[0])
		leavesWorkOut(shown[0], shown[1])
	}
	p.press("Roles")
	leavesWorkOut("roles", "Reads the fleet")
	p.click("nav a", "Owner")
	leavesWorkOut("profile", "Change your password")

	member := hub.Add("member", "member")
	hub.Must(post, "/api/members/"+member.ID+"/reset", nil)
	hub.Must(del, "/api/members/"+member.ID+"/reset", nil)
	p.press("Sign out")
	p.signIn("member@example.com")
	leavesWorkOut("no-right", "Your role does not let you read them")
	p.click("nav a", "Notices")
	leavesWorkOut("notices", "A link to reset your password was made")
}

func TestBrowserOverseesAFleet(t *testing.T) {
	hub, s := linked(t)
	s.Await(s.Add("joão", "member", "finance").Assign("clerk", Object{"body": "Close the month."}), "done")
	hub.Must(patch, plant, Object{"groups": []string{"south"}})
	for i := range 60 {
		hub.SiteToken(fmt.Sprint("Branch ", i+1))
	}
	forked(t, s)
	p := browse(t, hub.URL)
	p.signIn(OwnerEmail)
	p.inspectAtHub("fleet", "Show more (11 left)")
	assert.Contains(t, evaluate[string](p, `document.querySelector("tbody tr").innerText`), "Plant", "what needs a person comes first")
	rows := func(want int) {
		t.Helper()
		Until(t, func() bool { return evaluate[int](p, `document.querySelectorAll("tbody tr").length`) == want }, p.text)
	}
	p.click("main button", "Diverged")
	rows(1)
	p.click("main button", "Diverged")
	p.fill("Find a site", " BRANCH 6")
	rows(2)

	p.click("nav a", "Alerts")
	p.inspectAtHub("alerts", "History was rewritten")
	p.press("Acknowledge")
	Until(t, func() bool { return len(alertsOf(hub)) == 1 }, p.text)
	s.Must(post, "/api/sync/epoch", nil)
	s.Sync()
	p.press("Plant")
	p.see("A new epoch was declared")
	p.see("acknowledged by")
	rows(2)
	p.inspectAtHub("site", "Up to date")

	p.press("Its audit log")
	p.inspectAtHub("search", "Link to the hub: new epoch")
	p.fill("Who", "JOAO")
	p.choose("What", "Tasks")
	p.press("Search")
	rows(1)
	p.see("joão")
	p.press("task/1")
	p.see("Clerk")

	// Fourteen hours ahead, a day's bounds are far from those of UTC and of the browser.
	hub.Must(put, "/api/site", Object{"timezone": "Etc/GMT-14"})
	at := hub.Get("/api/hub/audit?who=joao&action=task.").Get("items.0.at").Time().UTC().Add(14 * time.Hour)
	day := func(later int) string { return at.AddDate(0, 0, later).Format(time.DateOnly) }
	p.open("/search?who=joao&action=task.&from=" + day(0) + "&to=" + day(0))
	rows(1)
	for _, other := range []string{"to=" + day(-1), "from=" + day(1)} {
		p.open("/search?who=joao&action=task.&" + other)
		p.see("No entry matches")
	}

	p.click("nav a", "Usage")
	p.inspectAtHub("usage", "Done: 1 · Failed: 0")
	p.click("nav a", "Keys")
	p.confirmed("Rotate the key")
	p.inspectAtHub("keys", hub.Get("/api/hub").Get("keys.1").Str)

	p.open("/fleet/Plant?tab=settings")
	p.choose("Expected interval", "3 days")
	p.press("Save")
	p.told("Saved.")
	p.inspectAtHub("site-settings", "Revocation")
	p.confirmed("Revoke the site")
	assert.Equal(t, `["revoked",4320,["south"]]`, hub.Get(plant).Get("[health,expect_minutes,groups]").Raw)
	p.press("Make a new token")
	s.Must(post, "/api/sync/enroll", Object{"hub": hub.URL, "token": p.shownToken()})
	assert.Equal(t, "ok", s.Sync().Get("state").Str)

	auditor := hub.Add("auditor", "auditor")
	auditor.Must(patch, "/api/members/"+auditor.ID, Object{"language": "pt-BR"})
	p.press("Done")
	p.press("Sign out")
	p.fill("E-mail", "auditor@example.com")
	p.fill("Password", Password)
	p.press("Sign in")
	p.see("Frota")
	p.do("use a phone", chromedp.EmulateViewport(390, 800))
	evaluate[bool](p, `localStorage.setItem("mantine-color-scheme-value", "dark"); true`)
	for path, text := range map[string]string{"fleet": "Em dia", "alerts": "Uma nova época foi declarada", "usage": "Concluídas: 1", "search": "Ligação com o hub"} {
		p.open("/" + path)
		p.inspectAtHub("phone-"+path, text)
		assert.NotRegexp(t, "Reconhecer|Adicionar", p.text(), "an auditor changes nothing")
	}
}

func TestBrowserEnrolsASiteAndCarriesItsBundles(t *testing.T) {
	t.Parallel()
	hub, s := StartHub(t, ""), Start(t)
	hub.Drop = t.TempDir()
	hub.Restart()
	centre, p := browse(t, hub.URL), browse(t, s.URL)
	centre.signIn(OwnerEmail)
	centre.press("Add a site")
	centre.fill("Name", "Plant")
	centre.fill("Groups", "Far South,")
	centre.press("Add, and show its token")
	centre.inspectAtHub("token", "is not shown again")
	token := centre.shownToken()
	centre.press("Done")
	centre.see("far-south")
	assert.NotContains(t, evaluate[string](centre, `document.body.innerHTML`), token)

	p.signIn(OwnerEmail)
	p.admin("Hub")
	p.press("Use a private CA or a proxy")
	p.fill("Token", token)
	p.fill("The hub's address", "http://hub.example.com")
	p.press("Enrol")
	p.see("Must start with https://")
	p.inspect("sync-enrol")
	p.click("input", "By file")
	p.press("Enrol")
	p.see("Waiting for the hub's first answer")
	p.inspect("sync-enrolling")

	stray := filepath.Join(hub.Drop, "in", "stray.bundle")
	require.NoError(t, os.WriteFile(stray, []byte("PK\x03\x04"), 0o600))
	centre.click("nav a", "Bundles")
	centre.see("stray.bundle")
	centre.importBundles(stray, p.exportBundle())
	centre.see("Not taken.")
	centre.see("Taken. New entries:")
	centre.inspect("hub-bundles")
	p.importBundles(centre.exportBundle())
	p.see("Syncing by file")
	size := s.Get("/api/sync").Get("log_size").Raw
	p.see(size + " of " + size)

	p.press("Settings")
	p.click("input", "Over a link")
	p.fill("The hub's address", hub.URL)
	p.press("Save")
	p.told("Saved.")
	p.confirmed("Rotate the key")
	p.inspect("sync-settings")
	p.press("State")
	p.press("Sync now")
	p.see("Connected")
	p.inspect("sync-connected")
	assert.Equal(t, s.Sync().Get("key").Str, hub.Get(plant).Get("key").Str)

	forked(t, s)
	p.open("/inbox")
	p.press("See what to do")
	p.see("declare a new epoch below")
	p.inspect("sync-diverged")
	p.confirmed("Declare a new epoch")
	p.see("Connected")
	assert.Equal(t, s.Sync().Get("epoch").Str, hub.Get(plant).Get("epochs.1.epoch").Str)

	hub.Must(post, plant+"/revoke", nil)
	s.Sync()
	p.open("/inbox")
	p.see("The hub has revoked this site")
	p.inspect("sync-banner")
	p.press("See what to do")
	p.fill("Token", hub.Must(post, plant+"/token", nil).Get("token").Str)
	p.press("Enrol")
	p.told("Saved.")
	p.see("Connected")

	hub.Stop()
	p.press("Sync now")
	p.see("The last call to the hub failed")
	p.press("Settings")
	p.confirmed("Leave the hub")
	p.see("This site has no hub")
	p.admin("Audit")
	for _, said := range []string{"Link to the hub: left", "Link to the hub: enrolled", "Sync key: rotated", "Bundle: export asked for"} {
		p.see(said)
	}
}
