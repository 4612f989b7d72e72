package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

const clerk = "/api/employees/clerk"

// awaitStatus waits until an employee has a status, for a reason.
func awaitStatus(c *Client, path, status, reason string) {
	c.T.Helper()
	var view Response
	Until(c.T, func() bool {
		view = c.Get(path)
		return view.Get("status").Str == status && view.Get("reason").Str == reason
	}, func() string { return view.Body })
}

func slugs(c *Client, path string) []string { return Strings(c.Get(path).Get("items.#.slug")) }

func TestRevokingATeamsGrantCutsItsEmployeesOffUntilItIsRestored(t *testing.T) {
	s := paying(t, "write_internal")
	requester, teammate := s.Add("requester", "member", "finance"), s.Add("teammate", "member", "finance")
	task := requester.Assign("clerk", work)
	decision := requester.Decision(task)

	s.Must(put, "/api/workspaces/main", Object{"teams": []string{}})
	awaitStatus(s.Client, clerk, "suspended", "team_revoked")
	assert.False(t, s.Get(clerk).Get("paused").Bool(), "its life cycle is untouched")
	refused(t, 404, teammate.Do(get, clerk, nil))
	refused(t, 404, teammate.Do(get, task, nil))
	refused(t, 409, s.Do(post, clerk+"/tasks", work))
	refused(t, 400, s.Do(post, "/api/employees", Object{"name": "Second", "team": "finance"}))
	ok(t, requester.Decide(decision, "approve"))
	awaitReason(requester, task, "team_revoked")
	assert.Empty(t, s.System.Received())

	s.Must(put, "/api/workspaces/main", Object{"teams": []string{"finance"}})
	teammate.Await(task, "done")
	assert.Equal(t, []string{pay100}, s.System.Bodies())
	awaitStatus(teammate, clerk, "ready", "")
}

func TestAWorkspaceAdminRunsOneWorkspace(t *testing.T) {
	t.Parallel()
	s := Start(t)
	chief, guest, member := s.Add("chief", "member"), s.Add("guest", "member"), s.Add("member", "member", "finance")
	assert.Equal(t, []string{"main"}, slugs(member, "/api/workspaces"))
	refused(t, 403, member.Do(put, "/api/workspaces/main", Object{"admins": []string{member.ID}}))
	s.Must(put, "/api/workspaces/plant", Object{"name": "Plant", "admins": []string{chief.ID}})
	refused(t, 404, member.Do(get, "/api/workspaces/plant", nil))
	refused(t, 404, member.Do(put, "/api/workspaces/plant", Object{"collaborators": []string{member.ID}}))
	refused(t, 403, chief.Do(put, "/api/workspaces/plant", Object{"employees_off": true}))
	refused(t, 403, chief.Do(del, "/api/workspaces/plant", nil))
	chief.Must(put, "/api/workspaces/plant", Object{"teams": []string{"finance"}, "collaborators": []string{"guest@example.com"}})
	assert.Equal(t, []string{"main", "plant"}, slugs(guest, "/api/workspaces"))
	assert.Equal(t, []string{"Plant"}, Strings(chief.Get("/api/hiring").Get("openings.#.name")))

	assert.Contains(t, s.Do(post, "/api/employees", Object{"name": "Planner", "team": "finance"}).Body, "name one of the site's workspaces")
	refused(t, 403, chief.Do(post, "/api/employees", Object{"name": "Planner", "team": "finance", "workspace": "main"}))
	refused(t, 403, guest.Do(post, "/api/employees", Object{"name": "Planner", "workspace": "plant"}))
	chief.Must(post, "/api/employees", Object{"name": "Planner", "team": "finance", "workspace": "plant"})
	mine := "/api/employees/" + chief.Must(post, "/api/employees", Object{"name": "Mine", "workspace": "plant"}).Get("slug").Str
	refused(t, 400, chief.Do(patch, "/api/employees/planner", Object{"workspace": "main"}))
	assert.Equal(t, []string{"planner"}, slugs(member, "/api/employees?workspace=plant"))
	assert.Empty(t, slugs(guest, "/api/employees"), "a collaborator reaches the employees of their own teams")

	here, elsewhere := member.Assign("planner", work), member.Assign("clerk", work)
	chief.Await(here, "done")
	refused(t, 404, chief.Do(get, elsewhere, nil))
	refused(t, 404, chief.Do(get, clerk, nil))

	s.Must(put, "/api/workspaces/plant", Object{"employees_off": true})
	awaitStatus(member, "/api/employees/planner", "suspended", "workspace_off")
	refused(t, 409, member.Do(post, "/api/employees/planner/tasks", work))
	refused(t, 400, chief.Do(post, "/api/employees", Object{"name": "Another", "workspace": "plant"}))

	s.Must(put, "/api/workspaces/plant", Object{"admins": []string{}})
	s.Must(put, "/api/workspaces/plant", Object{"employees_off": false})
	awaitStatus(chief, mine, "suspended", "owner_revoked")
	refused(t, 403, chief.Do(post, mine+"/tasks", work))
	s.Must(del, "/api/employees/planner", nil)
	refused(t, 409, s.Do(del, "/api/workspaces/plant", nil))
	chief.Must(del, mine, nil)
	s.Must(del, "/api/workspaces/plant", nil)
	refused(t, 409, s.Do(del, "/api/workspaces/main", nil))
	s.Restart()
	member.Await(here, "done")
}

func TestATeamWithEmployeesCannotBeDeleted(t *testing.T) {
	t.Parallel()
	s := Start(t)
	task := s.Add("member", "member", "finance").Assign("clerk", work)
	s.Await(task, "done")
	team := s.Must(patch, "/api/teams/finance", Object{"name": "Treasury"})
	assert.Equal(t, "Treasury", team.Get("name").Str)
	refused(t, 409, s.Do(del, "/api/teams/finance", nil))
	refused(t, 409, s.SignIn("_superusers", OwnerEmail).Do(del, "/api/collections/teams/records/"+team.Get("id").Str, nil))
	s.Must(del, clerk, nil)
	s.Must(del, "/api/teams/finance", nil)
	assert.Empty(t, s.Get("/api/workspaces/main").Get("teams").Array())
	assert.Equal(t, "Clerk", s.Get(task).Get("employee_name").Str)
}

func TestEachRightGivesItselfAndNoOther(t *testing.T) {
	t.Parallel()
	s := Start(t)
	task := s.Assign("clerk", work)
	for _, right := range []string{"see", "use", "change", "delete"} {
		s.Must(put, "/api/roles/"+right, Object{"rights": []string{right}})
		holder := s.Add(right, "member")
		refused(t, 404, holder.Do(get, clerk, nil))
		s.Must(patch, "/api/members/"+holder.ID, Object{"custom_roles": []string{right}})
		assert.Equal(t, []string{right}, Strings(holder.Get("/api/me").Get("rights")))
		ok(t, holder.Do(get, clerk, nil))
		may := func(needed string, response Response) {
			assert.Equal(t, needed == right, response.Status < 300, "%s with %s: %s", needed, right, response.Body)
		}
		may("see", holder.Do(get, task, nil))
		may("see", holder.Do(get, clerk+"/workspace", nil))
		may("use", holder.Do(post, clerk+"/tasks", work))
		may("change", holder.Do(patch, clerk, Object{"description": "Changed"}))
		may("", holder.Do(patch, clerk, Object{"deleted": true}))
		may("", holder.Do(patch, clerk, Object{"manager": holder.ID}))
		may("delete", holder.Do(del, clerk, nil))
	}
}

func TestRolesAreGrantedOnlyByThoseWhoHoldTheirRights(t *testing.T) {
	t.Parallel()
	s := Start(t)
	people, member, maintainer := s.Add("people", "people_admin"), s.Add("member", "member"), s.Add("maintainer", "member")
	s.Must(put, "/api/roles/reader", Object{"name": "Reader", "rights": []string{"see"}})
	refused(t, 400, s.Do(put, "/api/roles/root", Object{"rights": []string{"configure"}}))
	refused(t, 400, s.Do(patch, "/api/members/"+member.ID, Object{"custom_roles": []string{"unknown"}}))
	refused(t, 403, member.Do(put, "/api/roles/mine", Object{}))
	refused(t, 403, people.Do(put, "/api/roles/mine", Object{"rights": []string{"see"}}))
	refused(t, 403, people.Do(del, "/api/roles/reader", nil))
	people.Must(put, "/api/roles/mine", Object{"rights": []string{"manage_people"}})
	for _, id := range []string{people.ID, member.ID} {
		refused(t, 403, people.Do(patch, "/api/members/"+id, Object{"custom_roles": []string{"reader"}}))
	}
	refused(t, 403, people.Do(put, "/api/teams/finance/members/"+maintainer.ID, Object{"role": "maintainer"}))

	s.Must(patch, "/api/members/"+people.ID, Object{"custom_roles": []string{"reader"}})
	people.Must(patch, "/api/members/"+member.ID, Object{"custom_roles": []string{"reader"}})
	ok(t, member.Do(get, clerk, nil))
	s.Must(del, "/api/roles/reader", nil)
	refused(t, 404, member.Do(get, clerk, nil))
	assert.Empty(t, member.Get("/api/me").Get("custom_roles").Array())

	s.Must(put, "/api/teams/finance/members/"+maintainer.ID, Object{"role": "maintainer"})
	refused(t, 403, maintainer.Do(post, "/api/employees", Object{"name": "Private"}))
	maintainer.Must(post, "/api/employees", Object{"name": "Helper", "team": "finance"})
	maintainer.Must(patch, clerk, Object{"paused": true})
	s.Must(del, "/api/teams/finance/members/"+maintainer.ID, nil)
	refused(t, 404, maintainer.Do(get, "/api/employees/helper", nil))
	awaitStatus(s.Client, "/api/employees/helper", "needs_attention", "no_manager")
}

func TestALeaversWorkIsWoundUpAndHandedOver(t *testing.T) {
	s := paying(t, "write_internal")
	leaver, successor, outsider := s.Add("leaver", "operator", "finance"), s.Add("successor", "member", "finance"), s.Add("outsider", "member")
	leaver.Must(post, "/api/employees", Object{"name": "Helper", "team": "finance"})
	private := leaver.Must(post, "/api/employees", Object{"name": planted, "instructions": planted}).Get("slug").Str
	own := leaver.Assign("helper", work)
	leaver.Decision(own)
	leaver.Decision(leaver.Assign(private, Object{"body": planted}))
	rules(s, Object{"action_type": "write_internal", "mode": "approve", "approver": leaver.ID})
	waiting := s.Assign("clerk", work)
	s.Decision(waiting)
	handover := "/api/members/" + leaver.ID + "/handover"
	assert.Zero(t, s.Get(handover).Get("private_employees").Int())
	refused(t, 400, s.Do(post, handover, Object{"retire_private": true}))

	s.Must(patch, "/api/members/"+leaver.ID, Object{"active": false})
	s.Await(own, "stopped")
	awaitNotice(s.Client, "too_few_approvers")
	awaitStatus(s.Client, "/api/employees/helper", "needs_attention", "no_manager")
	held := s.Get(handover)
	assert.Equal(t, "[1,1,1]", held.Get("[manages.#,approves.#,private_employees]").Raw)

	refused(t, 403, successor.Do(post, handover, Object{"to": successor.ID}))
	left := s.Must(post, handover, Object{"to": "successor@example.com", "retire_private": true})
	assert.Equal(t, "[0,0,0]", left.Get("[manages.#,approves.#,private_employees]").Raw)
	assert.NotContains(t, held.Body+left.Body+readEverything(s.Client, private), planted)
	awaitNotice(successor, "handed_over")
	awaitStatus(s.Client, "/api/employees/helper", "ready", "")
	successor.Must(patch, "/api/employees/helper", Object{"description": "Mine now"})
	awaitNotice(successor, "asked")
	ok(t, successor.Decide(successor.Decision(waiting), "approve"))
	s.Await(waiting, "done")
	assert.Len(t, s.System.Received(), 1)
	refused(t, 400, s.Do(post, "/api/members/"+s.ID+"/handover", Object{"to": outsider.ID}))
}

func TestALeaversDecisionGoesToTheNextInLine(t *testing.T) {
	s := paying(t, "delete")
	requester, maintainer := s.Add("requester", "member", "finance"), s.Add("maintainer", "member")
	s.Must(put, "/api/teams/finance/members/"+maintainer.ID, Object{"role": "maintainer"})
	s.Must(patch, clerk, Object{"manager": maintainer.ID})
	task := requester.Assign("clerk", work)
	awaitNotice(maintainer, "asked")
	assert.Empty(t, s.Get("/api/notices").Get("items").Array())
	s.Must(patch, "/api/members/"+maintainer.ID, Object{"active": false})
	awaitNotice(s.Client, "asked")
	ok(t, s.Decide(s.Decision(task), "approve"))
	s.Await(task, "done")
}

func TestATaskPassesToWhoeverContinuesItOnceItsRequesterHasLeftTheTeam(t *testing.T) {
	s := paying(t, "write_internal")
	former, teammate := s.Add("former", "member", "finance"), s.Add("teammate", "member", "finance")
	finished, waiting, own := former.Assign("clerk", work), former.Assign("clerk", work), former.Assign("clerk", work)
	ok(t, former.Decide(former.Decision(finished), "approve"))
	former.Await(finished, "done")
	former.Decision(waiting)
	former.Decision(own)
	s.Must(del, "/api/teams/finance/members/"+former.ID, nil)
	assert.Equal(t, "stopped", former.Must(post, own+"/stop", nil).Get("status").Str)
	refused(t, 409, teammate.Do(post, waiting+"/messages", Object{"text": planted}))

	teammate.Continue(finished, planted, Attach("new.txt", planted))
	assert.Equal(t, teammate.ID, teammate.Await(finished, "done").Get("requester").Str)
	refused(t, 404, former.Do(get, finished, nil))
	assert.NotContains(t, readEverything(former, "clerk"), planted)

	s.Must(patch, clerk, Object{"paused": true})
	refused(t, 409, teammate.Do(post, finished+"/messages", Object{"text": "More."}))
	assert.Equal(t, "Finished.", teammate.Get(finished).Get("result").Str)
}
