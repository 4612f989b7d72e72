package hub

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/store"
)

// branch is one epoch of a site's history. Its entries are only ever added to.
type branch struct {
	ID                  int64
	Site, Epoch, Origin string
	Begun               time.Time
	// Parent holds the first Shared entries, which are the same in both.
	Parent, Shared int64
	Frontier       frontier
	// Total is how many entries the site last said that it has, and Wanted is the highest position that an upload began at.
	Total, Wanted int64
	// Diverged is set while the site's log does not extend this one, and Heard once it has been the site's present one.
	Diverged, Heard bool
}

// frontier is the roots of the whole subtrees that make up a Merkle tree, largest first. It is all that growing the tree takes.
type frontier struct {
	Size  int64
	Roots []tlog.Hash
}

func (f frontier) grown(leaves [][]byte) frontier {
	f.Roots = slices.Clone(f.Roots)
	for _, leaf := range leaves {
		hash := tlog.RecordHash(leaf)
		for n := f.Size; n&1 == 1; n >>= 1 {
			hash, f.Roots = tlog.NodeHash(f.Roots[len(f.Roots)-1], hash), f.Roots[:len(f.Roots)-1]
		}
		f.Size, f.Roots = f.Size+1, append(f.Roots, hash)
	}
	return f
}

func (f frontier) root() tlog.Hash {
	if f.Size == 0 {
		empty, _ := tlog.TreeHash(0, nil) // reads nothing
		return empty
	}
	hash := f.Roots[len(f.Roots)-1]
	for _, left := range slices.Backward(f.Roots[:len(f.Roots)-1]) {
		hash = tlog.NodeHash(left, hash)
	}
	return hash
}

// newID is unique without a sequence, which the two databases spell differently. Later ones are higher.
func newID(now time.Time) int64 {
	var random [4]byte
	_, _ = rand.Read(random[:]) // never fails
	return now.UnixMilli()<<20 | int64(binary.BigEndian.Uint32(random[:])>>12)
}

func branchFields(b *branch) []any { return []any{store.JSON{To: b}} }

func branchByID(q store.Querier, id int64) (*branch, error) {
	b, err := store.One(q, branchFields, `SELECT state FROM branches WHERE id = ?`, id)
	if b == nil && err == nil {
		return nil, fmt.Errorf("the branch %d is missing", id)
	}
	return b, err
}

func branchOf(q store.Querier, site, epoch string) (*branch, error) {
	return store.One(q, branchFields, `SELECT state FROM branches WHERE site = ? AND epoch = ?`, site, epoch)
}

func (b *branch) save(tx *Tx) error {
	return tx.Exec(`INSERT INTO branches (id, site, epoch, state) VALUES (?, ?, ?, ?) ON CONFLICT (site, epoch) DO UPDATE SET state = excluded.state`,
		b.ID, b.Site, b.Epoch, store.JSON{To: b})
}

// leaves returns those that the branch has, from one position up to another.
func (b *branch) leaves(q store.Querier, from, to int64) (shared [][]byte, err error) {
	if from >= to {
		return nil, nil
	}
	if from < b.Shared {
		parent, err := branchByID(q, b.Parent)
		if err == nil {
			shared, err = parent.leaves(q, from, min(to, b.Shared))
		}
		if err != nil {
			return nil, err
		}
	}
	own, err := ownLeaves(q, b.ID, from, to)
	return append(shared, own...), err
}
