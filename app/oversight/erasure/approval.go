package erasure

import (
	"cmp"
	"context"
	"fmt"

	"deskhand/app/core/access"
	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/decision"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const (
	decisionKind = "erasure"
	// lapseTimer closes a request for which nobody asked an erasure, so that it does not keep the identifiers for good.
	lapseTimer = "erasure.lapse"
)

var errMovedOn = fault.Conflict("This request is no longer at that step. Load it again.")

func (x *Eraser) registerApproval() {
	x.Inbox.AddKind(decision.Kind{
		Name: decisionKind, Choices: []string{task.Approve, task.Reject}, Approvers: x.Access.Directory.Admins, Closed: x.decided, Lapsed: x.decided,
	})
	x.Timers.Handle(lapseTimer, func(_ context.Context, key string) error {
		var id store.ID
		if err := id.UnmarshalText([]byte(key)); err != nil {
			return err
		}
		return x.DB.Write(func(tx *store.Tx) error {
			r, err := requestOf(tx, id)
			if err != nil || r.Status != found {
				return err
			}
			return x.move(tx, r, closed, "")
		})
	})
}

// ask puts the erasure to the other admins, without the matches to keep. From here on nothing joins what is to be erased.
func (x *Eraser) ask(id store.ID, from, requester string, keep []store.ID) error {
	carrier := task.State{
		Scope: access.Scope{Employee: employee.House, Requester: requester}, Terms: task.Terms{Chat: true}, Title: "Data subject request " + id.String(),
	}
	_, err := x.Tasks.Tasks.Create(carrier, "", func(e *task.Edit) error {
		r, err := requestOf(e.Tx, id)
		if err != nil || r.Status != from {
			return cmp.Or(err, errMovedOn)
		}
		for _, match := range keep {
			known, err := store.Value[bool](e.Tx, `UPDATE subject_matches SET outcome = iif(outcome = ?, ?, outcome) WHERE id = ? AND request = ? RETURNING 1`, toErase, kept, match, id)
			if !known {
				return cmp.Or(err, fault.Invalid("keep", "%s is not one of this request's matches", match))
			}
		}
		counts, err := countsOf(e.Tx, id)
		if err != nil {
			return err
		}
		card := decision.Card{
			Effect: &task.Effect{Action: authority.Delete, Target: noun + "/" + id.String()}, Demand: decision.Demand{Barred: []string{requester}},
			Text: fmt.Sprintf("To erase for good: %d. Under legal hold: %d.", counts[toErase], counts[held]),
		}
		card.Digest = audit.Digest(e.Salt, []byte(card.Effect.Target+card.Text))
		e.Set(task.Done, "", "")
		r.Requester, r.task = requester, e.ID
		return cmp.Or(x.move(e.Tx, r, waiting, requester), x.Inbox.Ask(e, decisionKind, card))
	})
	return err
}

func (x *Eraser) decided(e *task.Edit, d *decision.Decision) error {
	r, err := store.One(e.Tx, requestFields, selectRequest+`WHERE task = ?`, e.ID)
	if r == nil {
		return err
	}
	r.DecidedBy = d.DecidedBy
	switch d.Choice {
	case task.Approve:
		e.Tx.OnCommit(x.worker.ring)
		return cmp.Or(x.move(e.Tx, r, erasing, d.DecidedBy), x.Inbox.Notices.Send(e, notify.SignedOff, r.Requester))
	case task.Reject:
		return cmp.Or(x.move(e.Tx, r, rejected, d.DecidedBy), x.Inbox.Notices.Send(e, notify.Declined, r.Requester))
	}
	return x.move(e.Tx, r, closed, d.DecidedBy)
}

// openDecision returns the decision that a request waits for.
func (x *Eraser) openDecision(r *Request) (*decision.Decision, error) {
	if r.Status != waiting {
		return nil, fault.Conflict("This request does not wait for an approval: its status is %s.", r.Status)
	}
	id, err := store.Value[store.ID](x.DB, `SELECT id FROM decisions WHERE task = ?`, r.task)
	if err != nil {
		return nil, err
	}
	return x.Inbox.Get(id)
}

func (x *Eraser) decide(m *people.Member, id store.ID, approve bool) error {
	r, err := requestOf(x.DB, id)
	if err != nil {
		return err
	}
	d, err := x.openDecision(r)
	switch {
	case err != nil:
		return err
	case m.ID == r.Requester && approve:
		return fault.Forbidden("You asked for this erasure, so another admin must approve it.")
	case m.ID == r.Requester:
		return x.withdraw(m, id)
	}
	answer := decision.Answer{Choice: task.Reject, Digest: d.Digest}
	if approve {
		answer.Choice = task.Approve
	}
	_, _, err = x.Inbox.Decide(m, d.ID, answer)
	return err
}

func (x *Eraser) withdraw(m *people.Member, id store.ID) error {
	return x.DB.Write(func(tx *store.Tx) error {
		r, err := requestOf(tx, id)
		switch {
		case err != nil:
			return err
		case r.Status == searching || r.Status == found:
			return x.move(tx, r, closed, m.ID)
		case r.Status != waiting:
			return errMovedOn
		}
		carrier, err := task.In(tx, r.task)
		if err != nil {
			return err
		}
		return x.Tasks.Tasks.EditIn(tx, carrier, func(e *task.Edit) error { return x.Inbox.Stop(e, m.ID) })
	})
}
