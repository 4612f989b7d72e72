package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const hubPolicies = "/api/hub/policies/"

func demanding(action, mode string, alwaysAsk ...string) Object {
	return Object{"rules": []Object{{"action_type": action, "mode": mode}}, "always_ask": append([]string{}, alwaysAsk...)}
}

func offering(key, name string) Object {
	return Object{"roles": []Object{{"role": key, "name": name, "instructions": "Be " + name + ".", "groups": []string{"files", "of_a_later_version"}}}}
}

func publishPolicy(hub *Site, name string, content Object, groups ...string) {
	hub.Must(put, hubPolicies+name, Object{"content": content, "groups": append([]string{}, groups...)})
}

// followPolicy has a site fetch its policies and report on them, and returns its roll-out.
func followPolicy(hub, s *Site) Response {
	s.Sync()
	s.Sync()
	return hub.Get(plant + "/configuration")
}

func rolloutState(hub, s *Site) string { return followPolicy(hub, s).Get("rollout.state").Str }

func floorFor(s *Site, action string) string {
	return s.Get("/api/floor").Get(`rules.#(action_type=="` + action + `").mode`).Str
}

func policyAudit(s *Site, action string) []string {
	return Strings(s.Get("/api/audit?limit=1000").Get(`items.#(action=="` + action + `")#.detail`))
}

// copyHome copies a home, and returns what puts the copy back.
func copyHome(t *testing.T, s *Site) (restore func()) {
	s.Stop()
	backup := t.TempDir()
	require.NoError(t, os.CopyFS(backup, os.DirFS(string(s.Home))))
	s.Start()
	return func() {
		s.Stop()
		require.NoError(t, os.RemoveAll(string(s.Home)))
		require.NoError(t, os.CopyFS(string(s.Home), os.DirFS(backup)))
		s.Start()
	}
}

func TestPromiseAHubsFloorBindsTheGateAndEvenAnOwner(t *testing.T) {
	hub, s := linked(t, Call("pay", `{}`), Say("Done."))
	s.Tool("pay", "write_internal")
	s.Must(put, "/api/floor", Object{"always_ask": []string{"pay"}})
	task := s.Assign("clerk", Object{"body": "Pay."})
	s.Decision(task)
	publishPolicy(hub, "base", Object{"floor": demanding("write_internal", "never", "a_tool_elsewhere")})
	assert.Equal(t, "current", rolloutState(hub, s))
	s.Await(task, "done")
	assert.Empty(t, s.System.Received(), "the open request was withdrawn, and nothing ran")
	assert.Equal(t, []string{"policies=[base@1] changed=[floor] erases=false"}, policyAudit(s, "policy.applied"))
	assert.Equal(t, []string{"version=1 groups=[] kinds=[floor]"}, policyAudit(hub, "policy.published"))

	s.Restart()
	dashboard, record := s.SignIn("_superusers", OwnerEmail), "/api/collections/floor/records/onlyrecord00000"
	for _, looser := range []Object{demanding("write_internal", "approve_2", "a_tool_elsewhere"), {"always_ask": []string{"pay"}}} {
		refused(t, 403, s.Do(put, "/api/floor", looser))
		refused(t, 403, dashboard.Do(patch, record, looser))
	}
	refused(t, 403, dashboard.Do(patch, record, Object{"hub": Object{}}))
	s.Must(put, "/api/floor", Object{"hub": Object{"rules": []Object{}, "always_ask": []string{}}})
	refused(t, 403, s.Do(put, "/api/floor", Object{"always_ask": []string{}}))
	s.Must(put, "/api/floor", demanding("read", "notify", "a_tool_elsewhere", "pay", "read_file"))
	assert.Equal(t, `["auto","notify"]`, followPolicy(hub, s).Get(`drift.#(item=="read").[before,after]`).Raw)

	hub.Must(del, hubPolicies+"base", nil)
	assert.Equal(t, `["current",[],[]]`, followPolicy(hub, s).Get("[rollout.state,rollout.in_force,drift]").Raw)
	assert.Equal(t, []string{"auto", "notify"}, []string{floorFor(s, "write_internal"), floorFor(s, "read")}, "the site's own choices are back")
	assert.Equal(t, `["pay","read_file"]`, s.Get("/api/floor").Get("always_ask").Raw)
	assert.Equal(t, "[true,false]", hub.Get(hubPolicies+"base/versions").Get("items.#.withdrawn").Raw)
}

func TestPoliciesCombineAndFollowASiteBetweenGroupsUntilItLeaves(t *testing.T) {
	hub, s := linked(t)
	publishPolicy(hub, "zonal", Object{"floor": demanding("publish", "approve_2"), "starting_roles": offering("teller", "Teller")})
	publishPolicy(hub, "banks", Object{"floor": demanding("publish", "notify"), "starting_roles": offering("teller", "Bank teller")}, "Bancos São Paulo")
	publishPolicy(hub, "clinics", Object{"floor": demanding("publish", "never")}, "clinics")
	stands := func(groups ...string) []string {
		hub.Must(patch, plant, Object{"groups": append([]string{}, groups...)})
		assert.Equal(t, "current", rolloutState(hub, s))
		return []string{floorFor(s, "publish"), s.Get("/api/hiring").Get(`roles.#(role=="teller").name`).Str}
	}
	assert.Equal(t, []string{"never", "Bank teller"}, stands("clinics", "bancos-sao-paulo"))
	inBoth := hub.Bundle()
	assert.Equal(t, []string{"approve_2", "Bank teller"}, stands("bancos-sao-paulo"))
	assert.Equal(t, []string{"approve_2", "Teller"}, stands())
	refused(t, 400, s.Import(inBoth))
	assert.Equal(t, "approve_2", floorFor(s, "publish"))

	s.Must(del, "/api/sync", nil)
	assert.Equal(t, "approve", floorFor(s, "publish"))
	assert.NotContains(t, s.Get("/api/hiring").Body, "Teller")
	assert.Equal(t, "[]", s.Get("/api/policy").Get("in_force").Raw)
	other := StartHub(t, "")
	other.Advance(-24 * time.Hour)
	s.Join(other.Client, "Plant")
	publishPolicy(other, "base", Object{"floor": demanding("read", "notify")})
	assert.Equal(t, "current", rolloutState(other, s), "another hub's serials are its own")
	assert.Equal(t, "notify", floorFor(s, "read"))

	s.Must(del, "/api/sync", nil)
	s.Must(post, "/api/sync/enroll", Object{"token": hub.Must(post, plant+"/token", nil).Get("token").Str})
	refused(t, 400, s.Import(inBoth))
}

func TestAnOldReplayedOrDamagedPolicyIsRefused(t *testing.T) {
	hub, s := unlinked(t, Object{})
	hub.Advance(24 * time.Hour)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "notify")})
	old := hub.Bundle()
	hub.Advance(-48 * time.Hour)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "approve")})
	newest := hub.Bundle()
	damaged := []byte(string(newest))
	damaged[len(damaged)-10]++
	refused(t, 400, s.Import(damaged))
	assert.Equal(t, "auto", floorFor(s, "read"))
	for i, file := range [][]byte{newest, old, newest, old} {
		assert.Equal(t, i%2 == 1, strings.Contains(s.Import(file).Body, "is older than"))
		assert.Equal(t, "approve", floorFor(s, "read"), "at a site that the hub has never heard from")
	}
	assert.Len(t, policyAudit(s, "policy.applied"), 1)
	assert.Len(t, policyAudit(s, "policy.refused"), 1)
	assert.Equal(t, "pending", hub.Get("/api/hub/rollout").Get("items.0.state").Str)
	ok(t, hub.Import(s.Bundle()))
	assert.Equal(t, `["current",2]`, hub.Get("/api/hub/rollout").Get("items.0.[state,in_force.0.version]").Raw)
}

func TestPolicySurvivesARestoreOfEitherSide(t *testing.T) {
	hub, s := linked(t)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "notify")})
	followPolicy(hub, s)
	restoreHub, restoreSite := copyHome(t, hub), copyHome(t, s)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "approve")})
	followPolicy(hub, s)
	restoreSite()
	s.Sync()
	assert.Equal(t, "approve", floorFor(s, "read"), "at its first call")

	s.Must(post, "/api/sync/epoch", nil)
	restoreHub()
	s.Sync()
	assert.Equal(t, "ahead", rolloutState(hub, s))
	assert.Equal(t, "approve", floorFor(s, "read"), "a restored hub undoes nothing by itself")
	hub.Advance(-24 * time.Hour)
	hub.Must(post, plant+"/resend", nil)
	assert.Equal(t, "current", rolloutState(hub, s))
	assert.Equal(t, "notify", floorFor(s, "read"))
}

func TestAHubsRoleStandsInFrontOfALocalOneAndLosesNothing(t *testing.T) {
	hub, s := linked(t)
	const teller = "/api/starting-roles/teller"
	hire := func() string {
		return s.Must(post, "/api/employees", Object{"role": "teller", "team": "finance"}).Get("[role,name,instructions]").Raw
	}
	refused(t, 400, s.Do(post, "/api/employees", Object{"name": "Ana", "role": "teller"}))
	refused(t, 400, s.Do(put, teller, Object{"name": "Ours", "groups": []string{"misspelt"}}))
	s.Must(put, teller, Object{"name": "Ours", "instructions": "Count.", "groups": []string{"files"}})
	assert.Equal(t, `["teller","Ours","Count."]`, hire())

	publishPolicy(hub, "base", Object{"floor": demanding("read", "notify"), "starting_roles": offering("teller", "Theirs")})
	clash := `[{"kind":"starting_roles","item":"teller"}]`
	assert.Equal(t, `["current",`+clash+`]`, followPolicy(hub, s).Get("rollout.[state,clashes]").Raw)
	s.Restart()
	assert.Equal(t, `["policy_waits"]`, s.Get("/api/notices").Get("items.#.kind").Raw)
	assert.Equal(t, clash, s.Get("/api/policy").Get("clashes").Raw)
	assert.Equal(t, "notify", floorFor(s, "read"))
	assert.Equal(t, `["teller","Theirs","Be Theirs."]`, hire())
	refused(t, 403, s.Do(put, teller, Object{"name": "Mine"}))
	refused(t, 403, s.SignIn("_superusers", OwnerEmail).Do(patch, "/api/collections/starting_roles/records/"+s.Get(teller).Get("id").Str, Object{"name": "Mine"}))

	hub.Must(put, hubPolicies+"base", Object{"content": Object{"starting_roles": nil}})
	assert.Equal(t, "[]", followPolicy(hub, s).Get("rollout.clashes").Raw)
	assert.Equal(t, "notify", floorFor(s, "read"), "the kind that the edit left out stays")
	assert.Equal(t, `["teller","Ours","Count."]`, hire())
	s.Must(del, teller, nil)
	s.Must(patch, "/api/employees/ours", Object{"paused": true})
}

func TestABadPolicyIsRefusedAtTheHub(t *testing.T) {
	t.Parallel()
	hub := StartHub(t, "")
	for field, body := range map[string]string{
		"content":                              `{"content":{"flor":{}}}`,
		"groups":                               `{"groups":["!"],"content":{"floor":{}}}`,
		"content.floor.rule":                   `{"content":{"floor":{"rule":[]}}}`,
		"content.floor.rules[0].mode":          `{"content":{"floor":{"rules":[{"action_type":"read","mode":"maybe"}]}}}`,
		"content.floor.always_ask[0]":          `{"content":{"floor":{"always_ask":["two words"]}}}`,
		"content.starting_roles.roles[0].name": `{"content":{"starting_roles":{"roles":[{"role":"a","name":" "}]}}}`,
		"content.starting_roles.roles[1].role": `{"content":{"starting_roles":{"roles":[{"role":"a","name":"A"},{"role":"a","name":"B"}]}}}`,
	} {
		answer := hub.Do(put, hubPolicies+"base", body)
		refused(t, 400, answer)
		assert.True(t, strings.HasPrefix(answer.Get("message").Str, field+":"), answer.Body)
	}
	refused(t, 400, hub.Do(put, hubPolicies+"Not%00Plain", Object{"content": Object{"floor": Object{}}}))
	refused(t, 404, hub.Do(del, hubPolicies+"base", nil))
	assert.Equal(t, "[]", hub.Get("/api/hub/policies").Get("items").Raw)
}

func TestPromiseReportedConfigurationHoldsNothingPrivate(t *testing.T) {
	hub, s := linked(t)
	followPolicy(hub, s)
	s.Must(put, "/api/secrets/erp", Object{"value": planted})
	s.Tool("pay", "financial", Object{"url": s.System.URL + "/" + planted + "?key=" + planted, "headers": Object{"X-Key": planted}, "description": planted, "teams": []string{"finance"}})
	s.Must(post, "/api/employees", Object{"name": planted})
	s.Must(patch, clerk, Object{"instructions": planted, "level": "regular"})
	s.Must(put, "/api/models/spare", Object{"urls": []string{s.Model.URL + "/" + planted}, "model": "scripted"})
	now := followPolicy(hub, s)
	assert.Equal(t, `[["X-Key"],["finance"],["`+s.System.URL+`"]]`, now.Get("reported.http_tools.pay.[header_names,teams,servers]").Raw)
	assert.Equal(t, `["clerk"]`, now.Get("reported.employees.@keys").Raw)
	history := hub.Get(plant + "/configuration/history")
	assert.Contains(t, history.Body, `{"kind":"employees","item":"clerk","field":"level","before":"intern","after":"regular"}`)
	assert.NotContains(t, strings.ToLower(now.Body+history.Body), strings.ToLower(planted))
	assert.Equal(t, history.Body, func() string { followPolicy(hub, s); return hub.Get(plant + "/configuration/history").Body }(), "no change, no entry")

	other := Start(t)
	other.Must(put, "/api/site", Object{"currency": "EUR"})
	other.Join(hub.Client, "Other")
	assert.Equal(t, `["currency","EUR","USD"]`, hub.Get(plant+"/configuration?like=Other").Get(`drift.#(kind=="site").[field,before,after]`).Raw)
}

func TestARestoredSiteGetsItsPolicyFromTheNextFile(t *testing.T) {
	hub, s := unlinked(t, Object{})
	restore := copyHome(t, s)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "approve")})
	ok(t, s.Import(hub.Bundle()))
	ok(t, hub.Import(s.Bundle()))
	restore()
	ok(t, s.Import(hub.Bundle()))
	assert.Equal(t, "approve", floorFor(s, "read"))
}

func TestASiteThatReturnsToARestoredHubGetsItsPolicy(t *testing.T) {
	hub, s := linked(t)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "notify")})
	restore := copyHome(t, hub)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "approve")})
	followPolicy(hub, s)
	restore()
	s.Must(del, "/api/sync", nil)
	enrolAgain(hub, s)
	assert.Equal(t, "current", rolloutState(hub, s))
	assert.Equal(t, "notify", floorFor(s, "read"))
}

func TestAPolicyThatIsPublishedAgainKeepsItsGroups(t *testing.T) {
	hub, s := linked(t)
	content := Object{"floor": demanding("read", "never")}
	publishPolicy(hub, "banks", content, "banks")
	hub.Must(del, hubPolicies+"banks", nil)
	assert.Equal(t, `["banks"]`, hub.Must(put, hubPolicies+"banks", Object{"content": content}).Get("groups").Raw)
	assert.Equal(t, "[]", followPolicy(hub, s).Get("rollout.in_force").Raw)
}

func TestPromiseAToolIsNotRetypedPastTheHubsFloor(t *testing.T) {
	hub, s := linked(t)
	s.Tool("pay", "financial")
	s.Tool("note", "write_internal")
	publishPolicy(hub, "base", Object{"floor": demanding("financial", "never")})
	followPolicy(hub, s)
	record := "/api/collections/http_tools/records/" + s.Get("/api/http-tools/pay").Get("id").Str
	for _, action := range []string{"read", "delete"} {
		refused(t, 400, s.Do(put, "/api/http-tools/pay", Object{"action_type": action}))
		refused(t, 400, s.SignIn("_superusers", OwnerEmail).Do(patch, record, Object{"action_type": action}))
	}
	for _, action := range []string{"read", "financial"} {
		s.Must(put, "/api/http-tools/note", Object{"action_type": action})
	}
}
