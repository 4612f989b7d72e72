package runner

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/audit"
	"deskhand/app/core/connection"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/llm"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/hooks/prompt"
)

// maxRepairs is how many faulty turns in a row are put right before the task fails.
const maxRepairs = 3

// turn gets the model's next turn and journals it, or first makes room for it.
func (r *Runner) turn(ctx context.Context, p *place, j *task.Journal, model *connection.Model, allowance task.Allowance) error {
	faults, lastFault := faultyTurns(j)
	if faults > maxRepairs {
		return fault.New(http.StatusBadGateway, "The model could not get its next step right in %d tries. The last problem: %s", faults, lastFault)
	}
	if err := llm.Admit(model, j.Task.Level); err != nil {
		return err // at once, even while the model is down
	}
	facts, err := r.LLM.Inspect(ctx, model)
	if err != nil {
		return r.modelFailed(j, err)
	}
	tools := r.Gate.Usable(j)
	if facts.Constrained || facts.Small {
		if read, err := r.readAttachments(j, tools, prompt.Room(facts.Window)); read || err != nil {
			return err
		}
	}
	var cite []int
	if facts.Constrained {
		if asked, err := lookUp(ctx, j, tools); asked || err != nil {
			return err
		}
		cite = lookedUp(j)
	}
	setting := prompt.Setting{Employee: r.Employees.ByID(j.Task.Employee), Locale: r.Site.Only().Locale, Window: facts.Window}
	for _, t := range tools {
		switch {
		case facts.Constrained && !isCalledFor(t, setting.Employee, j):
		case j.Task.Brief.Approval == task.AskUnlessWaived:
			setting.Tools = append(setting.Tools, t.Markable())
		default:
			setting.Tools = append(setting.Tools, t.Spec)
		}
	}
	messages := prompt.Build(setting, j)
	if setting.Crowded(messages) {
		if compacted, err := r.compact(setting, j); compacted || err != nil {
			return err
		}
	}

	paid, err := j.Reserve(ctx, func() decimal.Decimal { return model.Prices.Cost(setting.MostTokens(messages), facts.Window) })
	if err != nil {
		return err
	}
	defer paid.Release()
	limited, cancel := context.WithTimeoutCause(ctx, allowance.TimeLeft(), outOfTime(allowance))
	defer cancel()
	defer r.Hub.SetDraft(j.Task.ID, "")
	started, reply, err := r.Now(), llm.Reply{}, llm.ErrOverflow
	if !setting.Hopeless(messages) {
		reply, err = r.LLM.Chat(limited, model, llm.Request{
			Messages: messages, Tools: setting.Tools, Level: j.Task.Level, Constrain: faults > 1, Cite: cite,
			Task: p.task, History: func() []llm.Message { return prompt.History(setting, j) },
			Draft: func(text string) { r.Hub.SetDraft(p.task, text) },
		})
	}
	switch {
	case err == nil:
		if err := paid.Charge(model.Prices.Cost(reply.InputTokens, reply.OutputTokens)); err != nil {
			return err
		}
		return r.record(p, j, model, tools, reply, r.Now().Sub(started), allowance.Steps)
	case limited.Err() != nil:
		return context.Cause(limited)
	case errors.Is(err, llm.ErrOverflow):
		if compacted, err := r.compact(setting, j); compacted || err != nil {
			return err
		}
		return fault.Conflict("The request and its answer do not fit the model's window of %d tokens. "+
			"Start a new task with long text attached as a file, or have an admin raise the connection's context.", facts.Window)
	}
	return r.modelFailed(j, err)
}

func (r *Runner) modelFailed(j *task.Journal, err error) error {
	if down, ok := errors.AsType[*llm.Unavailable](err); ok {
		return r.hold(j, task.ModelDown, down.Error())
	}
	return err
}

func (r *Runner) record(p *place, j *task.Journal, model *connection.Model, tools []*tool.Tool, reply llm.Reply, took time.Duration, stepsPerRound int) error {
	turn, correction := interpret(j, tools, reply)
	turn.Model, turn.ModelDigest, turn.Through = model.Model, reply.Digest, len(j.Entries)
	turn.Usage = task.Usage{
		Millis: took.Milliseconds(), InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens,
		Cost: model.Prices.Cost(reply.InputTokens, reply.OutputTokens),
	}
	steps := 0
	for _, entry := range j.SinceMessage() {
		if entry.Kind == task.Turn {
			steps++
		}
	}
	newRound := steps > 0 && steps%stepsPerRound == 0
	p.roundOver = p.roundOver || (steps+1)%stepsPerRound == 0
	var found task.Finding
	var wait func(*task.Edit) error
	if correction == "" && len(turn.Calls) == 0 && len(j.Task.Awaits) == 0 {
		var err error
		if wait, err = j.Pause(true); err != nil {
			return err
		} else if wait == nil {
			found = j.Finding(turn.Text)
			correction = found.SendBack
		}
	}
	return j.Commit(func(e *task.Edit) error {
		if err := model.Meter(e.Tx, e.Updated.In(r.Site.Only().Location()), reply.InputTokens, reply.OutputTokens); err != nil {
			return err
		}
		unanswered := slices.ContainsFunc(e.Missed, func(entry task.Entry) bool { return entry.Kind.IsNews() })
		if newRound {
			e.Append(task.Entry{Kind: task.Round})
		}
		switch e.Append(turn); {
		case correction != "":
			e.Append(task.Entry{Kind: task.Correction, Text: correction})
		case len(turn.Calls) > 0 || unanswered || len(j.Task.Awaits)+len(e.Awaits) > 0:
		case wait != nil:
			return wait(e)
		case found.Fail != "":
			return r.endFailed(e, found.Fail)
		case e.Review:
			return r.Inbox.Ask(e, review, decision.Card{Text: turn.Text, Digest: audit.Digest(e.Salt, []byte(turn.Text))})
		default:
			return r.finish(e, turn.Text)
		}
		return nil
	})
}

func (r *Runner) compact(setting prompt.Setting, j *task.Journal) (bool, error) {
	entry, transcript, ok := prompt.Compact(setting, j)
	if !ok {
		return false, nil
	}
	staged, err := r.Files.Stage(transcript)
	if err != nil {
		return false, err
	}
	defer staged.Close()
	return true, j.Commit(func(e *task.Edit) (err error) {
		entry.Files, err = staged.Attach(e, e.Employee)
		e.Append(entry)
		return err
	})
}
