package api

import (
	"slices"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/employee"
	"deskhand/app/core/people"
)

// preset is what a starting role gives an employee that this member hires. An unknown role gives nothing.
func (s Employees) preset(m *people.Member, name string) (e employee.Employee) {
	for _, role := range s.startingRoles(m) {
		if role.Role == name {
			e = employee.Employee{Name: role.Name, Description: role.Description, Instructions: role.Instructions, Starters: role.Starters}
			e.Disabled = slices.DeleteFunc(s.Tools.Groups(), func(group string) bool { return slices.Contains(role.Groups, group) })
		}
	}
	return e
}

// PresetInDashboard fills what an admin left blank in a new employee's record from its starting role.
func (s Employees) PresetInDashboard(app core.App) {
	app.OnRecordCreateRequest(s.Access.Employees.Collection).BindFunc(func(e *core.RecordRequestEvent) error {
		m := s.Access.Directory.SignedIn(e.Auth)
		if m == nil {
			return e.Next()
		}
		preset := s.preset(m, e.Record.GetString("role"))
		for field, value := range map[string]any{
			"name": preset.Name, "description": preset.Description, "instructions": preset.Instructions, "starters": preset.Starters, "disabled_groups": preset.Disabled,
		} {
			if typed := e.Record.GetString(field); typed == "" || typed == "null" {
				e.Record.Set(field, value)
			}
		}
		return e.Next()
	})
}
