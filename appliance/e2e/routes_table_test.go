package e2e

import (
	"cmp"
	"slices"
	"strings"
	"time"

	. "deskhand/appliance/harness"
)

// rows has one for each route that a site serves. A feature adds its own.
func (c *company) rows() []row {
	return slices.Concat(
		c.workRows(),
		c.standingRows(),
		c.employeeRows(),
		c.commonRows(),
		c.workAdminRows(),
		c.classificationRows(),
		c.policyRows(),
		calendarRows(),
		c.watcherRows(),
		c.outreachRows(),
		c.queueRows(),
		c.calculatorRows(),
		c.playbookRows(),
		c.extractionRows(),
		c.syncRows(),
		c.meetingRows(),
		c.evidenceRows(),
		c.projectRows(),
		c.handoffRows(),
		c.knowledgeRows(),
		c.memoRows(),
		c.governanceRows(),
	)
}

// commonRows are for the routes that a site and a hub both serve.
func (c *company) commonRows() []row {
	return slices.Concat(noticeRows(), countryRows(), c.peopleRows(), c.signInRows(), c.directoryRows(), c.adminRows(), c.auditExportRows(), c.pocketBaseRows())
}

// made returns an at for a thing that the owner puts there anew, for a caller to delete.
func (c *company) made(path string, body Object) func(*Client) string {
	return func(*Client) string {
		name := c.fresh()
		c.Must(put, path+name, body)
		return name
	}
}

func (c *company) workRows() []row {
	task, file := number(c.task), number(c.task)+" note.txt"
	done := func(*Client) string {
		task := c.author.Assign("clerk", work)
		c.author.Await(task, "done")
		return number(task)
	}
	// own is a chat of the caller's or, if they cannot have one, a task of the team's.
	own := func(caller *Client) string {
		if id := caller.Do(post, clerk+"/tasks", Object{"body": "Hello.", "chat": true}).Get("id").Str; id != "" {
			return id
		}
		return task
	}
	waiting := func(*Client) string {
		return c.author.Decision(c.author.Assign("clerk", Object{"body": c.driver.Plan(Use{Tool: "pay", Arguments: Object{}})})).Get("id").Str
	}
	decision := waiting(nil)
	return []row{
		{route: "GET /api/tasks", may: members},
		{route: "GET /api/tasks", may: seers, at: "?employee=clerk"},
		{route: "GET /api/chats", may: members},
		{route: "GET /api/tasks/{id}", may: seers, at: task},
		{route: "GET /api/tasks/{id}/events", may: seers, at: task},
		{route: "GET /api/tasks/{id}/events", may: admins + "maintainer teammate", at: "2"},
		{route: "GET /api/tasks/{id}/files", may: seers, at: task},
		{route: "GET /api/tasks/{id}/files/{name}", may: seers, at: file},
		{route: "GET /api/tasks/{id}/files/{name}/preview", may: seers, at: file},
		{route: "GET /api/tasks/{id}/files/{name}/pages", may: seers, at: file},
		{route: "GET /api/tasks/{id}/workspace", may: seers, at: task},
		{route: "GET /api/tasks/{id}/workspace/file", may: seers, at: task + "?path=note.txt"},
		{route: "GET /api/decisions", may: members},
		{route: "GET /api/decisions/{id}", may: seers, at: decision},
		{route: "POST /api/decisions/{id}", may: nobody, at: decision, body: Object{"choice": "reject"}},
		{route: "POST /api/decisions", may: members, body: Object{"items": []Object{{"id": c.hidden["/api/decisions/{id}"][0], "choice": "reject"}}}},
		{route: "POST /api/decisions/{id}/ask-again", may: workers, at: decision, status: 409},
		{route: "POST /api/tasks/{id}/messages", may: workers, at: done, body: Object{"text": "More."}},
		{route: "POST /api/tasks/{id}/stop", may: workers, at: task},
		{route: "POST /api/tasks/{id}/request-approval", may: workers, at: done},
		{route: "POST /api/tasks/{id}/share", may: nobody, at: task, body: Object{"member": "outsider@example.com"}},
		{route: "POST /api/tasks/{id}/share", may: workers, at: own, body: Object{"member": c.author.ID}},
		{route: "POST /api/tasks/{id}/post", may: nobody, at: task},
		{route: "POST /api/tasks/{id}/post", may: workers, at: own},
	}
}

func (c *company) employeeRows() []row {
	hired := func(*Client) string {
		return c.Must(post, "/api/employees", Object{"name": "Temp", "team": "finance"}).Get("slug").Str
	}
	return []row{
		{route: "GET /api/employees", may: members},
		{route: "GET /api/hiring", may: members},
		{route: "GET /api/sources", may: members, at: "?team=finance"},
		{route: "GET /api/employees/{slug}", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/authority", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/platform-tools", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/activity", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/workspace", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/workspace/file", may: seers, at: "clerk?path=note.txt"},
		{route: "PUT /api/employees/{slug}/watch", may: seers, at: "clerk"},
		{route: "GET /api/employees/{slug}/watch", may: seers, at: "clerk"},
		{route: "DELETE /api/employees/{slug}/watch", may: seers, at: "clerk"},
		{route: "POST /api/employees/{slug}/tasks", may: workers, at: "clerk", body: work},
		{route: "POST /api/employees", may: managers, body: Object{"name": "Temp", "team": "finance"}},
		{route: "POST /api/employees", may: admins + "operator chief", body: Object{"name": "Private"}},
		{route: "PATCH /api/employees/{slug}", may: managers, at: "clerk", body: Object{"description": "Keeps the books."}},
		{route: "PUT /api/employees/{slug}/authority", may: managers, at: "clerk", body: Object{"rules": []Object{}}},
		{route: "PUT /api/employees/{slug}/platform-tools", may: managers, at: "clerk", body: Object{"disabled": []string{}}},
		{route: "DELETE /api/employees/{slug}", may: managers, at: hired},
	}
}

func (c *company) workAdminRows() []row {
	model, tool := Object{"urls": []string{c.Model.URL}, "model": "scripted"}, Object{"url": c.System.URL, "action_type": "read"}
	return []row{
		{route: "GET /api/leavers", may: admins},
		{route: "GET /api/members/{id}/handover", may: admins, at: c.author.ID},
		{route: "POST /api/members/{id}/handover", may: admins, at: c.Add("leaver", "member").ID, body: Object{"to": c.ID}},
		{route: "GET /api/status", may: members},
		{route: "GET /api/sandbox", may: members},
		{route: "GET /api/floor", may: members},
		{route: "PUT /api/floor", may: admins, body: Object{}},
		{route: "GET /api/brand", may: members},
		{route: "PUT /api/brand", may: admins, body: Object{}},
		{route: "GET /api/tools", may: admins},
		{route: "GET /api/models", may: admins},
		{route: "GET /api/models/{name}", may: admins, at: "default"},
		{route: "GET /api/models/{name}/status", may: admins, at: "default"},
		{route: "PUT /api/models/{name}", may: admins, at: "default", body: Object{}},
		{route: "DELETE /api/models/{name}", may: admins, at: c.made("/api/models/", model)},
		{route: "GET /api/http-tools", may: admins},
		{route: "GET /api/http-tools/{name}", may: admins, at: "pay"},
		{route: "PUT /api/http-tools/{name}", may: admins, at: "pay", body: Object{}},
		{route: "DELETE /api/http-tools/{name}", may: admins, at: c.made("/api/http-tools/", tool)},
		{route: "GET /api/collections/{collection}/records", may: "dashboard", at: "employees"},
	}
}

func noticeRows() []row {
	return []row{
		{route: "GET /api/notices", may: members},
		{route: "GET /api/events", may: members},
		{route: "POST /api/notices/read", may: members, body: Object{"through": "1"}},
		{route: "POST /api/notices/{id}/read", may: members, at: "1"},
		{route: "GET /api/me/notices", may: members},
		{route: "PUT /api/me/notices", may: members, body: Object{"digest_hour": 7}},
	}
}

func (c *company) peopleRows() []row {
	other := c.Add("other", "member").ID
	named := func(*Client) Object { return Object{"name": c.fresh()} }
	team := func(*Client) string { return c.Must(post, "/api/teams", named(nil)).Get("slug").Str }
	newcomer := func(*Client) Object { return Object{"email": c.fresh() + "@example.com", "password": Password} }
	c.Must(put, "/api/roles/spare", Object{})
	return []row{
		{route: "GET /api/me", may: members},
		{route: "POST /api/me/password", may: inPerson, body: Object{"current": "wrong", "password": Password}, status: 400},
		{route: "GET /api/members", may: members},
		{route: "POST /api/members", may: peopleAdmins, body: newcomer},
		{route: "PATCH /api/members/{id}", may: peopleAdmins, at: other, body: named},
		{route: "PATCH /api/members/{id}", may: "owner", at: c.ID, body: named},
		{route: "GET /api/teams", may: members},
		{route: "POST /api/teams", may: peopleAdmins, body: named},
		{route: "PATCH /api/teams/{slug}", may: peopleAdmins, at: "sales", body: named},
		{route: "DELETE /api/teams/{slug}", may: peopleAdmins, at: team},
		{route: "PUT /api/teams/{slug}/members/{id}", may: peopleAdmins + "maintainer", at: "finance " + other},
		{route: "DELETE /api/teams/{slug}/members/{id}", may: peopleAdmins + "maintainer", at: "finance " + other},
		{route: "GET /api/roles", may: members},
		{route: "GET /api/roles/{name}", may: members, at: "spare"},
		{route: "PUT /api/roles/{name}", may: peopleAdmins, at: "spare", body: named},
		{route: "DELETE /api/roles/{name}", may: peopleAdmins, at: c.made("/api/roles/", Object{})},
		{route: "GET /api/workspaces", may: members},
		{route: "GET /api/workspaces/{name}", may: members, at: "main"},
		{route: "PUT /api/workspaces/{name}", may: admins + "chief", at: "main", body: named},
		{route: "DELETE /api/workspaces/{name}", may: admins, at: c.made("/api/workspaces/", Object{})},
	}
}

func (c *company) signInRows() []row {
	other := c.Add("signer", "member")
	invitee := func(*Client) Object { return Object{"email": c.fresh() + "@example.com"} }
	invitation := func(*Client) string { return c.Must(post, "/api/invitations", invitee(nil)).Get("id").Str }
	link := func(*Client) Object {
		_, token, _ := strings.Cut(c.Must(post, "/api/invitations", invitee(nil)).Get("path").Str, "#")
		return Object{"token": token}
	}
	key := func(*Client) string { return other.Must(post, "/api/keys", Object{"name": "script"}).Get("id").Str }
	reset := func(*Client) string { c.Must(post, "/api/members/"+other.ID+"/reset", nil); return other.ID }
	wrongCode := Object{"code": "000000"}
	return []row{
		{route: "GET /api/setup", may: anyone},
		{route: "POST /api/setup", may: nobody, body: Object{"token": "guess", "email": "x@example.com", "password": Password}},
		{route: "GET /api/invitations", may: peopleAdmins},
		{route: "POST /api/invitations", may: peopleAdmins, body: invitee},
		{route: "DELETE /api/invitations/{id}", may: peopleAdmins, at: invitation},
		{route: "POST /api/links/check", may: anyone, body: link},
		{route: "POST /api/links/use", may: inPerson + "stranger", body: Object{"token": "guess"}, status: 410},
		{route: "POST /api/members/{id}/reset", may: peopleInPerson, at: other.ID},
		{route: "POST /api/members/{id}/reset", may: nobody, at: c.ID},
		{route: "DELETE /api/members/{id}/reset", may: peopleAdmins, at: reset},
		{route: "GET /api/members/{id}/security", may: peopleAdmins, at: other.ID},
		{route: "POST /api/keys", may: inPerson, body: Object{"name": "script", "expires": time.Now().Add(time.Hour)}},
		{route: "GET /api/keys", may: members},
		{route: "GET /api/keys", may: peopleAdmins, at: "?member=" + other.ID},
		{route: "DELETE /api/keys/{id}", may: peopleAdmins, at: key},
		{route: "POST /api/signin/code", may: anyone, body: Object{"ticket": "guess", "code": "000000"}, status: 410},
		{route: "POST /api/me/second-factor", may: inPerson, body: Object{}},
		{route: "POST /api/me/second-factor/remove", may: inPerson, body: wrongCode, status: 409},
		{route: "POST /api/me/recovery-codes", may: inPerson, body: wrongCode, status: 409},
		{route: "DELETE /api/members/{id}/second-factor", may: peopleInPerson, at: other.ID},
		{route: "POST /api/me/dashboard", may: adminsInPerson},
		{route: "GET /api/signin", may: admins},
		{route: "PUT /api/signin", may: adminsInPerson, body: Object{}},
		{route: "PUT /api/signin/providers/oidc", may: "owner", body: Object{"issuer": "none", "client_id": "site"}, status: 400},
		{route: "DELETE /api/signin/providers/{name}", may: adminsInPerson, at: "oidc", status: 404},
	}
}

func (c *company) directoryRows() []row {
	mapping := Object{"group": "cn=staff,dc=example,dc=com"}
	c.Must(put, "/api/group-mappings/staff", mapping)
	conflict := func(*Client) string {
		c.SCIM().Do(post, "/Users", SCIMUser("other"))
		return c.Get("/api/directory/conflicts").Get("items.0.id").Str
	}
	rows := []row{
		{route: "GET /api/ldap", may: admins},
		{route: "PUT /api/ldap", may: adminsInPerson, body: Object{}},
		{route: "GET /api/ldap/signin", may: anyone},
		{route: "GET /api/ldap/status", may: admins},
		{route: "POST /api/ldap/test", may: admins},
		{route: "GET /api/ldap/groups", may: admins, status: 400},
		{route: "POST /api/ldap/sync", may: admins, status: 409},
		{route: "GET /api/group-mappings", may: admins},
		{route: "GET /api/group-mappings/{name}", may: admins, at: "staff"},
		{route: "PUT /api/group-mappings/{name}", may: admins, at: "staff", body: Object{}},
		{route: "DELETE /api/group-mappings/{name}", may: admins, at: c.made("/api/group-mappings/", mapping)},
		{route: "GET /api/directory/conflicts", may: admins},
		{route: "DELETE /api/directory/conflicts/{id}", may: admins, at: conflict},
		{route: "POST /api/directory/conflicts/{id}/link", may: "owner", at: func(*Client) string {
			return cmp.Or(c.Get("/api/directory/conflicts").Get("items.0.id").Str, "1")
		}},
		{route: "GET /api/scim", may: admins},
		{route: "GET /api/scim/groups", may: admins},
		{route: "DELETE /api/scim/token", may: admins},
		{route: "POST /api/scim/token", may: adminsInPerson},
	}
	for _, method := range []string{get, post, put, patch, del} {
		rows = append(rows, row{route: method + " /scim/v2/{path...}", may: anyone, at: "Users", status: 401})
	}
	return rows
}

func (c *company) adminRows() []row {
	return []row{
		{route: "GET /{path...}", may: anyone, at: "inbox"},
		{route: "GET /api/openapi.json", may: anyone},
		{route: "GET /api/openapi.yaml", may: anyone},
		{route: "GET /api/openapi-3.0.json", may: anyone},
		{route: "GET /api/openapi-3.0.yaml", may: anyone},
		{route: "GET /api/site", may: members},
		{route: "PUT /api/site", may: admins, body: Object{}},
		{route: "GET /api/mail", may: admins},
		{route: "PUT /api/mail", may: admins, body: Object{}},
		{route: "GET /api/mail/status", may: members},
		{route: "POST /api/mail/test", may: admins, status: 409},
		{route: "GET /api/egress", may: admins},
		{route: "PUT /api/egress", may: admins, body: Object{}},
		{route: "GET /api/secrets", may: admins},
		{route: "PUT /api/secrets/{name}", may: admins, at: "erp", body: Object{"value": "planted-secret"}},
		{route: "DELETE /api/secrets/{name}", may: admins, at: c.made("/api/secrets/", Object{"value": "planted-secret"})},
		{route: "GET /api/audit", may: auditors, at: "?limit=1000"},
		{route: "GET /api/audit/checkpoint", may: auditors},
		{route: "GET /api/audit/verify", may: auditors},
	}
}

func (c *company) pocketBaseRows() []row {
	const dashboard = "dashboard"
	slug := func(*Client) Object { return Object{"slug": c.fresh()} }
	team := func(*Client) string { return "teams " + c.Must(post, "/api/teams", slug(nil)).Get("id").Str }
	rows := []row{
		{route: "GET /api/health", may: anyone},
		{route: "GET /_/{path...}", may: anyone, at: "extensions.js"},
		{route: "GET /_/extensions/deskhand/{path...}", may: nobody, at: "main.js"},
		{route: "GET /_/extensions.js", may: anyone},
		{route: "GET /api/collections/{collection}/auth-methods", may: anyone, at: "users"},
		{route: "POST /api/collections/{collection}/auth-with-password", may: anyone, at: "users", body: Object{"identity": "other@example.com", "password": Password}},
		{route: "POST /api/collections/{collection}/auth-with-oauth2", may: nobody, at: "users", body: Object{"provider": "oidc", "code": "guess"}},
		{route: "POST /api/collections/{collection}/auth-refresh", may: strings.Replace(inPerson, dashboard, "", 1), at: "users"},
		{route: "POST /api/collections/{collection}/auth-refresh", may: dashboard, at: "_superusers"},
		{route: "GET /api/collections", may: dashboard},
		{route: "GET /api/collections/{collection}", may: dashboard, at: "users"},
		{route: "PATCH /api/collections/{collection}", may: dashboard, at: "users", body: Object{}},
		{route: "PATCH /api/collections/{collection}", may: nobody, at: "teams", body: Object{"listRule": ""}},
		{route: "GET /api/collections/meta/scaffolds", may: dashboard},
		{route: "GET /api/collections/meta/oauth2-providers", may: dashboard},
		{route: "GET /api/collections/{collection}/records", may: dashboard, at: "teams"},
		{route: "GET /api/collections/{collection}/records/{id}", may: dashboard, at: "users " + c.ID},
		{route: "POST /api/collections/{collection}/records", may: dashboard, at: "teams", body: slug},
		{route: "POST /api/collections/{collection}/records", may: nobody, at: "_superusers", body: Object{"email": "x@example.com", "password": Password, "passwordConfirm": Password}},
		{route: "PATCH /api/collections/{collection}/records/{id}", may: dashboard, at: team, body: Object{"name": "Renamed"}},
		{route: "DELETE /api/collections/{collection}/records/{id}", may: dashboard, at: team},
		{route: "GET /api/settings", may: dashboard},
		{route: "PATCH /api/settings", may: dashboard, body: Object{}},
	}
	for _, closed := range []string{
		"POST /api/settings/test/s3", "POST /api/settings/test/email", "POST /api/settings/apple/generate-client-secret",
		"POST /api/collections", "DELETE /api/collections/{collection}", "DELETE /api/collections/{collection}/truncate",
		"PUT /api/collections/import", "POST /api/collections/meta/dry-run-view", "POST /api/sql", "POST /api/batch",
		"GET /api/oauth2-redirect", "POST /api/oauth2-redirect", "POST /api/collections/{collection}/impersonate/{id}",
		"POST /api/collections/{collection}/request-otp", "POST /api/collections/{collection}/auth-with-otp",
		"POST /api/collections/{collection}/request-password-reset", "POST /api/collections/{collection}/confirm-password-reset",
		"POST /api/collections/{collection}/request-verification", "POST /api/collections/{collection}/confirm-verification",
		"POST /api/collections/{collection}/request-email-change", "POST /api/collections/{collection}/confirm-email-change",
		"GET /api/logs", "DELETE /api/logs", "GET /api/logs/stats", "GET /api/logs/{id}", "GET /api/crons", "POST /api/crons/{id}",
		"GET /api/backups", "POST /api/backups", "POST /api/backups/upload", "GET /api/backups/{key}", "DELETE /api/backups/{key}", "POST /api/backups/{key}/restore",
		"POST /api/files/token", "GET /api/files/{collection}/{recordId}/{filename}", "GET /api/realtime", "POST /api/realtime",
	} {
		rows = append(rows, row{route: closed, may: anyone, at: "users " + c.ID, body: Object{}, status: 403})
	}
	return rows
}
