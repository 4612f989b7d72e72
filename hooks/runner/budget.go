package runner

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/config"
	"deskhand/app/core/notify"
	"deskhand/app/core/project"
	"deskhand/app/core/task"
)

// fundedTimer's key is a project whose budget changed.
const fundedTimer = "runner.funded"

func (r *Runner) followBudgets() {
	r.Gate.Access.Projects.Follow(func(c config.Change[project.Project]) error {
		if c.Old == nil || c.New == nil || c.Old.Budget == c.New.Budget {
			return nil
		}
		return r.Timers.Set(c.Tx, fundedTimer, c.New.ID, r.Now())
	})
	r.Timers.Handle(fundedTimer, func(_ context.Context, id string) error {
		if exhausted, err := project.Exhausted(r.DB, id); exhausted || err != nil {
			return err
		}
		waiting, err := task.OverBudgetIn(r.DB, id, -1)
		var waking errgroup.Group
		waking.SetLimit(wakeAtOnce)
		for _, id := range waiting {
			waking.Go(func() error { return r.Tasks.Resume(id, task.OverBudget) })
		}
		return errors.Join(err, waking.Wait())
	})
}

// awaitBudget makes a task wait, unless the budget was raised since it was found to be used up.
// Those who can raise it hear of the first task only.
func (r *Runner) awaitBudget(j *task.Journal) error {
	return j.CommitAlways(func(e *task.Edit) error {
		if exhausted, err := project.Exhausted(e.Tx, e.Project); !exhausted || err != nil || !e.Status.Runnable() {
			return err
		}
		e.Set(task.WaitingExternal, task.OverBudget, "")
		others, err := task.OverBudgetIn(e.Tx, e.Project, 1)
		if err != nil {
			return err
		}
		projects, told := r.Gate.Access.Projects, []string{}
		if p := projects.ByID(e.Project); len(others) == 0 {
			told = slices.DeleteFunc(projects.Keepers(p), func(id string) bool { return !p.Has(id) })
		}
		if !slices.Contains(told, e.Requester) {
			err = r.Notices.Send(e, notify.OverBudget, e.Requester)
		}
		return errors.Join(err, r.Notices.Tell(e.Tx, notify.Notice{Kind: notify.OverBudget, Project: e.Project, At: e.Updated}, told...))
	})
}
