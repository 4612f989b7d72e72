package e2e

import (
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

const enterpriseUser = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"

func provisioned(t *testing.T) (*Site, *Client) {
	t.Parallel()
	s := Start(t)
	return s, s.SCIM()
}

func provisionUser(provider *Client, name string, more ...Object) string {
	provider.T.Helper()
	return provider.Must(post, "/Users", SCIMUser(name, more...)).Get("id").Str
}

// takenInBySCIM is a member with a password and a token, whom SCIM then keeps.
func takenInBySCIM(t *testing.T, s *Site, provider *Client, name, role string) *Client {
	member := s.Add(name, role)
	refused(t, http.StatusConflict, provider.Do(post, "/Users", SCIMUser(name)))
	linkFirstConflict(s)
	require.Equal(t, member.ID, provisionUser(provider, name))
	return member
}

func TestSCIMPassesAnOutsideConformanceClient(t *testing.T) {
	_, provider := provisioned(t)
	run := exec.CommandContext(t.Context(), installedInCache(t, "scim-tester/bin/python"), "scim_conformance.py", provider.URL, provider.Token)
	var complaints strings.Builder
	run.Stderr = &complaints
	output, err := run.Output()
	require.NoError(t, err, complaints.String())
	counts := map[string]int{}
	for line := range strings.Lines(string(output)) {
		status := gjson.Get(line, "status").Str
		counts[status]++
		assert.Contains(t, []string{"SUCCESS", "COMPLIANT", "ACCEPTABLE"}, status, line)
	}
	t.Log(counts)
	assert.Greater(t, counts["SUCCESS"], 100)
}

func TestSCIMDeactivationInEveryDialectEndsTokensAndVotes(t *testing.T) {
	s := paying(t, "financial")
	provider := s.SCIM()
	s.Add("second", "admin")
	decision := s.Decision(s.Add("asker", "member", "finance").Assign("clerk", work))
	for name, deactivate := range map[string]func(path string) Response{
		"entra": func(path string) Response {
			return provider.Do(patch, path, SCIMPatch(Object{"op": "Replace", "path": "active", "value": "False"}))
		},
		"entra2020": func(path string) Response {
			return provider.Do(patch, path, SCIMPatch(Object{"op": "replace", "path": "active", "value": false}))
		},
		"okta": func(path string) Response {
			return provider.Do(patch, path, SCIMPatch(Object{"op": "replace", "value": Object{"active": false}}))
		},
		"wizard":  func(path string) Response { return provider.Do(put, path, SCIMUser("wizard", Object{"active": false})) },
		"deleted": func(path string) Response { return provider.Do(del, path, nil) },
	} {
		member := takenInBySCIM(t, s, provider, name, "admin")
		dashboard := s.SignIn("_superusers", name+"@example.com")
		member.Get("/api/decisions/" + decision.Get("id").Str)
		require.Less(t, deactivate("/Users/"+member.ID).Status, 300, name)
		assert.False(t, listedMember(s, member.ID).Get("active").Bool(), name)
		refused(t, http.StatusUnauthorized, member.Decide(decision, "approve"))
		refused(t, http.StatusUnauthorized, dashboard.Do(get, "/api/collections", nil))
		refused(t, http.StatusForbidden, tryPassword(s, "users", name+"@example.com", Password))
	}
	assert.Empty(t, s.System.Received())
}

func TestSCIMRemovesOnlyTheListedMembersAndReplacesWithNone(t *testing.T) {
	s, provider := provisioned(t)
	ana, bo, cy := provisionUser(provider, "ana"), provisionUser(provider, "bo"), provisionUser(provider, "cy")
	group := "/Groups/" + provider.Must(post, "/Groups", SCIMGroup("Contas a Pagar")).Get("id").Str
	for _, c := range []struct {
		operation Object
		left      []string
	}{
		{Object{"op": "Remove", "path": "members", "value": []Object{{"$ref": nil, "value": bo}}}, []string{ana, cy}},
		{Object{"op": "Remove", "path": "members", "value": []Object{}}, []string{ana, bo, cy}},
		{Object{"op": "remove", "path": `members[value eq "` + ana + `"]`}, []string{bo, cy}},
		{Object{"op": "remove", "path": `members[value eq "` + ana + `" or value eq "` + cy + `"]`}, []string{bo}},
		{Object{"op": "replace", "path": "members", "value": []Object{}}, nil},
		{Object{"op": "replace", "value": Object{"members": SCIMValues(cy)}}, []string{cy}},
		{Object{"op": "remove", "path": "members"}, nil},
	} {
		provider.Must(patch, group, SCIMPatch(Object{"op": "Add", "path": "members", "value": SCIMValues(ana, bo, cy)}))
		provider.Must(patch, group, SCIMPatch(c.operation))
		assert.ElementsMatch(t, c.left, Strings(provider.Get(group).Get("members.#.value")), c.operation)
		assert.ElementsMatch(t, c.left, seatedInTeam(s, "contas-a-pagar"), c.operation)
	}
	assert.Contains(t, s.Get("/api/audit").Body, "members=+[]-["+bo+"]", "the log grows with the change, not with the team")
	refused(t, http.StatusBadRequest, provider.Do(patch, group, SCIMPatch(Object{"op": "add", "path": "members", "value": SCIMValues(ana, "nobody")})))
	assert.Empty(t, seatedInTeam(s, "contas-a-pagar"), "a refused request changes nothing")
	provider.Must(patch, group, SCIMPatch(Object{"op": "add", "path": "members", "value": SCIMValues(s.ID)}))
	assert.Empty(t, seatedInTeam(s, "contas-a-pagar"), "a local member is not SCIM's to place")
}

func TestSCIMTakesEachDialectsEdits(t *testing.T) {
	s, provider := provisioned(t)
	id := provisionUser(provider, "ana", Object{"password": "okta's placeholder", "active": "True", enterpriseUser: Object{"manager": "7"}})
	user := "/Users/" + id
	assert.NotContains(t, provider.Get(user).Body, "placeholder")
	refused(t, http.StatusBadRequest, tryPassword(s, "users", "ana@example.com", "okta's placeholder"))

	got := provider.Must(patch, user, SCIMPatch(
		Object{"op": "Replace", "path": `emails[type eq "work"].value`, "value": "Ana.Lima@Example.com"},
		Object{"op": "Add", "path": `phoneNumbers[type eq "mobile"].value`, "value": "555"},
		Object{"op": "Add", "path": `roles[primary eq "True"].value`, "value": "reader"},
		Object{"op": "Add", "path": enterpriseUser + ":manager", "value": "42"},
		Object{"op": "Replace", "path": "name.familyName", "value": "Lima"},
		Object{"op": "Remove", "path": "displayName"},
	))
	assert.JSONEq(t, `[[{"type":"mobile","value":"555"}],[{"primary":true,"value":"reader"}]]`, got.Get("[phoneNumbers,roles]").Raw)
	assert.Contains(t, got.Body, `"manager":{"value":"42"}`)
	assert.Equal(t, "Lima", listedMember(s, "ana.lima@example.com").Get("name").Str)

	got = provider.Must(patch, user, SCIMPatch(Object{"op": "replace", "value": Object{
		"id": id, "name.givenName": "Ana", enterpriseUser + ":department": "Tax", `emails[type eq "work"].value`: "al@example.com", "urn:x:custom:shoe": 38,
	}}))
	assert.Contains(t, got.Body, `"department":"Tax"`)
	assert.Equal(t, "Ana Lima", listedMember(s, "al@example.com").Get("name").Str)
	provider.Must(patch, user, SCIMPatch(Object{"op": "replace", "value": Object{"password": "another placeholder"}}))

	provider.Must(patch, user, SCIMPatch(Object{"op": "replace", "path": "active", "value": false}))
	provider.Must(put, user, SCIMUser("ana", Object{"active": nil}))
	assert.False(t, listedMember(s, id).Get("active").Bool(), "silence lets nobody back in")
	provider.Must(patch, user, SCIMPatch(Object{"op": "Replace", "path": "active", "value": "True"}))
	assert.True(t, listedMember(s, id).Get("active").Bool())

	s.Must(patch, "/api/members/"+id, Object{"active": false})
	provider.Must(put, user, SCIMUser("ana"))
	assert.False(t, listedMember(s, id).Get("active").Bool(), "what an admin turned off stays off")
}

func TestSCIMFindsAndPages(t *testing.T) {
	_, provider := provisioned(t)
	ana := provisionUser(provider, "ana", Object{"externalId": "A1", enterpriseUser: Object{"department": "Tax"}})
	odd := provisionUser(provider, "bo", Object{"userName": `CORP\Zé "Z" O'Neil`})
	cy := provisionUser(provider, "cy", Object{"active": false})
	group := provider.Must(post, "/Groups", SCIMGroup("Tax", ana)).Get("id").Str
	for filter, found := range map[string][]string{
		`Users userName eq "ANA"`:                                     {ana},
		`Users userName eq "corp\\z\u00e9 \"z\" o'neil"`:              {odd},
		`Users userName eq "corp\\zé \"z\" o'neil"`:                   {odd},
		`Users userName eq "ana' OR 1=1 --"`:                          {},
		`Users externalId eq "A1"`:                                    {ana},
		`Users externalId eq "a1"`:                                    {},
		`Users emails[type eq "work"].value eq "Bo@example.com"`:      {odd},
		`Users emails.value co "@example" and not (active eq true)`:   {cy},
		`Users userName eq "ana" or userName eq "cy"`:                 {ana, cy},
		`Users ` + enterpriseUser + `:department eq "Tax"`:            {ana},
		`Users meta.created gt "2015-10-10T14:38:21Z"`:                {ana, odd, cy},
		`Users groups.value eq "` + group + `"`:                       {ana},
		`Groups displayName eq "tax"`:                                 {group},
		`Groups id eq "` + group + `" and members eq "` + ana + `"`:   {group},
		`Groups id eq "` + group + `" and members[value eq "nobody"]`: {},
	} {
		endpoint, filter, _ := strings.Cut(filter, " ")
		assert.Equal(t, found, Strings(provider.Get("/"+endpoint+"?filter="+url.QueryEscape(filter)).Get("Resources.#.id")), filter)
	}
	assert.Equal(t, []string{cy, group}, Strings(provider.Get("/?startIndex=3").Get("Resources.#.id")))
	assert.Equal(t, []string{group}, Strings(provider.Get("/?filter=members+pr").Get("Resources.#.id")))
	second := provider.Get("/Users?startIndex=2&count=1")
	assert.Equal(t, `[3,["`+odd+`"]]`, second.Get("[totalResults,Resources.#.id]").Raw)
	assert.False(t, provider.Get("/Groups/"+group+"?excludedAttributes=members").Get("members").Exists())
	assert.Equal(t, `[{"value":"ana@example.com"}]`, provider.Get("/Users/"+ana+"?attributes=emails.value").Get("emails").Raw)

	refused(t, http.StatusConflict, provider.Do(post, "/Users", SCIMUser("other", Object{"userName": "ANA"})))
	refused(t, http.StatusConflict, provider.Do(post, "/Groups", SCIMGroup("TAX")))
	refused(t, http.StatusBadRequest, provider.Do(post, "/Users", SCIMUser(" ")))
	refused(t, http.StatusBadRequest, provider.Do(post, "/Users", SCIMUser("long", Object{"title": strings.Repeat("x", 1<<17)})))
	refused(t, http.StatusBadRequest, provider.Do(get, "/Users?filter="+url.QueryEscape(strings.Repeat("(", 40)+`userName pr`+strings.Repeat(")", 40)), nil))
	refused(t, http.StatusBadRequest, provider.Do(patch, "/Users/"+ana, SCIMPatch(Object{"op": "replace", "path": "active", "value": "perhaps"})))
	refused(t, http.StatusBadRequest, provider.Do(patch, "/Users/"+ana, SCIMPatch(Object{"op": "replace", "path": "shoe", "value": "38"})))
	assert.Equal(t, int64(3), provider.Get("/Users").Get("totalResults").Int())
}

func TestSCIMNeverGivesOnePersonAnothersAccount(t *testing.T) {
	s, provider := provisioned(t)
	admin, local := s.Add("admin", "admin"), s.Add("local", "member")
	refused(t, http.StatusConflict, provider.Do(post, "/Users", SCIMUser("owner")))
	refused(t, http.StatusConflict, provider.Do(post, "/Users", SCIMUser("local")))
	for _, method := range []string{get, put, del} {
		refused(t, http.StatusNotFound, provider.Do(method, "/Users/"+s.ID, SCIMUser("owner", Object{"active": false})))
	}
	conflicts := s.Get("/api/directory/conflicts")
	assert.Equal(t, []string{"owners_email", "email_taken"}, Strings(conflicts.Get("items.#.kind")))
	refused(t, http.StatusConflict, s.Do(post, "/api/directory/conflicts/"+conflicts.Get("items.0.id").Str+"/link", nil))
	refused(t, http.StatusForbidden, admin.Do(post, "/api/directory/conflicts/"+conflicts.Get("items.1.id").Str+"/link", nil))
	linkFirstConflict(s)
	refused(t, http.StatusConflict, provider.Do(post, "/Users", SCIMUser("local", Object{"userName": "someone else"})))
	assert.Equal(t, local.ID, provisionUser(provider, "local"))

	ana := provisionUser(provider, "ana")
	taken := Object{"op": "replace", "path": `emails[type eq "work"].value`, "value": OwnerEmail}
	refused(t, http.StatusConflict, provider.Do(patch, "/Users/"+ana, SCIMPatch(taken)))
	provider.Must(patch, "/Users/"+ana, SCIMPatch(taken, Object{"op": "replace", "path": "active", "value": false}))
	assert.Equal(t, `["`+ana+`",false]`, listedMember(s, "ana@example.com").Get("[id,active]").Raw)

	provider.Must(del, "/Users/"+ana, nil)
	refused(t, http.StatusNotFound, provider.Do(get, "/Users/"+ana, nil))
	refused(t, http.StatusNotFound, provider.Do(del, "/Users/"+ana, nil))
	assert.NotEqual(t, ana, provisionUser(provider, "ana"), "whoever next has the address starts afresh")
	assert.Equal(t, `["ana",false]`, listedMember(s, ana).Get("[name,active]").Raw)

	refused(t, http.StatusConflict, s.Do(patch, "/api/members/"+local.ID, Object{"role": "owner"}))
	s.Must(patch, "/api/members/"+local.ID, Object{"role": "owner", "origin": ""})
	refused(t, http.StatusNotFound, provider.Do(del, "/Users/"+local.ID, nil))
	assert.Equal(t, "owner", local.Get("/api/me").Get("role").Str)
}

func TestSCIMGroupsBecomeTeamsAndMapToRoles(t *testing.T) {
	s, provider := provisioned(t)
	ana, bo := provisionUser(provider, "ana"), provisionUser(provider, "bo")
	reviewer := addCustomRole(s, "reviewer", "audit")
	group := "/Groups/" + provider.Must(post, "/Groups", SCIMGroup("Finance", ana)).Get("id").Str
	assert.Empty(t, seatedInTeam(s, "finance"), "a group does not take over a team of its name")
	assert.Equal(t, []string{ana}, seatedInTeam(s, "finance-2"))

	mapping := Object{"directory": "scim", "group": "finance", "role": "owner", "custom_roles": []string{"reviewer"}, "teams": []string{"finance"}}
	refused(t, http.StatusBadRequest, s.Do(put, "/api/group-mappings/finance", mapping))
	mapping["role"] = "operator"
	refused(t, http.StatusForbidden, s.Add("hr", "people_admin").Do(put, "/api/group-mappings/finance", mapping))
	s.Must(put, "/api/group-mappings/finance", mapping)
	awaitMemberField(s, ana, "role", "operator")
	assert.Equal(t, []string{reviewer}, Strings(listedMember(s, ana).Get("custom_roles")))

	s.Must(patch, "/api/members/"+bo, Object{"role": "auditor"})
	s.Must(put, "/api/teams/finance/members/"+ana, Object{"role": "maintainer"})
	provider.Must(patch, group, SCIMPatch(Object{"op": "replace", "value": Object{"id": "ignored", "displayName": "Treasury"}}))
	provider.Must(post, "/Groups", SCIMGroup("Finance", bo))
	provider.Must(put, "/Users/"+ana, SCIMUser("ana", Object{"title": "Controller"}))
	assert.Equal(t, "Treasury", listedTeam(s, "finance-2").Get("name").Str)
	assert.Equal(t, "auditor", listedMember(s, bo).Get("role").Str, "a mapping follows its group, and a role given by hand stays")
	assert.Equal(t, `[["`+ana+`"],[]]`, listedTeam(s, "finance").Get("[maintainers,members]").Raw)

	s.Must(post, "/api/teams", Object{"slug": "brief"})
	s.Must(put, "/api/group-mappings/finance", Object{"teams": []string{"finance", "brief"}})
	s.Must(del, "/api/teams/brief", nil)
	assert.Len(t, s.Get("/api/group-mappings/finance").Get("teams").Array(), 1)

	provider.Must(del, group, nil)
	assert.Equal(t, `["member",[],true]`, listedMember(s, ana).Get("[role,custom_roles,active]").Raw)
	assert.Empty(t, listedTeam(s, "finance").Get("maintainers").Array())
	assert.False(t, listedTeam(s, "finance-2").Exists())
	assert.Empty(t, s.Get("/api/group-mappings").Get("items").Array())
}

func TestSCIMEmptiesATeamThatIsStillNeeded(t *testing.T) {
	s, provider := provisioned(t)
	group := "/Groups/" + provider.Must(post, "/Groups", SCIMGroup("Tax", provisionUser(provider, "ana"))).Get("id").Str
	s.Must(post, "/api/employees", Object{"name": "Assessor", "instructions": "Assess.", "access": "team", "team": "tax"})
	provider.Must(del, group, nil)
	refused(t, http.StatusNotFound, provider.Do(get, group, nil))
	assert.Equal(t, "[]", listedTeam(s, "tax").Get("members").Raw)
	assert.Equal(t, listedTeam(s, "tax").Get("id").Str, s.Get("/api/employees/assessor").Get("team").Str)
}

func TestSCIMTokenIsForAdminsAndOpensNothingElse(t *testing.T) {
	s, first := provisioned(t)
	refused(t, http.StatusForbidden, s.Add("hr", "people_admin").Do(post, "/api/scim/token", nil))
	refused(t, http.StatusUnauthorized, (&Client{T: t, URL: s.URL, Token: first.Token}).Do(get, "/api/members", nil))
	second := s.SCIM()
	for _, token := range []string{"", first.Token, s.Token} {
		refused(t, http.StatusUnauthorized, (&Client{T: t, URL: first.URL, Token: token}).Do(get, "/Users", nil))
	}
	assert.False(t, s.Get("/api/scim").Get("token.used_at").Exists())
	s.Restart()
	second.Get("/Users")
	status := s.Get("/api/scim")
	assert.True(t, status.Get("token.used_at").Exists())
	stored, err := exec.Command("grep", "-rl", second.Token, string(s.Home)).Output()
	assert.Error(t, err, "the token is stored in %s", stored)
	s.Must(del, "/api/scim/token", nil)
	refused(t, http.StatusUnauthorized, second.Do(get, "/Users", nil))
}

func TestPromiseEveryChangeBySCIMIsAuditedWithoutContent(t *testing.T) {
	s, provider := provisioned(t)
	id := provisionUser(provider, "wombat", Object{"externalId": "wombat-1"})
	group := "/Groups/" + provider.Must(post, "/Groups", SCIMGroup("Wombats", id)).Get("id").Str
	provider.Must(patch, "/Users/"+id, SCIMPatch(Object{"op": "add", "path": "title", "value": "Chief wombat"}))
	before := actionsBy(s, "scim")
	provider.Must(patch, "/Users/"+id, SCIMPatch(Object{"op": "add", "path": "title", "value": "Chief wombat"}))
	provider.Must(put, group, SCIMGroup("Wombats", id))
	assert.Equal(t, before, actionsBy(s, "scim"), "what changes nothing adds nothing")
	provider.Must(del, "/Users/"+id, nil)
	provider.Must(del, group, nil)
	s.Must(del, "/api/scim/token", nil)
	assert.Subset(t, actionsBy(s, "scim"), []string{
		"member.created", "member.changed", "team.created", "team.changed", "team.deleted",
		"scim_user.created", "scim_user.changed", "scim_user.deleted", "scim_group.created", "scim_group.members_changed", "scim_group.deleted",
	})
	assert.Subset(t, actionsBy(s, s.ID), []string{"scim_token.made", "scim_token.revoked"})
	assert.NotContains(t, strings.ToLower(s.Get("/api/audit?limit=1000").Body), "wombat")
	s.Stop()
	output, err := Command(t, "audit", "verify", "--home", string(s.Home)).CombinedOutput()
	assert.NoError(t, err, string(output))
}
