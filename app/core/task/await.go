package task

import (
	"slices"

	"deskhand/app/core/store"
)

// Expect keeps the model from its next turn, and the task from finishing, until another task is released.
// The calls that are left of the present turn still run, so what they start works side by side.
func (e *Edit) Expect(other store.ID) {
	e.Awaits, e.stateChanged = append(slices.Clip(e.Awaits), other), true
}

// Release ends the wait for another task. After the last, the task goes on.
func (e *Edit) Release(other store.ID) {
	e.Awaits, e.stateChanged = slices.DeleteFunc(slices.Clone(e.Awaits), func(id store.ID) bool { return id == other }), true
	if len(e.Awaits) == 0 {
		e.Wake(OtherTasks)
	}
}

// MustAwait reports whether the model's next turn waits for other tasks. It does not when a person has written since the last.
func (j *Journal) MustAwait() bool {
	if len(j.Task.Awaits) == 0 {
		return false
	}
	turn := j.LastTurn()
	return turn == nil || !slices.ContainsFunc(j.Entries[turn.Through:], func(entry Entry) bool { return entry.Instructs() })
}

// FollowEnd runs fn in the transaction that ends a task or a chat. It can add no entry to that task. It is called while wiring.
func (s *Tasks) FollowEnd(fn func(*Edit, *Entry) error) { s.endFollowers = append(s.endFollowers, fn) }
