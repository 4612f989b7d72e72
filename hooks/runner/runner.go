// Package runner works on tasks: it gives them turns at a model, hands their calls to the gate and keeps their limits.
// Only a task that is being worked on has a goroutine; all that it knows is in the journal.
package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"deskhand/app/core/connection"
	"deskhand/app/core/decision"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/live"
	"deskhand/app/core/llm"
	"deskhand/app/core/notify"
	"deskhand/app/core/project"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/hooks/gate"
	"deskhand/hooks/prompt"
)

const (
	review = "review"
	// slowTool is how long a call may keep its task's place at the model. Keeping it keeps the server's prompt cache warm.
	slowTool   = 250 * time.Millisecond
	retryPause = 5 * time.Second
)

// Services are what the runner stands on.
type Services struct {
	DB        *store.Store
	Tasks     *task.Tasks
	Files     *file.Files
	Employees *employee.Roster
	Models    *connection.Models
	LLM       *llm.Client
	Site      *site.Settings
	Gate      *gate.Gate
	Inbox     *decision.Inbox
	Notices   notify.Notices
	Timers    *timer.Timers
	Hub       *live.Hub
	Now       func() time.Time
}

// Runner runs tasks.
type Runner struct {
	Services
	queue *queue
}

// Register returns a runner that follows tasks and configuration. It works only while Run does.
func Register(services Services) *Runner {
	r := &Runner{Services: services}
	r.queue = newQueue(r.capacity, r.work)
	r.Inbox.AddKind(decision.Kind{Name: review, Choices: []string{task.Accept, task.SendBack}, Reply: task.SendBack, Phrase: task.Accept})
	r.Tasks.Watch(func(t *task.Task) {
		switch t.Status {
		case task.Queued:
			r.queue.submit(ticketOf(t))
		case task.Stopped:
			r.queue.interrupt(func(other ticket) bool { return other.task == t.ID })
		}
	})
	r.Tasks.FollowLevel(r.keepFromModel)
	r.followHolds()
	r.followBudgets()
	r.followDeletions()
	return r
}

// keepFromModel cuts short the work on a task that rose above its model, so that no retry or other server gets it.
func (r *Runner) keepFromModel(e *task.Edit) error {
	if model := r.modelOf(e.Employee); model != nil && !model.Receives(e.Level) {
		e.Tx.OnCommit(func() { r.queue.interrupt(func(other ticket) bool { return other.task == e.ID }) })
	}
	return nil
}

// Run picks up what the last run left unfinished and works until ctx ends. It then waits for writes that are under way.
func (r *Runner) Run(ctx context.Context) error {
	err := r.Tasks.Unfinished(func(t task.Task) error {
		r.queue.submit(ticketOf(&t))
		return nil
	})
	if err == nil {
		r.queue.serve(ctx)
	}
	return err
}

func (r *Runner) capacity(lane string) int {
	if m := r.Models.ByID(lane); m != nil {
		return m.Concurrency
	}
	return gateLaneCapacity
}

// work advances a task until it ends, waits, or must queue.
func (r *Runner) work(ctx context.Context, p *place) {
	j, err := r.Tasks.Open(p.task)
	if err == nil {
		err = r.advance(ctx, p, j)
	}
	switch {
	case err == nil || errors.Is(err, task.ErrInterrupted):
		return
	case ctx.Err() != nil:
		r.queue.submit(p.ticket) // to see why it was interrupted
		return
	case fault.Public(err) == nil:
		slog.Error("a task failed", "task", p.task, "cause", err)
		err = fault.ErrHidden
	}
	if j.Task == nil || j.Task.Sending || r.fail(j, err) != nil {
		time.AfterFunc(retryPause, func() { r.queue.submit(p.ticket) })
	}
}

func (r *Runner) advance(ctx context.Context, p *place, j *task.Journal) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for more := true; more && err == nil; {
		if err = ctx.Err(); err == nil {
			more, err = r.step(ctx, p, j)
		}
	}
	return err
}

// step does the one thing that the journal calls for next, and reports whether to go on.
func (r *Runner) step(ctx context.Context, p *place, j *task.Journal) (bool, error) {
	t, pending := j.Task, j.Pending()
	model := r.modelOf(t.Employee)
	if t.Sending && pending != nil {
		return true, r.pass(ctx, p, j, pending, model) // a write in doubt comes first, even in a stopped task
	}
	if !t.Status.Runnable() {
		return false, nil
	}
	if reason := r.Gate.Hold(t.Employee); reason != "" {
		return false, r.hold(j, reason, "")
	}
	if err := r.Gate.Admit(t); err != nil {
		return false, err
	}
	if pending == nil && j.MustAwait() {
		return true, awaitOthers(j)
	}
	if pending == nil && !accepted(j) {
		if paused, err := pause(j); paused || err != nil {
			return true, err
		}
		switch exhausted, err := project.Exhausted(r.DB, t.Project); {
		case err != nil:
			return false, err
		case exhausted:
			return true, r.awaitBudget(j)
		}
		if model == nil {
			return false, r.hold(j, task.NoModel, "")
		}
		if !r.queue.acquire(p, model.ID) {
			return false, nil
		}
	}
	if t.Status == task.Queued {
		return true, claim(j)
	}
	if accepted(j) {
		return true, j.Commit(func(e *task.Edit) error { return r.finish(e, j.LastTurn().Text) })
	}
	allowance, err := remaining(j, pending)
	if err != nil {
		return false, err
	}
	if pending != nil {
		return true, r.pass(ctx, p, j, pending, model)
	}
	return true, r.turn(ctx, p, j, model, allowance)
}

func claim(j *task.Journal) error {
	return j.CommitAlways(func(e *task.Edit) error {
		if e.Status == task.Queued {
			e.Set(task.Running, "", "")
		}
		return nil
	})
}

// awaitOthers makes a task wait, unless something has come since the journal was read.
func awaitOthers(j *task.Journal) error {
	return j.CommitAlways(func(e *task.Edit) error {
		if e.Status.Runnable() && len(e.Awaits) > 0 && len(e.Missed) == 0 {
			e.Set(task.WaitingTask, task.OtherTasks, "")
		}
		return nil
	})
}

// pause makes a task wait for somebody outside, unless something has come since the journal was read.
func pause(j *task.Journal) (bool, error) {
	wait, err := j.Pause(false)
	if wait == nil {
		return false, err
	}
	return true, j.CommitAlways(func(e *task.Edit) error {
		if !e.Status.Runnable() || len(e.Missed) > 0 {
			return nil
		}
		return wait(e)
	})
}

func (r *Runner) pass(ctx context.Context, p *place, j *task.Journal, step *task.Step, model *connection.Model) error {
	window := connection.DefaultContext
	if model != nil {
		window = r.LLM.Window(model)
	}
	released := make(chan struct{})
	slow := time.AfterFunc(slowTool, func() {
		r.queue.release(p)
		close(released)
	})
	keepPlace := sync.OnceFunc(func() {
		if !slow.Stop() {
			<-released
		}
	})
	defer keepPlace()
	if p.consulting {
		p.consulting = false
		keepPlace()
	}
	return r.Gate.Pass(ctx, j, step, prompt.Room(window), func(other string) tool.Consult {
		return func(ctx context.Context, messages []llm.Message, schema json.RawMessage) (string, error) {
			keepPlace()
			return r.consult(ctx, p, j, step, other, messages, schema)
		}
	})
}

func (r *Runner) modelOf(employee string) *connection.Model {
	return connection.For(r.Models, r.Employees.ByID(employee).Model)
}

// accepted reports whether a person accepted the last answer, and nobody has written since.
func accepted(j *task.Journal) bool {
	turn, found := j.LastTurn(), false
	if turn == nil {
		return false
	}
	for _, entry := range j.Entries[turn.Through:] {
		if entry.Kind.IsNews() {
			return false
		}
		found = found || entry.Choice == task.Accept
	}
	return found
}

func (r *Runner) finish(e *task.Edit, result string) error {
	if e.End(task.Done, "", result); e.Chat || e.From != nil && e.From.Awaited {
		return nil
	}
	return r.Notices.Send(e, notify.Done, e.Requester)
}

func (r *Runner) fail(j *task.Journal, cause error) error {
	return j.CommitAlways(func(e *task.Edit) error {
		if !e.Status.Runnable() {
			return nil
		}
		if fault.Public(cause).Status >= http.StatusInternalServerError {
			if rescued, err := j.Rescue(e, cause.Error()); rescued || err != nil {
				return err
			}
		}
		return r.endFailed(e, cause.Error())
	})
}

func (r *Runner) endFailed(e *task.Edit, why string) error {
	e.End(task.Failed, "", why)
	return r.Notices.Send(e, notify.Failed, e.Requester)
}
