package runner

import (
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/task"
)

// remaining returns the working time that is left, or the limit that was reached.
// A call that a person has dealt with goes through whatever the limits say.
func remaining(j *task.Journal, pending *task.Step) (time.Duration, error) {
	var used task.Usage
	for _, entry := range j.SinceMessage() {
		used.Add(entry.Usage)
	}
	limits := j.Task.Limits
	left := time.Duration(limits.Minutes)*time.Minute - time.Duration(used.Millis)*time.Millisecond
	switch {
	case pending != nil && (pending.Decided != nil || pending.Cancelled):
		return left, nil
	case pending != nil && used.Actions >= limits.Actions:
		return 0, limitReached("%d actions", limits.Actions)
	case left <= 0:
		return 0, outOfTime(j.Task)
	case !used.Cost.IsZero() && used.Cost.GreaterThanOrEqual(decimal.RequireFromString(limits.Cost)):
		if j.Task.Run != nil { // not all who read a run may see its costs
			return 0, limitReached("%s", "model costs")
		}
		return 0, limitReached("%s in model costs", limits.Cost)
	}
	return left, nil
}

func outOfTime(t *task.Task) error { return limitReached("%d minutes of work", t.Limits.Minutes) }

func limitReached(limit string, value any) error {
	return fault.Conflict("The task reached its limit of "+limit+". Send it a message to let it go on.", value)
}
