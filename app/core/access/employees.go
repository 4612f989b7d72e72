package access

import (
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/people"
)

// May reports whether a member has one of the four rights over an employee.
func (c Checker) May(m *people.Member, right people.Right, e *employee.Employee) bool {
	if !m.Present() || !e.Exists() {
		return false
	}
	w, team := c.Directory.Workspaces.ByID(e.Workspace), c.Directory.Teams.ByID(e.Team)
	ordinary := right == people.See || right == people.Use
	if m.ID == people.AccountOf(e.ID) {
		return ordinary
	}
	if e.Access == employee.Private {
		return e.Manager == m.ID && (right == people.Delete || c.Directory.Belongs(m, w))
	}
	return c.Directory.HoldsIn(m, w, right) || w.Grants(e.Team) && c.Directory.InTeam(m, e.Team) && (ordinary || e.Manager == m.ID || team.MaintainedBy(m.ID))
}

// Knows reports whether a member may know of an employee, which any right over it allows.
func (c Checker) Knows(m *people.Member, e *employee.Employee) bool {
	return slices.ContainsFunc(people.OverEmployees, func(right people.Right) bool { return c.May(m, right, e) })
}

// Hires reports whether a member may hire in a workspace: for a team or, when team is empty, for themselves.
func (c Checker) Hires(m *people.Member, w *people.Workspace, team string) bool {
	return c.Directory.HoldsIn(m, w, people.Change) || m.Present() && c.Directory.Teams.ByID(team).MaintainedBy(m.ID)
}
