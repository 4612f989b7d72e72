// Package audit keeps the site's history as an RFC 6962 Merkle log with signed checkpoints.
//
// An entry is appended in the transaction of the change that it records. It holds who, what, when,
// ids and salted digests, never content, so content can be erased and the log still verifies.
package audit

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"sync"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/store"
)

// System is the actor of what no person or employee did.
const System = "system"

// Entry is one leaf of the log. Its JSON is the leaf's bytes.
type Entry struct {
	Position int64     `json:"position" doc:"Place in the log, from 0"`
	At       time.Time `json:"at"`
	Actor    string    `json:"actor" doc:"A member's or an employee's id, or system"`
	Action   string    `json:"action"`
	Subject  string    `json:"subject" doc:"Kind and id, such as task/12"`
	Detail   string    `json:"detail,omitempty" doc:"Ids, field names and fixed words"`
	Digest   string    `json:"digest,omitempty" doc:"Salted digest of the content"`
}

// Digest commits to content without revealing it to anyone who lacks the salt.
func Digest(salt string, content []byte) string {
	mac := hmac.New(sha256.New, []byte(salt))
	mac.Write(content)
	return hex.EncodeToString(mac.Sum(nil))
}

// Log appends entries and signs checkpoints.
type Log struct {
	db     *store.Store
	now    func() time.Time
	keys   Keys
	signer note.Signer
	grown  chan struct{}

	sealing sync.Mutex
	saved   tlog.Tree
}

// Append adds an entry, giving it its position and time.
func (l *Log) Append(tx *store.Tx, e Entry) error {
	tree := store.Scratch[tree](tx)
	if tree.rows == nil {
		if err := tree.load(tx); err != nil {
			return err
		}
		tx.OnCommit(l.signalGrowth)
	}
	e.Position, e.At = tree.size, l.now().UTC().Truncate(time.Millisecond)
	if e.Actor == "" {
		e.Actor = System
	}
	leaf, err := json.Marshal(e)
	if err != nil {
		return err
	}
	hashes, err := tree.grow(leaf)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO audit (position, leaf, hashes, task) VALUES (?, ?, ?, ?)`, e.Position, string(leaf), hashes, taskOf(e.Subject))
}

func (l *Log) signalGrowth() {
	select {
	case l.grown <- struct{}{}:
	default:
	}
}

// Page returns the entries before a position, newest first.
func (l *Log) Page(before store.ID, limit int) ([]Entry, error) {
	return store.All(l.db, func(e *Entry) []any { return []any{store.JSON{To: e}} },
		`SELECT leaf FROM audit WHERE position < ? ORDER BY position DESC LIMIT ?`, before.Below(), limit)
}
