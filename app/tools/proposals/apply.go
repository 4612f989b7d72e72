package proposals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/redline"
)

// apply makes the changes that were approved. For a document that is kept here, they commit with the call's result.
func (p *Proposals) apply(ctx context.Context, call tool.Call, a arguments) (result tool.Result, _ error) {
	j, err := p.Tasks.Open(call.Task.ID)
	if err != nil {
		return result, err
	}
	t, err := p.current(ctx, j, a)
	if err != nil {
		return result, err
	}
	approvers, names := p.approvers(j, call.Ref)
	if len(approvers) == 0 {
		return result, errors.New("a change has no approver")
	}
	changed, err := t.redline(a.Changes, redline.Signature{Author: names, At: p.Now().In(p.Site.Only().Location())})
	if err != nil {
		return result, err
	}
	last := approvers[len(approvers)-1]
	if result, err = t.replace(ctx, last, changed.Data); err != nil {
		return result, err
	}
	result.Text = fmt.Sprintf("Applied to %s, as %s approved: %d of the changes. Any that the person left out must stay as they are.", t.title, names, len(a.Changes))
	if changed.Tracked {
		result.Text += " They are tracked changes in the new version."
	}
	keep := result.Keep
	result.Keep = func(e *task.Edit) error {
		if keep != nil {
			if err := keep(e); err != nil {
				return err
			}
		}
		return e.Audit(audit.Entry{
			Actor: last, Action: "proposal.applied", Detail: fmt.Sprintf("changes=%d wider=%t", len(a.Changes), p.wider(e.Task, t)), Digest: audit.Digest(e.Salt, changed.Data),
		})
	}
	return result, nil
}

// approvers are those whose votes closed the last decision about a call.
func (p *Proposals) approvers(j *task.Journal, call task.Ref) (ids []string, names string) {
	var all []string
	for _, entry := range slices.Backward(j.Entries) {
		if entry.Kind != task.Decided || entry.Call != call {
			continue
		}
		for _, vote := range entry.Votes {
			ids, all = append(ids, vote.Member), append(all, p.Inbox.Access.Directory.Members.ByID(vote.Member).Name)
		}
		break
	}
	return ids, strings.Join(all, ", ")
}
