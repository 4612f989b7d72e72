package audit

import (
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/store"
)

// Stream is one history that only ever grows.
type Stream struct {
	ID string
	// Site names where it happened, for people. SiteID outlives a renaming.
	Site, SiteID string
	// Start is the first position that no other stream holds, and Size is one past the last.
	Start, Size int64
	// Names turns the ids of members, teams and teams' employees into words.
	Names func() (map[string]string, error)
}

// Source is where entries are exported from: a site's own log, or all that a hub holds.
type Source interface {
	Streams() ([]Stream, error)
	// Leaves returns the exact bytes of the entries from one position up to, and without, another.
	Leaves(stream string, from, to int64) ([][]byte, error)
}

// Origin names this log in its checkpoints.
func (l *Log) Origin() string { return l.signer.Name() }

// Size counts the committed entries.
func (l *Log) Size() (int64, error) {
	var t tree
	err := t.load(l.db)
	return t.size, err
}

// Root is the log's root when it had n entries.
func (l *Log) Root(n int64) (tlog.Hash, error) { return tlog.TreeHash(n, &tree{db: l.db}) }

// Leaves returns the exact bytes of the entries from one position up to, and without, another.
func (l *Log) Leaves(from, to int64) ([][]byte, error) {
	return store.All(l.db, store.Column[[]byte], `SELECT leaf FROM audit WHERE position >= ? AND position < ? ORDER BY position`, from, to)
}
