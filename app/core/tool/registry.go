package tool

import (
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/employee"
)

// Registry knows every tool. Tools and sources are added while wiring.
type Registry struct {
	access  access.Checker
	fixed   []*Tool
	sources []func() []*Tool
	groups  []string
	checks  []Check

	collections []func() []Collection
}

// NewRegistry returns an empty registry, and the executor that must go to the gate alone.
func NewRegistry(checker access.Checker) (*Registry, Executor) {
	return &Registry{access: checker}, executor{}
}

// Add registers a tool that is always there.
func Add[A any](r *Registry, d Definition[A]) error {
	t, err := New(d)
	if err == nil {
		r.fixed, r.groups = append(r.fixed, t), append(r.groups, t.Group)
	}
	return err
}

// AddSource registers tools that are found at run time. A source lists them in a stable order.
func (r *Registry) AddSource(group string, source func() []*Tool) {
	r.sources, r.groups = append(r.sources, source), append(r.groups, group)
}

// Groups names the groups that can be switched off. A tool that is in none cannot be.
func (r *Registry) Groups() []string {
	return slices.DeleteFunc(slices.Compact(slices.Clone(r.groups)), func(group string) bool { return group == "" })
}

// IsFixed reports whether a built-in tool has this name.
func (r *Registry) IsFixed(name string) bool { return Named(r.fixed, name) != nil }

// All lists every tool, in an order that keeps prompts byte-stable.
func (r *Registry) All() []*Tool {
	all := slices.Clone(r.fixed)
	for _, source := range r.sources {
		all = append(all, source()...)
	}
	return all
}

// Sources lists the tools that reach a system which can be selected for an employee.
func (r *Registry) Sources() []*Tool {
	return slices.DeleteFunc(r.All(), func(t *Tool) bool { return t.Source == "" })
}

// For lists the tools that work, that are on for an employee, and that everyone who instructed it may use.
func (r *Registry) For(e *employee.Employee, instructors []string) []*Tool {
	return slices.DeleteFunc(r.All(), func(t *Tool) bool {
		barred := func(member string) bool {
			return !r.access.ReadsSource(r.access.Directory.Acting(member), t.Teams)
		}
		return slices.Contains(e.Disabled, t.Group) || t.Problem() != nil || !t.OpenTo(e.Team) || t.serves != nil && !t.serves(e) ||
			t.Source != "" && e.SelectedOnly && !slices.Contains(e.Sources, t.Source) || len(t.Teams) > 0 && slices.ContainsFunc(instructors, barred)
	})
}

// Named finds a tool in a list, or returns nil.
func Named(tools []*Tool, name string) *Tool {
	if i := slices.IndexFunc(tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}
