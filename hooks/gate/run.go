package gate

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/notify"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

const (
	retryTimer   = "gate.retry"
	firstRetry   = 2 * time.Second
	slowestRetry = 5 * time.Minute
	localTries   = 3
)

func (p *passage) call() tool.Call {
	t := p.journal.Task
	key := audit.Digest(t.Salt, fmt.Appendf(nil, "%d/%d/%s", p.step.Turn, p.step.Index, p.digest))
	call := tool.Call{Task: t, Instructors: p.journal.Reach(), Key: key[:32], Room: p.room, Attachments: p.effect.Attachments, Effect: p.effect, Ref: p.step.Ref}
	call.Consult, call.ConsultOn = p.consult(""), p.consult
	if p.step.Waited == p.digest {
		call.Decided = p.step.Decided
	}
	return call
}

func (p *passage) run(ctx context.Context, mode authority.Mode) error {
	started := time.Now()
	result, err := p.Executor.Run(ctx, p.tool, p.call(), p.arguments)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, task.ErrInterrupted) && !p.effect.Action.Changes():
		return err
	case errors.Is(err, tool.ErrNotSent):
		return p.tryLater(err)
	case err != nil && fault.Public(err) == nil && p.effect.Action.Changes() && !p.tool.Local:
		return p.askWhetherItHappened(ctx, err.Error())
	case err != nil:
		result = tool.Result{Text: "Error: " + err.Error(), Failed: true}
	case result.Question != "":
		card := p.card()
		card.Text = result.Question
		return p.journal.Commit(func(e *task.Edit) error { return p.Inbox.Ask(e, question, card) })
	case result.Wait != nil:
		return p.journal.Commit(func(e *task.Edit) error {
			e.Raise(result.Label)
			e.Append(p.entry(task.Waiting))
			return result.Wait(e)
		})
	}
	err = p.record(result, mode, time.Since(started))
	if p.tool.Local && fault.Public(err) != nil {
		return p.record(tool.Result{Text: "Error: " + err.Error(), Failed: true}, mode, time.Since(started))
	}
	return err
}

// record commits a result with its files and label. A long one goes to a file, and the model is shown its start.
func (p *passage) record(result tool.Result, mode authority.Mode, took time.Duration) error {
	entry := p.result(task.OK, result.Text)
	entry.Citations = result.Citations
	if entry.Usage.Millis = took.Milliseconds(); result.Failed {
		entry.Outcome = task.Errored
	}
	if p.step.Edited {
		entry.Text = fmt.Sprintf("A person changed the arguments to %s\n%s", p.arguments, entry.Text)
	}
	if len(entry.Text) > p.room {
		name := fmt.Sprintf("result-%d-%d.txt", p.step.Turn, p.step.Index+1)
		result.Files = append(result.Files, file.Content{Name: name, Data: []byte(entry.Text)})
		entry.Text = fmt.Sprintf("%s\n[This is only the start. All %d bytes are in the file %s.]", text.Head(entry.Text, p.room/2), len(entry.Text), name)
	}
	staged, err := p.Files.Stage(result.Files...)
	if err != nil {
		// The outcome of a write is recorded even when its answer cannot be kept.
		if entry.Text += "\nThe file could not be saved: " + err.Error(); !p.effect.Action.Changes() {
			entry.Outcome, entry.Text, result.Keep = task.Errored, "Nothing was saved: "+err.Error(), nil
		}
		staged = &file.Staged{}
	}
	defer staged.Close()
	return p.journal.CommitAlways(func(e *task.Edit) (err error) {
		if entry.Files, err = staged.Attach(e, e.Employee); err != nil {
			return err
		}
		if result.Label.Level.Above(e.Level) {
			entry.Level = result.Label.Level
		}
		e.Raise(result.Label)
		if e.Append(entry); result.Keep != nil {
			err = result.Keep(e)
		}
		if err != nil || mode != authority.Notify || result.Failed {
			return err
		}
		told := []string{e.Requester}
		if manager := p.Access.Directory.Members.ByID(p.Access.Employees.ByID(e.Employee).Manager); p.Access.HasPart(manager, &e.Scope) {
			told = append(told, manager.ID)
		}
		return p.Notices.Send(e, notify.Acted, told...)
	})
}

// tryLater makes the task wait for a system that could not be reached. An approval stands meanwhile.
func (p *passage) tryLater(cause error) error {
	return p.journal.CommitAlways(func(e *task.Edit) error {
		entry := p.entry(task.Unsent)
		entry.Text = cause.Error()
		if e.Append(entry); e.Status != task.Running {
			return nil
		}
		e.Set(task.WaitingExternal, task.Unreachable, p.effect.Connection)
		return p.Timers.Set(e.Tx, retryTimer, e.ID.String(), e.Updated.Add(min(firstRetry<<min(p.step.Unsent, 10), slowestRetry)))
	})
}

func (g *Gate) retry(_ context.Context, key string) error {
	var id store.ID
	if err := id.UnmarshalText([]byte(key)); err != nil {
		return err
	}
	return g.Tasks.Resume(id, task.Unreachable)
}

// resolveDoubt deals with a write whose intent is journalled and whose outcome is not.
func (p *passage) resolveDoubt(ctx context.Context) error {
	intent := p.step.Intent
	p.tool = tool.Named(p.Tools.All(), p.step.Name)
	if decided := p.step.Decided; decided != nil && decided.Choice == task.Happened {
		p.effect, p.digest = intent.Effect, intent.Digest
		result := tool.Result{Text: "Done: a person confirmed that it went through. Its answer was lost."}
		if p.tool != nil && p.tool.Confirmed != nil {
			call := p.call()
			result.Keep = func(e *task.Edit) error { return p.tool.Confirmed(e, call) }
		}
		return p.record(result, "", 0)
	}
	if p.tool != nil && p.tool.Local {
		return p.takeBack()
	}
	if p.tool == nil || p.describe(p.journal.Task, p.step.Arguments) != nil || p.digest != intent.Digest {
		p.tool = nil // it is no longer the tool that sent the write, so it cannot look it up
	}
	p.effect, p.digest = intent.Effect, intent.Digest
	return p.askWhetherItHappened(ctx, "")
}

// takeBack withdraws the intent of a call that changes nothing before its result is committed.
func (p *passage) takeBack() error {
	entry := p.entry(task.Unsent)
	if entry.Text = "It was cut short before it had changed anything."; p.step.Unsent >= localTries {
		entry = p.result(task.Errored, "Nothing was done. "+fault.ErrHidden.Error())
	}
	return p.journal.CommitAlways(func(e *task.Edit) error {
		e.Append(entry)
		return nil
	})
}

// askWhetherItHappened looks the write up where the tool can, and otherwise asks a person. It never sends it again.
func (p *passage) askWhetherItHappened(ctx context.Context, cause string) error {
	if p.tool != nil && p.Hold(p.journal.Task.Employee) == "" {
		happened, err := p.Executor.Reconcile(ctx, p.tool, p.call(), p.arguments)
		if err != nil {
			slog.Warn("cannot look a write up", "task", p.journal.Task.ID, "tool", p.tool.Name)
		} else if happened {
			return p.record(tool.Result{Text: "Done: the other system confirms that it went through. Its answer was lost."}, "", 0)
		}
	}
	card := p.card()
	card.Text = cause
	return p.journal.CommitAlways(func(e *task.Edit) error { return p.Inbox.Ask(e, unknownOutcome, card) })
}
