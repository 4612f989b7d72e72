package erasure

import (
	"context"
	"strconv"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

// Hold says whether a task is itself under legal hold.
type Hold struct {
	LegalHold bool `json:"legal_hold"`
}

func (x *Eraser) registerHolds() {
	api.Handle(x.API, api.Route{Pattern: "PUT /api/tasks/{id}/legal-hold", Summary: "Put a task under legal hold, or lift that. Only an admin may"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Body Hold
		}) (*api.Body[Hold], error) {
			_, err := x.Tasks.Tasks.Edit(in.Key.ID, func(e *task.Edit) error {
				switch {
				case !x.Access.Sees(m, &e.Scope):
					return fault.NotFound("task")
				case !m.Administers():
					return fault.Forbidden("Only an admin sets or lifts a legal hold.")
				case e.Erased != nil:
					return fault.Conflict("This task is already erased.")
				}
				e.LegalHold = in.Body.LegalHold
				return e.Audit(audit.Entry{Actor: m.ID, Action: "task.legal_hold", Detail: strconv.FormatBool(e.LegalHold)})
			})
			return api.Answer(in.Body, err)
		})
}
