// Package store is the durable way into the database: one writer that commits jobs in groups,
// and prepared reads beside it. When a write returns, it is on disk.
package store

import (
	"database/sql"
	"errors"
	"net/url"
	"sync"

	"github.com/pocketbase/dbx"
	"github.com/pocketbase/pocketbase/core"
	_ "modernc.org/sqlite" // the driver that PocketBase uses
)

// ErrClosed is returned for a write that arrives while the site shuts down.
var ErrClosed = errors.New("the store is closed")

// Connect opens a database that syncs every commit and overwrites what it deletes.
// PocketBase's own defaults do neither.
func Connect(path string) (*dbx.DB, error) {
	return open(path, url.Values{"_defensive": {"1"}, "_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(10000)", "journal_mode(WAL)", "journal_size_limit(16000000)", "synchronous(FULL)",
		"secure_delete(ON)", "foreign_keys(ON)", "temp_store(MEMORY)", "cache_size(-8000)",
	}})
}

// ConnectReadOnly opens a database that a running site may be writing to.
func ConnectReadOnly(path string) (*dbx.DB, error) {
	return open(path, url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(10000)"}})
}

func open(path string, options url.Values) (*dbx.DB, error) {
	return dbx.Open("sqlite", "file:"+(&url.URL{Path: path}).EscapedPath()+"?"+options.Encode())
}

// Store serialises writes and serves reads. Reads see only what is committed.
type Store struct {
	app     core.App
	reads   statements
	writes  statements
	Reserve *Reserve
	// scratches holds the scratch of each open transaction, which the transactions nested in it share.
	scratches sync.Map

	closing sync.RWMutex
	closed  bool
	jobs    chan *job
	drained chan struct{}
}

// Open starts the writer on a bootstrapped app.
func Open(app core.App) *Store {
	s := &Store{
		app:     app,
		reads:   statements{db: app.ConcurrentDB().(*dbx.DB).DB()},
		writes:  statements{db: app.NonconcurrentDB().(*dbx.DB).DB()},
		Reserve: newReserve(app.DataDir()),
		jobs:    make(chan *job, maxBatch),
		drained: make(chan struct{}),
	}
	go s.drain()
	return s
}

// App is the PocketBase app under the store.
func (s *Store) App() core.App { return s.app }

// Close commits the jobs that are queued and refuses later ones.
func (s *Store) Close() {
	s.closing.Lock()
	if !s.closed {
		s.closed = true
		close(s.jobs)
	}
	s.closing.Unlock()
	<-s.drained
}

// Query implements [Querier].
func (s *Store) Query(query string, args ...any) (*sql.Rows, error) {
	stmt, err := s.reads.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

// statements keeps each query prepared. Queries are constants, so the set is bounded.
type statements struct {
	db       *sql.DB
	prepared sync.Map
}

func (s *statements) cached(query string) *sql.Stmt {
	found, _ := s.prepared.Load(query)
	stmt, _ := found.(*sql.Stmt)
	return stmt
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if stmt := s.cached(query); stmt != nil {
		return stmt, nil
	}
	stmt, err := s.db.Prepare(query)
	if err == nil {
		s.prepared.Store(query, stmt)
	}
	return stmt, err
}
