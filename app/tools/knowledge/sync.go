package knowledge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"deskhand/app/core/store"
)

const (
	syncTimer = "knowledge.sync"
	// retryAfter is how soon a source that could not be reached is tried again.
	retryAfter = 5 * time.Minute
)

// want makes a source's sync due. For a source that is gone, that clears its documents away.
func (l *Library) want(tx *store.Tx, source string) error {
	tx.OnCommit(l.wanted.send)
	return tx.Exec(`UPDATE knowledge_syncs SET wanted = wanted + 1 WHERE source = ?`, source)
}

func (l *Library) requestSync(source string) error {
	return l.DB.Write(func(tx *store.Tx) error { return l.want(tx, source) })
}

// keepSyncing gives each source that has work a goroutine of its own, so that a slow one holds up neither the others nor the timers.
func (l *Library) keepSyncing(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	var syncers sync.Map // by source: signal
	wake := func(source string) {
		known, started := syncers.LoadOrStore(source, newSignal())
		if started {
			known.(signal).send()
			return
		}
		running.Go(func() {
			defer syncers.Delete(source)
			ctx, finish := context.WithCancel(ctx)
			s := &syncer{Library: l, id: source, finish: finish}
			defer s.close()
			known.(signal).serve(ctx, "sync a knowledge source", s.step)
		})
	}
	for _, s := range l.sources.All() {
		if kind, _ := l.kind(s.Kind); kind.Watches {
			l.changedAt(s.ID)
		}
	}
	l.wanted.serve(ctx, "list the syncs that are due", func(context.Context) error {
		due, err := store.All(l.DB, store.Column[string], `SELECT source FROM knowledge_syncs WHERE wanted > done`)
		for _, source := range due {
			wake(source)
		}
		return err
	})
}

func (l *Library) changedAt(source string) {
	if err := l.requestSync(source); err != nil && !errors.Is(err, store.ErrClosed) {
		slog.Warn("a change at a knowledge source waits for its next scan", "cause", err)
	}
}

// syncer keeps one source in step with its origin.
type syncer struct {
	*Library
	id     string
	origin Origin
	opened Config
	finish func()
}

func (s *syncer) close() {
	if closer, ok := s.origin.(io.Closer); ok {
		_ = closer.Close() // it only listened
	}
	s.origin = nil
}

type dueSync struct {
	wanted int64
	mark   string
	exists bool
}

func (s *syncer) step(ctx context.Context) error {
	due, err := store.One(s.DB, func(d *dueSync) []any { return []any{&d.wanted, &d.mark, &d.exists} },
		`SELECT wanted, mark, source IN (SELECT id FROM knowledge_sources) FROM knowledge_syncs WHERE source = ? AND wanted > done`, s.id)
	if due == nil {
		return err
	}
	if !due.exists {
		return s.clear(ctx)
	}
	source := s.sources.ByID(s.id)
	if source == nil {
		return errors.New("the source is still being saved")
	}
	kind, _ := s.kind(source.Kind)
	if kind.Open == nil {
		return nil
	}
	if s.origin == nil || !s.opened.equal(source.Config) {
		s.close()
		s.origin, s.opened = kind.Open(source.Config, func() { s.changedAt(s.id) }), source.Config
	}
	mark, failure := s.copyFrom(ctx, s.origin, s.id, due.mark)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.DB.Write(func(tx *store.Tx) error {
		if failure != nil {
			return cmp.Or(tx.Exec(`UPDATE knowledge_syncs SET done = ?, error = ? WHERE source = ?`, due.wanted, failure.Error(), s.id),
				s.Timers.Set(tx, syncTimer, s.id, s.Now().Add(retryAfter)))
		}
		return cmp.Or(tx.Exec(`UPDATE knowledge_syncs SET done = ?, error = '', synced = ?, mark = ? WHERE source = ?`, due.wanted, s.Now().UnixMilli(), mark, s.id),
			s.Timers.Set(tx, syncTimer, s.id, s.Now().Add(kind.Every)))
	})
}

// clear removes a deleted source's documents, a few at a time. No search has shown them since it was deleted.
func (s *syncer) clear(ctx context.Context) error {
	for ctx.Err() == nil {
		ids, err := store.All(s.DB, store.Column[store.ID], `SELECT id FROM knowledge_documents WHERE source = ? LIMIT 10000`, s.id)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			break
		}
		if err := s.removeAll(ctx, ids); err != nil {
			return err
		}
	}
	err := ctx.Err()
	if err == nil {
		err = s.DB.Write(func(tx *store.Tx) error {
			return cmp.Or(tx.Exec(`DELETE FROM knowledge_syncs WHERE source = ?`, s.id), tx.Exec(`DELETE FROM knowledge_erased WHERE source = ?`, s.id),
				s.Timers.Cancel(tx, syncTimer, s.id))
		})
	}
	if err == nil {
		s.finish()
	}
	return err
}
