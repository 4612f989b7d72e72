package handoffs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
)

const longestDescription = 160

// vetColleagues turns slugs into ids and drops whoever was deleted. It looks only at who is newly listed.
func (h *Handoffs) vetColleagues(c config.Change[employee.Employee]) error {
	roster, e, before := h.Access.Employees, c.New, cmp.Or(c.Old, &employee.Employee{}).Colleagues
	e.Colleagues = slices.DeleteFunc(roster.IDs(e.Colleagues), func(id string) bool { return slices.Contains(before, id) && !roster.ByID(id).Exists() })
	for _, id := range e.Colleagues {
		switch other := roster.ByID(id); {
		case slices.Contains(before, id):
		case !h.Access.May(h.Access.Directory.Members.ByID(c.Actor), people.Use, other):
			return fault.Invalid("colleagues", "can list only employees that you may give work to")
		case other.ID == e.ID:
			return fault.Invalid("colleagues", "an employee is not its own colleague")
		case other.Workspace != e.Workspace:
			return fault.Invalid("colleagues", "%s is in another workspace", other.Name)
		case other.Access == employee.Private && e.Access != employee.Private:
			return fault.Invalid("colleagues", "%s is private, so a team's employee cannot hand work to it", other.Name)
		}
	}
	return nil
}

// listed gives an employee's colleagues as they are now.
func (h *Handoffs) listed(e *employee.Employee) (colleagues []*employee.Employee) {
	for _, id := range e.Colleagues {
		if other := h.Access.Employees.ByID(id); other.Exists() {
			colleagues = append(colleagues, other)
		}
	}
	return colleagues
}

// openTo reports whether a task's requester, and others whose words are in it, could give a colleague work.
// Those others, such as whoever sent in a queue's item, were let in to the first employee's team already.
func (h *Handoffs) openTo(colleague *employee.Employee, t *task.Task, others ...string) bool {
	barred := func(id string) bool { return !h.Access.May(h.Access.Directory.Acting(id), people.Use, colleague) }
	sameTeam := colleague.Team != "" && colleague.Team == h.Access.Employees.ByID(t.FirstEmployee()).Team
	return !barred(t.Requester) && (sameTeam || !slices.ContainsFunc(others, barred))
}

// Offered lists the colleagues that a task is told of: those that its requester could give work to, and that it did not come through.
func (h *Handoffs) Offered(t *task.Task) []*employee.Employee {
	if !canHandOn(t) {
		return nil
	}
	return slices.DeleteFunc(h.listed(h.Access.Employees.ByID(t.Employee)), func(e *employee.Employee) bool {
		return slices.Contains(t.Through(), e.ID) || !h.openTo(e, t)
	})
}

func canHandOn(t *task.Task) bool { return len(t.Through()) < deepest }

func (h *Handoffs) section(t *task.Task) string {
	offered := h.Offered(t)
	if len(offered) == 0 {
		return ""
	}
	lines := []string{"Your colleagues, for " + toolName + ":"}
	for _, e := range offered {
		about := text.Head(strings.Join(strings.Fields(e.Description), " "), longestDescription)
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("- %s: %s. %s", e.Slug, e.Name, about)))
	}
	return strings.Join(lines, "\n")
}

// named finds the colleagues that a model can mean by a slug or a name.
func named(colleagues []*employee.Employee, name string) []*employee.Employee {
	name = config.Fold(strings.TrimSpace(name))
	if i := slices.IndexFunc(colleagues, func(e *employee.Employee) bool { return e.Slug == name }); i >= 0 {
		return colleagues[i : i+1]
	}
	return slices.DeleteFunc(colleagues, func(e *employee.Employee) bool { return config.Fold(e.Name) != name })
}
