package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

const audit27 = "/api/projects/audit-27"

func inProject(slug string) Object { return Object{"body": "Do the work.", "project": slug} }

func listedTasks(c *Client, query string) []string {
	c.T.Helper()
	return Strings(c.Get("/api/tasks?limit=1000&" + query).Get("items.#.id"))
}

// financeLead adds a maintainer of the team finance.
func financeLead(s *Site, name string) *Client {
	lead := s.Add(name, "member")
	s.Must(put, "/api/teams/finance/members/"+lead.ID, Object{"role": "maintainer"})
	return lead
}

func (c *company) projectRows() []row {
	c.Must(put, "/api/projects/books", Object{"team": "finance"})
	id := c.author.Must(put, "/api/projects/"+planted, Object{"confidential": true, "team": "finance"}).Get("id").Str
	task := c.author.Assign("clerk", Object{
		"project": id, "files": []Object{Attach("note.txt", planted)}, "body": c.driver.Plan(Use{Tool: "pay", Arguments: Object{"to": planted}}) + " " + planted,
	})
	c.hidden["/api/tasks/{id}"] = append(c.hidden["/api/tasks/{id}"], number(task))
	c.hidden["/api/decisions/{id}"] = append(c.hidden["/api/decisions/{id}"], c.author.Decision(task).Get("id").Str)
	c.author.Must(put, "/api/projects/drill", Object{"confidential": true})
	broken := func(caller *Client) string {
		caller.Do(post, "/api/projects/drill/break-glass", Object{"reason": "A drill."})
		return "drill"
	}
	const leads = admins + "operator maintainer "
	const readers = leads + "teammate auditor reader"
	return []row{
		{route: "GET /api/projects", may: members},
		{route: "GET /api/projects/{slug}", may: readers, at: "books"},
		{route: "GET /api/projects/{slug}", may: auditors, at: id},
		{route: "GET /api/projects/{slug}", may: nobody, at: planted},
		{route: "GET /api/tasks", may: readers, at: "?project=books"},
		{route: "GET /api/tasks", may: nobody, at: "?project=" + id},
		{route: "PUT /api/projects/{slug}", may: leads, at: func(*Client) string { return c.fresh() }, body: Object{"team": "finance"}},
		{route: "PUT /api/projects/{slug}", may: leads, at: "books", body: Object{"budget": "10"}},
		{route: "PUT /api/projects/{slug}", may: nobody, at: id, body: Object{}},
		{route: "PUT /api/projects/{slug}/governance", may: leads, at: "books", body: Object{"members": []string{c.author.ID}}},
		{route: "PUT /api/projects/{slug}/governance", may: nobody, at: id, body: Object{"confidential": false}},
		{route: "PUT /api/projects/{slug}/governance", may: admins, at: id, body: Object{"legal_hold": true}},
		{route: "DELETE /api/projects/{slug}", may: leads, at: c.made("/api/projects/", Object{"team": "finance"})},
		{route: "POST /api/projects/{slug}/break-glass", may: auditors, at: "drill", body: Object{"reason": "A drill."}},
		{route: "DELETE /api/projects/{slug}/break-glass", may: auditors, at: broken},
		{route: "GET /api/emergency-accesses", may: auditors},
		{route: "GET /api/emergency-accesses", may: auditors, at: "?project=" + id},
	}
}

func TestAProjectGathersTasksForItsMembers(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead, guest, stranger := financeLead(s, "lead"), s.Add("guest", "member"), s.Add("stranger", "member")
	made := lead.Must(put, audit27, Object{"name": " Audit 2027 ", "team": "finance"})
	assert.Equal(t, `["audit-27","Audit 2027","`+lead.ID+`","internal","","0",true]`, made.Get("[slug,name,owner,classification,budget,spent,can_manage]").Raw)
	for field, body := range map[string]Object{
		"team": {"team": "nobody"}, "owner": {"owner": "nobody@example.com"}, "members": {"members": []string{"nobody@example.com"}},
		"budget": {"budget": "-1"}, "classification": {"classification": "secret"},
	} {
		answer := lead.Do(put, audit27, body)
		refused(t, 400, answer)
		assert.Contains(t, answer.Body, field)
	}
	refused(t, 400, lead.Do(put, "/api/projects/No%20Slug", Object{"team": "finance"}))
	refused(t, 403, lead.Do(put, "/api/projects/teamless", Object{}))
	refused(t, 400, lead.Do(post, clerk+"/tasks", inProject("unknown")))
	refused(t, 400, lead.Do(post, clerk+"/tasks", Object{"body": "Hello.", "chat": true, "project": "audit-27"}))

	inside, outside := lead.Assign("clerk", inProject("audit-27")), lead.Assign("clerk", work)
	assert.Equal(t, `["audit-27","Audit 2027"]`, lead.Await(inside, "done").Get("[project,project_name]").Raw)
	refused(t, 404, guest.Do(get, inside, nil))
	lead.Must(put, audit27+"/governance", Object{"members": []string{" GUEST@example.com"}})
	assert.Equal(t, `["project_joined","Audit 2027"]`, guest.Get("/api/notices").Get("items.0.[kind,title]").Raw)
	assert.False(t, guest.Get(inside).Get("can_steer").Bool(), "membership gives no use of the employee")
	refused(t, 404, guest.Do(get, outside, nil))
	for _, query := range []string{"", "status=done", "project=audit-27", "project=audit-27&status=done"} {
		assert.Equal(t, []string{number(inside)}, listedTasks(guest, query), query)
	}
	assert.Equal(t, []string{number(inside)}, listedTasks(s.Client, "project=audit-27&employee=clerk"))
	assert.Empty(t, listedTasks(guest, "status=failed"))
	assert.Empty(t, stranger.Get("/api/projects").Get("items").Array())
	refused(t, 403, guest.Do(put, audit27, Object{"budget": "5"}))

	lead.Header = map[string][]string{"If-Match": {made.Get("version").Str}}
	refused(t, 412, lead.Do(put, audit27, Object{"name": "Stale"}))
	lead.Header = nil
	refused(t, 409, lead.Do(del, audit27, nil))
	s.Restart()
	assert.Equal(t, "Audit 2027", guest.Get(inside).Get("project_name").Str)
	assert.Equal(t, "Audit 2027", s.SignIn("_superusers", OwnerEmail).Get(recordsOf("open_projects")).Get("items.0.name").Str)
}

func TestTasksInheritAProjectsClassificationAndOnlyAdminsLowerOrHoldIt(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead := financeLead(s, "lead")
	lead.Must(put, audit27, Object{"team": "finance", "classification": "confidential"})
	first := lead.Assign("clerk", inProject("audit-27"))
	assert.Equal(t, "confidential", lead.Await(first, "done").Get("classification").Str)
	lead.Must(put, audit27, Object{"classification": "restricted"})
	assert.Equal(t, "restricted", lead.Get(first).Get("classification").Str)

	refused(t, 403, lead.Do(put, audit27, Object{"classification": "internal"}))
	refused(t, 403, lead.Do(put, audit27, Object{"legal_hold": true}))
	refused(t, 403, lead.Do(put, "/api/projects/held", Object{"team": "finance", "legal_hold": true}))
	s.Must(put, audit27, Object{"classification": "internal", "legal_hold": true})
	refused(t, 403, lead.Do(put, audit27+"/governance", Object{"legal_hold": false}))
	assert.Equal(t, "restricted", lead.Get(first).Get("classification").Str, "what a task already holds stays as sensitive")
	assert.Equal(t, "internal", lead.Get(lead.Assign("clerk", inProject("audit-27"))).Get("classification").Str)
}

func TestPromiseWorkWaitsAtAProjectsBudgetAndResumesWhenItIsRaised(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("list_files", `{}`), Say("Done."))
	s.Must(put, "/api/models/default", Object{"prices": Object{"input": "1000"}}) // 0.10 a turn
	lead, kim := financeLead(s, "lead"), s.Add("kim", "member", "finance")
	lead.Must(put, audit27, Object{"team": "finance", "budget": "0.30"})
	kim.Await(kim.Assign("clerk", inProject("audit-27")), "done")
	second := kim.Assign("clerk", inProject("audit-27"))
	assert.Equal(t, "waiting_external", awaitReason(kim, second, "budget").Get("status").Str)
	third := kim.Assign("clerk", inProject("audit-27"))
	awaitReason(kim, third, "budget")
	assert.Equal(t, `["0.3",true]`, kim.Get(audit27).Get("[spent,over_budget]").Raw)
	assert.Equal(t, []string{"over_budget"}, noticeKinds(lead), "the owner hears once")
	assert.Equal(t, []string{"over_budget", "over_budget", "done"}, noticeKinds(kim))

	s.Restart()
	s.Must(patch, clerk, Object{"description": "A change that has held tasks looked at again."})
	kim.Await(kim.Assign("clerk", work), "done")
	assert.Len(t, s.Model.Turns(), 5, "only work outside the project went on")

	lead.Must(put, audit27, Object{"budget": "1"})
	kim.Await(second, "done")
	kim.Await(third, "done")
	assert.Equal(t, `["0.6",false]`, kim.Get(audit27).Get("[spent,over_budget]").Raw)
}

func TestALeaversOpenProjectIsHandedOverAndAConfidentialOneStaysWithItsMembers(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead, kim, heir := financeLead(s, "lead"), s.Add("kim", "member"), s.Add("heir", "member", "finance")
	lead.Must(put, audit27, Object{"team": "finance"})
	lead.Must(put, "/api/projects/deal", Object{"team": "finance", "confidential": true, "members": []string{lead.ID, kim.ID}})
	refused(t, 403, kim.Do(put, "/api/projects/deal", Object{"owner": kim.ID}))
	s.Must(patch, "/api/members/"+lead.ID, Object{"active": false})

	handover := "/api/members/" + lead.ID + "/handover"
	assert.Equal(t, `{"projects":1}`, s.Get(handover).Get("belongings").Raw)
	assert.Empty(t, s.Must(post, handover, Object{"to": heir.ID}).Get("belongings").Map())
	assert.Equal(t, heir.ID, heir.Get(audit27).Get("owner").Str)
	refused(t, 404, heir.Do(get, "/api/projects/deal", nil))
	assert.Equal(t, kim.ID, kim.Must(put, "/api/projects/deal", Object{"owner": kim.ID}).Get("owner").Str)
}

func TestAPeopleAdminCannotResetAPrivateEmployeesApprover(t *testing.T) {
	t.Parallel()
	s := Start(t)
	hr, kim := s.Add("hr", "people_admin"), s.Add("kim", "member")
	reset := "/api/members/" + kim.ID + "/reset"
	earlier := tokenOf(hr.Must(post, reset, nil))
	slug := s.Must(post, "/api/employees", Object{"name": "Mine"}).Get("slug").Str
	s.Must(put, "/api/employees/"+slug+"/authority", Object{"rules": []Object{{"action_type": "financial", "mode": "approve", "approver": kim.ID}}})
	refused(t, 403, hr.Do(post, reset, nil))
	refused(t, 410, useLink(s, earlier))
	s.Must(post, reset, nil)
}

func TestARecordWithAStartingRoleGetsItsPreset(t *testing.T) {
	t.Parallel()
	s := Start(t)
	hired := s.Must(post, "/api/employees", Object{"role": "support", "team": "finance"})
	s.SignIn("_superusers", OwnerEmail).Must(post, recordsOf("employees"), Object{
		"slug": "typed", "role": "support", "team": hired.Get("team").Str, "manager": s.ID, "description": "Typed by hand.", "name": "", "starters": nil,
	})
	typed := s.Get("/api/employees/typed")
	const preset = "[name,instructions,starters,disabled_groups]"
	assert.Equal(t, hired.Get(preset).Raw, typed.Get(preset).Raw)
	assert.NotEmpty(t, strings.TrimSpace(typed.Get("instructions").Str))
	assert.Equal(t, "Typed by hand.", typed.Get("description").Str)
}
