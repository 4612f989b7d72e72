package standing

import (
	"crypto/rand"

	"deskhand/app/core/config"
	"deskhand/app/core/store"
)

// shelf keeps configuration in a plain table, since a private employee's must stay out of the dashboard's reach.
type shelf[T any] struct {
	*config.Set[T]
	table string
}

type shelved[T any] struct {
	value T
	salt  string
}

func (s *shelved[T]) fields() []any { return []any{store.JSON{To: &s.value}, &s.salt} }

func loadShelf[T any](base config.Base, table string, kind config.Kind[T]) (*shelf[T], error) {
	s := &shelf[T]{Set: config.Apart(base, kind), table: table}
	return s, store.Each(base.DB, (*shelved[T]).fields, func(row shelved[T]) error {
		s.Adopt(config.MetaOf(&row.value).ID, &row.value)
		return nil
	}, `SELECT value, salt FROM `+table)
}

// in returns a value as a transaction sees it, or nil. The copy in memory follows only once a change is committed.
func (s *shelf[T]) in(q store.Querier, id string) (*T, error) {
	row, err := store.One(q, (*shelved[T]).fields, `SELECT value, salt FROM `+s.table+` WHERE id = ?`, id)
	if row == nil {
		return nil, err
	}
	return &row.value, nil
}

// save applies an edit to the present value, which is nil for a new one.
func (s *shelf[T]) save(tx *store.Tx, present *T, edit config.Edit[T]) (*T, error) {
	value, err := edit.On(present)
	if err != nil {
		return nil, err
	}
	config.MetaOf(value).ID = edit.Key
	return value, s.Commit(config.Change[T]{Tx: tx, Actor: edit.Actor, Old: present, New: value}, func() (string, string, error) {
		salt, err := store.Value[string](tx, `INSERT INTO `+s.table+` VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?2 RETURNING salt`,
			edit.Key, store.JSON{To: value}, rand.Text())
		return edit.Key, salt, err
	})
}

// change edits a value if it is still there.
func (s *shelf[T]) change(tx *store.Tx, actor, id string, apply func(*T)) error {
	present, err := s.in(tx, id)
	if present != nil {
		_, err = s.save(tx, present, config.Edit[T]{Actor: actor, Key: id, Apply: func(value *T) error { apply(value); return nil }})
	}
	return err
}

// remove deletes a value if it is still there.
func (s *shelf[T]) remove(tx *store.Tx, actor, id string) error {
	present, err := s.in(tx, id)
	if present == nil {
		return err
	}
	return s.Commit(config.Change[T]{Tx: tx, Actor: actor, Old: present}, func() (string, string, error) {
		return id, "", tx.Exec(`DELETE FROM `+s.table+` WHERE id = ?`, id)
	})
}
