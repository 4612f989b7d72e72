package decision

import (
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Supersede closes the open decisions of a kind that are out of date, and lets their tasks ask afresh with the votes so far.
func (in *Inbox) Supersede(kind string, outdated func(*task.Task, *Decision) bool) error {
	open, err := store.All(in.DB, fields, `SELECT `+columns+` FROM decisions d WHERE d.status = 'open' AND d.kind = ?`, kind)
	for i := 0; err == nil && i < len(open); i++ {
		var t *task.Task
		if t, err = in.Tasks.Get(open[i].Task); err != nil || !outdated(t, &open[i]) {
			continue
		}
		err = in.whileOpen(&open[i], func(e *task.Edit, d *Decision) error {
			e.Set(task.Queued, "", "")
			return in.end(e, d, Withdrawn, task.Entry{Choice: task.Superseded, Digest: d.Digest, Votes: d.Votes})
		})
	}
	return err
}
