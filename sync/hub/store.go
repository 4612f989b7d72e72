package hub

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver pgx

	"deskhand/app/core/store"
)

// postgresConnections is each process's share of a server that allows a hundred by default.
const postgresConnections = 10

// Store is the hub's database, SQLite or PostgreSQL. Its SQL is the part that both speak, with ? for each argument.
type Store struct {
	db       *sql.DB
	postgres bool
	// writing queues SQLite's writers in order. Its own lock has them poll.
	writing sync.Mutex
}

// IsPostgres reports whether a database is named by a PostgreSQL URL, and not by the path of a file.
func IsPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// OpenStore connects, and brings the schema up to date.
func OpenStore(database string) (s *Store, err error) {
	if s = (&Store{postgres: IsPostgres(database)}); s.postgres {
		if s.db, err = sql.Open("pgx", database); err != nil {
			return nil, err
		}
		s.db.SetMaxOpenConns(postgresConnections)
		s.db.SetMaxIdleConns(postgresConnections)
	} else {
		file, err := store.Connect(database)
		if err != nil {
			return nil, err
		}
		s.db = file.DB()
	}
	if err := s.Transact(migrate); err != nil {
		return nil, errors.Join(fmt.Errorf("open the hub's database: %w", err), s.db.Close())
	}
	return s, nil
}

// Close lets go of the database.
func (s *Store) Close() error { return s.db.Close() }

// Query implements [store.Querier].
func (s *Store) Query(query string, args ...any) (*sql.Rows, error) {
	return s.db.QueryContext(context.Background(), s.spell(query), args...)
}

func (s *Store) spell(query string) string {
	if !s.postgres {
		return query
	}
	var numbered strings.Builder
	for i, part := range strings.Split(query, "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

// Tx is an open transaction. On PostgreSQL others run beside it, so whatever changes a site first locks it.
type Tx struct {
	tx       *sql.Tx
	store    *Store
	prepared map[string]*sql.Stmt
}

// Transact runs fn, and returns once that is on disk.
func (s *Store) Transact(fn func(*Tx) error) error {
	if !s.postgres {
		s.writing.Lock()
		defer s.writing.Unlock()
	}
	tx, err := s.db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	if err := fn(&Tx{tx: tx, store: s, prepared: map[string]*sql.Stmt{}}); err != nil {
		return err
	}
	return tx.Commit()
}

// Query implements [store.Querier].
func (tx *Tx) Query(query string, args ...any) (*sql.Rows, error) {
	return tx.tx.QueryContext(context.Background(), tx.store.spell(query), args...)
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) (err error) {
	if tx.store.postgres { // whose driver keeps statements prepared
		_, err = tx.tx.ExecContext(context.Background(), tx.store.spell(query), args...)
		return err
	}
	if tx.prepared[query] == nil {
		if tx.prepared[query], err = tx.tx.PrepareContext(context.Background(), query); err != nil {
			return err
		}
	}
	_, err = tx.prepared[query].ExecContext(context.Background(), args...)
	return err
}

// insertAll adds rows, whose values follow one another, in as few statements as suit the driver.
func (tx *Tx) insertAll(into string, width int, values []any, onConflict string) error {
	rows := 16 // SQLite's driver looks each argument up in a list
	if tx.store.postgres {
		rows = 256
	}
	row := "(?" + strings.Repeat(",?", width-1) + ")"
	for len(values) > 0 {
		for rows*width > len(values) {
			rows /= 2 // so that there are few different statements to prepare
		}
		if err := tx.Exec("INSERT INTO "+into+" VALUES "+row+strings.Repeat(","+row, rows-1)+" "+onConflict, values[:rows*width]...); err != nil {
			return err
		}
		values = values[rows*width:]
	}
	return nil
}
