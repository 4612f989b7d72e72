package api

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Opening is a workspace in which the caller may hire.
type Opening struct {
	Workspace string   `json:"workspace" doc:"Its id"`
	Name      string   `json:"name"`
	Private   bool     `json:"private" doc:"The caller may hire a private employee"`
	Teams     []string `json:"teams" doc:"Ids of the teams that the caller may hire for"`
}

// Hiring is what the caller can choose from.
type Hiring struct {
	Openings []Opening               `json:"openings"`
	Roles    []employee.StartingRole `json:"roles" doc:"In the caller's language"`
}

// Source is a company system that an employee can be connected to.
type Source struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Unavailable string `json:"unavailable,omitempty" enum:"other_teams" doc:"Why it cannot be selected"`
	Documents   bool   `json:"documents,omitzero" doc:"It is a source of the knowledge base"`
	Inherited   bool   `json:"inherited,omitzero" doc:"It is the team's, so the employee has it whatever is selected"`
}

func (s Employees) registerHiring(a *API) {
	Handle(a, Route{Pattern: "GET /api/hiring", Summary: "Tell where the caller may hire, and the starting roles"}, s.hiring)
	Handle(a, Route{Pattern: "GET /api/sources", Summary: "List the sources that an employee could be given"}, s.sources)
	Handle(a, Route{Pattern: "POST /api/employees", Summary: "Hire an employee. A starting role fills in what is left out"}, s.hire)
	Resource(a, "/api/starting-roles", "starting role", s.Roles.Set, people.Configure)
	s.Roles.Vet(func(c config.Change[employee.SiteRole]) error {
		if groups := s.Tools.Groups(); c.New != nil && slices.ContainsFunc(c.New.Groups, func(group string) bool { return !slices.Contains(groups, group) }) {
			return fault.Invalid("groups", "expected some of %s", strings.Join(groups, ", "))
		}
		return nil
	})
}

func (s Employees) startingRoles(m *people.Member) []employee.StartingRole {
	return s.Roles.In(cmp.Or(m.Language, s.Site.Only().Language))
}

func (s Employees) hiring(_ context.Context, m *people.Member, _ *None) (*Body[Hiring], error) {
	hiring := Hiring{Roles: s.startingRoles(m)}
	for _, w := range s.Access.Directory.Workspaces.All() {
		opening := Opening{Workspace: w.ID, Name: w.Name, Private: s.Access.Hires(m, w, "")}
		opening.Teams = slices.DeleteFunc(slices.Clone(w.Teams), func(team string) bool { return !s.Access.Hires(m, w, team) })
		if !w.EmployeesOff && (opening.Private || len(opening.Teams) > 0) {
			hiring.Openings = append(hiring.Openings, opening)
		}
	}
	return Answer(hiring, nil)
}

func (s Employees) sources(_ context.Context, m *people.Member, in *struct {
	Team string `query:"team" doc:"The employee's team, by slug or id. Empty for a private employee"`
}) (*Body[Page[Source]], error) {
	team := s.Access.Directory.Teams.IDs([]string{in.Team})[0]
	hires := slices.ContainsFunc(s.Access.Directory.Workspaces.All(), func(w *people.Workspace) bool { return w.Grants(team) && s.Access.Hires(m, w, team) })
	var sources []Source
	for _, t := range s.Tools.Sources() {
		source := Source{ID: t.Source, Name: t.Name, Description: t.Description}
		if !t.OpenTo(team) {
			source.Unavailable = "other_teams"
		}
		if s.Access.ReadsSource(m, t.Teams) || hires && t.OpenTo(team) {
			sources = append(sources, source)
		}
	}
	for _, c := range s.Tools.Collections() {
		if own := slices.Contains(c.Teams, team); s.Access.ReadsSource(m, c.Teams) || hires && own {
			sources = append(sources, Source{ID: c.ID, Name: c.Name, Description: c.Description, Documents: true, Inherited: own})
		}
	}
	return Answer(Page[Source]{Items: sources}, nil)
}

func (s Employees) hire(_ context.Context, m *people.Member, in *Body[Patch[employee.Employee]]) (*Body[Profile], error) {
	var e employee.Employee
	if err := in.Body.Apply(&e); err != nil {
		return nil, err
	}
	e = s.preset(m, e.Role)
	if err := in.Body.Apply(&e); err != nil {
		return nil, err
	}
	s.Access.Employees.Place(&e)
	possible := s.Access.Directory.Workspaces.All()
	if w := s.Access.Directory.Workspaces.ByID(e.Workspace); w != nil {
		possible = []*people.Workspace{w}
	}
	if !slices.ContainsFunc(possible, func(w *people.Workspace) bool { return s.Access.Hires(m, w, e.Team) }) {
		return nil, fault.Forbidden("Owners, admins, operators and workspace admins hire, and so do a team's maintainers for their team.")
	}
	hired, err := s.Access.Employees.Hire(m.ID, e)
	if err != nil {
		return nil, err
	}
	return Answer(s.profile(m, hired))
}
