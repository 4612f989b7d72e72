// Package timer runs handlers at due times that survive a restart.
package timer

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/store"
)

const (
	// longestSleep bounds how late a timer is after the wall clock jumps.
	longestSleep = 10 * time.Second
	retryAfter   = 30 * time.Second
	parallel     = 32
)

// Handler does a timer's work. It runs at least once, and again after an error or a crash.
type Handler func(ctx context.Context, key string) error

// Timers is the set of pending timers, one per kind and key.
type Timers struct {
	db       *store.Store
	now      func() time.Time
	handlers map[string]Handler
	wake     chan struct{}
	clock    clock
	// destructive lists the kinds that wait after a leap of the clock.
	destructive []string
}

// New returns timers on the given clock.
func New(db *store.Store, now func() time.Time) *Timers {
	return &Timers{db: db, now: now, handlers: map[string]Handler{}, wake: make(chan struct{}, 1)}
}

// Handle registers the handler of a kind, before Run.
func (t *Timers) Handle(kind string, handler Handler) { t.handlers[kind] = handler }

// Set schedules a timer, replacing any of the same kind and key, even one whose handler is running.
func (t *Timers) Set(tx *store.Tx, kind, key string, due time.Time) error {
	tx.OnCommit(t.Wake)
	return tx.Exec(`REPLACE INTO timers (kind, key, due) VALUES (?, ?, ?)`, kind, key, due.UnixMilli())
}

// SetOnce schedules a timer unless it is already set.
func (t *Timers) SetOnce(tx *store.Tx, kind, key string, due time.Time) error {
	tx.OnCommit(t.Wake)
	return tx.Exec(`INSERT OR IGNORE INTO timers (kind, key, due) VALUES (?, ?, ?)`, kind, key, due.UnixMilli())
}

// Cancel removes a timer, if there is one.
func (t *Timers) Cancel(tx *store.Tx, kind, key string) error {
	return tx.Exec(`DELETE FROM timers WHERE kind = ? AND key = ?`, kind, key)
}

// Wake makes Run look at the clock again.
func (t *Timers) Wake() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Run fires timers until ctx ends.
func (t *Timers) Run(ctx context.Context) {
	for ctx.Err() == nil {
		sleep, err := t.fireDue(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Error("cannot run timers", "cause", err)
			sleep = longestSleep
		}
		select {
		case <-ctx.Done():
		case <-t.wake:
		case <-time.After(sleep):
		}
	}
}

type pending struct {
	id        store.ID
	kind, key string
	due       time.Time
}

// fireDue runs the earliest timers that are due, and returns how long to sleep afterwards.
func (t *Timers) fireDue(ctx context.Context) (time.Duration, error) {
	clock, err := t.Read()
	if err != nil {
		return longestSleep, err
	}
	waiting := []string{}
	if !clock.Sure() {
		waiting = append(waiting, t.destructive...)
	}
	earliest, err := store.All(t.db, func(p *pending) []any { return []any{&p.id, &p.kind, &p.key, store.Millis{To: &p.due}} },
		`SELECT id, kind, key, due FROM timers WHERE kind NOT IN (SELECT value FROM json_each(?)) ORDER BY due LIMIT ?`, store.JSON{To: waiting}, parallel)
	if err != nil || len(earliest) == 0 {
		return longestSleep, err
	}
	now := clock.Now
	var firing errgroup.Group
	for _, p := range earliest {
		if !p.due.After(now) {
			firing.Go(func() error { return t.fire(ctx, p) })
		}
	}
	return min(earliest[0].due.Sub(now), longestSleep), firing.Wait()
}

func (t *Timers) fire(ctx context.Context, p pending) error {
	failure := fmt.Errorf("no handler for %q", p.kind)
	if handler := t.handlers[p.kind]; handler != nil {
		failure = handler(ctx, p.key)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return t.db.Write(func(tx *store.Tx) error {
		if failure == nil {
			return tx.Exec(`DELETE FROM timers WHERE id = ?`, p.id)
		}
		slog.Error("a timer failed and will run again", "kind", p.kind, "cause", failure)
		return tx.Exec(`UPDATE timers SET due = ? WHERE id = ?`, t.now().Add(retryAfter).UnixMilli(), p.id)
	})
}
