package task

import (
	"cmp"
	"slices"

	"deskhand/app/core/store"
)

// Filter chooses a page of tasks, newest first.
type Filter struct {
	Status   Status
	Employee string
	After    store.ID
	Limit    int
}

// List returns the tasks whose audience holds one of the principals.
func (s *Tasks) List(principals []string, f Filter) ([]Task, error) {
	// The join starts from whichever side narrows the search; both orders walk an index from the top.
	from := `task_audience a CROSS JOIN tasks t WHERE a.task < ?2`
	order := `a.task`
	if f.Status != "" {
		from, order = `tasks t CROSS JOIN task_audience a WHERE t.status = ?4 AND t.id < ?2`, `t.id`
	} else if f.Employee != "" {
		from, order = `tasks t CROSS JOIN task_audience a WHERE t.employee = ?5 AND t.id < ?2`, `t.id`
	}
	query := `SELECT ` + columns + ` FROM ` + from + ` AND a.principal = ?1 AND a.task = t.id
		AND ?4 IN ('', t.status) AND ?5 IN ('', t.employee) ORDER BY ` + order + ` DESC LIMIT ?3`
	var page []Task
	for _, principal := range principals {
		found, err := store.All(s.db, fields, query, principal, f.After.Below(), f.Limit, f.Status, f.Employee)
		if err != nil {
			return nil, err
		}
		page = append(page, found...)
	}
	slices.SortFunc(page, func(a, b Task) int { return cmp.Compare(b.ID, a.ID) })
	page = slices.CompactFunc(page, func(a, b Task) bool { return a.ID == b.ID })
	return page[:min(len(page), f.Limit)], nil
}

// Unfinished visits the tasks that a start must pick up: those with work to do, and those with a write in doubt.
func (s *Tasks) Unfinished(visit func(Task) error) error {
	return store.Each(s.db, fields, visit, `SELECT `+columns+` FROM tasks t WHERE t.status IN ('queued', 'running')
		UNION SELECT `+columns+` FROM tasks t WHERE t.sending`)
}

// Held is a group of tasks that wait for the same thing.
type Held struct{ Employee, Reason string }

// Holds lists what tasks are waiting for, apart from people and outside systems.
func (s *Tasks) Holds() ([]Held, error) {
	return store.All(s.db, func(h *Held) []any { return []any{&h.Employee, &h.Reason} },
		`SELECT DISTINCT employee, reason FROM tasks WHERE status = 'waiting_external' AND reason != ?`, Unreachable)
}

// HeldBy lists the tasks of one group.
func (s *Tasks) HeldBy(h Held) ([]store.ID, error) {
	return store.All(s.db, store.Column[store.ID],
		`SELECT id FROM tasks WHERE status = 'waiting_external' AND employee = ? AND reason = ? ORDER BY id`, h.Employee, h.Reason)
}

// OpenOf lists an employee's tasks that have not ended.
func (s *Tasks) OpenOf(employee string) ([]store.ID, error) {
	return store.All(s.db, store.Column[store.ID], `SELECT id FROM tasks WHERE employee = ? AND status NOT IN ('done', 'failed', 'stopped')`, employee)
}

// AnyWaitFor reports whether some task waits for this reason.
func AnyWaitFor(q store.Querier, reason string) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM tasks WHERE status = 'waiting_external' AND reason = ? LIMIT 1`, reason)
}
