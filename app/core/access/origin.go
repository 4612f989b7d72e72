package access

import (
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/store"
)

// Origin marks a task that another task started. It has that task's audience, and no more authority than any employee before it.
type Origin struct {
	Task      store.ID `json:"task" doc:"The task that handed it off"`
	First     store.ID `json:"first_task" doc:"The task that the chain began with"`
	Employees []string `json:"employees" doc:"Ids of those that it came through, from the first on"`
	Awaited   bool     `json:"awaited,omitzero" doc:"Its result goes back to the task that handed it off"`
}

// Through lists the employees that a task's work came through before its own.
func (s *Scope) Through() []string {
	if s.From == nil {
		return nil
	}
	return s.From.Employees
}

// FirstEmployee is the one that was given the work. Its managers answer for all that follows, and its account pays.
func (s *Scope) FirstEmployee() string {
	if s.From == nil {
		return s.Employee
	}
	return s.From.Employees[0]
}

// AnyWorker reports whether something holds for a task's employee, or for one that the work came through.
func (c Checker) AnyWorker(s *Scope, holds func(*employee.Employee) bool) bool {
	return holds(c.Employees.ByID(s.Employee)) || slices.ContainsFunc(s.Through(), func(id string) bool { return holds(c.Employees.ByID(id)) })
}
