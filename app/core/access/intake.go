package access

import (
	"deskhand/app/core/employee"
	"deskhand/app/core/people"
)

// Intake marks a task that nobody gave to the employee in person. Its decisions are for the employee's manager
// and the team's maintainers, and not for whoever sent the work in.
type Intake struct {
	Through string `json:"through" doc:"Such as queue, playbook, meeting or mail"`
	Owner   string `json:"owner" doc:"The id of the employee's manager when it came"`
	Page    string `json:"page,omitempty" doc:"The path in the web UI of what it is for"`
}

// TakenIn is the scope of such a task. It runs as the employee's service account, so its first message names
// in For the members whose words it holds.
func TakenIn(e *employee.Employee, through, page string) Scope {
	s := Scope{
		Employee: e.ID, Requester: people.AccountOf(e.ID), Workspace: e.Workspace, Team: e.Team,
		Intake: &Intake{Through: through, Owner: e.Manager, Page: page},
	}
	if e.Access == employee.Private {
		s.Shared = []string{e.Manager}
	}
	return s
}
