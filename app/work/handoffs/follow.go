package handoffs

import (
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// ended passes a task's end up to the one that waits for it, and a stop down to all that it started. Any other end stops
// what it still waited for, since people take that work over. An expiry is not passed down, since its request can be asked again.
func (h *Handoffs) ended(e *task.Edit, entry *task.Entry) error {
	if e.From != nil && e.From.Awaited {
		if err := h.Timers.Set(e.Tx, deliverTimer, e.ID.String(), e.Updated); err != nil {
			return err
		}
	}
	switch {
	case entry.Status != task.Stopped:
		return h.stop(e.Tx, e.Awaits, entry.Actor)
	case e.Reason == task.Expired:
		return nil
	}
	below, err := store.All(e.Tx, store.Column[store.ID], `WITH RECURSIVE below (task) AS (
		SELECT task FROM handoffs WHERE parent = ? UNION ALL SELECT h.task FROM handoffs h JOIN below b ON h.parent = b.task)
		SELECT t.id FROM below b CROSS JOIN tasks t ON t.id = b.task WHERE t.status NOT IN ('done', 'failed', 'stopped')`, e.ID)
	if err != nil {
		return err
	}
	return h.stop(e.Tx, below, entry.Actor)
}

// paused stops what a colleague was handed of work items, which go back to people rather than wait for it. Only their tasks have a page.
func (h *Handoffs) paused(c config.Change[employee.Employee]) error {
	if c.Old == nil || c.Old.Paused || !c.New.Paused {
		return nil
	}
	open, err := store.All(c.Tx, store.Column[store.ID], `SELECT t.id FROM tasks t CROSS JOIN handoffs h ON h.task = t.id
		WHERE t.employee = ? AND t.status NOT IN ('done', 'failed', 'stopped') AND t.state ->> '$.intake.page' IS NOT NULL`, c.New.ID)
	if err != nil {
		return err
	}
	return h.stop(c.Tx, open, c.Actor)
}

func (h *Handoffs) stop(tx *store.Tx, ids []store.ID, actor string) (err error) {
	for i := 0; err == nil && i < len(ids); i++ {
		var t *task.Task
		if t, err = task.In(tx, ids[i]); err == nil && !t.Status.Ended() {
			err = h.tasks.EditIn(tx, t, func(stopping *task.Edit) error { return h.Inbox.Stop(stopping, actor) })
		}
	}
	return err
}

// risen raises the tasks that hold a part of one that was found to be more sensitive: those that it handed off, and the one that has its result.
func (h *Handoffs) risen(e *task.Edit) error {
	holders, err := store.All(e.Tx, store.Column[store.ID], `SELECT task FROM handoffs WHERE parent = ?1
		UNION ALL SELECT parent FROM handoffs WHERE task = ?1 AND delivered`, e.ID)
	for i := 0; err == nil && i < len(holders); i++ {
		err = h.tasks.RaiseTo(e.Tx, holders[i], e.Level)
	}
	return err
}
