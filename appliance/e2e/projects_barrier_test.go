package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// Nobody outside a confidential project reads it, and what opens it can be proved.

// barrier is a site with a project of the team finance, which lead owns and kim is in. peer is in the team only.
type barrier struct {
	*Site
	lead, kim, peer *Client
	id, path        string
}

func withBarrier(s *Site, confidential bool) barrier {
	b := barrier{Site: s, lead: financeLead(s, "lead"), kim: s.Add("kim", "member", "finance"), peer: s.Add("peer", "member", "finance")}
	b.id = b.lead.Must(put, "/api/projects/"+planted, Object{"team": "finance", "confidential": confidential, "members": []string{b.lead.ID, b.kim.ID}}).Get("id").Str
	b.path = "/api/projects/" + b.id
	return b
}

func (b barrier) govern(change Object) { b.lead.Must(put, b.path+"/governance", change) }

func (b barrier) plantedTask(by *Client) string {
	return by.Assign("clerk", Object{"body": planted, "project": b.id, "files": []Object{Attach(planted+".txt", planted)}})
}

func TestPromiseAConfidentialProjectShowsNowhereOutsideIt(t *testing.T) {
	hub, s := linked(t, Call("pay", `{"to":"`+planted+`"}`), Say(planted))
	s.Tool("pay", "write_internal")
	mail, b := s.Mail("none"), withBarrier(s, true)
	outsiders := map[string]*Client{"owner": s.Client, "auditor": s.Add("auditor", "auditor"), "peer": b.peer, "dashboard": s.SignIn("_superusers", OwnerEmail)}
	streams := map[string]func(string) []gjson.Result{}
	for name, c := range outsiders {
		c.Must(put, clerk+"/watch", nil)
		mailedAtOnce(c)
		streams[name] = follow(t, c, "?task=1")
		streams[name]("reset")
	}
	mailedAtOnce(b.kim)
	task := b.plantedTask(b.kim)
	asked := b.kim.Decision(task)
	refused(t, 404, s.Decide(asked, "approve"))
	refused(t, 403, b.kim.Do(post, task+"/share", Object{"member": b.peer.ID}))
	ok(t, b.kim.Decide(asked, "approve"))
	b.kim.Await(task, "done")
	refused(t, 400, b.kim.Do(post, task+"/request-approval", Object{"approver": b.peer.ID}))
	assert.Contains(t, readEverything(b.lead, "clerk"), planted, "it was there to be found")
	Until(t, func() bool { return len(mail.Letters("kim@example.com")) > 0 }, func() string { return "kim got no mail" })
	awaitMailQueue(s, 0)

	s.Must(put, "/api/floor", Object{}) // an event that everyone gets, to read up to
	for name, c := range outsiders {
		assert.NotContains(t, readEverything(c, "clerk")+readEverything(c, b.id), planted, name)
		for _, list := range []string{"/api/tasks", "/api/decisions", "/api/notices", clerk + "/activity", "/api/tasks?status=done&employee=clerk"} {
			assert.Empty(t, c.Get(list).Get("items").Array(), "%s at %s", name, list)
		}
		assert.False(t, c.Get(clerk).Get("last_activity").Exists(), name)
		for _, event := range streams[name]("floor") {
			assert.Empty(t, event.Get("task").Str, "%s heard %s", name, event.Raw)
		}
		assert.Empty(t, mail.Letters(name+"@example.com"))
	}
	for _, view := range []string{"team_tasks", "open_projects"} {
		assert.Equal(t, "0", outsiders["dashboard"].Get(recordsOf(view)).Get("totalItems").Raw, view)
	}
	configuration := followPolicy(hub, s).Body
	entries := hub.Get("/api/hub/audit?limit=1000").Body
	assert.Contains(t, entries, "project.created")
	assert.NotContains(t, entries+configuration, planted)
}

func TestPromiseNoRoleChangesItsWayIntoAConfidentialProject(t *testing.T) {
	t.Parallel()
	b := withBarrier(Start(t), true)
	task := b.plantedTask(b.kim)
	b.Must(put, "/api/teams/finance/members/"+b.peer.ID, Object{"role": "maintainer"})
	for _, change := range []Object{{"confidential": false}, {"members": []string{b.lead.ID, b.kim.ID, b.ID}}, {"members": []string{b.peer.ID}, "legal_hold": true}} {
		refused(t, 403, b.Do(put, b.path+"/governance", change))
		refused(t, 404, b.peer.Do(put, b.path+"/governance", change))
		refused(t, 403, b.kim.Do(put, b.path+"/governance", change))
	}
	refused(t, 403, b.Do(put, b.path, Object{"owner": b.ID}))
	refused(t, 403, b.Do(put, b.path, Object{"name": planted}))
	refused(t, 403, b.Do(del, "/api/projects/"+b.lead.Must(put, "/api/projects/empty", Object{"team": "finance", "confidential": true}).Get("id").Str, nil))
	refused(t, 400, b.Do(post, clerk+"/tasks", inProject(b.id)))
	refused(t, 400, b.peer.Do(post, clerk+"/tasks", inProject(b.id)))
	held := b.Must(put, b.path+"/governance", Object{"legal_hold": true})
	assert.Equal(t, `[false,true,"","",""]`, held.Get("[readable,legal_hold,name,slug,version]").Raw)
	refused(t, 404, b.Do(get, task, nil))

	// An admin who sets one up for others is as much outside it as any other.
	b.Must(put, audit27, Object{"team": "finance"})
	b.Must(put, audit27+"/governance", Object{"confidential": true, "members": []string{b.kim.ID}})
	refused(t, 404, b.Do(get, b.kim.Assign("clerk", inProject("audit-27")), nil))
	refused(t, 403, b.Do(put, audit27+"/governance", Object{"members": []string{b.kim.ID, b.ID}}))
	b.kim.Must(put, audit27+"/governance", Object{"members": []string{b.kim.ID, b.peer.ID}})
}

func TestPromiseAResetOrANewAddressIsNoWayIntoAConfidentialProject(t *testing.T) {
	b := withBarrier(paying(t, "write_internal"), true)
	own, others := b.plantedTask(b.kim), b.plantedTask(b.lead)
	asked := b.kim.Decision(own)
	ok(t, useLink(b.Site, tokenOf(b.Must(post, "/api/members/"+b.kim.ID+"/reset", nil))))
	holder := bearing(b.Site, ok(t, byPassword(b.Site, "users", "kim@example.com", newPassword)).Get("token").Str)
	b.Restart()
	for _, task := range []string{own, others} {
		refused(t, 404, holder.Do(get, task, nil))
		refused(t, 404, holder.Do(post, task+"/stop", nil))
	}
	refused(t, 404, holder.Decide(asked, "approve"))
	assert.Empty(t, listedTasks(holder, ""))
	assert.NotContains(t, readEverything(holder, b.id), planted)
	refused(t, 403, holder.Do(put, b.path, Object{"unconfirmed": []string{}}))
	refused(t, 403, b.Do(put, b.path, Object{"unconfirmed": []string{}}))
	assert.Contains(t, noticeKinds(b.lead), "unconfirmed")
	assert.Contains(t, Strings(b.lead.Get("/api/decisions?mine=true").Get("items.#.id")), asked.Get("id").Str, "the decision passes to the next in line")

	b.lead.Must(put, b.path, Object{"unconfirmed": []string{}})
	assert.Equal(t, []string{number(others), number(own)}, listedTasks(holder, ""))

	// Whoever has left the project still reads what they asked for, so their account is as much a way in.
	b.govern(Object{"members": []string{b.lead.ID}})
	assert.Equal(t, []string{number(own)}, listedTasks(holder, ""))
	b.Must(patch, "/api/members/"+b.kim.ID, Object{"email": "elsewhere@example.com"})
	holder = bearing(b.Site, ok(t, byPassword(b.Site, "users", "elsewhere@example.com", newPassword)).Get("token").Str)
	refused(t, 404, holder.Do(get, own, nil))
}

func TestPromiseOnlyMembersDecideInAConfidentialProject(t *testing.T) {
	b := withBarrier(paying(t, "financial"), true)
	task := b.plantedTask(b.kim)
	asked := b.kim.Decision(task)
	assert.Equal(t, `[true,[]]`, asked.Get("[too_few_approvers,share_with]").Raw, "the manager is outside, and sharing would not let them in")
	ok(t, b.lead.Decide(asked, "approve"))

	second := financeLead(b.Site, "second")
	b.govern(Object{"members": []string{b.kim.ID, second.ID, b.ID}})
	awaitNotice(second, "asked")
	refused(t, 404, b.lead.Decide(asked, "approve"))
	assert.Equal(t, "open", ok(t, second.Decide(asked, "approve")).Get("status").Str, "the vote of someone who was taken out no longer counts")
	ok(t, b.Decide(asked, "approve"))
	b.kim.Await(task, "done")
}

func TestPromiseWhatWouldLeaveAConfidentialProjectNeedsAPerson(t *testing.T) {
	b := withBarrier(paying(t, "write_internal"), true)
	rules(b.Site, Object{"action_type": "write_internal", "mode": "auto"})
	b.Must(put, "/api/egress", Object{"own": []string{b.System.Host()}})
	b.kim.Await(b.kim.Assign("clerk", work), "done")
	assert.Contains(t, Strings(b.kim.Decision(b.plantedTask(b.kim)).Get("reasons.#.code")), "confidential")
}

func TestPromiseAProjectsTaskLeavesNothingInItsEmployeesHome(t *testing.T) {
	t.Parallel()
	b := withBarrier(Start(t), false)
	driver := Drive(b.Model)
	task := b.kim.Assign("clerk", Object{"project": b.id, "body": driver.Plan(Shell("echo " + planted + " | tee kept.txt /tmp/left.txt ~/left.txt"))})
	assert.Contains(t, b.kim.Results(task)[0], "Read-only file system")
	b.govern(Object{"confidential": true})
	assert.Contains(t, b.kim.Get(task+"/workspace/file?path=kept.txt").Body, planted)
	refused(t, 404, b.peer.Do(get, task+"/workspace/file?path=kept.txt", nil))
	assert.Empty(t, b.peer.Get(clerk+"/workspace").Get("items").Array())
	next := b.peer.Assign("clerk", Object{"body": driver.Plan(Shell("echo looked; cat ~/* /tmp/* /task/* 2>/dev/null; true"))})
	assert.Equal(t, []string{"looked"}, b.peer.Results(next))
}

func TestPromiseEmergencyAccessReadsForAnHourAndIsProved(t *testing.T) {
	b := withBarrier(paying(t, "write_internal"), true)
	mail, admin := b.Mail("none"), b.Client
	rules(b.Site, Object{"action_type": "write_internal", "mode": "approve", "approver": admin.ID})
	task := b.plantedTask(b.kim)
	asked := b.kim.Decision(task)
	glass, reason := b.path+"/break-glass", Object{"reason": "Court order 12/2027."}
	refused(t, 400, admin.Do(post, glass, Object{"reason": " \n"}))
	refused(t, 400, admin.Do(post, glass, Object{}))
	refused(t, 403, b.peer.Do(post, glass, reason))
	refused(t, 404, admin.Do(get, task, nil))

	opened := admin.Must(post, glass, reason)
	assert.Equal(t, time.Hour, opened.Get("until").Time().Sub(opened.Get("opened").Time()))
	assert.Equal(t, `["break_glass","`+planted+`"]`, b.lead.Get("/api/notices").Get("items.0.[kind,title]").Raw)
	assert.Contains(t, mail.Await("lead@example.com", 1).Text, linkRoot+"/projects/"+b.id)
	assert.Equal(t, `["`+admin.ID+`","Court order 12/2027."]`, b.lead.Get("/api/emergency-accesses?project="+b.id).Get("items.0.[member,reason]").Raw)
	b.Restart()
	assert.Equal(t, `["`+planted+`",false]`, admin.Get(task).Get("[title,can_steer]").Raw)
	assert.Equal(t, []string{number(task)}, listedTasks(admin, ""))
	assert.Equal(t, planted, admin.Get(task+"/files/"+planted+".txt").Body)
	admin.Get(task + "/evidence")
	refused(t, 404, b.Add("auditor", "auditor").Do(get, task, nil))

	refused(t, 403, admin.Decide(asked, "approve"))
	for route, body := range map[string]any{
		"/messages": Object{"text": "approve"}, "/share": Object{"member": b.lead.ID}, "/stop": nil, "/post": nil, "/request-approval": nil,
	} {
		refused(t, 403, admin.Do(post, task+route, body))
	}
	refused(t, 403, admin.Do(put, b.path, Object{"members": []string{admin.ID}}))
	refused(t, 403, admin.Do(post, clerk+"/tasks", inProject(b.id)))
	assert.Empty(t, admin.Get("/api/decisions?mine=true").Get("items").Array())

	b.Advance(50 * time.Minute)
	admin.Get(task)
	b.Advance(10 * time.Minute)
	refused(t, 404, admin.Do(get, task, nil))
	assert.Empty(t, listedTasks(admin, ""))
	admin.Must(post, glass, reason)
	admin.Must(del, glass, nil)
	refused(t, 404, admin.Do(get, task, nil))

	b.govern(Object{"members": []string{b.lead.ID}})
	log := admin.Get("/api/audit?limit=1000")
	about := log.Get(`items.#(subject=="project/` + b.id + `")#`)
	assert.Equal(t, []string{"project.changed", "project.break_glass_closed", "project.break_glass_opened", "project.break_glass_opened", "project.created"}, Strings(about.Get("#.action")))
	assert.Equal(t, []string{b.lead.ID, admin.ID, admin.ID, admin.ID, b.lead.ID}, Strings(about.Get("#.actor")))
	assert.Contains(t, about.Get("0.detail").Str, fmt.Sprintf("members=[%s]", b.lead.ID))
	assert.NotEqual(t, about.Get("2.digest").Str, about.Get("3.digest").Str, "a reason's digest is salted")
	assert.NotContains(t, log.Body, "Court order")
	assert.NotContains(t, log.Body, planted)
	require.True(t, admin.Get("/api/audit/verify").Get("intact").Bool())
}
