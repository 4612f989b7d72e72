package watchers

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"deskhand/app/core/schedule"
	"deskhand/app/core/store"
)

const (
	retryTimer = "watcher.retry"
	// parallel bounds the looks under way. They are not run by a timer, which a slow server would hold up.
	parallel = 16
	restFor  = 30 * time.Second
)

func (s *Watchers) tick(tx *store.Tx, tick schedule.Tick) error {
	if len(tick.Missed) > 0 {
		if err := s.addEvent(tx, tick.Key, Event{Kind: "missed", Missed: tick.Missed}); err != nil {
			return err
		}
	}
	if tick.Next.IsZero() {
		if err := s.switchOff(tx, tick.Key); err != nil {
			return err
		}
	}
	return s.ask(tx, tick.Key)
}

// switchOff ends a watcher whose schedule has no moment left.
func (s *Watchers) switchOff(tx *store.Tx, id string) error {
	r, err := load(tx, id)
	if r == nil {
		return err
	}
	r.Enabled = false
	return s.put(tx, r, "", "changed")
}

// retry keeps a monthly look from being lost to a link that was down for a minute.
func (s *Watchers) retry(_ context.Context, id string) error {
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := load(tx, id)
		if r == nil || !r.Enabled || !r.state.Failing {
			return err
		}
		return s.ask(tx, id)
	})
}

func (s *Watchers) ask(tx *store.Tx, id string) error {
	tx.OnCommit(s.nudge)
	return tx.Exec(`UPDATE watchers SET due = due + 1 WHERE id = ?`, id)
}

func (s *Watchers) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run takes the looks that are due until ctx ends.
func (s *Watchers) Run(ctx context.Context) {
	var looking sync.WaitGroup
	defer looking.Wait()
	busy, finished := map[store.ID]bool{}, make(chan store.ID, parallel)
	for {
		var again <-chan time.Time
		due, err := store.All(s.DB, store.Column[store.ID], `SELECT id FROM watchers WHERE due > 0 ORDER BY due DESC LIMIT ?`, 2*parallel)
		if err != nil {
			slog.Error("cannot find the watchers that are due", "cause", err)
			again = time.After(restFor)
		}
		for _, id := range due {
			if !busy[id] && len(busy) < parallel {
				busy[id] = true
				looking.Go(func() {
					s.lookOrRest(ctx, id)
					finished <- id
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case id := <-finished:
			delete(busy, id)
		case <-s.wake:
		case <-again:
		}
	}
}

// lookOrRest leaves a look due when not even its error can be stored.
func (s *Watchers) lookOrRest(ctx context.Context, id store.ID) {
	if _, err := s.look(ctx, id); err != nil && ctx.Err() == nil && !errors.Is(err, errOvertaken) {
		slog.Error("cannot store a watcher's look", "watcher", id, "cause", err)
		select {
		case <-ctx.Done():
		case <-time.After(restFor):
		}
	}
}
