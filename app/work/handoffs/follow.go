package handoffs

import (
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// ended passes a task's end up to the one that waits for it, and a stop down to all that it started.
// An expiry is not passed down, since its request can be asked again.
func (h *Handoffs) ended(e *task.Edit, entry *task.Entry) (err error) {
	switch {
	case e.From == nil:
	case e.From.Awaited:
		err = h.Timers.Set(e.Tx, deliverTimer, e.ID.String(), e.Updated)
	case entry.Status == task.Failed && people.IsAccount(e.Requester):
		err = h.Inbox.Notices.Send(e, notify.Failed, e.Answerable()) // whatever started the first task knows nothing of this one
	}
	if err != nil || entry.Status != task.Stopped || e.Reason == task.Expired {
		return err
	}
	below, err := store.All(e.Tx, store.Column[store.ID], `WITH RECURSIVE below (task) AS (
		SELECT task FROM handoffs WHERE parent = ? UNION ALL SELECT h.task FROM handoffs h JOIN below b ON h.parent = b.task)
		SELECT t.id FROM below b CROSS JOIN tasks t ON t.id = b.task WHERE t.status NOT IN ('done', 'failed', 'stopped')`, e.ID)
	for i := 0; err == nil && i < len(below); i++ {
		var child *task.Task
		if child, err = task.In(e.Tx, below[i]); err == nil && !child.Status.Ended() {
			err = h.tasks.EditIn(e.Tx, child, func(stopping *task.Edit) error { return h.Inbox.Stop(stopping, entry.Actor) })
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
