package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/shopspring/decimal"

	"deskhand/app/core/audit"
	"deskhand/app/core/llm"
	"deskhand/app/core/project"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/hooks/prompt"
)

// consult puts a tool's own question to the employee's model, or to the other connection that is named, on the terms of any turn.
// Where the task must wait or queue, the error is [task.ErrInterrupted], and the tool runs again later.
func (r *Runner) consult(ctx context.Context, p *place, j *task.Journal, step *task.Step, other string, messages []llm.Message, schema json.RawMessage) (string, error) {
	entry := task.Entry{Kind: task.Consulted, Call: step.Ref, Tool: step.Name, Digest: audit.Digest(j.Task.Salt, fmt.Appendf(nil, "%v%s", messages, schema))}
	for _, earlier := range j.Entries[step.Turn:] {
		if earlier.Kind == entry.Kind && earlier.Call == entry.Call && earlier.Digest == entry.Digest {
			return earlier.Text, nil
		}
	}
	model := r.modelOf(j.Task.Employee)
	if other != "" {
		model = r.Models.ByKey(other)
	}
	switch exhausted, err := project.Exhausted(r.DB, j.Task.Project); {
	case err != nil:
		return "", err
	case exhausted:
		err = r.awaitBudget(j)
		r.queue.submit(p.ticket) // the budget may have been raised meanwhile
		return "", cmp.Or(err, task.ErrInterrupted)
	case model == nil:
		return "", cmp.Or(r.hold(j, task.NoModel, ""), task.ErrInterrupted)
	}
	allowance, err := remaining(j, nil)
	if err = cmp.Or(err, llm.Admit(model, j.Task.Level)); err != nil {
		return "", err
	}
	if p.consulting = !r.queue.acquire(p, model.ID); p.consulting {
		return "", task.ErrInterrupted
	}
	setting := prompt.Setting{Window: r.LLM.Window(model)}
	paid, err := j.Reserve(ctx, func() decimal.Decimal { return model.Prices.Cost(setting.MostTokens(messages), setting.Window) })
	if err != nil {
		return "", err
	}
	defer paid.Release()
	limited, cancel := context.WithTimeoutCause(ctx, allowance.TimeLeft(), outOfTime(allowance))
	defer cancel()
	reply, err := r.LLM.Chat(limited, model, llm.Request{Messages: messages, Schema: schema, Level: j.Task.Level})
	if limited.Err() != nil {
		return "", context.Cause(limited)
	} else if _, down := errors.AsType[*llm.Unavailable](err); down && other != "" {
		return "", fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	} else if err != nil {
		return "", cmp.Or(r.modelFailed(j, err), task.ErrInterrupted)
	}
	// The time counts with the call's result.
	entry.Text, entry.Model, entry.ModelDigest = reply.Text, model.Model, reply.Digest
	entry.Usage = task.Usage{InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens, Cost: model.Prices.Cost(reply.InputTokens, reply.OutputTokens)}
	if err := paid.Charge(entry.Usage.Cost); err != nil {
		return "", err
	}
	return reply.Text, j.Commit(func(e *task.Edit) error {
		e.Append(entry)
		return model.Meter(e.Tx, e.Updated.In(r.Site.Only().Location()), reply.InputTokens, reply.OutputTokens)
	})
}
