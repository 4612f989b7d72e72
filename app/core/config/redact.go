package config

import (
	"crypto/rand"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
)

// Redact takes personal data out of a record, past the rules that would keep a field fixed, and gives it a new salt.
// redact changes only free text and the key, and returns the key.
func (s *Set[T]) Redact(tx *store.Tx, actor, id string, redact func(*T) string) error {
	record, err := tx.App.FindRecordById(s.Collection, id)
	if err != nil {
		return err
	}
	value, err := s.decode(record)
	if err != nil {
		return err
	}
	key := redact(value)
	fill(record, value)
	record.Set("salt", strings.ToLower(rand.Text()))
	if err := tx.App.UnsafeWithoutHooks().SaveNoValidate(record); err != nil {
		return err
	}
	return s.Redacted(tx, actor, key, value)
}

// Redacted audits a redaction that is stored, and has it take effect.
func (s *Set[T]) Redacted(tx *store.Tx, actor, key string, value *T) error {
	id := MetaOf(value).ID
	s.complete(value, id)
	s.publish(tx, key, value, value)
	return s.base.Log.Append(tx, audit.Entry{Actor: actor, Action: s.Noun + ".erased", Subject: s.Noun + "/" + id})
}
