package hub

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"deskhand/app/core/store"
)

// connections is each process's share of a PostgreSQL that allows a hundred by default.
const connections = 10

// prepareSession has a receipt mean that the entries are on disk, whatever the server's default,
// and frees a site's lock when the process that holds it has hung or lost its network.
func prepareSession(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '1min';
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}

// Store is the hub's database, SQLite or PostgreSQL. Its SQL is the part that both speak, with ? for each argument.
type Store struct {
	db       *sql.DB
	postgres bool
	reads    runner
	// writer is nil on PostgreSQL, whose driver also keeps statements prepared by itself.
	writer *writer
}

type runner interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

// IsPostgres reports whether a database is named by a PostgreSQL URL, and not by the path of a file.
func IsPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// OpenStore connects, and brings the schema up to date.
func OpenStore(database string) (s *Store, err error) {
	if s = (&Store{postgres: IsPostgres(database)}); s.postgres {
		settings, err := pgx.ParseConfig(database)
		if err != nil {
			return nil, err
		}
		settings.ConnectTimeout = cmp.Or(settings.ConnectTimeout, 10*time.Second)
		s.db = stdlib.OpenDB(*settings, stdlib.OptionAfterConnect(prepareSession))
		s.db.SetMaxOpenConns(connections)
		s.reads = s.db
	} else {
		file, err := store.Connect(database)
		if err != nil {
			return nil, err
		}
		s.db, s.reads = file.DB(), &prepared{on: file.DB()}
		if s.writer, err = newWriter(s.db); err != nil {
			return nil, errors.Join(fmt.Errorf("open the hub's database: %w", err), s.Close())
		}
	}
	s.db.SetMaxIdleConns(framesAtOnce)
	if err := s.Transact(migrate); err != nil {
		return nil, errors.Join(fmt.Errorf("open the hub's database: %w", err), s.Close())
	}
	return s, nil
}

// Close lets go of the database.
func (s *Store) Close() (err error) {
	if s.writer != nil {
		err = s.writer.close()
	}
	return errors.Join(err, s.db.Close())
}

// Query implements [store.Querier].
func (s *Store) Query(query string, args ...any) (*sql.Rows, error) {
	return s.reads.QueryContext(context.Background(), s.spell(query), args...)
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
	tx    runner
	store *Store
}

// Transact runs fn, and returns once that is on disk.
func (s *Store) Transact(fn func(*Tx) error) error {
	if !s.postgres {
		return s.writer.transact(func() error { return fn(&Tx{s.writer, s}) })
	}
	tx, err := s.db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	if err := fn(&Tx{tx, s}); err != nil {
		return err
	}
	return tx.Commit()
}

// Query implements [store.Querier].
func (tx *Tx) Query(query string, args ...any) (*sql.Rows, error) {
	return tx.tx.QueryContext(context.Background(), tx.store.spell(query), args...)
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.tx.ExecContext(context.Background(), tx.store.spell(query), args...)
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
