package task

import (
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

// inherit gives a task what follows from its project, and reports whether that changed it.
func (s *State) inherit(p *project.Project) bool {
	confidential, withheld, level := s.Confidential, s.Withheld, s.Level
	s.Confidential, s.Withheld = p.Confidential, slices.Contains(p.Unconfirmed, s.Requester)
	s.Label = s.Join(label.Label{Level: p.Level})
	return s.Confidential != confidential || s.Withheld != withheld || s.Level != level
}

// enter reads a new task's project in the transaction, so that no change to it can fall between.
func (s *State) enter(tx *store.Tx) error {
	if s.Project == "" {
		return nil
	}
	p, err := project.In(tx, s.Project)
	switch {
	case err != nil:
		return err
	case p == nil:
		return fault.Invalid("project", "there is no such project")
	case s.Chat:
		return fault.Invalid("project", "a chat is yours alone, so it is in no project; send this as a task")
	}
	s.inherit(p)
	return nil
}

// FollowProject brings a project's tasks in line with a change to it, in that change's transaction.
// Members come and go without it, since the tasks' audience names the project and not them.
func (s *Tasks) FollowProject(c config.Change[project.Project]) error {
	old, p := c.Old, c.New
	if old == nil || p == nil || p.Confidential == old.Confidential && slices.Equal(p.Unconfirmed, old.Unconfirmed) && !p.Level.Above(old.Level) {
		return nil
	}
	const batch = 500
	for below := store.ID(0).Below(); ; {
		tasks, err := store.All(c.Tx, fields, `SELECT `+columns+` FROM tasks t WHERE t.project = ? AND t.project != '' AND t.id < ? ORDER BY t.id DESC LIMIT ?`,
			p.ID, below, batch)
		for i := 0; err == nil && i < len(tasks); i++ {
			err = realign(&Edit{Tx: c.Tx, Task: &tasks[i], tasks: s}, p)
		}
		if err != nil || len(tasks) < batch {
			return err
		}
		below = tasks[batch-1].ID.Below()
	}
}

func realign(e *Edit, p *project.Project) error {
	before, level := e.Audience(), e.Level
	if !e.inherit(p) {
		return nil
	}
	err := e.Tx.Exec(`DELETE FROM task_audience WHERE principal IN (SELECT value FROM json_each(?)) AND task = ?`, store.JSON{To: before}, e.ID)
	if err == nil {
		err = e.saveAudience()
	}
	if err != nil {
		return err
	}
	return e.restate(level)
}

// OverBudgetIn lists a project's tasks that wait for its budget, oldest first. A negative limit is none.
func OverBudgetIn(q store.Querier, id string, limit int) ([]store.ID, error) {
	return store.All(q, store.Column[store.ID], `SELECT id FROM tasks INDEXED BY tasks_project_status
		WHERE project = ? AND project != '' AND status = 'waiting_external' AND reason = ? ORDER BY id LIMIT ?`, id, OverBudget, limit)
}

// listIn returns a page of the tasks of some projects, in one query however many those are.
// With principals, it keeps only the tasks whose audience holds one.
func (s *Tasks) listIn(projects, principals []string, status Status, f Filter) ([]Task, error) {
	index := `tasks_project WHERE`
	if status != "" {
		index = `tasks_project_status WHERE status = ?4 AND`
	} else if f.Employee != "" {
		index = `tasks_project_employee WHERE employee = ?5 AND`
	}
	return store.All(s.db, fields, `SELECT `+columns+` FROM tasks t WHERE t.id IN (SELECT id FROM tasks p INDEXED BY `+index+`
		project != '' AND project IN (SELECT value FROM json_each(?1)) AND id < ?2 AND (?5 = '' OR employee = ?5)
		AND (?6 = 'null' OR EXISTS (SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?6)) AND a.task = p.id))
		ORDER BY id DESC LIMIT ?3)`, store.JSON{To: projects}, f.After.Below(), f.Limit, status, f.Employee, store.JSON{To: principals})
}
