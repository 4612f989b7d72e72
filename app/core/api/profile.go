package api

import (
	"time"

	"deskhand/app/core/connection"
	"deskhand/app/core/employee"
	"deskhand/app/core/llm"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

// Profile is an employee as a member sees it.
type Profile struct {
	employee.Employee
	Status       string    `json:"status" enum:"ready,starting,paused,suspended,needs_attention"`
	Reason       string    `json:"reason,omitempty" enum:"model_starting,paused,stop_all,workspace_off,team_revoked,owner_revoked,no_model,model_down,no_manager" doc:"Why it is not ready"`
	Connected    []string  `json:"connected" doc:"The names of the sources that it can use"`
	LastActivity time.Time `json:"last_activity,omitzero" doc:"In the tasks that the caller can see"`
	CanSee       bool      `json:"can_see" doc:"The caller sees its tasks and files"`
	CanUse       bool      `json:"can_use"`
	CanManage    bool      `json:"can_manage"`
	CanDelete    bool      `json:"can_delete"`
}

func (s Employees) profile(m *people.Member, e *employee.Employee) (Profile, error) {
	may := func(right people.Right) bool { return s.Access.May(m, right, e) }
	p := Profile{Employee: *e, CanSee: may(people.See), CanUse: may(people.Use), CanManage: may(people.Change), CanDelete: may(people.Delete)}
	p.Status, p.Reason = s.status(e)
	for _, t := range s.Tools.For(e, nil) {
		if t.Source != "" {
			p.Connected = append(p.Connected, t.Name)
		}
	}
	for _, c := range s.Tools.Collections() {
		if c.UsedBy(e) && s.Access.ReadsSource(m, c.Teams) {
			p.Connected = append(p.Connected, c.Name)
		}
	}
	if !p.CanSee {
		return p, nil
	}
	latest, err := s.Tasks.Activity(s.Access.Principals(m), task.Filter{Employee: e.ID, Limit: 1})
	for _, milestone := range latest {
		p.LastActivity = milestone.Entry.At
	}
	return p, err
}

func (s Employees) status(e *employee.Employee) (status, reason string) {
	if reason = task.Hold(s.Site.Only(), s.Access.Employees, e); reason == task.Paused {
		return "paused", reason
	} else if reason != "" {
		return "suspended", reason
	}
	model := connection.For(s.Models, e.Model)
	if model == nil {
		return "needs_attention", task.NoModel
	}
	switch health := s.LLM.Health(model); {
	case health == llm.Down:
		return "needs_attention", task.ModelDown
	case !s.Access.Employees.CanManage(e.Manager, e):
		return "needs_attention", "no_manager"
	case health == llm.Starting:
		return "starting", "model_starting"
	}
	return "ready", ""
}
