package maximizer

import (
	"context"
	"errors"
	"time"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const (
	finishIt = "Finish the whole job. Do not stop halfway or answer with a plan, and check your result before you give it."
	splitIt  = " Split large work among your colleagues with handoff_task, and wait for them. Check what comes back, and follow up until it is done."

	// retrying is the reason for which a task waits between tries, and marks the news of the failure in its journal.
	retrying   = "retry"
	retryTimer = "maximizer.retry"
	firstPause = 30 * time.Second
)

var usualLimits = task.Limits{}.Complete()

// allow lengthens the usual rounds and adds more, with the time to use them. A limit that the requester chose stays.
func (f *feature) allow(j *task.Journal, a task.Allowance) (task.Allowance, error) {
	autonomy := f.of(j.Task)
	if autonomy == nil {
		return a, nil
	}
	a.Steps = autonomy.MaxSteps
	actions := usualLimits.Actions*a.Steps/task.StepsPerRound + autonomy.ExtraRounds*a.Steps
	if a.Actions == usualLimits.Actions {
		a.Actions = actions
	}
	if a.Minutes == usualLimits.Minutes {
		a.Minutes = usualLimits.Minutes * actions / usualLimits.Actions
	}
	return a, nil
}

func (f *feature) section(t *task.Task) string {
	switch autonomy := f.of(t); {
	case autonomy == nil || t.Mode == task.Pair: // there the person does the work
		return ""
	case autonomy.Delegate && t.From == nil && len(f.Handoffs.Offered(t)) > 0:
		return finishIt + splitIt
	}
	return finishIt
}

// retry has a task try again after a pause, which doubles. It does not end meanwhile, so nothing that follows it hears of a failure.
func (f *feature) retry(j *task.Journal, e *task.Edit, why string) (bool, error) {
	tries := 0
	for _, entry := range j.SinceMessage() {
		if entry.Kind == task.Heard && entry.Choice == retrying {
			tries++
		}
	}
	if autonomy := f.of(e.Task); autonomy == nil || tries >= autonomy.AutoRetry {
		return false, nil
	}
	e.Append(task.Entry{Kind: task.Heard, Choice: retrying, Text: "The work was cut short by a technical failure, and goes on from where it was. " + why})
	e.Set(task.WaitingExternal, retrying, why)
	return true, errors.Join(record(e, retried, ""), f.Timers.Set(e.Tx, retryTimer, e.ID.String(), e.Updated.Add(firstPause<<tries)))
}

func (f *feature) resume(_ context.Context, key string) error {
	var id store.ID
	if err := id.UnmarshalText([]byte(key)); err != nil {
		return err
	}
	return f.tasks.Resume(id, retrying)
}
