package task

import (
	"cmp"
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

// Filter chooses a page of tasks, newest first.
type Filter struct {
	// Statuses is empty for any.
	Statuses []Status
	Employee string
	Project  string
	After    store.ID
	Limit    int
}

// SeeFew reports whether principals see so few tasks that a search should start from those.
// Starting from anything else would read all that they do not see before it gave up on filling a page.
func (s *Tasks) SeeFew(principals ...string) (bool, error) {
	return store.Value[bool](s.db, `SELECT count(*) < ?2 FROM (
		SELECT 1 FROM task_audience WHERE principal IN (SELECT value FROM json_each(?1)) LIMIT ?2)`, store.JSON{To: principals}, fewTasks)
}

const fewTasks = 1000

// List returns the tasks whose audience holds one of the principals. Chats are not among them.
func (s *Tasks) List(principals []string, f Filter) (page []Task, err error) {
	statuses := slices.Compact(slices.Sorted(slices.Values(f.Statuses)))
	if len(statuses) == 0 {
		statuses = []Status{""}
	}
	own, projects := project.Apart(principals)
	var within []string
	if f.Project != "" {
		if !slices.Contains(projects, f.Project) {
			within = append([]string{}, own...)
		}
		own, projects = nil, []string{f.Project}
	}
	for i := 0; len(projects) > 0 && i < len(statuses); i++ {
		found, err := s.listIn(projects, within, statuses[i], f)
		if err != nil {
			return nil, err
		}
		page = append(page, found...)
	}
	for _, principal := range own {
		few, err := s.SeeFew(principal)
		if err != nil {
			return nil, err
		}
		for _, status := range statuses {
			found, err := store.All(s.db, fields, listQuery(few, status, f.Employee), principal, f.After.Below(), f.Limit, status, f.Employee)
			if err != nil {
				return nil, err
			}
			page = append(page, found...)
		}
	}
	slices.SortFunc(page, func(a, b Task) int { return cmp.Compare(b.ID, a.ID) })
	page = slices.CompactFunc(page, func(a, b Task) bool { return a.ID == b.ID })
	return page[:min(len(page), f.Limit)], nil
}

// listQuery starts the join from whichever side narrows the search. Each order walks an index from the top.
func listQuery(seesFew bool, status Status, employee string) string {
	from, order := `tasks t CROSS JOIN task_audience a WHERE t.id < ?2 AND `, `t.id`
	switch {
	case seesFew || status == "" && employee == "":
		from, order = `task_audience a CROSS JOIN tasks t WHERE a.task < ?2`, `a.task`
	case status == "":
		from += `t.employee = ?5`
	case employee == "":
		from += `t.status = ?4`
	default:
		from += `t.employee = ?5 AND t.status = ?4`
	}
	return `SELECT ` + columns + ` FROM ` + from + ` AND a.principal = ?1 AND a.task = t.id
		AND t.chat != 'private' AND ?4 IN ('', t.status) AND ?5 IN ('', t.employee) ORDER BY ` + order + ` DESC LIMIT ?3`
}

// Unfinished visits the tasks that a start must pick up: those with work to do, and those with a write in doubt.
func (s *Tasks) Unfinished(visit func(Task) error) error {
	return store.Each(s.db, fields, visit, `SELECT `+columns+` FROM tasks t WHERE t.status IN ('queued', 'running')
		UNION SELECT `+columns+` FROM tasks t WHERE t.sending`)
}

// Held is a group of tasks that wait for the same thing.
type Held struct{ Employee, Reason string }

// holds are the reasons that end with a change of configuration, or with a model's return. Whoever gives another ends it too.
var holds = []string{ModelDown, NoModel, Paused, StopAll, employee.WorkspaceOff, employee.TeamRevoked, employee.OwnerRevoked}

// IsObstacle reports whether a task waits because something is down, switched off or used up.
func IsObstacle(reason string) bool {
	return reason == Unreachable || reason == OverBudget || slices.Contains(holds, reason)
}

// Holds lists the employees whose tasks wait for a model, a pause, a suspension or stop-all.
func (s *Tasks) Holds() ([]Held, error) {
	return store.All(s.db, func(h *Held) []any { return []any{&h.Employee, &h.Reason} },
		`SELECT DISTINCT employee, reason FROM tasks WHERE status = 'waiting_external' AND reason IN (SELECT value FROM json_each(?))`, store.JSON{To: holds})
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

// OpenFor lists the tasks that have not ended, of any of these requesters.
func (s *Tasks) OpenFor(requesters []string) ([]store.ID, error) {
	return store.All(s.db, store.Column[store.ID], `SELECT id FROM tasks
		WHERE status IN ('queued', 'running', 'waiting_human', 'waiting_external', 'waiting_task') AND requester IN (SELECT value FROM json_each(?))`, store.JSON{To: requesters})
}

// AnyWaitFor reports whether some task waits for this reason.
func AnyWaitFor(q store.Querier, reason string) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM tasks WHERE status = 'waiting_external' AND reason = ? LIMIT 1`, reason)
}
