// Package hub gathers sites' audit logs, and proves to each what it holds.
//
// A [Hub] keeps nothing in memory, so any number of processes can take bundles into one PostgreSQL.
// One of them also has a [Console], which is what people use.
package hub

import (
	"cmp"
	"crypto/cipher"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// Exchange is a section's handling at the hub. Any of its functions may be nil.
type Exchange struct {
	// Take is told, under the site's lock, that the site has sent new content. before is nil the first time.
	Take func(tx *Tx, site *Site, before, after jsontext.Value) error
	// Give returns what to send the site, or nil for nothing. Whoever reads a file may have lost what they last reported.
	Give func(q store.Querier, site *Site, byFile bool) (jsontext.Value, error)
	// Moved is told, under the site's lock, that its groups have changed.
	Moved func(tx *Tx, site *Site) error
}

// Hub takes bundles and answers them.
type Hub struct {
	*Store
	Now       func() time.Time
	wrap      cipher.AEAD
	exchanges map[string]Exchange
	// turns bounds the frames that are unpacked at once, for when a thousand sites come back with a backlog.
	turns *semaphore.Weighted
}

const framesAtOnce = 16

const (
	identityName    = "deskhand-hub"
	identityPurpose = "hub identity"
)

// ErrNoIdentity means that the database has never held a hub.
var ErrNoIdentity = errors.New("the database holds no hub")

// Open returns the hub in a store. Its signing key is kept there, sealed by wrap, so a rotation reaches every process.
// With found set, a store that has no hub gets one.
func Open(s *Store, wrap cipher.AEAD, found bool, now func() time.Time) (*Hub, error) {
	h := &Hub{Store: s, Now: now, wrap: wrap, turns: semaphore.NewWeighted(framesAtOnce), exchanges: map[string]Exchange{bundle.Names: {Take: takeNames}, bundle.Usage: {}}}
	_, err := h.identity(s)
	if errors.Is(err, ErrNoIdentity) && found {
		err = s.Transact(func(tx *Tx) error { return h.succeed(tx, bundle.Identity{}) })
	}
	return h, err
}

// Exchange handles a section. It is called while wiring.
func (h *Hub) Exchange(section string, e Exchange) { h.exchanges[section] = e }

// moved tells the exchanges if a site is no longer in the groups that it was in.
func (h *Hub) moved(tx *Tx, s *Site, before []string) (err error) {
	for _, exchange := range h.exchanges {
		if err == nil && exchange.Moved != nil && !slices.Equal(before, s.Groups) {
			err = exchange.Moved(tx, s)
		}
	}
	return err
}

func (h *Hub) identity(q store.Querier) (id bundle.Identity, err error) {
	sealed, err := store.Value[[]byte](q, `SELECT sealed FROM identity`)
	if err != nil || sealed == nil {
		return id, cmp.Or(err, ErrNoIdentity)
	}
	plain, err := h.wrap.Open(nil, nil, sealed, []byte(identityPurpose))
	if err != nil {
		return id, errors.New("keys/hub.key does not open this database's hub; copy the file from the home that made it")
	}
	err = json.Unmarshal(plain, &id)
	return id, err
}

// succeed stores the identity that follows one.
func (h *Hub) succeed(tx *Tx, last bundle.Identity) error {
	next, err := last.Rotated(identityName)
	if err != nil {
		return err
	}
	plain, err := json.Marshal(next)
	if err != nil {
		return err
	}
	sealed := h.wrap.Seal(nil, nil, plain, []byte(identityPurpose)) //nolint:gosec // this AEAD makes its own random nonce
	return tx.Exec(`INSERT INTO identity (id, sealed) VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET sealed = excluded.sealed`, sealed)
}

func (h *Hub) rotate(tx *Tx) error {
	if err := tx.Exec(`UPDATE identity SET sealed = sealed`); err != nil { // which locks it
		return err
	}
	last, err := h.identity(tx)
	if err != nil {
		return err
	}
	return h.succeed(tx, last)
}
