package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// barrierModel is the rules of docs/projects.md, written out apart from the product's code.
type barrierModel struct {
	*Site
	random   *rand.Rand
	people   []*modelPerson
	projects []*modelProject
	tasks    []modelTask
}

type modelPerson struct {
	*Client
	role   string
	inTeam bool
}

type modelProject struct {
	id           string
	owner        *modelPerson
	members      []*modelPerson
	confidential bool
	emergency    []*modelPerson
}

type modelTask struct {
	path      string
	project   *modelProject
	requester *modelPerson
	shared    []*modelPerson
}

func anyOf[T any](m *barrierModel, all []T) T { return all[m.random.IntN(len(all))] }

func (p *modelPerson) operates() bool { return p.role == "admin" || p.role == "operator" }
func (p *modelPerson) oversees() bool { return p.role == "admin" || p.role == "auditor" }

func (p *modelProject) has(who *modelPerson) bool {
	return slices.Contains(p.members, who) || !p.confidential && who == p.owner
}

func (p *modelProject) managedBy(who *modelPerson) bool {
	if p.confidential {
		return p.has(who) && (who == p.owner || !p.has(p.owner))
	}
	return who == p.owner || who.operates()
}

func (t modelTask) readBy(who *modelPerson) bool {
	if who == t.requester || t.project.has(who) {
		return true
	}
	if t.project.confidential {
		return slices.Contains(t.project.emergency, who)
	}
	return who.inTeam || who.role != "member" || slices.Contains(t.shared, who)
}

// step has a random person try a random thing, which must go through exactly when the rules say so.
func (m *barrierModel) step() string {
	who, p := anyOf(m, m.people), anyOf(m, m.projects)
	path := "/api/projects/" + p.id
	try := func(allowed bool, method, path string, body Object) (Response, bool) {
		answer := who.Do(method, path, body)
		require.Equal(m.T, allowed, answer.Status < 300, "%s %s %v: %s", method, path, body, answer.Body)
		return answer, allowed
	}
	action := anyOf(m, []string{"assign", "assign", "regroup", "regroup", "switch", "share", "glass", "wait", "team"})
	if (action == "regroup" || action == "switch") && m.random.IntN(2) == 0 {
		who = m.people[slices.IndexFunc(m.people, p.managedBy)]
	}
	if action == "assign" && m.random.IntN(2) == 0 {
		who = anyOf(m, p.members)
	}
	switch action {
	case "assign":
		allowed := (who.inTeam || who.operates()) && (p.has(who) || !p.confidential)
		if answer, made := try(allowed, post, clerk+"/tasks", inProject(p.id)); made {
			task := modelTask{path: "/api/tasks/" + answer.Get("id").Str, project: p, requester: who}
			who.Await(task.path, "done")
			m.tasks = append(m.tasks, task)
		}
	case "regroup":
		one, other := anyOf(m, m.people), anyOf(m, m.people)
		next := slices.Compact([]*modelPerson{one, other})
		if slices.Equal(next, p.members) {
			break
		}
		if _, changed := try(p.managedBy(who), put, path+"/governance", Object{"members": []string{one.ID, other.ID}}); changed {
			p.members = next
		}
	case "switch":
		if _, changed := try(p.managedBy(who), put, path+"/governance", Object{"confidential": !p.confidential}); changed {
			p.confidential = !p.confidential
		}
	case "share":
		if len(m.tasks) == 0 {
			break
		}
		task, other := &m.tasks[m.random.IntN(len(m.tasks))], who
		who = task.requester
		allowed := (who.inTeam || who.operates()) && (!task.project.confidential || task.project.has(other))
		if _, shared := try(allowed, post, task.path+"/share", Object{"member": other.ID}); shared {
			task.shared = append(task.shared, other)
		}
	case "glass":
		if _, opened := try(who.oversees() && p.confidential && !p.has(who), post, path+"/break-glass", Object{"reason": "A drill."}); opened {
			p.emergency = append(p.emergency, who)
		}
	case "wait":
		m.Advance(time.Hour)
		for _, each := range m.projects {
			each.emergency = nil
		}
	case "team":
		if who.inTeam = !who.inTeam; who.inTeam {
			m.Must(put, "/api/teams/finance/members/"+who.ID, Object{"role": "member"})
		} else {
			m.Must(del, "/api/teams/finance/members/"+who.ID, nil)
		}
	}
	return action
}

func (m *barrierModel) check(when string) {
	for i, who := range m.people {
		want := []string{}
		for _, task := range slices.Backward(m.tasks) {
			if task.readBy(who) {
				want = append(want, number(task.path))
			}
		}
		where := fmt.Sprintf("person %d, %s", i, when)
		require.Equal(m.T, want, listedTasks(who.Client, anyOf(m, []string{"", "status=done"})), where)
		if feed := who.Do(get, clerk+"/activity?limit=1000", nil); feed.Status == 200 {
			require.Equal(m.T, want, slices.Compact(Strings(feed.Get("items.#.task"))), where)
		}
		if len(m.tasks) > 0 {
			task := anyOf(m, m.tasks)
			require.Equal(m.T, map[bool]int{true: 200, false: 404}[task.readBy(who)], who.Do(get, task.path+"/events", nil).Status, where)
		}
	}
}

func TestPromiseWhoReadsAProjectsTasksFollowsEveryChange(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		m := &barrierModel{Site: Start(t), random: rand.New(rand.NewPCG(seed, 7))}
		for i, role := range []string{"admin", "auditor", "operator", "member", "member", "member"} {
			m.people = append(m.people, &modelPerson{Client: m.Add(fmt.Sprint("p", i), role, "finance"), role: role, inTeam: true})
		}
		for i := range 3 {
			p := &modelProject{owner: anyOf(m, m.people), members: []*modelPerson{anyOf(m, m.people)}, confidential: i > 0}
			p.id = m.Must(put, fmt.Sprint("/api/projects/p", i), Object{
				"team": "finance", "owner": p.owner.ID, "members": []string{p.members[0].ID}, "confidential": p.confidential,
			}).Get("id").Str
			m.projects = append(m.projects, p)
		}
		for n := range 80 {
			m.check(fmt.Sprintf("seed %d, after step %d, %s", seed, n, m.step()))
		}
		m.Restart()
		m.check("after a restart")
		require.Greater(t, len(m.tasks), 4)
	}
}
