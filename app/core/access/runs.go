package access

import (
	"deskhand/app/core/people"
)

// Run marks a task that a standing task started. Its requester is the employee's service account.
type Run struct {
	Standing string `json:"standing_task" doc:"The standing task's id"`
	Owner    string `json:"owner" doc:"The id of the member who had last set the standing task up"`
	Starter  string `json:"started_by,omitempty" doc:"A member's id, unless a trigger started it"`
}

// Naming knows whom standing tasks name. They see the runs, as far as each run's label lets them.
type Naming interface {
	Names(standing string, m *people.Member) bool
	// NamedOn lists the standing tasks whose runs a member sees only for being named.
	NamedOn(m *people.Member) []string
	// Named lists the members who may answer a run's waits: those to tell of one, and the others.
	Named(standing string) (told, others []string)
}

// Standing holds the site's Naming, which is set while wiring. A hub has none.
type Standing struct{ Naming }

func namedOn(standing string) string { return "standing/" + standing }

func (r *Run) audience() []string {
	switch {
	case r == nil:
		return nil
	case r.Starter == "":
		return []string{namedOn(r.Standing)}
	}
	return []string{namedOn(r.Standing), people.Principal(r.Starter)}
}

func (c Checker) namedPrincipals(m *people.Member) (principals []string) {
	if c.Standing.Naming == nil {
		return nil
	}
	for _, standing := range c.Standing.NamedOn(m) {
		principals = append(principals, namedOn(standing))
	}
	return principals
}

// Answerable is the member who answers for a task: its requester or, where that is a service account, the owner of its run or intake.
func (s *Scope) Answerable() string {
	if s.Run != nil {
		return s.Run.Owner
	}
	if s.Intake != nil && people.IsAccount(s.Requester) {
		return s.Intake.Owner
	}
	return s.Requester
}

// SeesCosts reports whether a member may know what an employee's standing tasks cost, and their limits in money.
func (c Checker) SeesCosts(m *people.Member, employee string) bool {
	e := c.Employees.ByID(employee)
	return c.May(m, people.Change, e) || c.Directory.Holds(m, people.Audit) && c.Knows(m, e)
}
