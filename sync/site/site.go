// Package site sends a site's audit log to its hub, and takes the hub's answers. Nothing else at the site ever waits for it.
package site

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
	"deskhand/app/core/vault"
	"deskhand/sync/bundle"
)

// noun names this feature in live events, in the audit log and to the vault.
const noun = "sync"

// Services are what the link stands on.
type Services struct {
	config.Base
	Access  access.Checker
	Egress  *egress.Guard
	Vault   *vault.Vault
	API     *api.API
	Version string
	Now     func() time.Time
}

// Section is something that travels beside the audit log. Any of its functions may be nil.
type Section struct {
	// Report gives what the hub should know. It must hold no task content, secret or private employee.
	Report func() (any, error)
	// Receive takes what the hub signed for this site. It may be late, or come twice.
	Receive func(jsontext.Value) error
	// Leave runs in the transaction in which the site parts from its hub.
	Leave func(tx *store.Tx, actor string) error
}

// Link is a site's end.
type Link struct {
	Services
	// Drop is nil without a drop folder. It is set before Run.
	Drop     *bundle.Drop
	sections map[string]Section
	wake     chan struct{}

	editing sync.Mutex
	state   atomic.Pointer[state]
	// talking keeps to one exchange at a time, so an answer is to the latest question.
	talking sync.Mutex
	batch   int64
	problem atomic.Pointer[string]
	// lockedOut is set while the hub refuses the site's key, or the site the hub's.
	lockedOut atomic.Bool
	check     selfCheck
}

// state is all that the site knows of its hub. It is stored sealed, in the database, so a backup holds it as it was.
type state struct {
	Way
	// Token has no Site while there is no hub, and no Secret once the hub has pinned the identity.
	bundle.Token
	Identity bundle.Identity
	Name     string
	Epoch    string
	Stamp    int64
	// Spent has a digest of each token that a hub has accepted, or that the site left under.
	Spent []string
	// Left is set from leaving the hub until that has acknowledged the log up to Last, which holds the leaving.
	Left bool
	Last int64

	// Acknowledged is where the next upload starts. Receipt is the one for the most entries, which are Receipted.
	Acknowledged, Receipted int64
	Receipt                 string
	Held                    map[string]string
	Diverged, Revoked       bool
	// Heard is by the site's clock, and Replied by the hub's.
	Heard, Replied time.Time

	// Drops is the log's size at each of the last files in the drop folder.
	Drops   []int64
	Dropped time.Time
}

// sending is also true of a site that has left, and still owes its hub the last entries.
func (s *state) sending() bool  { return s.Site != "" }
func (s *state) enrolled() bool { return s.sending() && !s.Left }

// cut gives how much of a log of some size is the hub's to have.
func (s *state) cut(size int64) int64 { return min(size, cmp.Or(s.Last, size)) }

// forget keeps only what outlives a hub.
func (s *state) forget() {
	*s = state{Epoch: s.Epoch, Stamp: s.Stamp, Spent: s.Spent, Receipt: s.Receipt}
}

func (s *state) spend() {
	if s.Secret != "" {
		s.Spent = append(slices.Clip(s.Spent), bundle.Digest([]byte(s.Secret)))
	}
}

// Register loads the link and adds its routes.
func Register(services Services) (*Link, error) {
	l := &Link{Services: services, wake: make(chan struct{}, 1), batch: bundle.MaxEntries}
	l.sections = map[string]Section{bundle.Names: {Report: l.names}, bundle.Usage: {Report: l.usage}}
	l.state.Store(&state{})
	l.problem.Store(new(""))
	l.registerRoutes()
	sealed, err := store.Value[[]byte](l.DB, `SELECT sealed FROM sync_state`)
	if sealed == nil {
		return l, err
	}
	plain, err := l.Vault.Unseal(noun, sealed)
	if err != nil {
		return nil, err
	}
	return l, json.Unmarshal([]byte(plain), l.state.Load())
}

// size is that of the log, as far as it is the hub's to have.
func (l *Link) size() (int64, error) {
	size, err := l.Log.Size()
	return l.state.Load().cut(size), err
}

// Carry adds a section. It is called while wiring.
func (l *Link) Carry(name string, section Section) { l.sections[name] = section }

// Receipt is the hub's receipt for the most entries of this log, or empty.
func (l *Link) Receipt() (string, error) { return l.state.Load().Receipt, nil }

// Wake has the link report soon.
func (l *Link) Wake() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// edit changes the state durably. change gets a copy whose maps and slices it must replace, not modify.
func (l *Link) edit(change func(*store.Tx, *state) error) (*state, error) {
	l.editing.Lock()
	defer l.editing.Unlock()
	next := *l.state.Load()
	err := l.DB.Transact(l.DB.App(), func(tx *store.Tx) error {
		if err := change(tx, &next); err != nil {
			return err
		}
		plain, err := json.Marshal(&next)
		if err != nil {
			return err
		}
		return tx.Exec(`REPLACE INTO sync_state (id, sealed) VALUES (1, ?)`, l.Vault.Seal(noun, string(plain)))
	})
	if err == nil {
		l.state.Store(&next)
	}
	return &next, err
}

// act is an edit by a member.
func (l *Link) act(actor, action string, change func(*store.Tx, *state) (detail string, _ error)) error {
	_, err := l.edit(func(tx *store.Tx, s *state) error {
		detail, err := change(tx, s)
		if err != nil {
			return err
		}
		tx.OnCommit(func() { l.Hub.Publish(live.Event{Kind: noun}) })
		return l.Log.Append(tx, audit.Entry{Actor: actor, Action: action, Subject: noun, Detail: detail})
	})
	l.Wake()
	return err
}
