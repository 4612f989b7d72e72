package task

import (
	"slices"

	"deskhand/app/core/store"
)

// Milestone is a journal entry that belongs in its employee's activity feed. A chat has none.
type Milestone struct {
	ID    store.ID
	Task  store.ID
	Entry Entry
}

var milestones = []Kind{Message, Posted, Asked, Decided, Ended}

// Follow runs fn in the transaction of every milestone. It is called while wiring.
func (s *Tasks) Follow(fn func(*Edit, *Entry) error) { s.followers = append(s.followers, fn) }

func (e *Edit) mark(entry *Entry) error {
	for i := 0; entry.Kind == Ended && i < len(e.tasks.endFollowers); i++ {
		if err := e.tasks.endFollowers[i](e, entry); err != nil {
			return err
		}
	}
	if e.Chat || !slices.Contains(milestones, entry.Kind) {
		return nil
	}
	for _, follow := range e.tasks.followers {
		if err := follow(e, entry); err != nil {
			return err
		}
	}
	return e.Tx.Exec(`INSERT INTO milestones (employee, task, seq) VALUES (?, ?, ?)`, e.Employee, e.ID, entry.Seq)
}

// Activity returns a page of an employee's milestones, newest first, from the tasks whose audience holds one of the principals.
func (s *Tasks) Activity(principals []string, f Filter) ([]Milestone, error) {
	return store.All(s.db, func(m *Milestone) []any { return []any{&m.ID, &m.Task, store.JSON{To: &m.Entry}} },
		`SELECT m.id, m.task, j.entry FROM milestones m CROSS JOIN journal j
		WHERE m.employee = ? AND m.id < ? AND j.task = m.task AND j.seq = m.seq AND EXISTS (
			SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?)) AND a.task = m.task)
		ORDER BY m.id DESC LIMIT ?`, f.Employee, f.After.Below(), store.JSON{To: principals}, f.Limit)
}
