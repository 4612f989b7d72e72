package runner

import (
	"context"
	"errors"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/employee"
)

// deletedTimer's key is the employee and whoever deleted it.
const deletedTimer = "runner.deleted"

// followDeletions stops a deleted employee's tasks. Until that is done, they are held as if it were paused.
func (r *Runner) followDeletions() {
	r.Employees.Follow(func(c config.Change[employee.Employee]) error {
		if !c.New.Deleted {
			return nil
		}
		return r.Timers.Set(c.Tx, deletedTimer, c.New.ID+" "+c.Actor, r.Now())
	})
	r.Timers.Handle(deletedTimer, func(_ context.Context, key string) error {
		deleted, actor, _ := strings.Cut(key, " ")
		open, err := r.Tasks.OpenOf(deleted)
		return errors.Join(err, r.Inbox.StopAll(open, actor))
	})
}
