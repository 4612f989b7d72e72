package schedule

import (
	"context"
	"fmt"
	"strings"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
)

const (
	// Closest is how near two moments of a schedule may be.
	Closest = 5 * time.Minute

	timerKind  = "schedule"
	mostMissed = 10_000
)

// Tick is one firing of a schedule.
type Tick struct {
	Key string
	// Due is the latest moment that has come. After downtime it is the one catch-up.
	Due time.Time
	// Missed are the moments before it that did not fire, oldest first. Earlier counts those beyond the latest 10,000.
	Missed  []time.Time
	Earlier int
	// Next is zero when the schedule is over, as one for a single moment is.
	Next time.Time
}

// Handler records a tick. It runs in the store.Write that moves the schedule on, so it does SQL only, and each moment
// commits once. Slow work is left to a task or a timer that it sets. After an error all is undone and tried again.
// It may call Set or Clear.
type Handler func(tx *store.Tx, tick Tick) error

// Ticker fires schedules, one for each kind and key.
type Ticker struct {
	db       *store.Store
	timers   *timer.Timers
	calendar *calendar.Settings
	now      func() time.Time
	handlers map[string]Handler
}

// NewTicker returns a ticker that follows the calendar.
func NewTicker(db *store.Store, timers *timer.Timers, settings *calendar.Settings, now func() time.Time) *Ticker {
	t := &Ticker{db: db, timers: timers, calendar: settings, now: now, handlers: map[string]Handler{}}
	timers.Handle(timerKind, t.fire)
	settings.Follow(t.followCalendar)
	return t
}

// Handle registers the handler of a kind, which has no slash in it. It is called while wiring.
func (t *Ticker) Handle(kind string, handler Handler) { t.handlers[kind] = handler }

// Check tidies what somebody typed, fills in the time zone, and refuses moments that are too close together.
func (t *Ticker) Check(spec *Spec, closest time.Duration) (Schedule, error) {
	*spec = spec.tidy(t.calendar.Timezone())
	s, err := Parse(*spec)
	if c, ok := s.rule.(cronRule); ok && err == nil && c.closest() < closest {
		err = invalid("two of its moments are %.0f min apart, and they must be at least %.0f minutes apart", c.closest().Minutes(), closest.Minutes())
	}
	return s, err
}

// Upcoming returns the next n moments of a schedule after a time, or after now for a zero one. It refuses one that has none.
func (t *Ticker) Upcoming(s Schedule, after time.Time, n int) ([]time.Time, error) {
	if after.IsZero() {
		after = t.now()
	}
	moments := s.Upcoming(after, t.calendar.Days(), n)
	if len(moments) == 0 {
		return nil, invalid("has no moment in the future")
	}
	return moments, nil
}

// Set starts a schedule from now, and returns its next moment. It refuses one that Check or Upcoming would.
// Setting what is already set changes nothing, so an edit of something else loses no tick.
func (t *Ticker) Set(tx *store.Tx, kind, key string, spec Spec) (time.Time, error) {
	s, err := t.Check(&spec, Closest)
	if err != nil {
		return time.Time{}, err
	}
	r, err := load(tx, kind, key)
	switch {
	case err != nil:
		return time.Time{}, err
	case r == nil:
		r = &row{kind: kind, key: key}
	case r.Spec == spec && !r.next.IsZero():
		return r.next, nil
	}
	r.Spec, r.after = spec, t.now()
	if _, err := t.Upcoming(s, r.after, 1); err != nil {
		return time.Time{}, err
	}
	err = t.plan(tx, r, s, t.calendar.Days())
	return r.next, err
}

// Clear stops a schedule, if there is one.
func (t *Ticker) Clear(tx *store.Tx, kind, key string) error {
	if err := t.timers.Cancel(tx, timerKind, kind+"/"+key); err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM schedules WHERE kind = ? AND key = ?`, kind, key)
}

// Next returns when a schedule fires next, or zero if it is not set. Ask each time: the calendar can move it.
func (t *Ticker) Next(q store.Querier, kind, key string) (time.Time, error) {
	r, err := load(q, kind, key)
	if r == nil || r.next.IsZero() {
		return time.Time{}, err
	}
	return r.next, err
}

// plan stores a row with its next moment and its timer.
func (t *Ticker) plan(tx *store.Tx, r *row, s Schedule, days *calendar.Days) error {
	r.next, r.seen = r.spent.next(s, r.after, days), t.now()
	if err := r.save(tx); err != nil {
		return err
	}
	if r.next.IsZero() {
		return t.timers.Cancel(tx, timerKind, r.kind+"/"+r.key)
	}
	return t.timers.Set(tx, timerKind, r.kind+"/"+r.key, r.next)
}

// fire goes by the row alone, so a timer that runs twice or early does no harm.
func (t *Ticker) fire(_ context.Context, name string) error {
	kind, key, _ := strings.Cut(name, "/")
	handler := t.handlers[kind]
	if handler == nil {
		return fmt.Errorf("no handler for schedules of kind %q", kind)
	}
	return t.db.Write(func(tx *store.Tx) error {
		r, err := load(tx, kind, key)
		if r == nil {
			return err
		}
		s, err := Parse(r.Spec)
		if err != nil {
			return err
		}
		days := t.calendar.Days()
		tick := r.advance(s, days, t.now())
		if err := t.plan(tx, r, s, days); err != nil || tick.Due.IsZero() {
			return err
		}
		tick.Next = r.next
		return handler(tx, tick)
	})
}
