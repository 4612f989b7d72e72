package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestBadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := Start(t)
	const tasks, tool = "POST /api/employees/clerk/tasks", "PUT /api/http-tools/t"
	endpoint := func(more string) string { return `{"url":"` + s.System.URL + `","action_type":"read",` + more + `}` }
	before := s.Get("/api/audit/checkpoint").Body
	for _, c := range []struct{ route, body, field string }{
		{tasks, `{}`, "body"},
		{tasks, `{"body":`, "body"},
		{tasks, `{"body":"a","body":"b"}`, "body"},
		{tasks, "{\"body\":\"\xff\"}", "body"},
		{tasks, `{"body":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + `}`, "body"},
		{tasks, `{"title":7}`, "title"},
		{tasks, `{"body":"x","prority":"low"}`, "prority"},
		{tasks, `{"body":"x","limits":{"cost":"26"}}`, "limits.cost"},
		{tasks, `{"body":"x","limits":{"actions":251}}`, "limits.actions"},
		{tasks, `{"body":"x","files":[{"name":"a","content_base64":"%%"}]}`, "files[0].content_base64"},
		{tasks, `{"body":"x","files":[{"name":"../a","content_base64":""}]}`, "files[0].name"},
		{tasks, `{"body":"x","files":[{"name":"a","content_base64":""},{"name":"a ","content_base64":""}]}`, "files[1].name"},
		{"GET /api/tasks?limit=0", ``, "limit"},
		{"GET /api/tasks?after=x", ``, "after"},
		{"POST /api/employees", `{"name":" "}`, "name"},
		{"POST /api/employees", `{"name":"A","access":"team"}`, "team"},
		{"POST /api/employees", `{"name":"A","level":"boss"}`, "level"},
		{"PATCH /api/employees/clerk", `{"access":"private","team":""}`, "access"},
		{"PUT /api/employees/clerk/authority", `{"rules":[{"action_type":"read","mode":"auto","when":"a = 1"}]}`, "rules[0].when"},
		{"PUT /api/employees/clerk/authority", `{"rules":[{"action_type":"read","mode":"auto","approver":"nobody"}]}`, "rules[0].approver"},
		{"PUT /api/floor", `{"rules":[{"action_type":"read"}]}`, "rules[0].mode"},
		{"POST /api/members", `{"email":"not an address","password":"long enough"}`, "email"},
		{"POST /api/members", `{"email":"OWNER@example.com","password":"long enough"}`, "email"},
		{"POST /api/members", `{"email":"a@example.com","password":"short"}`, "password"},
		{"POST /api/teams", `{"slug":"No Spaces"}`, "slug"},
		{"POST /api/teams", `{"slug":"finance"}`, "slug"},
		{"PUT /api/models/m", `{"model":"m","urls":["localhost:11434"]}`, "urls[0]"},
		{"PUT /api/models/default", `{"prices":{"input":"1,50"}}`, "prices.input"},
		{"PUT /api/models/default", `{"api_key":"sk-plain"}`, "api_key"},
		{"PUT /api/egress", `{"allow":["no-port"]}`, "allow[0]"},
		{"PUT /api/site", `{"timezone":"Mars/Olympus"}`, "timezone"},
		{"PUT /api/site", `{"currency":"XYZ"}`, "currency"},
		{"PUT /api/secrets/a%20b", `{"value":"v"}`, "name"},
		{tool, `{"url":"` + s.System.URL + `"}`, "action_type"},
		{tool, `{"url":"file:///etc/passwd","action_type":"read"}`, "url"},
		{tool, `{"url":"` + s.System.URL + `/{id}","action_type":"read"}`, "url"},
		{tool, endpoint(`"parameters":{"type":"array"}`), "parameters"},
		{tool, endpoint(`"parameters":{"type":"object","properties":{"a":{"type":"text"}}}`), "parameters"},
		{tool, endpoint(`"parameters":{"type":"object","$ref":"#"}`), "parameters"},
		{tool, endpoint(`"headers":{"X":"a\nb"}`), "headers"},
		{tool, endpoint(`"teams":["nowhere"]`), "teams[0]"},
		{tool, endpoint(`"method":"DELETE"`), "method"},
		{"PUT /api/floor", `{"always_ask":["misspelt"]}`, "always_ask[0]"},
		{"PUT /api/http-tools/read_file", endpoint(`"description":""`), "name"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		answer := s.Do(method, path, c.body)
		assert.Equal(t, 400, answer.Status, "%s %s: %s", c.route, c.body, answer.Body)
		assert.NotEmpty(t, answer.Get("data").Map()[c.field].Get("message").Str, "%s %s: %s", c.route, c.body, answer.Body)
	}
	refused(t, 413, s.Do(put, "/api/site", strings.Repeat(" ", 9<<20)))
	refused(t, 404, s.Do(get, "/api/nothing", nil))
	assert.Equal(t, before, s.Get("/api/audit/checkpoint").Body)
}

func TestEditsKeepWhatTheyLeaveOutAndHonourIfMatch(t *testing.T) {
	t.Parallel()
	s := Start(t)
	private := "/api/employees/" + s.Must(post, "/api/employees", Object{"name": "Ação Rápida"}).Get("slug").Str
	assert.Contains(t, private, "acao-rapida-")
	for route, change := range map[string]Object{"PUT /api/models/default": {"concurrency": 3}, "PUT /api/site": {"currency": "BRL"},
		"PATCH /api/employees/clerk": {"level": "senior"}, "PATCH " + private: {"level": "senior"}} {
		method, path, _ := strings.Cut(route, " ")
		awaitStatus(s.Client, clerk, "ready", "") // a model's first answer would change the body
		seen := s.Get(path)
		editor := Client{T: t, URL: s.URL, Token: s.Token, Header: http.Header{"If-Match": {seen.Header.Get("ETag")}}}
		saved := editor.Must(method, path, change)
		refused(t, 412, editor.Do(method, path, change))
		for name, value := range seen.Map() {
			if change[name] == nil && name != "version" {
				assert.Equal(t, value.Raw, saved.Get(name).Raw, name)
			}
		}
		s.Restart()
		awaitStatus(s.Client, clerk, "ready", "")
		assert.Equal(t, saved.Body, s.Get(path).Body)
	}
}

func TestListsPage(t *testing.T) {
	t.Parallel()
	s := Start(t)
	for range 5 {
		s.Await(s.Assign("clerk", work), "done")
		s.Must(post, "/api/employees", Object{"name": "Clerk", "team": "finance"})
	}
	for _, path := range []string{"/api/tasks", "/api/employees", "/api/audit", "/api/notices", "/api/tasks/1/events"} {
		var paged []string
		for page := s.Get(path + "?limit=2"); ; page = s.Get(path + "?limit=2&after=" + page.Get("next").Str) {
			if paged = append(paged, Strings(page.Get("items"))...); page.Get("next").Str == "" {
				break
			}
		}
		assert.Greater(t, len(paged), 2)
		assert.Equal(t, Strings(s.Get(path+"?limit=1000").Get("items")), paged, path)
	}
}

func TestSetUpWorksOnceAndOnlyWithThePrintedLink(t *testing.T) {
	t.Parallel()
	s := Blank(t)
	form := Object{"token": "guess", "email": "Owner@Example.com", "password": Password, "language": "pt-BR", "timezone": "Nowhere", "currency": "BRL"}
	refused(t, 403, s.Do(post, "/api/setup", form))
	form["token"] = strings.TrimPrefix(s.Inner.SetupPath(), "/setup#")
	refused(t, 400, s.Do(post, "/api/setup", form))
	assert.True(t, s.Get("/api/setup").Get("needed").Bool(), "a refused set-up leaves no owner")
	form["timezone"] = "America/Sao_Paulo"
	s.Must(post, "/api/setup", form)
	refused(t, 409, s.Do(post, "/api/setup", form))
	assert.JSONEq(t, `["pt-BR","America/Sao_Paulo","BRL"]`, s.SignIn("users", "OWNER@example.com").Get("/api/site").Get("[language,timezone,currency]").Raw)
	output, err := command(t, s.Home, "serve", "--http", "127.0.0.1:0")
	require.Error(t, err)
	assert.Contains(t, output, "another Deskhand is running")
}

func TestGuessingPasswordsIsSlowedAndAChangeEndsSignIns(t *testing.T) {
	t.Parallel()
	s := Start(t)
	dashboard := s.SignIn("_superusers", OwnerEmail)
	refused(t, 400, s.Do(post, "/api/me/password", Object{"current": "wrong", "password": "another password"}))
	stream := follow(t, s.Client, "")
	stream("reset")
	s.Must(post, "/api/me/password", Object{"current": Password, "password": "another password"})
	assert.Empty(t, stream("never"), "the stream ends")
	refused(t, 401, s.Do(get, "/api/me", nil))
	refused(t, 401, dashboard.Do(get, "/api/me", nil))
	signIn := func(password string) int {
		return s.Do(post, "/api/collections/_superusers/auth-with-password", Object{"identity": OwnerEmail, "password": password}).Status
	}
	assert.Equal(t, 200, signIn("another password"))
	guesses := 0
	for guesses < 40 && signIn(Password) == 400 {
		guesses++
	}
	assert.GreaterOrEqual(t, guesses, 20)
	assert.Less(t, guesses, 40)
}

func TestAFilePastTheLimitIsRefusedByName(t *testing.T) {
	s := Start(t)
	answer := s.Do(post, "/api/employees/clerk/tasks", Object{"body": "x", "files": []Object{Attach("big", strings.Repeat("x", 128<<20+1))}})
	refused(t, 413, answer)
	assert.Contains(t, answer.Get("message").Str, "files[0].content_base64: a file can be at most 128 MB")
	assert.Empty(t, s.Get("/api/tasks").Get("items").Array())
}

func TestTheDashboardObeysTheSameRules(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Add("admin", "admin")
	dashboard := s.SignIn("_superusers", "admin@example.com")
	clerk := "/api/collections/employees/records/" + s.Get("/api/employees/clerk").Get("id").Str
	dashboard.Must(patch, clerk, Object{"level": "senior"})
	assert.Equal(t, "senior", s.Get("/api/employees/clerk").Get("level").Str)
	assert.JSONEq(t, `["employee.changed","`+admin.ID+`"]`, s.Get("/api/audit").Get("items.0.[action,actor]").Raw)

	before, owner := s.Get("/api/audit/checkpoint").Body, "/api/collections/users/records/"+s.ID
	assert.Contains(t, dashboard.Do(patch, clerk, json.RawMessage(`{"rules":[{"action_type":"read","mode":"auto","when":"("}]}`)).Body, "rules[0].when")
	assert.Contains(t, dashboard.Do(patch, clerk, json.RawMessage(`{"rules":[{"action_type":"read","mode":"auto","wen":"x"}]}`)).Body, "no such field")
	refused(t, 400, dashboard.Do(patch, "/api/settings", Object{"logs": Object{"maxDays": 5}}))
	refused(t, 409, dashboard.Do(del, "/api/collections/teams/records/"+s.Get("/api/teams").Get("items.0.id").Str, nil))
	refused(t, 403, dashboard.Do(patch, owner, Object{"password": "taken over!", "passwordConfirm": "taken over!"}))
	refused(t, 403, dashboard.Do(patch, "/api/collections/users/records/"+admin.ID, Object{"role": "owner"}))
	for _, route := range []string{
		"POST /api/sql", "POST /api/backups", "GET /api/backups", "GET /api/logs", "POST /api/batch", "GET /api/realtime", "GET /api/crons",
		"POST /api/collections", "PATCH /api/collections/teams", "PUT /api/collections/import", "POST /api/collections/meta/dry-run-view",
		"DELETE /api/collections/teams/truncate", "POST /api/collections/users/impersonate/" + s.ID, "POST /api/collections/users/request-password-reset",
		"POST /api/settings/test/email", "DELETE " + owner, "DELETE /api/collections/floor/records/onlyrecord00000",
		"PATCH /api/collections/_superusers/records/" + dashboard.ID,
	} {
		method, path, _ := strings.Cut(route, " ")
		assert.Equal(t, 403, dashboard.Do(method, path, Object{}).Status, route)
	}
	refused(t, 403, admin.Do(get, "/api/collections/users/records", nil))
	assert.Equal(t, before, s.Get("/api/audit/checkpoint").Body)

	browser := Client{T: t, URL: s.URL, Header: http.Header{"Origin": {"http://elsewhere.example"}}}
	assert.Empty(t, browser.Get("/api/health").Header.Get("Access-Control-Allow-Origin"))
	s.Must(patch, "/api/members/"+admin.ID, Object{"role": "member"})
	refused(t, 403, dashboard.Do(get, clerk, nil))
}

func TestAModelsTextStaysTextInAnAddress(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("find", `{"id":"a b?c#d","q":"x&admin=1","tags":["1",2]}`, "find", `{"id":".."}`, "find", `{"id":"1","tenant":"other"}`), Say("Finished."))
	s.Tool("find", "read", Object{"url": s.System.URL + "/suppliers/{id}?tenant=ours", "parameters": Object{"type": "object", "required": []string{"id"}}})
	task := s.Assign("clerk", work)
	s.Await(task, "done")
	assert.Equal(t, []string{"ok", "invalid", "invalid"}, s.Events(task, "result", "outcome"))
	assert.Equal(t, "/suppliers/a%20b%3Fc%23d?q=x%26admin%3D1&tags=1&tags=2&tenant=ours", s.System.Received()[0].URI)
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("read_file", `{"name":"ação.txt"}`), Say("Finished."))
	read := func(content string) string {
		task := s.Assign("clerk", Object{"body": "Read.", "files": []Object{Attach("ac\u0327a\u0303o.txt", content)}})
		s.Await(task, "done")
		return s.Events(task, "result", "text")[0]
	}
	for _, saved := range []string{"é €\n", "\xef\xbb\xbfé €\r\n", "\xe9 \x80\r", "e\u0301 €\n", "\xff\xfe\xe9\x00 \x00\xac\x20\n\x00", "\xfe\xff\x00\xe9\x00 \x20\xac\x00\n"} {
		assert.Equal(t, "é €\n", read(saved))
	}
	late := strings.Repeat("plain\n", 500)
	assert.Equal(t, late+"é", read(late+"é"))
	assert.Contains(t, read("Müller, Straße, caf\xe9"), "mixes UTF-8")
	assert.Contains(t, read("%PDF-1.7 ..."), "is damaged")
	assert.Contains(t, read(strings.Repeat("line\n", 10_000)), "call read_file with offset")
	download := s.Get("/api/tasks/1/files/ação.txt")
	assert.Equal(t, "application/octet-stream", download.Header.Get("Content-Type"))
	assert.Contains(t, download.Header.Get("Content-Disposition"), "attachment")
}

func TestAnAnswerIsReadInTheCharsetThatItDeclares(t *testing.T) {
	s := paying(t, "read")
	s.System.Answer(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=iso-8859-2")
		w.Write([]byte("\xa3\xf3d\xbc"))
	})
	s.Await(s.Assign("clerk", work), "done")
	assert.Equal(t, "HTTP 200\nŁódź", s.Model.Turns()[1].Last())
}
