package task

import (
	"crypto/rand"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

// Why a task was erased.
const (
	ByRetention = "retention"
	ByRequest   = "subject_request"
)

// Erasure is all that an erased task says of what became of it.
type Erasure struct {
	At  time.Time `json:"at"`
	Why string    `json:"why" enum:"retention,subject_request"`
}

// ErrErased refuses to add anything to an erased task.
var ErrErased = fault.Conflict("This task was erased, so it cannot go on. Give the employee a new one.")

// HoldWhen lets fn put a task under legal hold, as its project can. fn only reads. It is called while wiring.
func (s *Tasks) HoldWhen(fn func(store.Querier, *Task) (bool, error)) { s.holds = append(s.holds, fn) }

// UnderHold reports whether a legal hold forbids erasing a task.
func (s *Tasks) UnderHold(q store.Querier, t *Task) (bool, error) {
	for _, holds := range s.holds {
		if held, err := holds(q, t); held || err != nil {
			return held, err
		}
	}
	return t.LegalHold, nil
}

// AtRest reports whether a task has ended, with no write in doubt and nothing that a person has yet to decide.
func (t *Task) AtRest() bool {
	return t.Status.Ended() && !t.Sending && (t.Decision == 0 || t.Reason == Expired)
}

// Erase leaves of a task at rest only its record: who, when, how it ended, what it took, and who may see that.
// The salt goes too, so the audit log's digests no longer confirm a guess. What other tables hold of it is the caller's to erase.
func (e *Edit) Erase(actor, why string) error {
	if !e.AtRest() {
		return fault.Conflict("Only a task that has ended can be erased.")
	}
	e.State = State{Scope: e.Scope, Terms: e.Terms, FromChat: e.FromChat, Created: e.Created, Erased: &Erasure{At: e.Updated, Why: why}}
	e.Salt, e.Entries, e.added = rand.Text(), 0, nil
	e.Set(e.Status, "", "")
	e.Append(Entry{Kind: Erased, Actor: actor, Choice: why})
	for _, query := range []string{`DELETE FROM journal WHERE task = ?`, `DELETE FROM milestones WHERE task = ?`} {
		if err := e.Tx.Exec(query, e.ID); err != nil {
			return err
		}
	}
	return e.Tx.Exec(`UPDATE tasks SET salt = ?, dedupe_key = NULL WHERE id = ?`, e.Salt, e.ID)
}

// Periods says for how many days a task's content is kept after it ends, by classification. Without one it is kept for good.
type Periods map[label.Level]int

// Outlived reports whether a task's content has been kept for its period.
func (p Periods) Outlived(t *Task, now time.Time) bool {
	return p[t.Level] > 0 && t.Erased == nil && t.AtRest() && t.Updated.Before(now.AddDate(0, 0, -p[t.Level]))
}

// Outlived visits the tasks whose content has been kept for its period, oldest first, with whether each is under hold.
func (s *Tasks) Outlived(q store.Querier, periods Periods, now time.Time, visit func(t *Task, held bool) error) error {
	shortest := 0
	for _, days := range periods {
		if days > 0 && (shortest == 0 || days < shortest) {
			shortest = days
		}
	}
	// A page at a time, since a long read keeps the database's log from being emptied.
	for after := store.ID(0); shortest > 0; {
		page, err := store.All(q, fields, `SELECT `+columns+` FROM tasks t NOT INDEXED
			WHERE t.id > ? AND t.updated < ? AND t.status IN ('done', 'failed', 'stopped') AND t.state -> 'erased' IS NULL ORDER BY t.id LIMIT 1000`,
			after, now.AddDate(0, 0, -shortest).UnixMilli())
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			t := &page[i]
			if after = t.ID; !periods.Outlived(t, now) {
				continue
			}
			held, err := s.UnderHold(q, t)
			if err == nil {
				err = visit(t, held)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
