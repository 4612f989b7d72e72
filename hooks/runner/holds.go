package runner

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/employee"
	"deskhand/app/core/llm"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// One timer looks after every task that waits for a model, a pause, a suspension or stop-all, however many there are.
const (
	resumeTimer = "runner.resume"
	probeEvery  = 3 * time.Second
	wakeAtOnce  = 64
)

func (r *Runner) followHolds() {
	r.Timers.Handle(resumeTimer, r.resume)
	r.Site.Follow(func(c config.Change[site.Site]) error { return r.reconsider(c.Tx) })
	r.Employees.Follow(func(c config.Change[employee.Employee]) error { return r.reconsider(c.Tx) })
	r.Gate.Access.Directory.Workspaces.Follow(func(c config.Change[people.Workspace]) error { return r.reconsider(c.Tx) })
	r.Models.Follow(func(c config.Change[connection.Model]) error { return r.reconsider(c.Tx) })
}

// reconsider interrupts the work that a change has put on hold, and resumes what it has freed.
func (r *Runner) reconsider(tx *store.Tx) error {
	tx.OnCommit(func() { r.queue.interrupt(func(t ticket) bool { return r.Gate.Hold(t.employee) != "" }) })
	return r.Timers.Set(tx, resumeTimer, "changed", r.Now())
}

func (r *Runner) hold(j *task.Journal, reason, detail string) error {
	return j.CommitAlways(func(e *task.Edit) error {
		if !e.Status.Runnable() {
			return nil
		}
		e.Set(task.WaitingExternal, reason, detail)
		if reason == task.ModelDown {
			return r.Timers.SetOnce(e.Tx, resumeTimer, "probe", e.Updated.Add(probeEvery))
		}
		return r.Timers.Set(e.Tx, resumeTimer, "changed", e.Updated) // the hold may have been lifted since it was read
	})
}

func (r *Runner) resume(ctx context.Context, _ string) error {
	holds, err := r.Tasks.Holds()
	if err != nil {
		return err
	}
	down := map[*connection.Model]bool{}
	var waking errgroup.Group
	waking.SetLimit(wakeAtOnce)
	for _, held := range holds {
		if !r.lifted(ctx, held, down) {
			continue
		}
		ids, err := r.Tasks.HeldBy(held)
		if err != nil {
			return errors.Join(err, waking.Wait())
		}
		for _, id := range ids {
			waking.Go(func() error { return r.Tasks.Resume(id, held.Reason) })
		}
	}
	if err := waking.Wait(); err != nil {
		return err
	}
	return r.DB.Write(func(tx *store.Tx) error {
		if waiting, err := task.AnyWaitFor(tx, task.ModelDown); err != nil || !waiting {
			return errors.Join(err, r.Timers.Cancel(tx, resumeTimer, "probe"))
		}
		return r.Timers.Set(tx, resumeTimer, "probe", r.Now().Add(probeEvery))
	})
}

// lifted reports whether tasks no longer wait for the reason that they show. down remembers the models probed so far.
func (r *Runner) lifted(ctx context.Context, held task.Held, down map[*connection.Model]bool) bool {
	if reason := r.Gate.Hold(held.Employee); reason != "" {
		return reason != held.Reason
	}
	model := r.modelOf(held.Employee)
	if model == nil || held.Reason != task.ModelDown {
		return model != nil || held.Reason != task.NoModel
	}
	if _, probed := down[model]; !probed {
		_, err := r.LLM.Probe(ctx, model)
		_, down[model] = errors.AsType[*llm.Unavailable](err)
	}
	return !down[model]
}
