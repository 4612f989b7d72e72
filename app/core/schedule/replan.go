package schedule

import (
	"context"
	"log/slog"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/store"
)

const (
	// correction is how far the clock must go back for schedules to count from the new time. Within it they just wait.
	correction = day
	lookEvery  = 10 * time.Second
)

// replan works out the next moment of some rows again, from the time that after gives.
func (t *Ticker) replan(tx *store.Tx, days *calendar.Days, after func(*row, Schedule) time.Time, where string, args ...any) error {
	rows, err := store.All(tx, (*row).fields, selectRows+where, args...)
	if err != nil {
		return err
	}
	for _, r := range rows {
		s, err := Parse(r.Spec)
		if err != nil {
			return err
		}
		r.after = after(&r, s)
		if err := t.plan(tx, &r, s, days); err != nil {
			return err
		}
	}
	return nil
}

// followCalendar moves business-day schedules. A monthly one whose day moves into the past is due at once,
// while a daily one does not make up for a day that was no business day at the time.
func (t *Ticker) followCalendar(c config.Change[calendar.Calendar]) error {
	now := t.now()
	return t.replan(c.Tx, c.New.Days(), func(r *row, s Schedule) time.Time {
		overdue := !r.next.IsZero() && !r.next.After(now)
		if _, monthly := s.rule.(businessMonthly); monthly || overdue || r.after.After(now) {
			return r.after
		}
		return now
	}, `WHERE schedule LIKE '@bd%'`)
}

// Rewind has schedules count from now, if the clock was set back by more than a day. What has fired stays spent.
func (t *Ticker) Rewind() error {
	now := t.now()
	ahead := now.Add(correction).UnixMilli()
	found, err := store.Value[bool](t.db, `SELECT EXISTS (SELECT 1 FROM schedules WHERE seen > ?)`, ahead)
	if !found {
		return err
	}
	return t.db.Write(func(tx *store.Tx) error {
		return t.replan(tx, t.calendar.Days(), func(*row, Schedule) time.Time { return now }, `WHERE seen > ?`, ahead)
	})
}

// Run watches the clock until ctx ends. No timer could, since it would be waiting for the wrong time too.
func (t *Ticker) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if err := t.Rewind(); err != nil {
			slog.Error("cannot set schedules back with the clock", "cause", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookEvery):
		}
	}
}
