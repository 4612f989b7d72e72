package playbooks

import (
	"cmp"
	"strings"

	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
)

// The kinds of owner.
const (
	ownerEmployee = "employee"
	ownerPerson   = "person"
	ownerQueue    = "queue"
	ownerTeam     = "team"
)

// Why a step went to its run's team instead of its owner.
const (
	authorLeft  = "author_left"
	noQueue     = "no_queue"
	unavailable = "unavailable"
)

func splitOwner(owner string) (kind, id string) {
	kind, id, _ = strings.Cut(owner, ":")
	return strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(id)
}

// resolveOwner spells an owner with its id, if a member may give it work.
func (f feature) resolveOwner(m *people.Member, owner string) (string, error) {
	switch kind, name := splitOwner(owner); kind {
	case ownerEmployee:
		// A run is seen by a whole team, which must not learn of a private employee.
		if e := f.Access.Employees.Find(name); f.Access.May(m, people.Use, e) && e.Access != employee.Private {
			return kind + ":" + e.ID, nil
		}
		return "", fault.Invalid("owner", "is no team's employee to whom you can give work")
	case ownerPerson:
		if person := f.Access.Directory.Find(name); person.Present() {
			return kind + ":" + person.ID, nil
		}
		return "", fault.Invalid("owner", "is no active member")
	case ownerQueue:
		if q := f.Queues.Set.Find(name); f.Queues.Sends(m, q) {
			return kind + ":" + q.ID, nil
		}
		return "", fault.Invalid("owner", "is no queue to which you can send work")
	case ownerTeam:
		if name == "" {
			return kind, nil
		}
	}
	return "", fault.Invalid("owner", "expected employee:SLUG, person:EMAIL, queue:SLUG or team")
}

// ownerName is empty for an owner that is gone.
func (f feature) ownerName(owner, team string) string {
	switch kind, id := splitOwner(owner); kind {
	case ownerEmployee:
		if e := f.Access.Employees.ByID(id); e != nil && e.Access != employee.Private {
			return e.Name
		}
	case ownerPerson:
		return cmp.Or(f.member(id), &people.Member{}).Name
	case ownerQueue:
		if q := f.Queues.Set.ByID(id); q != nil {
			return q.Name
		}
	default:
		return cmp.Or(f.team(team), &people.Team{}).Name
	}
	return ""
}

// give makes a step's work item for its owner or, where that cannot be, for the run's team.
func (f feature) give(tx *store.Tx, r *run, step *runStep, n mywork.New) (it *mywork.Item, err error) {
	kind, id := splitOwner(step.Owner)
	giver := cmp.Or(step.Assigner, step.Author)
	step.Diverted = ""
	switch kind {
	case ownerQueue:
		switch q := f.Queues.Set.ByID(id); {
		case q == nil:
			step.Diverted = noQueue
		case !f.Queues.Sends(f.member(giver), q):
			step.Diverted = authorLeft
		default:
			if q.Team != r.Team { // whose members do not see the run
				n.Origin.Page, n.Requester = "", giver
			}
			return f.Queues.Put(tx, q, "", n)
		}
	case ownerEmployee:
		// One that takes no work at all fails the step.
		if e := f.Access.Employees.ByID(id); !e.Exists() || f.Items.TakesWork(id) != nil || f.Access.May(f.member(giver), people.Use, e) {
			n.Employee = id
		} else {
			step.Diverted = authorLeft
		}
	case ownerPerson:
		n.Assignee = id
	}
	n.Fails = true
	if it, err = f.Items.Create(tx, "", n); err == nil && it.Assignee != n.Assignee {
		step.Diverted = unavailable
	}
	return it, err
}
