// Package revision keeps things that a team drafts and somebody approves before they are used, such as calculators.
//
// An item has a latest version, which people edit, and at most one that serves. An approved version never changes.
package revision

import (
	"cmp"
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// State is that of an item's latest version.
type State string

// The states. While the latest version is a draft, an earlier one may serve.
const (
	Draft    State = "draft"
	Approved State = "approved"
	Retired  State = "retired"
)

// Hub is the approver of what a hub publishes.
const Hub = "hub"

// Kind describes one type of content. Its functions know nothing of a site, since a hub runs them too.
type Kind[T any] struct {
	// Noun is singular, as in message_template. It names the kind in the audit log, in live events and in messages.
	Noun string
	// FourEyes keeps whoever edited a draft from approving it.
	FourEyes bool
	// EditSuspends stops the approved version at the first edit. Otherwise it serves until the next is approved.
	EditSuspends bool
	// Defaults fills what was left out and tidies what was typed. T's struct tags are validated after it.
	Defaults func(*T)
	// Check refuses content that cannot even be a draft.
	Check func(*T) error
	// Ready refuses content that cannot be approved yet.
	Ready func(*T) error
	// Export gives the fields that a site reports to its hub. It is needed for [Kind.Policy] and [Shelf.Share].
	Export func(*T) portable.Item
}

func (k Kind[T]) word() string { return strings.ReplaceAll(k.Noun, "_", " ") }

// Vet tidies content, and refuses what cannot be saved.
func (k Kind[T]) Vet(content *T) error {
	if k.Defaults != nil {
		k.Defaults(content)
	}
	if err := config.Validate(content); err != nil || k.Check == nil {
		return err
	}
	return k.Check(content)
}

func (k Kind[T]) ready(content *T) error {
	if k.Ready == nil {
		return nil
	}
	return k.Ready(content)
}

// Mark says which version something is, and whose.
type Mark struct {
	Number     int       `json:"number"`
	Digest     string    `json:"digest" doc:"Names exactly this content. Send it with an approval"`
	Editors    []string  `json:"editors" doc:"Ids of all who edited this version"`
	EditedAt   time.Time `json:"edited_at"`
	ApprovedBy string    `json:"approved_by,omitempty" doc:"A member's id, or hub"`
	ApprovedAt time.Time `json:"approved_at,omitzero"`
}

// Version is content with its mark.
type Version[T any] struct {
	Mark
	Content T `json:"content"`
}

// Item is one named thing. Items are shared: callers do not modify them.
type Item[T any] struct {
	ID, Name string
	// Team is the id of the team that looks after it. With none, the admins do.
	Team    string
	FromHub bool
	State   State
	Latest  Version[T]
	// Serving is the version to use, or nil.
	Serving *Version[T]
	Salt    string
}

// Services are what a shelf stands on.
type Services struct {
	config.Base
	Directory *people.Directory
	Now       func() time.Time
}

// Shelf holds every item of a kind. Every member can see them.
type Shelf[T any] struct {
	Kind[T]
	services Services

	mu       sync.RWMutex
	own, hub map[string]*Item[T]
}

// Change is one act on an item, inside its transaction. Old is nil for a creation and New for a deletion.
type Change[T any] struct {
	Tx       *store.Tx
	Actor    string
	Old, New *Item[T]
}

// Open loads a kind's items. The caller registers [Shelf.Content].
func Open[T any](services Services, kind Kind[T]) (*Shelf[T], error) {
	s := &Shelf[T]{Kind: kind, services: services, own: map[string]*Item[T]{}, hub: map[string]*Item[T]{}}
	items, err := s.stored(services.DB, `TRUE`)
	for _, item := range items {
		s.remember(item, item)
	}
	return s, err
}

// Find returns the item of a name, or nil. The hub's stands in front of the site's own.
func (s *Shelf[T]) Find(name string) *Item[T] {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return cmp.Or(s.hub[name], s.own[name])
}

// All returns the items in the order of their names.
func (s *Shelf[T]) All() []*Item[T] {
	s.mu.RLock()
	defer s.mu.RUnlock()
	all := maps.Clone(s.own)
	maps.Copy(all, s.hub)
	return slices.SortedFunc(maps.Values(all), func(a, b *Item[T]) int { return strings.Compare(a.Name, b.Name) })
}

// InUse is All for the items that have a version which serves.
func (s *Shelf[T]) InUse() []*Item[T] {
	return slices.DeleteFunc(s.All(), func(item *Item[T]) bool { return item.Serving == nil })
}

// AnyInUse reports whether InUse has anything.
func (s *Shelf[T]) AnyInUse() bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, item := range s.own {
		if item.Serving != nil {
			return true
		}
	}
	return len(s.hub) > 0
}

// Get is Find with a refusal in place of nil.
func (s *Shelf[T]) Get(name string) (*Item[T], error) {
	if item := s.Find(name); item != nil {
		return item, nil
	}
	return nil, fault.NotFound(s.word())
}

// Versions returns an item's approved versions below a number, newest first.
func (s *Shelf[T]) Versions(item *Item[T], below store.ID, limit int) ([]Version[T], error) {
	return decoded[Version[T]](s.services.DB, `SELECT value FROM revisions WHERE item = ? AND number < ? ORDER BY number DESC LIMIT ?`, item.ID, below.Below(), limit)
}

func decoded[V any](q store.Querier, query string, args ...any) (values []V, _ error) {
	err := store.Each(q, store.Column[[]byte], func(data []byte) error {
		values = append(values, *new(V))
		return json.Unmarshal(data, &values[len(values)-1])
	}, query, args...)
	return values, err
}

func (s *Shelf[T]) stored(q store.Querier, where string, args ...any) ([]*Item[T], error) {
	return decoded[*Item[T]](q, `SELECT value FROM revised WHERE kind = ? AND `+where+` ORDER BY from_hub DESC, name`, append([]any{s.Noun}, args...)...)
}

// withdrawn reports a hub's item that is kept only so that its versions count on if it comes back.
func (item *Item[T]) withdrawn() bool { return item.FromHub && item.Serving == nil }

// remember takes a nil item for a deletion. known never is.
func (s *Shelf[T]) remember(item, known *Item[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	items := s.own
	if known.FromHub {
		items = s.hub
	}
	if items[known.Name] = item; item == nil || item.withdrawn() {
		delete(items, known.Name)
	}
}

// commit stores, audits and announces a change.
func (s *Shelf[T]) commit(c Change[T], action string) (err error) {
	known := cmp.Or(c.New, c.Old)
	if c.New == nil {
		err = cmp.Or(c.Tx.Exec(`DELETE FROM revised WHERE id = ?`, known.ID), c.Tx.Exec(`DELETE FROM revisions WHERE item = ?`, known.ID))
	} else {
		err = c.Tx.Exec(`REPLACE INTO revised (id, kind, name, from_hub, value) VALUES (?, ?, ?, ?, ?)`, known.ID, s.Noun, known.Name, known.FromHub, string(portable.Encode(known)))
	}
	if err == nil && action == string(Approved) {
		err = c.Tx.Exec(`INSERT INTO revisions (item, number, value) VALUES (?, ?, ?)`, known.ID, known.Latest.Number, string(portable.Encode(known.Latest)))
	}
	if err != nil {
		return err
	}
	c.Tx.OnCommit(func() {
		s.remember(c.New, known)
		s.services.Hub.Publish(live.Event{Kind: s.Noun})
	})
	return s.services.Log.Append(c.Tx, audit.Entry{
		Actor: c.Actor, Action: s.Noun + "." + action, Subject: s.Noun + "/" + known.ID, Digest: known.Latest.Digest, Detail: known.detail(),
	})
}
