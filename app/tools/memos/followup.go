package memos

import (
	"cmp"
	"context"
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/audit"
	"deskhand/app/core/decision"
	"deskhand/app/core/employee"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// The memo's own task may be at work again by the day of the follow-up, so a task of the site's carries that decision.
// It names the memo by its id alone, and only the member who is asked sees it.
const (
	followUpKind  = "memo_outcome"
	followUpTimer = "memo.follow_up"
)

func (s *memos) registerFollowUp() {
	s.Inbox.AddKind(decision.Kind{Name: followUpKind, Choices: []string{"good", "mixed", "bad"}, Closed: s.answered, Lapsed: s.lapsed})
	s.core.Timers.Handle(followUpTimer, func(_ context.Context, key string) error {
		var id store.ID
		if err := id.UnmarshalText([]byte(key)); err != nil {
			return err
		}
		return s.DB.Write(func(tx *store.Tx) error { return s.ask(tx, id) })
	})
}

// whomToAsk is whoever decided or, if they have left or lost access, the next who can read the memo. It may be nobody.
func (s *memos) whomToAsk(tx *store.Tx, id store.ID) (string, error) {
	m, err := memoByID(tx, id)
	if m == nil || m.Decision == nil || m.Outcome != nil {
		return "", err
	}
	t, err := task.In(tx, m.Task)
	if err != nil || t.Erased != nil {
		return "", err
	}
	checker := s.core.Access
	for _, id := range slices.Concat([]string{m.Decision.By, t.Answerable(), checker.Employees.ByID(t.Employee).Manager}, checker.Directory.Admins()) {
		if checker.Involves(checker.Directory.Members.ByID(id), &t.Scope) {
			return id, nil
		}
	}
	return "", nil
}

func (s *memos) ask(tx *store.Tx, id store.ID) error {
	member, err := s.whomToAsk(tx, id)
	if member == "" {
		return err
	}
	// A timer fires again after a crash.
	if asked, err := store.Value[bool](tx, `SELECT 1 FROM memo_follow_ups f JOIN tasks t ON t.id = f.carrier WHERE f.memo = ? AND t.requester = ?`, id, member); asked || err != nil {
		return err
	}
	carrier := task.State{
		Scope: access.Scope{Employee: employee.House, Requester: member, Confidential: true}, Terms: task.Terms{Chat: true},
		Title: say(s.core.Site.Only().Language, "How did the decision go?"),
	}
	_, err = s.core.Tasks.CreateIn(tx, carrier, func(e *task.Edit) error {
		e.Set(task.Done, "", "")
		card := decision.Card{Effect: &task.Effect{Target: address(id)}, Digest: audit.Digest(e.Salt, []byte(address(id)))}
		return cmp.Or(tx.Exec(`INSERT INTO memo_follow_ups VALUES (?, ?)`, e.ID, id), s.Inbox.Ask(e, followUpKind, card))
	})
	return err
}

func carried(e *task.Edit) (store.ID, error) {
	return store.Value[store.ID](e.Tx, `SELECT memo FROM memo_follow_ups WHERE carrier = ?`, e.ID)
}

func (s *memos) answered(e *task.Edit, d *decision.Decision) error {
	id, err := carried(e)
	if err != nil {
		return err
	}
	return s.report(e.Tx, s.core.Access.Directory.Members.ByID(d.DecidedBy), id, Report{Outcome: d.Choice, Note: d.Note})
}

// lapsed passes the question on, in case whoever was asked could no longer answer. Nobody is asked twice.
func (s *memos) lapsed(e *task.Edit, d *decision.Decision) error {
	id, err := carried(e)
	if err != nil || d.Status != decision.Expired {
		return err
	}
	return s.core.Timers.Set(e.Tx, followUpTimer, id.String(), e.Updated)
}

// withdraw takes back a memo's open follow-up, and then hands each of its carriers to also.
func (s *memos) withdraw(tx *store.Tx, actor string, id store.ID, also func(*task.Edit) error) error {
	carriers, err := store.All(tx, store.Column[store.ID], `SELECT carrier FROM memo_follow_ups WHERE memo = ?`, id)
	for i := 0; err == nil && i < len(carriers); i++ {
		var t *task.Task
		if t, err = task.In(tx, carriers[i]); err != nil || t.Erased != nil {
			continue
		}
		if err = s.core.Tasks.EditIn(tx, t, func(e *task.Edit) error { return s.Inbox.Stop(e, actor) }); err == nil && also != nil {
			err = s.core.Tasks.EditIn(tx, t, also)
		}
	}
	return err
}
