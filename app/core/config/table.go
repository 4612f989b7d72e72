package config

import (
	"crypto/rand"

	"deskhand/app/core/store"
)

// Table keeps configuration by id in a plain table of (id, value, salt), out of the dashboard's reach.
type Table[T any] struct {
	*Set[T]
	table string
}

type tableRow[T any] struct {
	value T
	salt  string
}

func (s *tableRow[T]) fields() []any { return []any{store.JSON{To: &s.value}, &s.salt} }

// LoadTable reads a table's values.
func LoadTable[T any](base Base, table string, kind Kind[T]) (*Table[T], error) {
	s := &Table[T]{Set: Apart(base, kind), table: table}
	return s, store.Each(base.DB, (*tableRow[T]).fields, func(row tableRow[T]) error {
		s.Adopt(MetaOf(&row.value).ID, &row.value)
		return nil
	}, `SELECT value, salt FROM `+table)
}

// In returns a value as a transaction sees it, or nil. The copy in memory follows only once a change is committed.
func (s *Table[T]) In(q store.Querier, id string) (*T, error) {
	row, err := store.One(q, (*tableRow[T]).fields, `SELECT value, salt FROM `+s.table+` WHERE id = ?`, id)
	if row == nil {
		return nil, err
	}
	return &row.value, nil
}

// Put applies an edit to the present value, which is nil for a new one.
func (s *Table[T]) Put(tx *store.Tx, present *T, edit Edit[T]) (*T, error) {
	value, err := edit.On(present)
	if err != nil {
		return nil, err
	}
	MetaOf(value).ID = edit.Key
	return value, s.Commit(Change[T]{Tx: tx, Actor: edit.Actor, Old: present, New: value}, func() (string, string, error) {
		salt, err := store.Value[string](tx, `INSERT INTO `+s.table+` VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?2 RETURNING salt`,
			edit.Key, store.JSON{To: value}, rand.Text())
		return edit.Key, salt, err
	})
}

// Change edits a value if it is still there.
func (s *Table[T]) Change(tx *store.Tx, actor, id string, apply func(*T)) error {
	present, err := s.In(tx, id)
	if present != nil {
		_, err = s.Put(tx, present, Edit[T]{Actor: actor, Key: id, Apply: func(value *T) error { apply(value); return nil }})
	}
	return err
}

// Remove deletes a value if it is still there.
func (s *Table[T]) Remove(tx *store.Tx, actor, id string) error {
	present, err := s.In(tx, id)
	if present == nil {
		return err
	}
	return s.Commit(Change[T]{Tx: tx, Actor: actor, Old: present}, func() (string, string, error) {
		return id, "", tx.Exec(`DELETE FROM `+s.table+` WHERE id = ?`, id)
	})
}
