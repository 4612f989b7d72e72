package memos

import (
	"cmp"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const (
	other             = "other"
	usualFollowUpDays = 30
)

// Choice records a decision.
type Choice struct {
	Option  string `json:"option" maxLength:"300" doc:"An option's name, or other"`
	Note    string `json:"note,omitempty" maxLength:"10000" doc:"Required for other"`
	Days    *int   `json:"follow_up_days,omitempty" minimum:"0" maximum:"3650" doc:"When to ask how it went: 30 by default, and 0 for never"`
	Version int    `json:"version,omitempty" doc:"The version that was shown. If there is a later one, the answer is 409"`
}

// Report records how a decision went.
type Report struct {
	Outcome string `json:"outcome" enum:"good,mixed,bad"`
	Note    string `json:"note,omitempty" maxLength:"10000"`
}

// shows reports whether a member may read a memo.
func (s *memos) shows(member *people.Member, m *Memo, t *task.Task) bool {
	return t.Erased == nil && s.core.Access.Reads(member, &t.Scope) && m.backIn == 0
}

// readable gives a memo and its task to a member who may read them.
func (s *memos) readable(q store.Querier, get func(store.ID) (*task.Task, error), member *people.Member, id store.ID) (*Memo, *task.Task, error) {
	m, err := memoByID(q, id)
	if m == nil {
		return nil, nil, cmp.Or(err, fault.NotFound(noun))
	}
	t, err := get(m.Task)
	if err == nil && !s.shows(member, m, t) {
		err = fault.NotFound(noun)
	}
	return m, t, err
}

// change edits a memo for a member who reads its task in their own right.
func (s *memos) change(tx *store.Tx, member *people.Member, id store.ID, action string, fn func(*task.Edit, *Memo) error) error {
	m, t, err := s.readable(tx, func(id store.ID) (*task.Task, error) { return task.In(tx, id) }, member, id)
	if err != nil {
		return err
	}
	if !s.core.Access.Involves(member, &t.Scope) {
		return fault.Forbidden("Emergency access only reads.")
	}
	return s.core.Tasks.EditIn(tx, t, func(e *task.Edit) error {
		if err := fn(e, m); err != nil {
			return err
		}
		return record(e, m, member.ID, action)
	})
}

func (s *memos) decide(tx *store.Tx, member *people.Member, id store.ID, c Choice) error {
	return s.change(tx, member, id, "decided", func(e *task.Edit, m *Memo) error {
		v := &Verdict{Option: other, Note: strings.TrimSpace(c.Note), By: member.ID, At: e.Updated}
		switch chosen := m.option(c.Option); {
		case m.Decision != nil:
			return fault.Conflict("The decision on this memo is already recorded.")
		case c.Version != 0 && c.Version != m.Version:
			return fault.Conflict("The employee has changed this memo. Read it again.")
		case chosen != nil:
			v.Option, v.Followed = chosen.Name, chosen.Name == m.Recommendation
		case key(c.Option) != other:
			return fault.Invalid("option", "expected the name of one of the options, or other")
		case v.Note == "":
			return fault.Invalid("note", "say what was decided")
		}
		days := *cmp.Or(c.Days, new(usualFollowUpDays))
		if m.Decision = v; days == 0 {
			return nil
		}
		v.FollowUp = e.Updated.In(s.core.Site.Only().Location()).AddDate(0, 0, days).UTC()
		return s.core.Timers.Set(tx, followUpTimer, id.String(), v.FollowUp)
	})
}

func (s *memos) report(tx *store.Tx, member *people.Member, id store.ID, r Report) error {
	return s.change(tx, member, id, "outcome_recorded", func(e *task.Edit, m *Memo) error {
		switch {
		case m.Decision == nil:
			return fault.Conflict("Record the decision first.")
		case m.Outcome != nil:
			return fault.Conflict("The outcome of this decision is already recorded.")
		}
		m.Outcome = &Outcome{Result: r.Outcome, Note: strings.TrimSpace(r.Note), By: member.ID, At: e.Updated}
		return s.core.Timers.Cancel(tx, followUpTimer, id.String())
	})
}
