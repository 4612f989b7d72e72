package config

import (
	"cmp"
	"database/sql"
	"errors"
	"net/http"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Edit is one person's change to one value.
type Edit[T any] struct {
	Actor string
	// ByKey is handed to the checks as [Change.ByKey].
	ByKey bool
	// Key is empty for a single-record collection.
	Key string
	// Create makes the value if there is none yet.
	Create bool
	// IfMatch is the version that the person saw; empty for any.
	IfMatch string
	// Apply changes the value, which is new when its ID is empty.
	Apply func(*T) error
	// Record sets fields that T does not carry, such as a password.
	Record func(*core.Record)
}

// On applies the edit to a copy of the present value, or to a new one when present is nil.
func (e Edit[T]) On(present *T) (*T, error) {
	value := new(T)
	if present != nil {
		if err := Merge(value, encode(present)); err != nil {
			return nil, err
		}
	}
	meta := *MetaOf(value)
	if seen := strings.Trim(e.IfMatch, `"`); seen != "" && (present == nil || seen != "*" && seen != meta.Version) {
		return nil, fault.New(http.StatusPreconditionFailed, "Somebody changed this after you loaded it. Load it again.")
	}
	err := e.Apply(value)
	*MetaOf(value) = meta
	return value, err
}

// Save makes an edit in a transaction of its own.
func (s *Set[T]) Save(edit Edit[T]) (saved *T, err error) {
	err = s.base.DB.Transact(s.base.DB.App(), func(tx *store.Tx) error {
		saved, err = s.SaveIn(tx, edit)
		return err
	})
	return saved, err
}

// SaveIn makes an edit as part of another change.
func (s *Set[T]) SaveIn(tx *store.Tx, edit Edit[T]) (*T, error) {
	record, err := s.find(tx, edit.Key)
	var present *T
	if err == nil {
		present, err = s.decode(record)
	} else if edit.Create && fault.Public(err) != nil {
		record, err = s.blank(tx)
	}
	if err != nil {
		return nil, err
	}
	value, err := edit.On(present)
	if err != nil {
		return nil, err
	}
	fill(record, value)
	if s.KeyField != "" {
		record.Set(s.KeyField, edit.Key)
	}
	if edit.Record != nil {
		edit.Record(record)
	}
	SetActor(record, edit.Actor)
	record.SetRaw(byKeyKey, edit.ByKey)
	if err := tx.App.Save(record); err != nil {
		return nil, fault.FromValidation(err)
	}
	return s.decode(record)
}

// Delete removes a value.
func (s *Set[T]) Delete(actor, key string) error {
	return s.base.DB.Transact(s.base.DB.App(), func(tx *store.Tx) error {
		record, err := s.find(tx, key)
		if err != nil {
			return err
		}
		SetActor(record, actor)
		return tx.App.Delete(record)
	})
}

func (s *Set[T]) find(tx *store.Tx, key string) (*core.Record, error) {
	if s.KeyField == "" {
		key = OnlyID
	}
	record, err := tx.App.FindFirstRecordByData(s.Collection, cmp.Or(s.KeyField, core.FieldNameId), key)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fault.NotFound(strings.ReplaceAll(s.Noun, "_", " "))
	}
	return record, err
}

func (s *Set[T]) blank(tx *store.Tx) (*core.Record, error) {
	collection, err := tx.App.FindCachedCollectionByNameOrId(s.Collection)
	if err != nil {
		return nil, err
	}
	return core.NewRecord(collection), nil
}
