package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestThePeopleScreenAsksBeforeItTakesAnythingAway(t *testing.T) {
	s := withLDAP(t, "ana")
	kim := s.Add("kym", "member", "finance")
	s.Add("hr", "people_admin")
	s.Must(put, "/api/teams/finance/members/"+kim.ID, Object{"role": "maintainer"})
	s.Must(put, "/api/workspaces/main", Object{"admins": []string{kim.ID}})
	p := browse(t, s.URL)
	enter := func(email string) {
		p.open("/")
		p.fill("E-mail or user name", email)
		p.fill("Password", Password)
		p.press("Sign in")
		p.admin("People")
	}
	enter(OwnerEmail)

	p.press("Actions for Ana")
	p.press("Make local")
	p.inspect("make-local")
	p.press("Make local")
	p.see("Give this link to ana@example.com")
	p.press("Done")
	assert.Empty(t, listedMember(s.Site, "ana@example.com").Get("origin").Str)

	p.press("Actions for kym")
	p.press("Change the e-mail address")
	p.fill("E-mail", "kim@example.com")
	p.inspect("change-address")
	p.press("Save")
	p.see("kim@example.com")

	p.fill("Find a member", "kim@")
	p.press("Active")
	p.see("Their API keys are deleted.")
	p.inspect("deactivate")
	assert.True(t, listedMember(s.Site, kim.ID).Get("active").Bool())
	p.press("Deactivate")
	p.see("Left, with work to hand over")
	p.inspect("leavers")
	p.press("kym")
	p.see("Maintains the team Finance")
	p.see("Is an admin of the workspace Main")
	p.inspect("handover-seats")

	evaluate[bool](p, `(localStorage.clear(), true)`)
	enter("hr@example.com")
	p.click("input", "Role of Ana")
	p.find("[role=option]", "People admin")
	assert.Equal(t, []string{"Member", "People admin"},
		evaluate[[]string](p, `[...document.querySelectorAll("[role=option]")].filter((e) => e.checkVisibility()).map((e) => e.innerText)`))
	p.picture("people-admin")
}

func TestAnAdminsDashboardScreensLeaveTheProviderAloneAndCorrectAnAddress(t *testing.T) {
	s := withLDAP(t, "ana")
	s.Must(put, oidcProvider, newIdentityProvider(t, s.Site).form())
	s.Must(patch, memberPath(s.enter("ana").ID), Object{"role": "admin"})
	s.Add("admin", "admin")
	kim := s.Add("kym", "member")

	p := browse(t, s.URL)
	p.open("/_/")
	p.fill("Email", "ana@example.com")
	p.fill("Password", ldapPassword)
	p.press("Login")
	p.see("choose Dashboard under Admin")

	d := openDashboard(t, s.Site, "admin@example.com")
	d.edit("users", kim.ID)
	d.fill("email", "kim@example.com")
	d.save()
	awaitMemberField(s.Site, kim.ID, "email", "kim@example.com")

	d.list("users")
	d.tap(".btn-collection-settings")
	d.tapText("button", "Options")
	d.tapText("summary", "Identity/Password")
	d.tap(`[name="passwordAuth.enabled"] + label`)
	d.tapText("button", "Save changes")
	Until(t, func() bool { return !s.Get("/api/signin").Get("passwords").Bool() }, d.text)
}
