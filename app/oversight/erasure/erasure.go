// Package erasure destroys content: when its retention period ends, and when the person whom it is about asks.
//
// Each step is recorded before it is taken and can be taken twice, so a crash only delays an erasure.
package erasure

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/governance"
)

const (
	retryPause = 30 * time.Second
	// waitPause is how often a task is looked at again whose write is in doubt.
	waitPause = time.Second
)

// Services are what erasure stands on.
type Services struct {
	config.Base
	api.Tasks
	Content *content.Kinds
	Rules   *governance.Settings
	Site    *site.Settings
	Vault   *vault.Vault
	Timers  *timer.Timers
	API     *api.API
	Now     func() time.Time
}

// Eraser searches and erases while Run does.
type Eraser struct {
	Services
	// A long search holds up no erasure, so each has a worker of its own.
	searcher, worker bell
}

// bell wakes a worker.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Register adds retention, legal holds, subject requests and the check on the clock.
func Register(services Services) *Eraser {
	x := &Eraser{Services: services, searcher: make(bell, 1), worker: make(bell, 1)}
	x.Content.FreeTables("erasing", "erasure_chores", "subject_requests", "subject_matches")
	x.registerRecords()
	x.registerRetention()
	x.registerHolds()
	x.registerClock()
	x.registerApproval()
	x.registerRequests()
	return x
}

// Run works until ctx ends. It starts with what the last run left unfinished.
func (x *Eraser) Run(ctx context.Context) error {
	var workers errgroup.Group
	workers.Go(func() error { return x.searcher.serve(ctx, x.searchAll) })
	workers.Go(func() error { return x.worker.serve(ctx, x.eraseAll) })
	return workers.Wait()
}

// serve calls work at once, and again when the bell rings, when it fails, or when it says that something waits.
func (b bell) serve(ctx context.Context, work func(context.Context) (waits bool, err error)) error {
	for {
		var again <-chan time.Time
		switch waits, err := work(ctx); {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // the site is stopping
		case err != nil:
			slog.Error("a search or an erasure failed and will run again", "cause", err)
			again = time.After(retryPause)
		case waits:
			again = time.After(waitPause)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-b:
		case <-again:
		}
	}
}

func (x *Eraser) eraseAll(ctx context.Context) (waits bool, err error) {
	if clock, err := x.Timers.Read(); err != nil || !clock.Sure() {
		return false, err // confirming the date rings the bell
	}
	// One that fails holds up no other.
	approved, err := x.requestsThatAre(erasing)
	for i := range approved {
		waiting, failure := x.carryOut(ctx, &approved[i])
		waits, err = waits || waiting, errors.Join(err, failure)
	}
	return waits, errors.Join(err, x.do(ctx, retentionChore, x.retain), x.finish(ctx))
}

// The chores.
const (
	retentionChore = "retention"
	purgeChore     = "purge"
)

// owe records a chore. One that is under way will be done once more.
func (x *Eraser) owe(tx *store.Tx, chore string) error {
	tx.OnCommit(x.worker.ring)
	return tx.Exec(`REPLACE INTO erasure_chores (chore) VALUES (?)`, chore)
}

func (x *Eraser) do(ctx context.Context, chore string, work func(context.Context) error) error {
	id, err := store.Value[store.ID](x.DB, `SELECT id FROM erasure_chores WHERE chore = ?`, chore)
	if id == 0 || err != nil {
		return err
	}
	if err := work(ctx); err != nil {
		return err
	}
	return x.DB.Write(func(tx *store.Tx) error { return tx.Exec(`DELETE FROM erasure_chores WHERE id = ?`, id) })
}
