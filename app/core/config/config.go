// Package config gives a PocketBase collection a Go type, one validation, an audit trail and a copy in memory.
//
// The rules sit in record hooks, so an edit in the dashboard and a call of the API obey the same code.
package config

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/audit"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// OnlyID is the id of the record in a collection that holds exactly one.
const OnlyID = "onlyrecord00000"

// Meta is embedded in every configuration type.
type Meta struct {
	ID      string `json:"id" readOnly:"true"`
	Version string `json:"version" readOnly:"true" doc:"Send it as If-Match to refuse an edit when somebody else was first"`
}

// Change is one edit, inside its transaction. Old is nil for a creation and New for a deletion.
type Change[T any] struct {
	Tx       *store.Tx
	Actor    string
	Old, New *T
	// ByKey is set when the actor is not there in person, and an API key speaks for them.
	ByKey bool
	// Record is nil for a value that is kept outside a collection.
	Record *core.Record
}

// Kind describes one type of configuration. T's JSON names are the collection's field names,
// and its struct tags are validated as they are in the API.
type Kind[T any] struct {
	Collection string
	// Noun names the kind in the audit log and in messages.
	Noun string
	// KeyField is the unique field that people address a value by. Without one, the collection holds a single record.
	KeyField string
	// Renames lets a value's key change. Otherwise it is fixed, since scripts and other values name it.
	Renames bool
	// Defaults fills what was left out and tidies what was typed.
	Defaults func(*T)
	// Check refuses an edit or a deletion.
	Check func(Change[T]) error
	// Summary gives the audit log the parts of a value that are not content.
	Summary func(*T) string
	// Difference takes Summary's place for an edit, where a value can be far larger than a change to it.
	Difference func(before, after *T) string
	// Audience narrows who hears that a value changed. Without it, or for nil, every member does.
	Audience func(*T) []string
	// Export gives the fields that a site reports to its hub. Without it, or for nil, nothing is reported.
	Export func(*T) portable.Item
}

// Base is what configuration is stored and audited with.
type Base struct {
	DB  *store.Store
	Log *audit.Log
	Hub *live.Hub
	// Kinds are those that travel between a site and its hub.
	Kinds *portable.Kinds
}

// Set holds every value of a kind. Its values are shared: callers do not modify them.
type Set[T any] struct {
	Kind[T]
	base      Base
	vetters   []func(Change[T]) error
	followers []func(Change[T]) error
	edits     atomic.Int64

	mu    sync.RWMutex
	byID  map[string]cached[T]
	byKey map[string]*T
}

// cached remembers which edit it shows, since commits report back in any order. A deletion keeps a nil value.
type cached[T any] struct {
	value *T
	key   string
	edit  int64
}

// Apart returns an empty set whose values its owner stores, with [Set.Adopt] and [Set.Commit], out of the dashboard's reach.
func Apart[T any](base Base, kind Kind[T]) *Set[T] {
	s := &Set[T]{Kind: kind, base: base, byID: map[string]cached[T]{}, byKey: map[string]*T{}}
	if kind.Check != nil {
		s.Vet(kind.Check)
	}
	return s
}

// Bind loads a collection and holds its records to the kind's rules from now on.
func Bind[T any](base Base, kind Kind[T]) (*Set[T], error) {
	s := Apart(base, kind)
	records, err := base.DB.App().FindAllRecords(kind.Collection)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		value, err := s.decode(record)
		if err != nil {
			return nil, err
		}
		s.remember(record.Id, cached[T]{value: value, key: s.keyOfRecord(record)})
	}
	s.bindHooks(base.DB.App())
	if kind.Export != nil {
		base.Kinds.Report(kind.Collection, s.export)
	}
	return s, nil
}

func (s *Set[T]) export() portable.Items {
	items := portable.Items{}
	for _, value := range s.All() {
		if item := s.Export(value); item != nil && s.KeyField == "" {
			items[""] = item
		} else if item != nil {
			items[s.KeyOf(value)] = item
		}
	}
	return items
}

// Keys turns ids into keys. It drops those that it does not know.
func (s *Set[T]) Keys(ids ...string) (keys []string) {
	for _, id := range ids {
		if value := s.ByID(id); value != nil {
			keys = append(keys, s.KeyOf(value))
		}
	}
	return keys
}

// Exporting is an Export of the fields that it names, as they are.
func Exporting[T any](fields ...string) func(*T) portable.Item {
	return func(value *T) portable.Item { return portable.Pick(value, fields...) }
}

// Vet lets fn refuse any change before it is written, after the kind's own check. It is called while wiring.
func (s *Set[T]) Vet(fn func(Change[T]) error) { s.vetters = append(s.vetters, fn) }

// Follow runs fn inside the transaction of every change. It is called while wiring.
func (s *Set[T]) Follow(fn func(Change[T]) error) { s.followers = append(s.followers, fn) }

// ByID returns a value, or nil.
func (s *Set[T]) ByID(id string) *T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byID[id].value
}

// ByKey returns a value, or nil.
func (s *Set[T]) ByKey(key string) *T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byKey[key]
}

// Find returns the value with this key or this id, or nil.
func (s *Set[T]) Find(keyOrID string) *T { return cmp.Or(s.ByID(keyOrID), s.ByKey(keyOrID)) }

// IDs turns the keys in a list into ids, and drops repeats. It leaves what it does not know, for a check to refuse.
func (s *Set[T]) IDs(keysOrIDs []string) (ids []string) {
	seen := make(map[string]bool, len(keysOrIDs))
	for _, id := range keysOrIDs {
		if value := s.Find(id); value != nil {
			id = MetaOf(value).ID
		}
		if !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	return ids
}

// Only returns the value of a single-record collection.
func (s *Set[T]) Only() *T { return s.ByID(OnlyID) }

// All returns every value, in the order of their keys.
func (s *Set[T]) All() []*T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	all := make([]*T, 0, len(s.byKey))
	for _, key := range slices.Sorted(maps.Keys(s.byKey)) {
		all = append(all, s.byKey[key])
	}
	return all
}

// Where returns the values that match, in no order.
func (s *Set[T]) Where(matches func(*T) bool) (found []*T) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, value := range s.byKey {
		if matches(value) {
			found = append(found, value)
		}
	}
	return found
}

// KeyOf returns the key of one of the set's values.
func (s *Set[T]) KeyOf(value *T) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byID[MetaOf(value).ID].key
}

func (s *Set[T]) keyOfRecord(record *core.Record) string {
	return record.GetString(cmp.Or(s.KeyField, core.FieldNameId))
}

func (s *Set[T]) remember(id string, next cached[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.byID[id]
	if last.edit > next.edit {
		return
	}
	if s.byKey[last.key] == last.value {
		delete(s.byKey, last.key)
	}
	s.byID[id] = next
	if next.value != nil {
		s.byKey[next.key] = next.value
	}
}
