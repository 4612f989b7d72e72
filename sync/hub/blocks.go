package hub

import (
	"bytes"
	"time"

	"deskhand/app/core/store"
)

// A block is neighbouring leaves in one row, a line each. A row and an index entry for every leaf would be most of the cost of taking it.
const (
	blockSize = 32
	// blockTime bounds how far apart a block's entries are, so that a search by time knows where to start.
	blockTime = time.Hour
)

// block says where one is. latest is the time of its newest entry.
type block struct{ branch, low, high, latest int64 }

func blockFields(b *block) []any { return []any{&b.branch, &b.low, &b.high, &b.latest} }

var newline = []byte("\n")

// keepBlocks stores an upload's leaves from an index on.
func (u *upload) keepBlocks(tx *Tx, branch int64, start int) error {
	const width = 6
	var values []any
	for end := start; start < len(u.entries); start = end {
		earliest := u.entries[start].At.UnixMilli()
		latest := earliest
		for ; end < min(len(u.entries), start+blockSize); end++ {
			at := u.entries[end].At.UnixMilli()
			if max(latest, at)-min(earliest, at) > blockTime.Milliseconds() {
				break
			}
			earliest, latest = min(earliest, at), max(latest, at)
		}
		values = append(values, branch, u.From+int64(start), u.From+int64(end-1), earliest, latest, string(bytes.Join(u.Leaves[start:end], newline)))
	}
	return tx.insertAll("blocks", width, values, "")
}

// ownLeaves returns those that are stored under a branch, from one position up to another.
func ownLeaves(q store.Querier, branch, from, to int64) (leaves [][]byte, err error) {
	type row struct {
		low  int64
		text []byte
	}
	err = store.Each(q, func(r *row) []any { return []any{&r.low, &r.text} }, func(r row) error {
		all := bytes.Split(r.text, newline)
		leaves = append(leaves, all[max(0, from-r.low):min(int64(len(all)), to-r.low)]...)
		return nil
	}, `SELECT low, leaves FROM blocks WHERE branch = ? AND low > ? AND low < ? AND high >= ? ORDER BY low`, branch, from-blockSize, to, from)
	return leaves, err
}

// dropBelow removes a branch's own copy of the leaves before a position, which its parent now holds.
func dropBelow(tx *Tx, branch, position int64) error {
	if err := tx.Exec(`DELETE FROM blocks WHERE branch = ? AND high < ?`, branch, position); err != nil {
		return err
	}
	high, err := store.Value[int64](tx, `SELECT high FROM blocks WHERE branch = ? AND low < ?`, branch, position)
	if err != nil || high == 0 {
		return err
	}
	rest, err := ownLeaves(tx, branch, position, high+1)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE blocks SET low = ?, leaves = ? WHERE branch = ? AND low < ?`, position, string(bytes.Join(rest, newline)), branch, position)
}
