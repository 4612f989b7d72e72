// Package access answers "may this person see or do this?", for single reads, lists, live events and notices alike.
//
// A task has an audience and a member has principals. The member sees the task when the two meet,
// whether that is checked here or by a join in a list.
package access

import (
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
)

// Scope is the part of a task that decides who sees it.
type Scope struct {
	Employee  string `json:"employee_id"`
	Requester string `json:"requester" doc:"A member's id"`
	// Team is empty for a chat and for a private employee's task.
	Team   string   `json:"-"`
	Shared []string `json:"shared_with" doc:"Ids of the members whom the requester shared it with"`
	label.Label
}

// Audience lists the principals who see that the task exists.
func (s *Scope) Audience() []string {
	audience := []string{people.Principal(s.Requester)}
	for _, id := range s.Shared {
		audience = append(audience, people.Principal(id))
	}
	if s.Team != "" {
		audience = append(audience, "team/"+s.Team, "manager/"+s.Employee, string(people.See))
	}
	return audience
}

// Checker knows the present members, teams and employees.
type Checker struct {
	Directory *people.Directory
	Employees *employee.Roster
}

// Principals lists everything that a member counts as. An inactive member counts as nothing.
func (c Checker) Principals(m *people.Member) []string {
	if !m.Present() {
		return nil
	}
	principals := []string{people.Principal(m.ID)}
	if c.Directory.Holds(m, people.See) {
		return append(principals, string(people.See)) // which is in every audience that a team or a manager is in
	}
	for _, team := range c.Directory.Teams.All() {
		if team.Has(m.ID) {
			principals = append(principals, "team/"+team.ID)
		}
	}
	for _, e := range c.Employees.All() {
		if e.Manager == m.ID && e.Team != "" {
			principals = append(principals, "manager/"+e.ID)
		}
	}
	return principals
}

// Meet reports whether any of the principals is in the audience.
func Meet(principals, audience []string) bool {
	return slices.ContainsFunc(audience, func(p string) bool { return slices.Contains(principals, p) })
}

// Sees reports whether a member may know of a task and its status.
func (c Checker) Sees(m *people.Member, s *Scope) bool { return Meet(c.Principals(m), s.Audience()) }

// Reads reports whether a member may read a task's content.
func (c Checker) Reads(m *people.Member, s *Scope) bool {
	if m.Present() && (m.ID == s.Requester || slices.Contains(s.Shared, m.ID)) {
		return true
	}
	return c.Sees(m, s) && !slices.ContainsFunc(s.Sources, func(source label.Source) bool { return !c.ReadsSource(m, source.Teams) })
}

// ReadsSource reports whether a member may read what is kept for some teams. Admins set up such sources, so they may.
func (c Checker) ReadsSource(m *people.Member, teams []string) bool {
	inTeam := func(id string) bool { return c.Directory.Teams.ByID(id).Has(m.ID) }
	return m.Present() && (len(teams) == 0 || m.Administers() || slices.ContainsFunc(teams, inTeam))
}

// Steers reports whether a member may write to a task or stop it.
func (c Checker) Steers(m *people.Member, s *Scope) bool {
	e := c.Employees.ByID(s.Employee)
	return c.Reads(m, s) && (c.Uses(m, e) || exists(e) && slices.Contains(s.Shared, m.ID))
}

func exists(e *employee.Employee) bool { return e != nil && !e.Deleted }

// SeesEmployee reports whether a member may know of an employee.
func (c Checker) SeesEmployee(m *people.Member, e *employee.Employee) bool {
	return c.Uses(m, e) || exists(e) && e.Team != "" && c.Directory.Holds(m, people.See)
}

// Uses reports whether a member may give an employee work.
func (c Checker) Uses(m *people.Member, e *employee.Employee) bool {
	return c.Manages(m, e) || m.Present() && exists(e) && c.Directory.Teams.ByID(e.Team).Has(m.ID)
}

// Manages reports whether a member may change an employee.
func (c Checker) Manages(m *people.Member, e *employee.Employee) bool {
	return m.Present() && exists(e) && (e.Manager == m.ID || e.Team != "" && c.Hires(m, e.Team))
}

// Hires reports whether a member may hire for a team or, when team is empty, for themselves.
func (c Checker) Hires(m *people.Member, team string) bool {
	return c.Directory.Holds(m, people.Change) || m.Present() && c.Directory.Teams.Find(team).MaintainedBy(m.ID)
}
