package task

import (
	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

// FollowLevel runs fn in the transaction in which a person finds what a task already holds to be more sensitive.
// It is called while wiring.
func (s *Tasks) FollowLevel(fn func(*Edit) error) { s.levelFollowers = append(s.levelFollowers, fn) }

// Classify sets the task's level. It is the only way in which one falls.
func (e *Edit) Classify(actor string, level label.Level) error {
	before := e.Level
	if level == before {
		return nil
	}
	e.Level, e.stateChanged = level, true
	if e.Append(Entry{Kind: Classified, Actor: actor, Level: level}); before.Above(level) {
		return nil
	}
	return e.tellOfRise()
}

func (e *Edit) tellOfRise() error {
	for _, follow := range e.tasks.levelFollowers {
		if err := follow(e); err != nil {
			return err
		}
	}
	return nil
}

// restate saves a change that came from outside the task, with no entry: its age, for retention, stays.
func (e *Edit) restate(before label.Level) error {
	err := e.Tx.Exec(`UPDATE tasks SET state = ?, revision = revision + 1 WHERE id = ?`, store.JSON{To: &e.State}, e.ID)
	if err != nil || e.Level == before {
		return err
	}
	return e.tellOfRise()
}

// RaiseTo raises a task that holds something which was found to be more sensitive elsewhere.
func (s *Tasks) RaiseTo(tx *store.Tx, id store.ID, level label.Level) error {
	t, err := get(tx, id)
	if err != nil || !level.Above(t.Level) {
		return err
	}
	before := t.Level
	t.Level = level
	return (&Edit{Tx: tx, Task: t, tasks: s}).restate(before)
}
