package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/llm"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// Employees is the routes of employees.
type Employees struct {
	Roles  *employee.StartingRoles
	Access access.Checker
	Models *connection.Models
	Tools  *tool.Registry
	Tasks  *task.Tasks
	Site   *site.Settings
	LLM    *llm.Client
}

// Slug is the input of a route about one employee or team.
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
	s.registerHiring(a)
	s.Access.Employees.Vet(s.checkNames)
	Handle(a, Route{Pattern: "DELETE /api/employees/{slug}", Summary: "Delete an employee, stop its tasks and remove its workspace"},
		func(_ context.Context, m *people.Member, in *struct {
			Slug
			Guarded
		}) (*None, error) {
			_, err := s.change(m, people.Delete, in.Slug.Slug, in.IfMatch, func(e *employee.Employee) error { e.Deleted = true; return nil })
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
	apply func(In, *employee.Employee) error, view func(*people.Member, *employee.Employee) (View, error)) {
	path := " /api/employees/{slug}" + suffix
	answer := func(m *people.Member, e *employee.Employee, err error) (*Tagged[View], error) {
		if err != nil {
			return nil, err
		}
		body, err := view(m, e)
		return &Tagged[View]{ETag: `"` + e.Version + `"`, Body: body}, err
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
		e, err := s.change(m, people.Change, in.Slug.Slug, in.IfMatch, func(next *employee.Employee) error { return apply(in.Body, next) })
		return answer(m, e, err)
	})
}

func (s Employees) change(m *people.Member, right people.Right, slug, ifMatch string, apply func(*employee.Employee) error) (*employee.Employee, error) {
	e, err := VisibleEmployee(s.Access, m, slug)
	if err != nil {
		return nil, err
	}
	if !s.Access.May(m, right, e) {
		return nil, fault.Forbidden("You do not have the right to %s this employee.", right)
	}
	return s.Access.Employees.Save(config.Edit[employee.Employee]{Actor: m.ID, Key: e.Slug, IfMatch: ifMatch, Apply: func(next *employee.Employee) error {
		manager := next.Manager
		err := apply(next)
		if err == nil && (next.Deleted || next.Manager != manager) && !s.Access.May(m, people.Delete, e) {
			return fault.Forbidden("Deleting an employee, or naming a manager who can, takes the right to delete it.")
		}
		return err
	}})
}

// VisibleEmployee finds an employee that a member may know of.
func VisibleEmployee(checker access.Checker, m *people.Member, slug string) (*employee.Employee, error) {
	if e := checker.Employees.Find(slug); checker.Knows(m, e) {
		return e, nil
	}
	return nil, fault.NotFound("employee")
}

// OfEmployee narrows a list to one employee.
type OfEmployee struct {
	Employee string `query:"employee" doc:"A slug"`
}

// ID is the employee's, or empty for any.
func (q OfEmployee) ID(checker access.Checker, m *people.Member) (string, error) {
	if q.Employee == "" {
		return "", nil
	}
	e, err := VisibleEmployee(checker, m, q.Employee)
	if err != nil {
		return "", err
	}
	return e.ID, nil
}

// checkNames refuses a new name of something that is not there. One that has gone since it was chosen may stay.
func (s Employees) checkNames(c config.Change[employee.Employee]) error {
	e, old := c.New, cmp.Or(c.Old, &employee.Employee{})
	if e.Model != old.Model && e.Model != "" && s.Models.ByKey(e.Model) == nil {
		return fault.Invalid("model", "is not a model connection")
	}
	for i, group := range e.Disabled {
		if !slices.Contains(s.Tools.Groups(), group) {
			return fault.Invalid(fmt.Sprintf("disabled_groups[%d]", i), "expected one of %v", s.Tools.Groups())
		}
	}
	sources := s.Tools.Sources()
	for i, id := range e.Sources {
		searched := slices.ContainsFunc(s.Tools.Collections(), func(c tool.Collection) bool { return c.ID == id })
		if !slices.Contains(old.Sources, id) && !searched && !slices.ContainsFunc(sources, func(t *tool.Tool) bool { return t.Source == id && t.OpenTo(e.Team) }) {
			return fault.Invalid(fmt.Sprintf("sources[%d]", i), "is not a source that is open to this employee")
		}
	}
	return nil
}

func (s Employees) list(_ context.Context, m *people.Member, in *struct {
	Names
	Workspace string `query:"workspace" doc:"A slug or an id"`
}) (_ *Body[Page[Profile]], err error) {
	workspace := s.Access.Directory.Workspaces.IDs([]string{in.Workspace})[0]
	visible := PageByName(slices.DeleteFunc(s.Access.Employees.All(), func(e *employee.Employee) bool {
		return workspace != "" && e.Workspace != workspace || !s.Access.Knows(m, e)
	}), &in.Names, func(e *employee.Employee) string { return e.Slug })
	page := Page[Profile]{Items: make([]Profile, len(visible.Items)), Next: visible.Next}
	for i := 0; i < len(page.Items) && err == nil; i++ {
		page.Items[i], err = s.profile(m, visible.Items[i])
	}
	return Answer(page, err)
}

func authorityOf(_ *people.Member, e *employee.Employee) (Authority, error) {
	view := Authority{Level: e.Level, Rules: e.Rules, Defaults: map[string]authority.Mode{}}
	for _, action := range authority.Actions {
		view.Defaults[string(action)] = e.Level.Default(action)
	}
	return view, nil
}

func (s Employees) groups(_ *people.Member, e *employee.Employee) (ToolGroups, error) {
	tools := s.Tools.For(&employee.Employee{Team: e.Team, Sources: e.Sources, SelectedOnly: e.SelectedOnly}, nil)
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
	})}, nil
}
