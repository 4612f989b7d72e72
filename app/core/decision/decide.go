package decision

import (
	"encoding/json"
	"slices"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Answer is what a person chose.
type Answer struct {
	Choice    string          `json:"choice" doc:"One of the decision's choices"`
	Digest    string          `json:"digest,omitempty" doc:"The digest that was shown. Required to approve"`
	Note      string          `json:"note,omitempty" maxLength:"100000" doc:"The answer, the instruction or a remark"`
	Arguments json.RawMessage `json:"arguments,omitzero" doc:"To approve with edits: all of the call's arguments"`
}

var needsNote = []string{task.Instruct, task.Answer, task.SendBack}

// Readable returns a decision and its task, if the member may read them.
func (in *Inbox) Readable(m *people.Member, id store.ID) (*Decision, *task.Task, error) {
	d, err := in.Get(id)
	if err != nil {
		return nil, nil, err
	}
	t, err := in.Tasks.Get(d.Task)
	if err == nil && !in.Access.Reads(m, &t.Scope) {
		err = fault.NotFound("decision")
	}
	return d, t, err
}

// Decide records a member's choice. The decision stays open while it needs another approval.
func (in *Inbox) Decide(m *people.Member, id store.ID, answer Answer) (*Decision, *task.Task, error) {
	d, t, err := in.Readable(m, id)
	if err != nil {
		return nil, nil, err
	}
	verdict, err := in.verdictOf(t, d, answer)
	if err != nil {
		return nil, nil, err
	}
	verdict.Actor = m.ID
	t, err = in.Tasks.Edit(d.Task, func(e *task.Edit) (err error) {
		if d, err = Get(e.Tx, id); err != nil {
			return err
		}
		return in.settle(e, d, verdict)
	})
	return d, t, err
}

func (in *Inbox) verdictOf(t *task.Task, d *Decision, answer Answer) (verdict task.Entry, err error) {
	kind := in.kinds[d.Kind]
	verdict = task.Entry{Choice: answer.Choice, Text: strings.TrimSpace(answer.Note), Digest: d.Digest}
	approves := answer.Choice == task.Approve || answer.Choice == task.EditCall
	switch {
	case !slices.Contains(kind.Choices, answer.Choice):
		return verdict, fault.Invalid("choice", "expected one of %s", strings.Join(kind.Choices, ", "))
	case answer.Digest == "" && approves:
		return verdict, fault.Invalid("digest", "is required: it names what you approve")
	case answer.Digest != "" && answer.Digest != d.Digest:
		return verdict, fault.Conflict("This is not what you were shown. Load the decision again.")
	case verdict.Text == "" && slices.Contains(needsNote, answer.Choice):
		return verdict, fault.Invalid("note", "is required for this choice")
	case answer.Arguments == nil && answer.Choice == task.EditCall:
		return verdict, fault.Invalid("arguments", "are required to approve with edits")
	case answer.Arguments == nil:
		return verdict, nil
	case !approves || kind.Edit == nil:
		return verdict, fault.Invalid("arguments", "go only with the approval of a call")
	}
	arguments, digest, err := kind.Edit(t, d, answer.Arguments)
	if verdict.Choice = task.Approve; digest != d.Digest {
		verdict.Choice, verdict.Arguments, verdict.Digest = task.EditCall, arguments, digest
	}
	return verdict, err
}

func (in *Inbox) settle(e *task.Edit, d *Decision, verdict task.Entry) error {
	if d.Status != Open {
		return fault.Conflict("This decision is already %s.", d.Status)
	}
	if verdict.Choice == task.EditCall {
		d.Votes = nil // they were for another call
	}
	panel := in.Panel(e.Task, d)
	switch {
	case slices.Contains(d.Barred, verdict.Actor):
		return fault.Forbidden("You asked for this work, so someone else must decide. You can stop the task.")
	case !panel.HasSay(verdict.Actor):
		return fault.Forbidden("This decision is not yours to make.")
	case verdict.Choice == task.Approve || verdict.Choice == task.EditCall:
		seats := panel.open(verdict.Actor)
		if len(seats) == 0 {
			return fault.Conflict("The approval that is still needed must come from someone else.")
		}
		d.Votes = panel.Valid
		d.Votes = append(d.Votes, task.Vote{Member: verdict.Actor, Seat: seats[0], Note: verdict.Text, At: e.Updated})
		verdict.Votes = d.Votes
		vote := audit.Entry{Actor: verdict.Actor, Action: "decision.voted", Detail: "decision/" + d.ID.String() + " seat=" + seats[0], Digest: verdict.Digest}
		if err := e.Audit(vote); err != nil {
			return err
		}
		if verdict.Choice == task.Approve && len(d.Votes) < d.Needed {
			return save(e, d)
		}
	}
	if e.Status == task.WaitingHuman {
		e.Set(task.Queued, "", "")
	}
	return in.end(e, d, Closed, verdict)
}

// Share lets a member read a task, which may give them a decision to make, and tells them.
func (in *Inbox) Share(e *task.Edit, actor, member string) error {
	if err := e.Share(actor, member); err != nil {
		return err
	}
	e.Announce("decision")
	return in.Notices.Send(e, notify.Shared, member)
}
