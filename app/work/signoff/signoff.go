// Package signoff lets a person ask for the approval of a finished task. The verdict is recorded, and nothing runs.
package signoff

import (
	"cmp"
	"context"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

const kind = "sign_off"

// Request asks for a result to be approved.
type Request struct {
	Approver string `json:"approver,omitempty" doc:"A member's id or e-mail address. By default the employee's manager and the team's maintainers, else the site's approvers"`
}

type feature struct{ api.Tasks }

// Register adds the kind of decision and its route.
func Register(a *api.API, tasks api.Tasks) {
	f := feature{tasks}
	f.Inbox.AddKind(decision.Kind{Name: kind, Choices: []string{task.Approve, task.Reject}, Phrase: task.Approve, Closed: f.tell})
	api.Handle(a, api.Route{Pattern: "POST /api/tasks/{id}/request-approval", Summary: "Ask for a finished task's result to be approved. Stopping or continuing the task withdraws the request"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Body *Request
		}) (*api.Body[api.TaskView], error) {
			return f.Steer(m, in.Key.ID, func(e *task.Edit) error {
				if err := f.Adopt(e, m); err != nil {
					return err
				}
				return f.ask(e, m, cmp.Or(in.Body, &Request{}).Approver)
			})
		})
}

func (f feature) ask(e *task.Edit, m *people.Member, approver string) error {
	card := decision.Card{Text: e.Result, Digest: audit.Digest(e.Salt, []byte(e.Result))}
	card.Barred = slices.Compact([]string{m.ID, e.Requester})
	switch named := f.Access.Directory.Find(approver); {
	case e.Chat:
		return fault.Conflict("This is a chat. Add it to the tasks first.")
	case e.Status != task.Done:
		return fault.Conflict("Only a task that is done can be approved.")
	case e.Decision != 0:
		return fault.Conflict("This task already has a request that waits for a decision.")
	case approver == "":
	case !named.Present() || slices.Contains(card.Barred, named.ID):
		return fault.Invalid("approver", "must be an active member, other than you and whoever asked for the work")
	case !f.Access.Admits(named.ID, &e.Scope):
		return fault.Invalid("approver", "is not a member of this task's confidential project")
	case !f.Access.Involves(named, &e.Scope):
		return fault.Invalid("approver", "cannot read this task; it must be shared with them first")
	default:
		card.Named = []string{named.ID}
	}
	if err := e.Audit(audit.Entry{Actor: m.ID, Action: "task.approval_requested", Digest: card.Digest}); err != nil {
		return err
	}
	return f.Inbox.Ask(e, kind, card)
}

func (f feature) tell(e *task.Edit, d *decision.Decision) error {
	if d.Choice == task.Approve {
		return f.Inbox.Notices.Send(e, notify.SignedOff, d.Barred...)
	}
	return f.Inbox.Notices.Send(e, notify.Declined, d.Barred...)
}
