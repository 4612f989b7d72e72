package audit

import (
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/store"
)

// tree reads the Merkle tree's nodes. Each row of the log stores the hashes that its leaf completes:
// its own, then one for each level above.
type tree struct {
	db   store.Querier
	size int64
	rows map[int64][]byte
	// remember keeps the rows that were read, since proofs of nearby leaves share most of them.
	remember bool
}

func (t *tree) load(db store.Querier) (err error) {
	t.db, t.rows = db, map[int64][]byte{}
	t.size, err = store.Value[int64](db, `SELECT coalesce(max(position) + 1, 0) FROM audit`)
	return err
}

// ReadHashes implements tlog.HashReader.
func (t *tree) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		level, n := tlog.SplitStoredHashIndex(index)
		position := (n+1)<<level - 1
		row, ok := t.rows[position]
		if !ok {
			var err error
			if row, err = store.Value[[]byte](t.db, `SELECT hashes FROM audit WHERE position = ?`, position); err != nil {
				return nil, err
			}
			if t.remember {
				t.rows[position] = row
			}
		}
		if len(row) < (level+1)*tlog.HashSize {
			return nil, &Damage{Position: position, Problem: "is missing"}
		}
		copy(hashes[i][:], row[level*tlog.HashSize:])
	}
	return hashes, nil
}

// grow adds a leaf and returns the hashes to store with it.
func (t *tree) grow(leaf []byte) ([]byte, error) {
	hashes, err := tlog.StoredHashes(t.size, leaf, t)
	if err != nil {
		return nil, fmt.Errorf("extend the audit log: %w", err)
	}
	row := make([]byte, 0, len(hashes)*tlog.HashSize)
	for level, hash := range hashes {
		row = append(row, hash[:]...)
		if level > 0 {
			delete(t.rows, t.size-1<<(level-1)) // a left sibling is not needed to grow again
		}
	}
	t.rows[t.size] = row
	t.size++
	return row, nil
}

func (t *tree) head() (tlog.Tree, error) {
	root, err := tlog.TreeHash(t.size, t)
	return tlog.Tree{N: t.size, Hash: root}, err
}
