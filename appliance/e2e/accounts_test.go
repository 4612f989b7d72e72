package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func memberPath(id string) string { return "/api/members/" + id }

func noticeKinds(c *Client) []string { return Strings(c.Get("/api/notices").Get("items.#.kind")) }

func TestOnlyAMemberOrAnAdminNamesTheirDeputy(t *testing.T) {
	s := paying(t, "send_external")
	hr, cfo := s.Add("hr", "people_admin"), s.Add("cfo", "member", "finance")
	alias := hr.Add("alias", "member", "finance")
	rules(s, Object{"action_type": "send_external", "mode": "approve", "approver": cfo.ID})
	decision := s.Decision(s.Assign("clerk", work))
	for _, edit := range []Object{{"deputy": alias.ID}, {"away_until": "2099-01-01"}} {
		refused(t, 403, hr.Do(patch, memberPath(cfo.ID), edit))
	}
	refused(t, 403, alias.Decide(decision, "approve"))

	cfo.Must(patch, memberPath(cfo.ID), Object{"deputy": alias.ID})
	hr.Must(patch, memberPath(cfo.ID), Object{"name": "Chief"})
	assert.NotContains(t, noticeKinds(cfo), "deputy_changed")
	s.Must(patch, memberPath(cfo.ID), Object{"away_until": "2099-01-01"})
	assert.Contains(t, noticeKinds(cfo), "deputy_changed")
	ok(t, alias.Decide(decision, "approve"))
}

func TestAPeopleAdminTakesOverNobodyWithASayInApprovals(t *testing.T) {
	t.Parallel()
	s := Start(t)
	hr, seated := s.Add("hr", "people_admin"), map[string]*Client{}
	for _, name := range []string{"named", "listed", "manager", "deputy", "maintainer"} {
		seated[name] = s.Add(name, "member", "finance")
	}
	early := tokenOf(hr.Must(post, memberPath(seated["named"].ID)+"/reset", nil))
	rules(s, Object{"action_type": "financial", "mode": "approve", "approver": seated["named"].ID})
	s.Must(put, "/api/site", Object{"approvers": []string{seated["listed"].ID}})
	s.Must(patch, clerk, Object{"manager": seated["manager"].ID})
	s.Must(patch, memberPath(seated["named"].ID), Object{"deputy": seated["deputy"].ID})
	for _, id := range []string{hr.ID, seated["maintainer"].ID} {
		s.Must(put, "/api/teams/finance/members/"+id, Object{"role": "maintainer"})
	}
	refused(t, 410, useLink(s, early))
	for name, m := range seated {
		path := memberPath(m.ID)
		assert.Equal(t, 403, hr.Do(post, path+"/reset", nil).Status, name)
		assert.Equal(t, 403, hr.Do(del, path+"/second-factor", nil).Status, name)
		assert.Equal(t, 403, hr.Do(patch, path, Object{"email": "mine@example.com"}).Status, name)
		assert.Equal(t, "[false,false]", hr.Get(path+"/security").Get("[can_reset,can_change_address]").Raw, name)
		s.Must(post, path+"/reset", nil)
	}

	// A refusal would tell of the private employee.
	kim := s.Add("kim", "operator")
	kim.Must(post, "/api/employees", Object{"name": planted})
	s.Must(patch, memberPath(kim.ID), Object{"role": "member"})
	enrolDevice(s, kim)
	hr.Must(del, memberPath(kim.ID)+"/second-factor", nil)
	assert.Equal(t, []string{"second_factor_cleared"}, noticeKinds(s.SignIn("users", "kim@example.com")))
}

func TestAKeyMakesAndChangesNobodyWhoManagesPeople(t *testing.T) {
	t.Parallel()
	s := Start(t)
	script, _ := apiKey(s, s.Client)
	hr, kim, manager := s.Add("hr", "people_admin"), s.Add("kim", "member"), addCustomRole(s, "manager", "manage_people")
	const group = "cn=staff,dc=example,dc=com"
	s.Must(put, "/api/group-mappings/admins", Object{"group": group, "role": "admin"})
	barred := func(method, path string, body Object) {
		answer := script.Do(method, path, body)
		assert.Equal(t, 403, answer.Status, "%s %v", path, body)
		assert.Contains(t, answer.Body, "API key")
	}
	for _, role := range []string{"owner", "admin", "people_admin"} {
		barred(post, "/api/members", Object{"email": "new@example.com", "password": Password, "role": role})
		barred(post, "/api/invitations", Object{"email": "new@example.com", "role": role})
		barred(patch, memberPath(kim.ID), Object{"role": role})
	}
	barred(post, "/api/invitations", Object{"email": "new@example.com", "custom_roles": []string{manager}})
	barred(patch, memberPath(kim.ID), Object{"custom_roles": []string{manager}})
	barred(patch, memberPath(kim.ID), Object{"email": "mine@example.com"})
	barred(patch, memberPath(s.ID), Object{"email": "mine@example.com"})
	barred(patch, memberPath(hr.ID), Object{"active": false})
	script.Must(put, "/api/roles/reader", Object{"rights": []string{"see"}})
	barred(put, "/api/roles/reader", Object{"rights": []string{"manage_people"}})
	barred(put, "/api/group-mappings/staff", Object{"group": group, "custom_roles": []string{manager}})
	barred(put, "/api/group-mappings/admins", Object{"group": "cn=mine,dc=example,dc=com"})

	for _, role := range []string{"member", "operator", "auditor"} {
		script.Add(role, role)
		script.Must(post, "/api/invitations", Object{"email": "new@example.com", "role": role})
		script.Must(patch, memberPath(kim.ID), Object{"role": role, "custom_roles": []string{"reader"}})
		script.Must(put, "/api/group-mappings/staff", Object{"group": group, "role": role})
	}
	script.Must(patch, memberPath(kim.ID), Object{"active": false})
}

func TestAnAddressIsCorrectedByWhoeverMayResetTheMember(t *testing.T) {
	t.Parallel()
	s := Start(t)
	mail := s.Mail("none")
	hr, kim, admin := s.Add("hr", "people_admin"), s.Add("kym", "member"), s.Add("admin", "admin")
	invitation := tokenOf(s.Must(post, "/api/invitations", Object{"email": "kim@example.com"}))
	for _, address := range []string{"", "no address", "HR@example.com"} {
		assert.True(t, hr.Do(patch, memberPath(kim.ID), Object{"email": address}).Get("data.email").Exists(), address)
	}
	refused(t, 403, kim.Do(patch, memberPath(kim.ID), Object{"email": "ceo@example.com"}))
	refused(t, 403, hr.Do(patch, memberPath(admin.ID), Object{"email": "ceo@example.com"}))
	refused(t, 409, s.Do(patch, memberPath(provisionUser(s.SCIM(), "eve")), Object{"email": "ceo@example.com"}))
	kim.Get("/api/me")

	hr.Must(patch, memberPath(kim.ID), Object{"email": " Kim@Example.com "})
	assert.Contains(t, s.Get("/api/audit").Get(`items.#(actor=="`+hr.ID+`").detail`).Str, "fields=email ")
	refused(t, 401, kim.Do(get, "/api/me", nil))
	refused(t, 410, useLink(s, invitation))
	assert.Equal(t, []string{"address_changed"}, noticeKinds(s.SignIn("users", "kim@example.com")))
	assert.Contains(t, mail.Await("kym@example.com", 1).Text, "address of your account was changed")
	assert.NotEqual(t, kim.ID, s.Add("kym", "member").ID)

	dashboard := s.SignIn("_superusers", "admin@example.com")
	refused(t, 403, dashboard.Do(patch, recordsOf("users")+"/"+admin.ID, Object{"email": "ceo@example.com"}))
	s.SignIn("_superusers", OwnerEmail).Must(patch, recordsOf("users")+"/"+admin.ID, Object{"email": "Boss@example.com"})
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	refused(t, 401, admin.Do(get, "/api/me", nil))
	assert.Equal(t, []string{"address_changed"}, noticeKinds(s.SignIn("_superusers", "boss@example.com")))

	s.Must(patch, memberPath(kim.ID), Object{"active": false})
	s.Must(patch, memberPath(kim.ID), Object{"email": "kim.left@example.com"})
	s.Must(patch, memberPath(s.ID), Object{"email": "kim@example.com"})
	assert.Equal(t, s.ID, s.SignIn("users", "kim@example.com").ID)
}

func TestTheDashboardRenamesNothing(t *testing.T) {
	s := paying(t, "read")
	addCustomRole(s, "reader", "see")
	s.Must(put, "/api/group-mappings/staff", Object{"group": "cn=staff,dc=example,dc=com"})
	dashboard := s.SignIn("_superusers", OwnerEmail)
	for collection, key := range map[string]string{
		"models": "name", "http_tools": "name", "group_mappings": "name", "teams": "slug", "roles": "slug", "workspaces": "slug", "employees": "slug",
	} {
		record := dashboard.Get(recordsOf(collection)).Get("items.0")
		path := recordsOf(collection) + "/" + record.Get("id").Str
		assert.Contains(t, dashboard.Do(patch, path, Object{key: "renamed"}).Get("data."+key+".message").Str, "fixed", collection)
		dashboard.Must(patch, path, Object{key: record.Get(key).Str})
	}
}

func TestAHandOverMovesOnlyTheSeatsThatTheSuccessorCanFill(t *testing.T) {
	t.Parallel()
	s := Start(t)
	scim := s.SCIM()
	leaver, idle := provisionUser(scim, "lea"), provisionUser(scim, "idle")
	s.Must(put, "/api/group-mappings/books", Object{
		"directory": "scim", "group": scim.Must(post, "/Groups", SCIMGroup("Books", leaver)).Get("id").Str, "teams": []string{"finance"},
	})
	Until(t, func() bool { return len(seatedInTeam(s, "finance")) == 1 }, func() string { return s.Get("/api/teams").Body })
	admin, successor, outsider := s.Add("admin", "admin"), s.Add("successor", "member", "finance"), s.Add("outsider", "member")
	s.Must(put, "/api/teams/finance/members/"+leaver, Object{"role": "maintainer"})
	s.Must(put, "/api/workspaces/plant", Object{"admins": []string{leaver}, "collaborators": []string{outsider.ID}})
	s.Must(put, "/api/site", Object{"approvers": []string{leaver}})
	rules(s, Object{"action_type": "financial", "mode": "approve", "approver": leaver})

	scim.Must(del, "/Users/"+idle, nil)
	assert.Empty(t, noticeKinds(admin))
	scim.Must(del, "/Users/"+leaver, nil)
	assert.Equal(t, []string{"member_left"}, noticeKinds(admin))
	assert.Empty(t, noticeKinds(successor))
	assert.Equal(t, []string{leaver}, Strings(s.Get("/api/leavers").Get("items")))

	const seats = "[approves.#,maintains.#,administers.#,site_approver]"
	handover := memberPath(leaver) + "/handover"
	assert.Equal(t, "[1,1,1,true]", s.Get(handover).Get(seats).Raw)
	assert.Equal(t, "[1,1,0,true]", s.Must(post, handover, Object{"to": outsider.ID}).Get(seats).Raw)
	refused(t, 400, s.Do(post, handover, Object{"to": outsider.ID}))
	assert.Equal(t, "[0,0,0,false]", s.Must(post, handover, Object{"to": successor.ID}).Get(seats).Raw)
	assert.Equal(t, "[1,1,0,true]", s.Get(memberPath(successor.ID)+"/handover").Get(seats).Raw)
	assert.Equal(t, []string{outsider.ID}, Strings(s.Get("/api/workspaces/plant").Get("admins")))
	assert.Equal(t, []string{"handed_over"}, noticeKinds(successor))
	assert.Empty(t, s.Get("/api/leavers").Get("items").Array())
}

func TestWhoeverIsTurnedAwayLearnsWhatToDo(t *testing.T) {
	s, p := withProvider(t)
	s.Must(patch, memberPath(s.Add("gone", "member").ID), Object{"active": false})
	for _, answer := range []Response{byPassword(s, "users", "gone@example.com", Password), p.signIn("gone@example.com")} {
		assert.JSONEq(t, `[403,"This account is deactivated."]`, answer.Get("[status,message]").Raw)
	}
	refused(t, 400, byPassword(s, "users", "gone@example.com", "a wrong password"))
	assert.Contains(t, p.signIn("ida@example.com").Body, "invite you")
	s.Must(post, "/api/invitations", Object{"email": "ida@example.com"})
	assert.Contains(t, p.signIn("Ida@example.com").Body, "Open the invitation link")
}
