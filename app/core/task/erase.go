package task

import (
	"crypto/rand"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Why a task was erased.
const (
	ByRetention = "retention"
	ByRequest   = "subject_request"
	ByDeletion  = "deleted"
)

// Erasure is all that an erased task says of what became of it.
type Erasure struct {
	At  time.Time `json:"at"`
	Why string    `json:"why" enum:"retention,subject_request,deleted"`
}

// ErrErased refuses to add anything to an erased task.
var ErrErased = fault.Conflict("This task was erased, so it cannot go on. Give the employee a new one.")

// UnderHold reports whether a legal hold, its own or its project's, forbids erasing a task.
func (t *Task) UnderHold(q store.Querier) (bool, error) {
	if t.LegalHold || t.Project == "" {
		return t.LegalHold, nil
	}
	return store.Value[bool](q, `SELECT legal_hold FROM projects WHERE id = ?`, t.Project)
}

// AtRest reports whether a task has ended, with no write in doubt and nothing that a person has yet to decide.
func (t *Task) AtRest() bool {
	return t.Status.Ended() && !t.Sending && (t.Decision == 0 || t.Reason == Expired)
}

// Erase leaves of a task at rest only its record: who, when, how it ended, what it took, and who may see that.
// The salt goes too, so the audit log's digests no longer confirm a guess. What other tables hold of it is the caller's to erase.
func (e *Edit) Erase(actor, why, title string) error {
	if !e.AtRest() {
		return fault.Conflict("Only a task that has ended can be erased.")
	}
	e.State = State{Scope: e.Scope, Terms: e.Terms, FromChat: e.FromChat, Title: title, Created: e.Created, Erased: &Erasure{At: e.Updated, Why: why}}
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
