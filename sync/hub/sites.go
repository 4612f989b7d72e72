package hub

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Terms are what the hub's admins say of a site.
type Terms struct {
	Name   string   `json:"name" minLength:"1" maxLength:"200"`
	Groups []string `json:"groups" maxItems:"100" doc:"The groups of sites that it is in, which policies are published to"`
	Expect int      `json:"expect_minutes" minimum:"0" maximum:"1051200" doc:"How long it may be silent. 0 means an hour if it last came over a link, and a week if by file or never"`
}

// Site is all that the hub keeps of a site, but for its history.
type Site struct {
	ID string
	Terms
	Added time.Time
	// Left is the site's own doing, and Revoked the hub's.
	Left, Revoked bool
	// LockedOut is set from refusing its key until it is heard again.
	LockedOut bool
	// Key is pinned, in place of the Former ones. Secret is that of a token that has not been used.
	Key, Secret  string
	Former       []string
	TokenExpires time.Time
	// Branch is the one that the site last wrote to. Branched is set once it has several.
	Branch   int64
	Branched bool
	// Setbacks counts the times that its history has gone back, so that each has its own alerts.
	Setbacks int
	// Stamp is that of the newest upload, and Seen is when that arrived.
	Stamp   int64
	Seen    time.Time
	ByFile  bool
	Version string
}

// The silences that raise an alert, unless an admin says otherwise.
const (
	linkSilence = time.Hour
	fileSilence = 7 * 24 * time.Hour
)

func (s *Site) patience() time.Duration {
	switch {
	case s.Expect > 0:
		return time.Duration(s.Expect) * time.Minute
	case s.ByFile || s.Seen.IsZero():
		return fileSilence
	}
	return linkSilence
}

func (s *Site) quietSince() time.Time { return cmp.Or(s.Seen, s.Added) }

func (s *Site) silent(now time.Time) bool {
	return !s.Revoked && !s.Left && now.Sub(s.quietSince()) > s.patience()
}

func siteFields(s *Site) []any { return []any{store.JSON{To: s}} }

func oneSite(q store.Querier, query string, args ...any) (*Site, error) {
	s, err := store.One(q, siteFields, query, args...)
	if s == nil && err == nil {
		return nil, fault.NotFound("site")
	}
	return s, err
}

// FindSite returns the site with an id or a name.
func FindSite(q store.Querier, idOrName string) (*Site, error) {
	if !utf8.ValidString(idOrName) || strings.ContainsRune(idOrName, 0) { // which PostgreSQL takes for a fault
		return nil, fault.NotFound("site")
	}
	return oneSite(q, `SELECT state FROM sites WHERE id = ? OR name = ? ORDER BY id = ? DESC LIMIT 1`, idOrName, idOrName, idOrName)
}

// AllSites returns every site.
func AllSites(q store.Querier) ([]Site, error) {
	return store.All(q, siteFields, `SELECT state FROM sites`)
}

// LockSite returns a site that nobody else changes until the transaction ends.
func LockSite(tx *Tx, id string) (*Site, error) {
	return oneSite(tx, `UPDATE sites SET state = state WHERE id = ? RETURNING state`, id)
}

func (s *Site) save(tx *Tx) error {
	return tx.Exec(`INSERT INTO sites (id, name, state) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name, state = excluded.state`,
		s.ID, s.Name, store.JSON{To: s})
}
