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
	"deskhand/app/core/project"
)

// Scope is the part of a task that decides who sees it.
type Scope struct {
	Employee  string `json:"employee_id"`
	Requester string `json:"requester" doc:"A member's id"`
	Workspace string `json:"workspace" doc:"The id of the employee's workspace"`
	// Team is empty for a chat and for a private employee's task.
	Team   string   `json:"-"`
	Shared []string `json:"shared_with" doc:"Ids of the members whom the requester shared it with"`
	label.Label
	Project string `json:"project_id,omitempty"`
	// Confidential and Withheld follow from the project, in the transaction that changes it.
	Confidential bool `json:"confidential,omitzero" doc:"Its project is confidential"`
	Withheld     bool `json:"withheld,omitzero" doc:"Its requester is unconfirmed in that project, and cannot read it"`

	From   *Origin `json:"from,omitzero" doc:"Set when another task handed it off"`
	Run    *Run    `json:"run,omitzero" doc:"Set when a standing task started it"`
	Intake *Intake `json:"intake,omitzero" doc:"Set when it came through a queue, a playbook, a meeting or mail"`
}

func teamIn(workspace, team string) string { return "team/" + workspace + "/" + team }
func adminOf(workspace string) string      { return "workspace/" + workspace }

// Audience lists the principals who see that the task exists.
func (s *Scope) Audience() []string {
	audience := append([]string{}, s.Run.audience()...)
	if !s.Withheld {
		audience = append(audience, people.Principal(s.Requester))
	}
	if s.Project != "" {
		audience = append(audience, project.Principal(s.Project))
	}
	if s.Confidential {
		return audience
	}
	for _, id := range s.Shared {
		audience = append(audience, people.Principal(id))
	}
	if s.Employee == employee.House {
		audience = append(audience, string(people.Configure))
	}
	if s.Team != "" {
		audience = append(audience, teamIn(s.Workspace, s.Team), adminOf(s.Workspace), string(people.See))
	}
	return audience
}

// Checker knows the present members, teams, employees and projects.
type Checker struct {
	Directory *people.Directory
	Employees *employee.Roster
	Projects  *project.Projects
	Standing  *Standing
}

// Principals lists everything that a member counts as. An inactive member counts as nothing.
func (c Checker) Principals(m *people.Member) []string {
	if !m.Present() {
		return nil
	}
	return slices.Concat(c.ownPrincipals(m), c.Projects.PrincipalsOf(m), c.namedPrincipals(m))
}

// ownPrincipals are those that no project gives.
func (c Checker) ownPrincipals(m *people.Member) []string {
	principals := []string{people.Principal(m.ID)}
	if m.Administers() {
		principals = append(principals, string(people.Configure))
	}
	if c.Directory.Holds(m, people.See) {
		return append(principals, string(people.See)) // which is in every audience that a team is in
	}
	for _, w := range c.Directory.Workspaces.All() {
		if w.AdministeredBy(m.ID) {
			principals = append(principals, adminOf(w.ID))
			continue
		}
		for _, team := range w.Teams {
			if c.Directory.Teams.ByID(team).Has(m.ID) {
				principals = append(principals, teamIn(w.ID, team))
			}
		}
	}
	return principals
}

// Meet reports whether any of the principals is in the audience.
func Meet(principals, audience []string) bool {
	return slices.ContainsFunc(audience, func(p string) bool { return slices.Contains(principals, p) })
}

// Sees reports whether a member may know of a task and its status.
func (c Checker) Sees(m *people.Member, s *Scope) bool {
	return c.HasPart(m, s) || s.Confidential && !c.Projects.EmergencyUntil(m, s.Project).IsZero()
}

// HasPart is Sees without emergency access.
func (c Checker) HasPart(m *people.Member, s *Scope) bool {
	return m.Present() && (c.Projects.ByID(s.Project).Has(m.ID) || Meet(c.ownPrincipals(m), s.Audience()) ||
		s.Run != nil && c.Standing.Names(s.Run.Standing, m))
}

// Involves reports whether a member reads a task in their own right. Emergency access only reads:
// it gives no say, changes nothing, and brings no notices.
func (c Checker) Involves(m *people.Member, s *Scope) bool { return c.HasPart(m, s) && c.Reads(m, s) }

// Admits reports whether sharing a task with a member would let them read it.
func (c Checker) Admits(member string, s *Scope) bool {
	return !s.Confidential || c.Projects.ByID(s.Project).Has(member)
}

// Reads reports whether a member may read a task's content.
func (c Checker) Reads(m *people.Member, s *Scope) bool {
	if m.Present() && (m.ID == s.Requester && !s.Withheld || slices.Contains(s.Shared, m.ID) && c.Admits(m.ID, s)) {
		return true
	}
	return c.Sees(m, s) && c.ReadsLabel(m, s.Label)
}

// Readers lists the ids of the members who may read a task now.
func (c Checker) Readers(s *Scope) (ids []string) {
	for _, m := range c.Directory.Members.All() {
		if c.Reads(m, s) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// ReadsSource reports whether a member may read what is kept for some teams. Admins set up such sources, so they may.
func (c Checker) ReadsSource(m *people.Member, teams []string) bool {
	inTeam := func(id string) bool { return c.Directory.InTeam(m, id) }
	return m.Present() && (len(teams) == 0 || m.Administers() || slices.ContainsFunc(teams, inTeam))
}

// Steers reports whether a member may write to a task or stop it.
func (c Checker) Steers(m *people.Member, s *Scope) bool {
	e := c.Employees.ByID(s.Employee)
	return c.Involves(m, s) && (c.May(m, people.Use, e) || e.Exists() && slices.Contains(s.Shared, m.ID))
}
