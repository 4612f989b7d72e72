package store

import (
	"fmt"
	"runtime/debug"

	"github.com/pocketbase/pocketbase/core"
)

const maxBatch = 256

type job struct {
	run  func(*Tx) error
	err  error
	done chan struct{}
}

// Write runs fn in a transaction that it may share with other jobs, and returns once that is on disk.
// An error undoes fn alone. fn runs SQL only: no record saves, and nothing that waits.
func (s *Store) Write(fn func(*Tx) error) error {
	j := &job{run: fn, done: make(chan struct{})}
	s.closing.RLock()
	if s.closed {
		s.closing.RUnlock()
		return ErrClosed
	}
	s.jobs <- j
	s.closing.RUnlock()
	<-j.done
	return j.err
}

// Transact runs fn in a transaction of its own, or in the one that app is already in. Records may be saved in it.
func (s *Store) Transact(app core.App, fn func(*Tx) error) error {
	s.Reserve.releaseIfFull()
	return app.RunInTransaction(func(txApp core.App) error { return fn(s.newTx(txApp)) })
}

// drain takes whatever queued up during the last commit as the next batch, so a lone write waits for no timer.
func (s *Store) drain() {
	defer close(s.drained)
	for first := range s.jobs {
		var batch []*job
		var tx *Tx
		err := s.Transact(s.app, func(begun *Tx) error {
			tx = begun
			for next := first; next != nil; next = s.nextJob(len(batch)) {
				batch = append(batch, next)
				if err := tx.inSavepoint(next); err != nil {
					return err
				}
			}
			return nil
		})
		if batch == nil {
			batch = []*job{first}
		}
		for _, j := range batch {
			if j.err == nil {
				j.err = err
			}
			close(j.done)
		}
		if tx != nil {
			tx.prepareNewQueries()
		}
	}
}

func (s *Store) nextJob(taken int) *job {
	if taken == maxBatch {
		return nil
	}
	select {
	case j := <-s.jobs:
		return j
	default:
		return nil
	}
}

// inSavepoint runs one job. Its own failure stays in the job; the error returned ends the whole batch.
func (tx *Tx) inSavepoint(j *job) error {
	if err := tx.Exec("SAVEPOINT job"); err != nil {
		return err
	}
	callbacks := len(tx.committed)
	if j.err = tx.guarded(j.run); j.err != nil {
		tx.committed = tx.committed[:callbacks]
		clear(tx.scratch)
		if err := tx.Exec("ROLLBACK TO job"); err != nil {
			return err
		}
	}
	return tx.Exec("RELEASE job")
}

func (tx *Tx) guarded(fn func(*Tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	return fn(tx)
}
