package e2e

import (
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

func recordsOf(collection string) string { return "/api/collections/" + collection + "/records" }

func TestPromiseTheDashboardGivesNoSecretAway(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Add("admin", "admin", "finance")
	dashboard := s.SignIn("_superusers", "admin@example.com")
	tokenSecrets := `SELECT options ->> '$.authToken.secret' FROM _collections WHERE type = 'auth'`
	secrets, err := store.All(s.Inner.DB, store.Column[string], `SELECT password FROM users UNION SELECT tokenKey FROM users UNION SELECT salt FROM users
		UNION SELECT salt FROM teams UNION SELECT salt FROM employees UNION SELECT tokenKey FROM _superusers UNION `+tokenSecrets)
	require.NoError(t, err)

	shown := readEverything(dashboard, "clerk") + admin.Must(post, "/api/collections/users/auth-refresh", nil).Body +
		dashboard.Must(post, "/api/collections/_superusers/auth-refresh", nil).Body +
		dashboard.Must(patch, recordsOf("users")+"/"+admin.ID+"?expand=teams_via_members", Object{"name": "Admin"}).Body
	for _, path := range []string{
		"/api/collections/users", "/api/collections/_superusers", "/api/collections?fields=authToken.secret,options", "/api/settings",
		recordsOf("users") + "?fields=password,tokenKey,salt,password:hash", recordsOf("users") + "/" + s.ID + "?fields=*,salt:excerpt(99)",
		recordsOf("employees") + "?expand=manager,team.members.teams_via_members",
	} {
		shown += dashboard.Do(get, path, nil).Body
	}
	require.Contains(t, shown, `"teams_via_members":[{`)
	for _, secret := range secrets {
		assert.NotContains(t, shown, secret)
	}

	for _, search := range []string{
		"users?filter=password~'$2a%'", "users?filter='a'<tokenKey", "users?filter=(name!='' && (salt:lower>'a'))", "users?sort=name,-tokenKey",
		"users?sort= +password", "USERS?filter=tokenKey>'a'", "_pb_users_auth_?filter=tokenKey>'a'", "users?filter=strftime('%Y',tokenKey)!=''",
		"employees?filter=manager.password>'a'", "employees?sort=manager.tokenKey", "users?filter=teams_via_members.members.tokenKey?>'a'",
		"site?filter=@collection._superusers.email?!=''", "site?filter=@request.auth.tokenKey>'a'", "team_tasks?filter=requester.tokenKey>'a'",
		"_superusers?page=1", "_otps?page=1", "_mfas?page=1", "_authOrigins?page=1",
	} {
		collection, query, _ := strings.Cut(search, "?")
		name, value, _ := strings.Cut(query, "=")
		assert.Equal(t, 403, dashboard.Do(get, recordsOf(collection)+"?"+name+"="+url.QueryEscape(value), nil).Status, search)
	}
	refused(t, 400, dashboard.Do(get, "/api/collections?filter="+url.QueryEscape("options~'a'"), nil))
	refused(t, 400, dashboard.Do(get, recordsOf("users")+"?filter=name", nil))
	refused(t, 403, admin.Do(get, recordsOf("_authOrigins"), nil))
	found := dashboard.Get(recordsOf("employees") + "?sort=-@rowid,manager.email&filter=" + url.QueryEscape("name!='password' && manager.created<=@now && manager.deputy=null"))
	assert.Equal(t, []string{"clerk"}, Strings(found.Get("items.#.slug")), "an honest search still works")

	chosen := strings.Repeat("a", 50)
	for _, collection := range []string{"users", "_superusers"} {
		dashboard.Do(patch, "/api/collections/"+collection, Object{"authToken": Object{"secret": chosen}})
	}
	now, err := store.All(s.Inner.DB, store.Column[string], tokenSecrets)
	require.NoError(t, err)
	assert.NotContains(t, now, chosen)
	newcomer := Object{"email": "new@example.com", "password": Password, "passwordConfirm": Password, "tokenKey": chosen}
	refused(t, 403, dashboard.Do(post, recordsOf("users"), newcomer))
	for _, change := range []Object{{"tokenKey": chosen}, {"salt": chosen[:26]}, {"password": chosen, "passwordConfirm": chosen}} {
		refused(t, 403, dashboard.Do(patch, recordsOf("users")+"/"+admin.ID, change))
	}
	refused(t, 403, dashboard.Do(patch, recordsOf("users")+"/"+s.ID, Object{"email": "mine@example.com"}))
	refused(t, 403, dashboard.Do(post, recordsOf("_externalAuths"), Object{"collectionRef": "_pb_users_auth_", "recordRef": s.ID, "provider": "oidc", "providerId": "mine"}))
}

func TestPromiseTheViewsShowNoContentAndNoPrivateWork(t *testing.T) {
	t.Parallel()
	s := Start(t, Say(planted))
	author, dashboard := s.Add("author", "operator", "finance"), s.SignIn("_superusers", OwnerEmail)
	private := author.Must(post, "/api/employees", Object{"name": planted, "access": "private"})
	author.Await(author.Assign("clerk", Object{"body": planted}), "done")
	author.Await(author.Assign("clerk", Object{"body": planted, "chat": true}), "done")
	author.Await(author.Assign(private.Get("slug").Str, Object{"body": planted}), "done")
	author.Await(author.Assign("clerk", Object{"body": planted, "classification": "restricted"}), "done")

	tasks := dashboard.Get(recordsOf("team_tasks") + "?expand=employee,team,requester")
	assert.Equal(t, []string{"4", "1"}, Strings(tasks.Get("items.#.id")))
	assert.JSONEq(t, `["done","Clerk","Finance","author"]`, tasks.Get("items.0.[status,expand.employee.name,expand.team.name,expand.requester.name]").Raw)
	refused(t, 404, dashboard.Do(get, recordsOf("team_tasks")+"/2", nil))
	for _, column := range []string{"state", "dedupe_key", "t.state"} {
		refused(t, 400, dashboard.Do(get, recordsOf("team_tasks")+"?sort="+column, nil))
	}
	log := dashboard.Get(recordsOf("audit_log") + "?perPage=1000")
	const columns = "items.#.[position,actor,action,subject]"
	assert.JSONEq(t, s.Get("/api/audit?limit=1000").Get(columns).Raw, log.Get(columns).Raw)
	assert.Equal(t, "author@example.com", log.Get(`items.#(actor=="`+author.ID+`").member`).Str)
	assert.NotContains(t, strings.ToLower(tasks.Body+log.Body), strings.ToLower(planted))
	for _, view := range []string{"team_tasks", "audit_log"} {
		refused(t, 403, dashboard.Do(post, recordsOf(view), Object{}))
		refused(t, 403, dashboard.Do(patch, recordsOf(view)+"/1", Object{}))
		refused(t, 403, dashboard.Do(del, recordsOf(view)+"/1", nil))
		refused(t, 403, author.Do(get, recordsOf(view), nil))
	}

	// The audit log names a private employee's id. A record with that id would take its place.
	double := Object{"id": private.Get("id").Str, "slug": "double", "name": "Double", "team": tasks.Get("items.0.team").Str, "manager": s.ID}
	assert.True(t, dashboard.Do(post, recordsOf("employees"), double).Get("data.id").Exists())
	assert.Equal(t, planted, author.Get("/api/employees/"+private.Get("slug").Str).Get("name").Str)
}

func TestPromiseEveryCollectionAuditsTheDashboardsEdits(t *testing.T) {
	s := paying(t, "read")
	dashboard := s.SignIn("_superusers", OwnerEmail)
	dashboard.Must(post, recordsOf("roles"), Object{"slug": "reader", "rights": []string{"see"}})
	edited := 0
	for _, collection := range Strings(dashboard.Get("/api/collections?perPage=200").Get(`items.#(type!="view")#.name`)) {
		if id := dashboard.Get(recordsOf(collection)).Get("items.0.id").Str; id != "" {
			before := s.Get("/api/audit").Get("items.0.position").Int()
			dashboard.Must(patch, recordsOf(collection)+"/"+id, Object{})
			entry := s.Get("/api/audit").Get("items.0")
			assert.Greater(t, entry.Get("position").Int(), before, collection)
			assert.Equal(t, s.ID, entry.Get("actor").Str, collection)
			edited++
		}
	}
	assert.GreaterOrEqual(t, edited, 12)
}

func TestADashboardEditUndoesNoOtherMadeAtTheSameTime(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dashboard := s.SignIn("_superusers", OwnerEmail)
	for hours := 1; hours <= 20; hours++ {
		var edits sync.WaitGroup
		edits.Go(func() { s.Must(put, "/api/site", Object{"expire_hours": hours}) })
		edits.Go(func() { dashboard.Must(patch, recordsOf("site")+"/onlyrecord00000", Object{"remind_hours": hours}) })
		edits.Wait()
		site := s.Get("/api/site")
		require.EqualValues(t, []int64{int64(hours), int64(hours)}, []int64{site.Get("expire_hours").Int(), site.Get("remind_hours").Int()})
	}
}

func TestPocketBasesSettingsStayWithinTheRules(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dashboard := s.SignIn("_superusers", OwnerEmail)
	for _, change := range []string{
		`{"batch":{"enabled":true}}`, `{"s3":{"bucket":"b"}}`, `{"backups":{"cron":"0 0 * * *"}}`, `{"smtp":{"host":"mail.example.com"}}`,
		`{"rateLimits":{"enabled":true}}`, `{"superuserIPs":["192.0.2.0/24"]}`,
	} {
		refused(t, 400, dashboard.Do(patch, "/api/settings", change))
	}
	dashboard.Must(patch, "/api/settings", dashboard.Get("/api/settings").Body)
	dashboard.Must(patch, "/api/settings", `{"trustedProxy":{"headers":["X-Real-IP"]}}`)
	assert.JSONEq(t, `["`+s.ID+`","proxy_headers=[X-Real-IP]"]`, s.Get("/api/audit").Get("items.0.[actor,detail]").Raw)
}

// It runs alone, since it must ask faster than the allowance refills.
func TestPocketBasesRoutesAreLimitedByMember(t *testing.T) {
	s := Start(t)
	eager, requests := s.Add("eager", "member"), 0
	for requests < 20_000 && eager.Do(get, "/api/health", nil).Status != 429 {
		requests++
	}
	assert.GreaterOrEqual(t, requests, 1000)
	assert.Less(t, requests, 20_000)
	s.Get("/api/health")
}
