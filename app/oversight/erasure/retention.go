package erasure

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/oversight/governance"
)

const (
	retentionTimer = "erasure.retention"
	// grace is the time that an admin has to take back a period, before it first erases anything.
	grace    = time.Hour
	everyDay = 24 * time.Hour
	examples = 10
)

// Preview is what some periods would erase today.
type Preview struct {
	Levels []Due     `json:"levels" doc:"One for each level that has a period"`
	Tasks  []Example `json:"tasks" doc:"The newest of those that would go and that the caller may read"`
}

// Due counts the tasks and chats of one level that have been kept for their period.
type Due struct {
	Level label.Level `json:"classification"`
	Days  int         `json:"days"`
	Tasks int         `json:"tasks" doc:"How many would be erased"`
	Held  int         `json:"held" doc:"How many more a legal hold keeps"`
}

// Example is a task that would be erased.
type Example struct {
	ID    store.ID  `json:"id"`
	Title string    `json:"title"`
	Ended time.Time `json:"ended"`
}

type proposal struct {
	Periods task.Periods `json:"retention_days,omitzero" doc:"By default those in force"`
}

func (x *Eraser) registerRetention() {
	x.Rules.Follow(func(c config.Change[governance.Governance]) error {
		if maps.Equal(c.Old.RetentionDays, c.New.RetentionDays) {
			return nil
		}
		if err := c.Tx.Exec(`DELETE FROM erasure_chores WHERE chore = ?`, retentionChore); err != nil || len(c.New.RetentionDays) == 0 {
			return cmp.Or(err, x.Timers.Cancel(c.Tx, retentionTimer, ""))
		}
		return x.Timers.Set(c.Tx, retentionTimer, "", x.Now().Add(grace))
	})
	// The work may be long, and would hold up the other timers.
	x.Timers.HandleDestructive(retentionTimer, func(context.Context, string) error {
		return x.DB.Write(func(tx *store.Tx) error {
			return cmp.Or(x.owe(tx, retentionChore), x.Timers.Set(tx, retentionTimer, "", x.Now().Add(everyDay)))
		})
	})
	api.Handle(x.API, api.Route{Pattern: "POST /api/governance/preview", Summary: "Tell what retention periods would erase today, and change nothing", Right: people.Audit},
		func(ctx context.Context, m *people.Member, in *api.Body[proposal]) (*api.Body[Preview], error) {
			if in.Body.Periods == nil {
				return api.Answer(x.preview(ctx, m, x.Rules.Only().RetentionDays))
			}
			if err := governance.CheckPeriods(in.Body.Periods); err != nil {
				return nil, err
			}
			return api.Answer(x.preview(ctx, m, in.Body.Periods))
		})
}

func (x *Eraser) preview(ctx context.Context, m *people.Member, periods task.Periods) (p Preview, err error) {
	for _, level := range label.Levels {
		if periods[level] > 0 {
			p.Levels = append(p.Levels, Due{Level: level, Days: periods[level]})
		}
	}
	err = x.Tasks.Tasks.Outlived(periods, x.Now(), func(t *task.Task, held bool) error {
		due := &p.Levels[slices.IndexFunc(p.Levels, func(d Due) bool { return d.Level == t.Level })]
		if held {
			due.Held++
			return nil
		}
		if due.Tasks++; len(p.Tasks) < examples && x.Access.Reads(m, &t.Scope) {
			p.Tasks = append(p.Tasks, Example{t.ID, t.Title, t.Updated})
		}
		return ctx.Err()
	})
	return p, err
}

func (x *Eraser) retain(ctx context.Context) error {
	clock, err := x.Timers.Read()
	if err != nil || !clock.Sure() {
		return err
	}
	var due []store.ID
	err = x.Tasks.Tasks.Outlived(x.Rules.Only().RetentionDays, clock.Now, func(t *task.Task, held bool) error {
		if !held {
			due = append(due, t.ID)
		}
		return ctx.Err()
	})
	for batch := range slices.Chunk(due, atOnce) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		err = x.DB.Write(func(tx *store.Tx) (err error) {
			for i := 0; err == nil && i < len(batch); i++ {
				err = x.expire(tx, batch[i], clock.Now)
			}
			return err
		})
	}
	for _, kind := range x.Content.All() {
		if err != nil || kind.Expire == nil {
			continue
		}
		erased, expireErr := kind.Expire(ctx, x.Rules.Only().RetentionDays, clock.Now)
		if err = expireErr; erased {
			err = cmp.Or(err, x.DB.Write(func(tx *store.Tx) error { return x.owe(tx, purgeChore) }))
		}
	}
	return err
}

// expire looks again, since the task may have been continued or held meanwhile, or its period made longer.
func (x *Eraser) expire(tx *store.Tx, id store.ID, now time.Time) error {
	t, err := task.In(tx, id)
	if err != nil || !x.Rules.Only().RetentionDays.Outlived(t, now) {
		return err
	}
	if held, err := t.UnderHold(tx); held || err != nil {
		return err
	}
	return x.mark(tx, t, audit.System, task.ByRetention)
}
