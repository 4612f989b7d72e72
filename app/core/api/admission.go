package api

import (
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
)

var refusals = map[string]string{
	task.Paused:           "%s is paused. Its manager can resume it.",
	employee.WorkspaceOff: "%s is suspended: digital employees are off in its workspace. An admin can turn them on.",
	employee.TeamRevoked:  "%s is suspended: its team has no access to the workspace. A workspace admin can grant it.",
	employee.OwnerRevoked: "%s is suspended: you have no access to its workspace. A workspace admin can give it.",
}

// TakesWork refuses new work for an employee that is paused or suspended. Under stop-all, work is taken and waits.
func (s Tasks) TakesWork(id string) error {
	e := s.Access.Employees.ByID(id)
	if refusal, held := refusals[task.Hold(&site.Site{}, s.Access.Employees, e)]; held {
		return fault.Conflict(refusal, e.Name)
	}
	return nil
}

// Adopt comes before anything is added to a task. If its requester has lost the employee, the task could not run,
// and they would read what is added. So a team's task that has ended passes to the member, and any other is refused.
func (s Tasks) Adopt(e *task.Edit, m *people.Member) error {
	worker := s.Access.Employees.ByID(e.Employee)
	switch {
	case s.Access.May(s.Access.Directory.Acting(e.Requester), people.Use, worker):
		return nil
	case s.Access.Employees.Suspension(worker) != "":
		return s.TakesWork(e.Employee)
	case e.Team == "" || !s.Access.May(m, people.Use, worker):
		return fault.Conflict("Whoever asked for this no longer has access to the employee, so it cannot go on.")
	case !e.Status.Ended() || e.Decision != 0 && e.Reason != task.Expired:
		return fault.Conflict("Whoever asked for this no longer has access to the employee. Stop it, then write to it to take it over.")
	}
	return e.TakeOver(m.ID)
}

// ProjectFor gives the id of the project that a new task names, if the member may put tasks in it.
func (s Tasks) ProjectFor(m *people.Member, name string) (string, error) {
	switch p := s.Access.Projects.Find(name); {
	case name == "":
		return "", nil
	case !s.Access.Projects.Shows(m, p):
		return "", fault.Invalid("project", "there is no such project")
	case !s.Access.Projects.Takes(m, p):
		return "", fault.Forbidden("You cannot put tasks in this project. Its owner can make you a member.")
	default:
		return p.ID, nil
	}
}
