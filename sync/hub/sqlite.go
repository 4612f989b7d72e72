package hub

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// prepared keeps statements, since SQLite's driver would parse each anew.
type prepared struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	statements sync.Map
}

func (p *prepared) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	kept, found := p.statements.Load(query)
	if !found {
		made, err := p.on.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if kept, found = p.statements.LoadOrStore(query, made); found {
			_ = made.Close() // another was quicker
		}
	}
	return kept.(*sql.Stmt), nil
}

func (p *prepared) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (p *prepared) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := p.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

// gathering is how long a group takes in others. So a backlog's frames go alone, with no savepoint, under which a large insert is slow.
const gathering = 5 * time.Millisecond

var errUndone = errors.New("the transaction was undone")

// writer is SQLite's one writing connection. Transactions that queue for it share a commit, and so its wait for the disk.
type writer struct {
	prepared
	conn    *sql.Conn
	waiting atomic.Int64
	turn    sync.Mutex
	open    *group
}

type group struct {
	size  int
	begun time.Time
	err   error
	ended chan struct{}
}

func newWriter(db *sql.DB) (*writer, error) {
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	w := &writer{prepared: prepared{on: conn}, conn: conn}
	// A backlog needs room, and gains from rarer checkpoints.
	return w, cmp.Or(w.run(`PRAGMA cache_size = -32000`), w.run(`PRAGMA wal_autocheckpoint = 4000`))
}

func (w *writer) run(statement string) error {
	_, err := w.ExecContext(context.Background(), statement)
	return err
}

func (w *writer) transact(fn func() error) error {
	g, err := w.join(fn)
	<-g.ended
	return cmp.Or(err, g.err)
}

func (w *writer) join(fn func() error) (g *group, err error) {
	w.waiting.Add(1)
	w.turn.Lock()
	defer w.turn.Unlock()
	if w.waiting.Add(-1); w.open == nil {
		w.open = &group{err: w.run(`BEGIN IMMEDIATE`), begun: time.Now(), ended: make(chan struct{})}
	}
	g = w.open
	succeeded := false
	defer func() { w.leave(g, succeeded) }() // also after a panic
	if g.err == nil && g.size > 0 {
		g.err = w.run(`SAVEPOINT one`)
	}
	if g.err == nil {
		err = fn()
		succeeded = err == nil
	}
	return g, err
}

// leave ends one transaction's part, and the group unless another is about to join.
func (w *writer) leave(g *group, succeeded bool) {
	if g.size == 0 && !succeeded {
		g.err = cmp.Or(g.err, errUndone)
	}
	if g.err == nil && !succeeded {
		g.err = w.run(`ROLLBACK TO one`) // fails if SQLite has undone the whole group, as on a full disk
	}
	if g.err == nil && g.size > 0 {
		g.err = w.run(`RELEASE one`)
	}
	if g.size++; g.err == nil && time.Since(g.begun) < gathering && w.waiting.Load() > 0 {
		return
	}
	if g.err == nil {
		g.err = w.run(`COMMIT`)
	}
	if g.err != nil {
		_ = w.run(`ROLLBACK`) // there may be nothing left to undo
	}
	w.open = nil
	close(g.ended)
}

func (w *writer) close() (err error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	for _, statement := range w.statements.Range {
		err = errors.Join(err, statement.(*sql.Stmt).Close())
	}
	return errors.Join(err, w.conn.Close())
}
