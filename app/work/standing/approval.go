package standing

import (
	"context"

	"deskhand/app/core/authority"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// askInAuthorsWords is a check of the gate, so a call that it lets by still meets the employee's authority and the floor.
func askInAuthorsWords(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	approval := p.Journal.Task.Brief.Approval
	if approval == "" || !p.Effect.Action.Changes() || approval == task.AskUnlessWaived && tool.Waived(p.Journal.Pending().Arguments) {
		return tool.Objection{}, nil
	}
	return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "standing"}}, nil
}
