package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// ldapSite is a site that is in step with a server whose group staff, with the named people in it, maps to the team finance.
type ldapSite struct {
	*Site
	server *slapd
	staff  string
	people []string
}

func withLDAP(t *testing.T, names ...string) ldapSite {
	t.Parallel()
	s := ldapSite{Site: Start(t), server: startSlapd(t)}
	for _, name := range names {
		s.people = append(s.people, s.server.person(name))
	}
	s.staff = s.server.group("staff", s.people...)
	s.server.serve(s.Site)
	s.Must(put, "/api/group-mappings/staff", Object{"group": "CN=Staff, OU=Groups, DC=example, DC=com", "teams": []string{"finance"}})
	s.Must(put, "/api/ldap", Object{"enabled": true})
	s.awaitState("ok")
	s.sync()
	return s
}

func (s ldapSite) awaitState(state string) (status Response) {
	s.T.Helper()
	Until(s.T, func() bool { status = s.Get("/api/ldap/status"); return status.Get("state").Str == state }, func() string { return status.Body })
	return status
}

// sync follows the syncs that changes of settings have set off, so none is left to apply what it read earlier.
func (s ldapSite) sync() Response {
	awaitTimers(s.Site)
	return s.Must(post, "/api/ldap/sync", nil)
}

func (s ldapSite) try(identity string) Response {
	return tryPassword(s.Site, "users", identity, ldapPassword)
}

func (s ldapSite) enter(identity string) *Client {
	s.T.Helper()
	auth := s.try(identity)
	require.Equal(s.T, http.StatusOK, auth.Status, auth.Body)
	return &Client{T: s.T, URL: s.URL, Token: auth.Get("token").Str, ID: auth.Get("record.id").Str}
}

func (s ldapSite) activeNames() []string {
	return Strings(s.Get("/api/members").Get(`items.#(origin=="ldap")#|#(active==true)#.name`))
}

func TestLDAPLetsInOnlyMappedPeopleWithTheirOwnPassword(t *testing.T) {
	s := withLDAP(t, "ana")
	outsider := s.server.person("otto")
	ana := s.enter("ana")
	assert.Equal(t, `["ana@example.com","Ana","member","ldap"]`, ana.Get("/api/me").Get("[email,name,role,origin]").Raw)
	ana.Get("/api/employees/clerk")
	for _, identity := range []string{" ANA@example.com ", `EXAMPLE\Ana`} {
		assert.Equal(t, ana.ID, s.enter(identity).ID)
	}
	for _, identity := range []string{"*", "an*", "ana)(uid=*", "nobody", "ａna", `other\ana`, "ana\x00"} {
		refused(t, http.StatusBadRequest, s.try(identity))
	}
	for _, password := range []string{"", " ", "wrong", "*", ldapReaderPassword} {
		refused(t, http.StatusBadRequest, tryPassword(s.Site, "users", "ana", password))
	}
	assert.Equal(t, tryPassword(s.Site, "users", OwnerEmail, "wrong").Body, s.try("nobody").Body)
	refused(t, http.StatusForbidden, s.try("otto"))
	assert.False(t, listedMember(s.Site, "otto@example.com").Exists())

	// A sign-in does not wait for a sync.
	reviewer := addCustomRole(s.Site, "reviewer", "audit")
	inner := s.server.group("Finanças\\, Sul")
	outer := s.server.group("operators", inner)
	posix := s.server.add("cn=wheel,ou=groups,"+ldapBase, "objectClass", "posixGroup", "gidNumber", "10")
	s.Must(put, "/api/group-mappings/operators", Object{"group": outer, "role": "operator", "custom_roles": []string{"reviewer"}})
	s.Must(put, "/api/group-mappings/wheel", Object{"group": posix, "role": "admin"})
	s.sync()
	s.server.seat(inner, outsider, outer)
	assert.Equal(t, `["operator",["`+reviewer+`"]]`, s.enter("otto").Get("/api/me").Get("[role,custom_roles]").Raw)
	s.server.set(posix, "memberUid", "otto")
	assert.Equal(t, "admin", s.enter("otto").Get("/api/me").Get("role").Str)
	s.sync()
	assert.Equal(t, `["admin",["`+reviewer+`"]]`, listedMember(s.Site, "otto@example.com").Get("[role,custom_roles]").Raw, "a sync agrees")
	assert.Equal(t, []string{`cn=finanças\, sul,ou=groups,` + ldapBase}, Strings(s.Get("/api/ldap/groups?q=sul").Get("items")))
	refused(t, http.StatusBadRequest, s.Do(put, "/api/group-mappings/short", Object{"group": "wheel"}))
}

func TestLDAPSyncFollowsTheDirectoryOnATimerThatSurvivesARestart(t *testing.T) {
	s := withLDAP(t, "ana", "bo", "cy", "di", "ed")
	ana, bo := s.enter("ana"), s.enter("bo")
	local := s.Add("local", "member", "finance")
	admins := s.server.group("admins", s.people[0])
	s.Must(put, "/api/group-mappings/admins", Object{"group": admins, "role": "admin"})
	awaitMemberField(s.Site, ana.ID, "role", "admin")
	s.Must(patch, "/api/members/"+listedMember(s.Site, "ed@example.com").Get("id").Str, Object{"active": false})
	s.sync()

	s.Restart()
	s.server.seat(admins)
	s.server.seat(s.staff, s.people[0], s.people[2], s.people[3], s.people[4])
	s.server.remove(s.people[2])
	s.server.set(s.people[3], "pwdAccountLockedTime", "000001010000Z")
	s.Advance(16 * time.Minute)
	Until(t, func() bool { return s.Get("/api/ldap/status").Get("synced_at").Time().After(time.Now()) }, func() string { return "no sync on the site's clock" })
	assert.Equal(t, []string{"Ana"}, s.activeNames())
	assert.Equal(t, "member", ana.Get("/api/me").Get("role").Str)
	refused(t, http.StatusUnauthorized, bo.Do(get, "/api/me", nil))
	refused(t, http.StatusForbidden, s.try("ed"))
	assert.Subset(t, seatedInTeam(s.Site, "finance"), []string{ana.ID, local.ID})
	assert.NotContains(t, seatedInTeam(s.Site, "finance"), bo.ID)

	s.server.seat(s.staff, s.people...)
	assert.Equal(t, bo.ID, s.enter("bo").ID, "who comes back is who they were")
	refused(t, http.StatusUnauthorized, bo.Do(get, "/api/me", nil))
}

func TestPromiseADeadDirectoryDeactivatesNobodyAndResumes(t *testing.T) {
	s := withLDAP(t, "ana", "bo")
	ana := s.enter("ana")
	s.Add("local", "member")
	s.server.stop()
	refused(t, http.StatusServiceUnavailable, s.try("ana"))
	assert.Contains(t, s.awaitState("failing").Get("problem.message").Str, "cannot be reached")
	s.SignIn("users", "local@example.com")
	s.SignIn("_superusers", OwnerEmail)
	ana.Get("/api/me")
	assert.Equal(t, []string{"Ana", "Bo"}, s.activeNames())

	s.server.start()
	s.Advance(2 * time.Minute)
	s.awaitState("ok")
	s.enter("ana")
	assert.Equal(t, []string{"state=ok held=0", "state=failing held=0", "state=ok held=0"},
		Strings(s.Get("/api/audit").Get(`items.#(action=="ldap.state_changed")#.detail`)))
}

func TestLDAPThatAnswersWithNobodyOrFewDeactivatesNobody(t *testing.T) {
	s := withLDAP(t, "ana", "bo", "cy", "di", "ed", "flo")
	everybody := s.activeNames()
	s.server.seat(s.staff)
	refused(t, http.StatusForbidden, s.try("ana"))
	assert.Equal(t, `["holding",6]`, s.sync().Get("[state,held]").Raw)
	s.server.seat(s.staff, s.people...)
	for field, settings := range map[string]Object{
		"user_filter":  {"user_filter": "objectClass=device"},
		"group_filter": {"group_filter": "(objectClass=device)"},
		"bind_dn":      {"bind_dn": "cn=limited," + ldapBase},
	} {
		s.Must(put, "/api/ldap", settings)
		assert.Equal(t, `["failing","`+field+`"]`, s.sync().Get("[state,problem.field]").Raw)
		s.Must(put, "/api/ldap", Object{"user_filter": "", "group_filter": "", "bind_dn": ldapReader})
	}
	s.sync()
	assert.Equal(t, everybody, s.activeNames())
	assert.Len(t, seatedInTeam(s.Site, "finance"), 6)

	s.server.set(s.people[5], "pwdAccountLockedTime", "000001010000Z")
	s.server.seat(s.staff, s.people[0])
	assert.Equal(t, `["holding",4]`, s.sync().Get("[state,held]").Raw)
	assert.Equal(t, everybody[:5], s.activeNames(), "an account that is marked as disabled does not wait")
	assert.Equal(t, "holding", s.Must(post, "/api/ldap/sync", Object{"confirm_leavers": 3}).Get("state").Str)
	assert.Equal(t, "ok", s.Must(post, "/api/ldap/sync", Object{"confirm_leavers": 4}).Get("state").Str)
	assert.Equal(t, []string{"Ana"}, s.activeNames())
}

func TestLDAPNeverGivesOnePersonAnothersAccount(t *testing.T) {
	s := withLDAP(t, "ana", "bo")
	ana, bo, local := s.enter("ana"), s.enter("bo"), s.Add("lu", "admin")
	s.server.seat(s.staff, append(s.people, s.server.person("lu"), s.server.person("owner"))...)
	for _, name := range []string{"lu", "owner"} {
		refused(t, http.StatusConflict, s.try(name))
		refused(t, http.StatusBadRequest, s.try(name+"@example.com"))
		s.SignIn("users", name+"@example.com")
	}
	s.server.set(s.people[0], "mail", "bo@example.com")
	assert.Equal(t, "ana@example.com", s.enter("ana").Get("/api/me").Get("email").Str)
	refused(t, http.StatusBadRequest, s.try("bo@example.com"))
	s.sync()
	assert.ElementsMatch(t, []string{"email_taken", "owners_email", "email_kept"}, Strings(s.Get("/api/directory/conflicts").Get("items.#.kind")))
	s.server.set(s.people[0], "mail", "ana.lima@example.com")
	assert.Equal(t, ana.ID, s.enter("ana.lima@example.com").ID)

	// Only an owner says where passwords are checked.
	for _, settings := range []Object{{"url": s.server.secure}, {"id_attribute": "description"}, {"ca_certificate": s.server.ca}} {
		refused(t, http.StatusForbidden, local.Do(put, "/api/ldap", settings))
	}
	local.Must(put, "/api/ldap", Object{"sync_minutes": 5})
	s.sync()

	linkFirstConflict(s.Site)
	awaitMemberField(s.Site, local.ID, "origin", "ldap")
	assert.Equal(t, local.ID, s.enter("lu").ID)
	refused(t, http.StatusUnauthorized, local.Do(get, "/api/me", nil))
	refused(t, http.StatusBadRequest, tryPassword(s.Site, "_superusers", "lu@example.com", Password))
	refused(t, http.StatusBadRequest, tryPassword(s.Site, "users", "lu@example.com", Password))

	s.server.remove(s.people[1])
	s.server.person("bo")
	s.sync()
	assert.NotEqual(t, bo.ID, s.enter("bo").ID, "whoever next has the name and the address starts afresh")
	assert.False(t, listedMember(s.Site, bo.ID).Get("active").Bool())
	assert.Equal(t, []string{"owners_email"}, Strings(s.Get("/api/directory/conflicts").Get("items.#.kind")))

	// No local password opens an LDAP member's account, not even one that is written into the database.
	_, err := s.Inner.DB.App().DB().NewQuery(`UPDATE users SET password = (SELECT password FROM users WHERE role = 'owner')`).Execute()
	require.NoError(t, err)
	refused(t, http.StatusBadRequest, tryPassword(s.Site, "users", "lu@example.com", Password))
	s.Must(put, "/api/ldap", Object{"enabled": false})
	refused(t, http.StatusBadRequest, tryPassword(s.Site, "users", "lu@example.com", Password))
	refused(t, http.StatusBadRequest, s.try("lu"))
}

func TestLDAPTestNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	s, server := Start(t), startSlapd(t)
	server.person("ana")
	server.group("staff", server.person("bo"))
	s.Must(put, "/api/group-mappings/staff", Object{"group": "cn=staff,ou=groups," + ldapBase})
	s.Must(put, "/api/group-mappings/gone", Object{"group": "cn=gone," + ldapBase})
	s.Must(put, "/api/secrets/wrong", Object{"value": "wrong"})
	otherCA, key := selfSigned(t)
	try := func(settings Object) Response {
		server.serve(s)
		s.Must(put, "/api/ldap", Object{"ca_certificate": "", "id_attribute": "", "group_base_dn": ""})
		s.Must(put, "/api/ldap", settings)
		return s.Must(post, "/api/ldap/test", nil)
	}
	for _, url := range []string{server.plain, server.secure} {
		assert.JSONEq(t, `{"people":2,"groups":1,"admitted":1,"warnings":[{"kind":"missing_group","subject":"cn=gone,`+ldapBase+`"}]}`,
			try(Object{"url": url, "ca_certificate": server.ca}).Body)
	}
	for _, c := range []struct {
		settings    Object
		field, says string
	}{
		{Object{"url": server.secure}, "ca_certificate", "not signed"},
		{Object{"ca_certificate": otherCA}, "ca_certificate", "not signed"},
		{Object{"url": strings.Replace(server.secure, "127.0.0.1", "localhost", 1), "ca_certificate": server.ca}, "url", "another name"},
		{Object{"url": strings.Replace(server.plain, "ldap", "ldaps", 1)}, "url", "does not speak TLS"},
		{Object{"url": strings.Replace(server.secure, "ldaps", "ldap", 1), "ca_certificate": server.ca}, "url", "StartTLS"},
		{Object{"bind_password": "secret://wrong"}, "bind_password", "refuses"},
		{Object{"bind_password": "secret://unset"}, "bind_password", "is not set"},
		{Object{"base_dn": "ou=nowhere," + ldapBase}, "base_dn", "has no ou=nowhere"},
		{Object{"group_base_dn": "ou=people," + ldapBase}, "group_filter", "no groups"},
		{Object{"id_attribute": "employeeNumber"}, "id_attribute", "Nobody has"},
		{Object{"id_attribute": "objectClass"}, "id_attribute", "have the same"},
	} {
		problem := try(c.settings).Get("problem")
		assert.Equal(t, c.field, problem.Get("field").Str, c.settings)
		assert.Contains(t, problem.Get("message").Str, c.says)
	}
	for field, value := range map[string]string{
		"url": "https://example.com", "bind_password": "in the clear", "base_dn": "example.com", "user_filter": "(uid=", "ca_certificate": otherCA + key,
		"login_attribute": "uid=*)(cn",
	} {
		answer := s.Do(put, "/api/ldap", Object{field: value})
		assert.True(t, answer.Get("data."+field).Exists(), answer.Body)
	}
	assert.Len(t, s.Get("/api/members").Get("items").Array(), 1, "a test changes nothing")
}

func TestPromiseLDAPPassesTheAllowListAndKeepsItsSecrets(t *testing.T) {
	s := withLDAP(t, "wombat")
	host := strings.TrimPrefix(s.server.plain, "ldap://")
	wombat := s.enter("wombat")
	assert.GreaterOrEqual(t, s.Get("/api/egress").Get(`hosts.#(host=="`+host+`").made`).Int(), int64(2))
	for _, path := range []string{"/api/ldap", "/api/ldap/status", "/api/ldap/groups", "/api/group-mappings", "/api/directory/conflicts", "/api/scim", "/api/scim/groups"} {
		assert.NotContains(t, s.Get(path).Body, ldapReaderPassword)
		refused(t, http.StatusForbidden, wombat.Do(get, path, nil))
	}
	assert.Subset(t, actionsBy(s.Site, "ldap"), []string{"member.created", "team.changed"})
	assert.Subset(t, actionsBy(s.Site, s.ID), []string{"ldap.changed", "group_mapping.created", "egress.changed"})
	assert.NotContains(t, strings.ToLower(s.Get("/api/audit").Body), "wombat")

	s.Must(put, "/api/egress", Object{"allow": []string{}})
	refused(t, http.StatusServiceUnavailable, s.try("wombat"))
	assert.Contains(t, s.sync().Get("problem.message").Str, "allow-list")
}

// The server here is OpenLDAP with Active Directory's attributes, as Microsoft describes them.
func TestLDAPPresetForActiveDirectory(t *testing.T) {
	s := withLDAP(t, "ana")
	var accounts []string
	for i, attributes := range [][]string{
		{"userAccountControl", "512", "accountExpires", "9223372036854775807"},
		{"userAccountControl", "66048", "accountExpires", "0"},
		{"userAccountControl", "514"},
		{"userAccountControl", "512", "accountExpires", "132000000000000000"},
	} {
		name := fmt.Sprint("user", i)
		accounts = append(accounts, s.server.add("cn=Lima\\, "+name+",ou=people,"+ldapBase, append(attributes, "objectClass", "user", "objectCategory", "person",
			"sAMAccountName", name, "userPrincipalName", name+"@corp.example.com", "objectGUID", "\xff\x00(*"+string([]byte{0xf0 + byte(i)}), "userPassword", ldapPassword)...))
	}
	inner := s.server.add("cn=Payables,ou=groups,"+ldapBase, "objectClass", "group")
	s.server.set(inner, "member", accounts...)
	outer := s.server.add("cn=Deskhand,ou=groups,"+ldapBase, "objectClass", "group", "member", inner)
	s.Must(put, "/api/group-mappings/staff", Object{"group": outer, "role": "operator"})
	s.Must(put, "/api/ldap", Object{"preset": "active_directory"})
	assert.Equal(t, `["ok",4,2]`, s.Must(post, "/api/ldap/sync", Object{"confirm_leavers": 1}).Get("[state,people,admitted]").Raw)
	assert.Equal(t, []string{"Lima, user0", "Lima, user1"}, s.activeNames())

	first := s.enter("user0@corp.example.com")
	assert.Equal(t, "operator", first.Get("/api/me").Get("role").Str)
	refused(t, http.StatusForbidden, s.try("user2"))
	refused(t, http.StatusForbidden, s.try("user3"))
	s.server.set(accounts[0], "sAMAccountName", "renamed")
	assert.Equal(t, first.ID, s.enter("renamed").ID)
	s.server.set(accounts[0], "userAccountControl", "514")
	s.sync()
	assert.Equal(t, []string{"Lima, user1"}, s.activeNames())
}

func TestLDAPReadsPastTheServersPage(t *testing.T) {
	s := withLDAP(t, "ana")
	var last string
	for i := range 520 {
		last = s.server.person(fmt.Sprint("p", i))
	}
	s.server.seat(s.staff, s.people[0], last)
	assert.Equal(t, `["ok",521,2]`, s.sync().Get("[state,people,admitted]").Raw)
	assert.Equal(t, []string{"Ana", "P519"}, s.activeNames())
}
