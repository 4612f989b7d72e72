package e2e

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestBrowserConnectsTheCompanyDirectory(t *testing.T) {
	t.Parallel()
	s := ldapSite{Site: Start(t), server: startSlapd(t)}
	local := s.Add("lu", "member")
	s.staff = s.server.group("staff", s.server.person("ana"), s.server.person("bo"), s.server.person("lu"))
	addCustomRole(s.Site, "reviewer", "audit")
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.admin("Directory")
	p.see("No conflicts.")
	p.inspect("directory-empty")

	p.press("Connect a server")
	p.fill("Server address", s.server.plain)
	p.fill("Reading account", ldapReader)
	p.fill("Reading account's password", "wrong")
	p.fill("Where people are", "example.com")
	p.press("Save")
	p.see("Expected a distinguished name")
	p.inspect("directory-settings")
	p.press("Filters and attributes")
	p.fill("Where groups are", "ou=groups,"+ldapBase)
	p.inspect("directory-attributes")
	p.fill("Where people are", ldapBase)
	p.press("Save")
	p.see("Check: Reading account's password")
	p.inspect("directory-failing")
	p.press("Inbox")
	p.see("leavers stay active")
	p.press("See why")
	p.press("Settings")
	p.fill("Reading account's password", ldapReaderPassword)
	p.press("Save")
	p.see("In step")
	p.press("Test")
	p.see("The settings work.")

	p.press("Map a group")
	p.choose("Role", "Operator")
	p.fill("Group", "sta")
	p.press(s.staff)
	p.choose("Teams", "Finance")
	p.click("h2", "Map a group")
	p.inspect("directory-mapping")
	p.press("Save")
	p.see("Operator · Teams: Finance")
	p.see("May sign in: 3")
	assert.Equal(t, "operator", s.enter("ana").Get("/api/me").Get("role").Str)

	p.press("Make a token")
	p.see("Copy it now")
	p.find("input", "Token")
	provider := &Client{T: t, URL: s.URL + "/scim/v2", Token: evaluate[string](p, `document.querySelector("[data-found]").value`)}
	cy := provisionUser(provider, "cy")
	provider.Must(post, "/Groups", SCIMGroup("Internal Audit", cy))
	p.see("People: 1 · Groups: 1")
	p.press("Map a group")
	p.choose("Comes from", "SCIM")
	p.choose("Group", "Internal Audit")
	p.choose("Role", "Auditor")
	p.press("Save")
	awaitMemberField(s.Site, cy, "role", "auditor")
	p.see("Kept out, for having the address of lu")
	p.inspect("directory")
	p.press("Same person: link")
	p.see("No conflicts.")
	assert.Equal(t, local.ID, s.enter("lu").ID)

	p.press("Revoke the token")
	p.press("Confirm")
	p.see("Off. Make a token")
	refused(t, http.StatusUnauthorized, provider.Do(get, "/Users", nil))

	s.server.seat(s.staff)
	p.press("Sync now")
	p.see("Most of the directory's members (3)")
	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.do("narrow the window", chromedp.EmulateViewport(390, 844))
	p.see("Precisa de você")
	p.inspect("directory-holding-phone")
	p.press("Saíram mesmo: desativar")
	p.see("Em dia")
	assert.Empty(t, s.activeNames())

	newcomer := s.server.person("di")
	s.server.set(newcomer, "userPassword", Password)
	s.server.seat(s.staff, newcomer)
	browse(t, s.URL).signIn("di@example.com")
}
