package api

import (
	"context"
	"fmt"
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/tool"
)

// Employees is the routes of employees.
type Employees struct {
	Access access.Checker
	Models *connection.Models
	Tools  *tool.Registry
}

// Profile is an employee as a member sees it.
type Profile struct {
	employee.Employee
	Status    string `json:"status" enum:"ready,paused"`
	CanUse    bool   `json:"can_use"`
	CanManage bool   `json:"can_manage"`
}

// Slug is the input of a route about one employee.
type Slug struct {
	Slug string `path:"slug"`
}

type authorityRules struct {
	Rules []authority.Rule `json:"rules" maxItems:"200"`
}

// Authority is an employee's rules, and the modes that apply where none matches.
type Authority struct {
	Level    authority.Level           `json:"level" enum:"intern,regular,senior"`
	Rules    []authority.Rule          `json:"rules"`
	Defaults map[string]authority.Mode `json:"defaults" doc:"By action type: the level's mode"`
}

type toolSwitches struct {
	Disabled []string `json:"disabled" maxItems:"100"`
}

// ToolGroup is tools that are switched on or off together.
type ToolGroup struct {
	Name    string   `json:"name"`
	On      bool     `json:"on"`
	Tools   []string `json:"tools"`
	Problem string   `json:"problem,omitempty" doc:"Why the group is off for everyone, whatever its switch says"`
}

// ToolGroups is every group of an employee.
type ToolGroups struct {
	Groups []ToolGroup `json:"groups"`
}

// Register adds the routes.
func (s Employees) Register(a *API) {
	Handle(a, Route{Pattern: "GET /api/employees", Summary: "List the employees that the caller can see"}, s.list)
	Handle(a, Route{Pattern: "POST /api/employees", Summary: "Hire an employee"}, s.hire)
	Handle(a, Route{Pattern: "DELETE /api/employees/{slug}", Summary: "Delete an employee, stop its tasks and remove its workspace"},
		func(_ context.Context, m *people.Member, in *struct {
			Slug
			Guarded
		}) (*None, error) {
			_, err := s.change(m, in.Slug.Slug, in.IfMatch, func(e *employee.Employee) error { e.Deleted = true; return nil })
			return nil, err
		})
	employeePart(a, s, "PATCH", "", "an employee", Patch[employee.Employee].Apply, s.profile)
	employeePart(a, s, "PUT", "/authority", "an employee's rules",
		func(body authorityRules, e *employee.Employee) error { e.Rules = body.Rules; return nil }, authorityOf)
	employeePart(a, s, "PUT", "/platform-tools", "which of an employee's tool groups are on",
		func(body toolSwitches, e *employee.Employee) error { e.Disabled = body.Disabled; return nil }, s.groups)
}

// Tagged is a view of something, with the ETag of the whole.
type Tagged[T any] struct {
	ETag string `header:"ETag"`
	Body T
}

// employeePart registers the reading and the changing of one view of an employee.
func employeePart[In, View any](a *API, s Employees, method, suffix, noun string,
	apply func(In, *employee.Employee) error, view func(*people.Member, *employee.Employee) View) {
	path := " /api/employees/{slug}" + suffix
	answer := func(m *people.Member, e *employee.Employee, err error) (*Tagged[View], error) {
		if err != nil {
			return nil, err
		}
		return &Tagged[View]{ETag: `"` + e.Version + `"`, Body: view(m, e)}, nil
	}
	Handle(a, Route{Pattern: "GET" + path, Summary: "Get " + noun}, func(_ context.Context, m *people.Member, in *Slug) (*Tagged[View], error) {
		e, err := VisibleEmployee(s.Access, m, in.Slug)
		return answer(m, e, err)
	})
	Handle(a, Route{Pattern: method + path, Summary: "Change " + noun}, func(_ context.Context, m *people.Member, in *struct {
		Slug
		Guarded
		Body In
	}) (*Tagged[View], error) {
		e, err := s.change(m, in.Slug.Slug, in.IfMatch, func(next *employee.Employee) error { return apply(in.Body, next) })
		return answer(m, e, err)
	})
}

func (s Employees) change(m *people.Member, slug, ifMatch string, apply func(*employee.Employee) error) (*employee.Employee, error) {
	e, err := VisibleEmployee(s.Access, m, slug)
	if err != nil {
		return nil, err
	}
	if !s.Access.Manages(m, e) {
		return nil, fault.Forbidden("Only those who manage this employee can change it.")
	}
	return s.Access.Employees.Save(config.Edit[employee.Employee]{Actor: m.ID, Key: e.Slug, IfMatch: ifMatch, Apply: func(next *employee.Employee) error {
		before := next.Model
		if err := apply(next); err != nil {
			return err
		}
		return s.checkNames(next, before)
	}})
}

// VisibleEmployee finds an employee that a member may know of.
func VisibleEmployee(checker access.Checker, m *people.Member, slug string) (*employee.Employee, error) {
	if e := checker.Employees.Find(slug); checker.SeesEmployee(m, e) {
		return e, nil
	}
	return nil, fault.NotFound("employee")
}

func (s Employees) checkNames(e *employee.Employee, modelBefore string) error {
	if e.Model != modelBefore && e.Model != "" && s.Models.ByKey(e.Model) == nil {
		return fault.Invalid("model", "is not a model connection")
	}
	for i, group := range e.Disabled {
		if !slices.Contains(s.Tools.Groups(), group) {
			return fault.Invalid(fmt.Sprintf("disabled[%d]", i), "expected one of %v", s.Tools.Groups())
		}
	}
	return nil
}

func (s Employees) list(_ context.Context, m *people.Member, in *Names) (*Body[Page[Profile]], error) {
	var visible []Profile
	for _, e := range s.Access.Employees.All() {
		if s.Access.SeesEmployee(m, e) {
			visible = append(visible, s.profile(m, e))
		}
	}
	return Answer(PageByName(visible, in, func(p Profile) string { return p.Slug }), nil)
}

func (s Employees) hire(_ context.Context, m *people.Member, in *Body[Patch[employee.Employee]]) (*Body[Profile], error) {
	var e employee.Employee
	if err := in.Body.Apply(&e); err != nil {
		return nil, err
	}
	if !s.Access.Hires(m, e.Team) {
		return nil, fault.Forbidden("Owners, admins and operators hire, and so do a team's maintainers for their team.")
	}
	if err := s.checkNames(&e, ""); err != nil {
		return nil, err
	}
	hired, err := s.Access.Employees.Hire(m.ID, e)
	if err != nil {
		return nil, err
	}
	return Answer(s.profile(m, hired), nil)
}

func (s Employees) profile(m *people.Member, e *employee.Employee) Profile {
	profile := Profile{Employee: *e, Status: "ready", CanUse: s.Access.Uses(m, e), CanManage: s.Access.Manages(m, e)}
	if e.Paused {
		profile.Status = "paused"
	}
	return profile
}

func authorityOf(_ *people.Member, e *employee.Employee) Authority {
	view := Authority{Level: e.Level, Rules: e.Rules, Defaults: map[string]authority.Mode{}}
	for _, action := range authority.Actions {
		view.Defaults[string(action)] = e.Level.Default(action)
	}
	return view
}

func (s Employees) groups(_ *people.Member, e *employee.Employee) ToolGroups {
	tools := s.Tools.For(&employee.Employee{Team: e.Team}, nil)
	return ToolGroups{mapped(s.Tools.Groups(), func(name string) ToolGroup {
		group := ToolGroup{Name: name, On: !slices.Contains(e.Disabled, name)}
		for _, t := range s.Tools.All() {
			if t.Group == name && t.Problem() != nil {
				group.Problem = t.Problem().Error()
			} else if t.Group == name && tool.Named(tools, t.Name) != nil {
				group.Tools = append(group.Tools, t.Name)
			}
		}
		return group
	})}
}
