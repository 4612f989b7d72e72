package runner

import (
	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/task"
)

// remaining returns a task's allowance, or the limit that was reached.
// A call that a person has dealt with goes through whatever the limits say.
func remaining(j *task.Journal, pending *task.Step) (task.Allowance, error) {
	a, err := j.Allowance()
	switch {
	case err != nil || pending != nil && (pending.Decided != nil || pending.Cancelled):
		return a, err
	case pending != nil && a.Used.Actions >= a.Actions:
		return a, limitReached("%d actions", a.Actions)
	case a.TimeLeft() <= 0:
		return a, outOfTime(a)
	case !a.Used.Cost.IsZero() && a.Used.Cost.GreaterThanOrEqual(decimal.RequireFromString(a.Cost)):
		if j.Task.Run != nil { // not all who read a run may see its costs
			return a, limitReached("%s", "model costs")
		}
		return a, limitReached("%s in model costs", a.Cost)
	}
	return a, nil
}

func outOfTime(a task.Allowance) error { return limitReached("%d minutes of work", a.Minutes) }

func limitReached(limit string, value any) error {
	return fault.Conflict("The task reached its limit of "+limit+". Send it a message to let it go on.", value)
}
