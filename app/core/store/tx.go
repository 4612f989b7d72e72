package store

import (
	"database/sql"

	"github.com/pocketbase/dbx"
	"github.com/pocketbase/pocketbase/core"
)

// Tx is an open write transaction.
type Tx struct {
	// App is the transaction's own app. Writing through any other would deadlock.
	App core.App

	raw       *sql.Tx
	shared    *statements
	own       map[string]*sql.Stmt
	scratch   map[any]any
	committed []func()
}

func (s *Store) newTx(txApp core.App) *Tx {
	builder := txApp.NonconcurrentDB().(*dbx.Tx).Builder.(*dbx.SqliteBuilder)
	raw := builder.Executor().(*sql.Tx)
	scratch, _ := s.scratches.LoadOrStore(raw, map[any]any{})
	tx := &Tx{App: txApp, raw: raw, shared: &s.writes, own: map[string]*sql.Stmt{}, scratch: scratch.(map[any]any)}
	txApp.TxInfo().OnComplete(func(err error) error {
		s.scratches.Delete(raw)
		if err == nil {
			for _, fn := range tx.committed {
				fn()
			}
		}
		return nil
	})
	return tx
}

// OnCommit runs fn once the work is on disk, before its writer hears so. fn must neither block nor write.
func (tx *Tx) OnCommit(fn func()) { tx.committed = append(tx.committed, fn) }

// Scratch returns a value that lasts as long as everything written through tx still stands.
func Scratch[T any](tx *Tx) *T {
	key := (*T)(nil)
	value, ok := tx.scratch[key].(*T)
	if !ok {
		value = new(T)
		tx.scratch[key] = value
	}
	return value
}

// Exec runs one statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.exec(query, args)
	return err
}

// Insert runs one INSERT and returns the new row's id.
func (tx *Tx) Insert(query string, args ...any) (ID, error) {
	result, err := tx.exec(query, args)
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	return ID(id), err
}

// Query implements [Querier], and sees the transaction's own writes.
func (tx *Tx) Query(query string, args ...any) (*sql.Rows, error) {
	stmt, err := tx.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Query(args...)
}

func (tx *Tx) exec(query string, args []any) (sql.Result, error) {
	stmt, err := tx.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.Exec(args...)
}

func (tx *Tx) statement(query string) (stmt *sql.Stmt, err error) {
	if stmt = tx.own[query]; stmt != nil {
		return stmt, nil
	}
	if shared := tx.shared.cached(query); shared != nil {
		stmt = tx.raw.Stmt(shared)
	} else if stmt, err = tx.raw.Prepare(query); err != nil {
		return nil, err
	}
	tx.own[query] = stmt
	return stmt, nil
}

// prepareNewQueries runs after the transaction, which held the only connection to prepare on.
func (tx *Tx) prepareNewQueries() {
	for query := range tx.own {
		_, _ = tx.shared.prepare(query) // on failure the next transaction prepares its own again
	}
}
