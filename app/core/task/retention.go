package task

import (
	"time"

	"deskhand/app/core/employee"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

const keptAfterEnd = `t.status IN ('done', 'failed', 'stopped') AND t.state -> 'erased' IS NULL`

// Periods says for how many days a task's content is kept after it ends, by classification. Without one it is kept for good.
type Periods map[label.Level]int

// Outlived reports whether a task's content has been kept for its period.
func (p Periods) Outlived(t *Task, now time.Time) bool {
	return p[t.Level] > 0 && t.Erased == nil && t.Employee != employee.House && t.AtRest() && t.Updated.Before(now.AddDate(0, 0, -p[t.Level]))
}

// Outlived visits the tasks whose content has been kept for its period, newest first, with whether each is under hold.
func (s *Tasks) Outlived(periods Periods, now time.Time, visit func(t *Task, held bool) error) error {
	shortest := 0
	for _, days := range periods {
		if days > 0 && (shortest == 0 || days < shortest) {
			shortest = days
		}
	}
	// A page at a time, since a long read keeps the database's log from being emptied.
	for after := store.ID(0); shortest > 0; {
		page, err := store.All(s.db, fields, `SELECT `+columns+` FROM tasks t NOT INDEXED
			WHERE t.id < ? AND t.updated < ? AND `+keptAfterEnd+` ORDER BY t.id DESC LIMIT 1000`,
			after.Below(), now.AddDate(0, 0, -shortest).UnixMilli())
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			t := &page[i]
			if after = t.ID; !periods.Outlived(t, now) {
				continue
			}
			held, err := t.UnderHold(s.db)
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

// EndedBefore counts the tasks of a level that ended before a time, and still have their content.
func EndedBefore(q store.Querier, level label.Level, before time.Time) (int, error) {
	return store.Value[int](q, `SELECT count(*) FROM tasks t NOT INDEXED WHERE t.updated < ? AND `+keptAfterEnd+` AND t.state ->> 'classification' = ?`,
		before.UnixMilli(), level)
}
