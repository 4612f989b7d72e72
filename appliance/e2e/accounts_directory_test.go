package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func TestNobodyReactivatesAMemberWhomTheDirectoryHasLetGo(t *testing.T) {
	s := withLDAP(t, "ana", "bob")
	scim, bob, active := s.SCIM(), s.enter("bob").ID, Object{"active": true}
	set := func(id, path string, value any) {
		scim.Must(patch, "/Users/"+id, SCIMPatch(Object{"op": "replace", "path": path, "value": value}))
	}
	deleted, disabled, both, byHand := provisionUser(scim, "eve"), provisionUser(scim, "fay"), provisionUser(scim, "gus"), provisionUser(scim, "hal")
	for _, id := range []string{both, byHand} {
		s.Must(patch, memberPath(id), Object{"active": false})
	}
	scim.Must(del, "/Users/"+deleted, nil)
	set(disabled, "active", false)
	set(both, "active", false)
	s.server.remove(s.people[1])
	s.sync()
	dashboard := s.SignIn("_superusers", OwnerEmail)
	for _, id := range []string{deleted, disabled, both, bob} {
		refused(t, 409, s.Do(patch, memberPath(id), active))
		refused(t, 409, dashboard.Do(patch, recordsOf("users")+"/"+id, active))
		refused(t, 409, s.Do(post, memberPath(id)+"/reset", nil))
	}

	set(byHand, "displayName", "Hal")
	set(both, "active", true)
	for _, id := range []string{byHand, both} {
		assert.False(t, listedMember(s.Site, id).Get("active").Bool())
		s.Must(patch, memberPath(id), active)
	}
	s.Must(patch, memberPath(deleted), Object{"origin": "", "active": true})
}

func TestAnOwnerWithoutAPasswordIsNotTheOneWhoRemains(t *testing.T) {
	s := withLDAP(t, "cy")
	cy, provisioned := s.enter("cy"), provisionUser(s.SCIM(), "eve")
	s.Must(put, oidcProvider, newIdentityProvider(t, s.Site).form())
	s.Must(put, "/api/signin", Object{"passwords": false})
	ok(t, useLink(s.Site, tokenOf(s.Must(post, "/api/invitations", Object{"email": "ida@example.com"}))))
	for _, id := range []string{cy.ID, provisioned, listedMember(s.Site, "ida@example.com").Get("id").Str} {
		s.Must(patch, memberPath(id), Object{"origin": "", "role": "owner"})
		assert.Equal(t, "[false,true]", s.Get(memberPath(id)+"/security").Get("[password,can_reset]").Raw)
	}
	for _, edit := range []Object{{"role": "admin"}, {"active": false}} {
		refused(t, 409, s.Do(patch, memberPath(s.ID), edit))
	}
	refused(t, 409, cy.Do(post, "/api/me/password", Object{"current": ldapPassword, "password": newPassword}))

	ok(t, useLink(s.Site, tokenOf(s.Must(post, memberPath(cy.ID)+"/reset", nil))))
	assert.True(t, s.Get(memberPath(cy.ID)+"/security").Get("password").Bool())
	s.Must(patch, memberPath(s.ID), Object{"role": "admin"})
	ok(t, byPassword(s.Site, "users", "cy@example.com", newPassword))
}

func TestWithLDAPOffItsMembersHaveNoWayIn(t *testing.T) {
	s := withLDAP(t, "ana")
	p, ana := newIdentityProvider(t, s.Site), s.enter("ana")
	s.Must(put, oidcProvider, p.form())
	refused(t, 400, tryPassword(s.Site, "_superusers", "ana@example.com", ldapPassword))
	s.Must(patch, memberPath(ana.ID), Object{"role": "admin"})
	refused(t, 400, tryPassword(s.Site, "_superusers", "ana@example.com", "a wrong password"))
	assert.Contains(t, tryPassword(s.Site, "_superusers", "ana@example.com", ldapPassword).Body, "choose Dashboard under Admin")
	script, _ := apiKey(s.Site, ana)
	dashboard := bearing(s.Site, ana.Must(post, "/api/me/dashboard", nil).Get("token").Str)
	own, keyed := follow(t, ana, ""), follow(t, script, "")
	own("reset")
	keyed("reset")

	s.Must(put, "/api/ldap", Object{"enabled": false})
	own("never") // each returns when its stream ends
	keyed("never")
	for _, c := range []*Client{ana, script, dashboard} {
		refused(t, 401, c.Do(get, "/api/me", nil))
	}
	refused(t, 401, ana.Do(post, usersOptions+"/auth-refresh", nil))
	refused(t, 403, p.signIn("ana@example.com"))
	ok(t, p.signIn(OwnerEmail))

	s.Must(put, "/api/ldap", Object{"enabled": true})
	script.Get("/api/me")
	ok(t, p.signIn("ana@example.com"))
}

func TestARoleGivenByHandOutlastsAGroups(t *testing.T) {
	t.Parallel()
	s := Start(t)
	scim := s.SCIM()
	reader := addCustomRole(s, "reader", "see")
	group := "/Groups/" + scim.Must(post, "/Groups", SCIMGroup("Auditors")).Get("id").Str
	s.Must(put, "/api/group-mappings/auditors", Object{"directory": "scim", "group": "Auditors", "role": "auditor", "custom_roles": []string{reader}})
	seat := func(ids ...string) { scim.Must(put, group, SCIMGroup("Auditors", ids...)) }
	roles := func(id string) string { return listedMember(s, id).Get("[role,custom_roles.#]").Raw }
	for byHand, inGroup := range map[string]string{"admin": "admin", "auditor": "auditor", "people_admin": "auditor", "member": "auditor"} {
		id := provisionUser(scim, byHand)
		s.Must(patch, memberPath(id), Object{"role": byHand, "custom_roles": []string{reader}})
		seat(id)
		scim.Must(put, "/Users/"+id, SCIMUser(byHand))
		assert.Equal(t, `["`+inGroup+`",1]`, roles(id))
		seat()
		assert.Equal(t, `["`+byHand+`",1]`, roles(id))
	}

	id := provisionUser(scim, "demoted")
	s.Must(patch, memberPath(id), Object{"role": "admin"})
	seat(id)
	s.Must(patch, memberPath(id), Object{"role": "auditor"})
	seat()
	assert.Equal(t, `["auditor",0]`, roles(id), "what was taken away by hand does not come back")
}

func TestNothingIsMailedToAStandInAddress(t *testing.T) {
	t.Parallel()
	s := Start(t)
	mail := s.Mail("none")
	id := s.SCIM().Must(post, "/Users", SCIMUser("nameless", Object{"emails": []Object{}})).Get("id").Str
	standIn := s.Must(post, memberPath(id)+"/reset", nil).Get("email").Str
	assert.Contains(t, standIn, "@directory.invalid")
	s.Must(post, memberPath(s.Add("kim", "member").ID)+"/reset", nil)
	mail.Await("kim@example.com", 1)
	Until(t, func() bool { return s.Get("/api/mail/status").Get("waiting").Int() == 0 }, func() string { return "mail still waits" })
	assert.Empty(t, mail.Letters(standIn))
}
