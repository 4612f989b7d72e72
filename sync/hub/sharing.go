package hub

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"

	"deskhand/app/core/store"
)

// family is a site's branches, by id. An entry that several begin with is stored in one.
type family map[int64]*branch

// common counts the leaves that two lists begin with.
func common(a, b [][]byte) (n int) {
	for n < len(a) && n < len(b) && bytes.Equal(a[n], b[n]) {
		n++
	}
	return n
}

// share counts how many of a branch's next leaves an earlier branch holds, and how many a later one brought first.
func (b *branch) share(tx *Tx, next [][]byte) (inherited, adopted int, err error) {
	f := family{}
	err = store.Each(tx, branchFields, func(other branch) error { f[other.ID] = &other; return nil }, `SELECT state FROM branches WHERE site = ?`, b.Site)
	if f[b.ID] = b; err == nil {
		inherited, err = f.inherit(tx, b, next)
	}
	if err == nil {
		adopted, err = f.adopt(tx, b, next)
	}
	return inherited, adopted, err
}

// ancestry gives, for a branch and each that it descends from, how many entries the two have in common.
func (f family) ancestry(id int64) map[int64]int64 {
	shared := map[int64]int64{}
	for n := int64(math.MaxInt64); id != 0; id, n = f[id].Parent, min(n, f[id].Shared) {
		shared[id] = n
	}
	return shared
}

// inherit makes a branch that has not yet parted from its parent the child of whichever holds the most of it.
func (f family) inherit(q store.Querier, b *branch, next [][]byte) (most int, _ error) {
	if b.Parent == 0 || b.Shared < b.Frontier.Size {
		return 0, nil
	}
	ours := f.ancestry(b.ID)
	for _, id := range slices.Sorted(maps.Keys(f)) {
		theirs, agreed := f.ancestry(id), int64(0)
		for ancestor, n := range theirs {
			agreed = max(agreed, min(n, ours[ancestor]))
		}
		if _, descends := theirs[b.ID]; descends || agreed < b.Shared {
			continue
		}
		leaves, err := f[id].leaves(q, b.Shared, b.Shared+int64(len(next)))
		if err != nil {
			return 0, err
		}
		if same := common(leaves, next); same > most {
			b.Parent, most = id, same
		}
	}
	return most, nil
}

// adopt has a branch's children give up their own copies of its next leaves.
func (f family) adopt(tx *Tx, b *branch, next [][]byte) (most int, _ error) {
	for _, child := range f {
		if child.Parent != b.ID || child.Shared != b.Frontier.Size {
			continue
		}
		theirs, err := child.leaves(tx, child.Shared, child.Shared+int64(len(next)))
		if err != nil {
			return 0, err
		}
		same := common(theirs, next)
		child.Shared, most = child.Shared+int64(same), max(most, same)
		if err := cmp.Or(dropBelow(tx, child.ID, child.Shared), child.save(tx)); err != nil {
			return 0, err
		}
	}
	return most, nil
}
