package hub

import (
	"cmp"

	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

const mostDoubted = 100

// doubt keeps a late upload under a replaced key, and takes all such once they reach a parked one whose root vouches for them.
func (d *delivery) doubt(u *upload) error {
	b := d.branch
	if count, err := store.Value[int](d.tx, `SELECT count(*) FROM doubted WHERE branch = ?`, b.ID); err != nil {
		return err
	} else if count >= mostDoubted {
		return errFormerKey
	}
	if err := d.tx.Exec(`INSERT INTO doubted (branch, start, stop, packed) VALUES (?, ?, ?, ?)
		ON CONFLICT (branch, start, stop) DO UPDATE SET packed = excluded.packed`, b.ID, u.From, u.End(), u.packed); err != nil {
		return err
	}
	end, err := store.Value[int64](d.tx, `SELECT coalesce(min(start), 0) FROM parked WHERE branch = ?`, b.ID)
	if err != nil {
		return err
	}
	run := &upload{Upload: &bundle.Upload{Origin: b.Origin, From: b.Frontier.Size}}
	for run.End() < end {
		next, err := d.continuing("doubted", run.End())
		if next == nil {
			return err
		}
		from, to := run.End()-next.From, min(end, next.End())-next.From
		run.Leaves, run.entries = append(run.Leaves, next.Leaves[from:to]...), append(run.entries, next.entries[from:to]...)
	}
	voucher, err := d.continuing("parked", end)
	if voucher == nil {
		return cmp.Or(err, errFormerKey)
	}
	tree := b.Frontier.grown(run.Leaves)
	if tree.grown(voucher.Leaves).root() != voucher.Root {
		return d.forgetDoubted()
	}
	run.Root = tree.root()
	return d.extend(run)
}

// continuing returns the upload in a table that leads furthest on from a size, or nil.
func (d *delivery) continuing(table string, size int64) (*upload, error) {
	packed, err := store.Value[[]byte](d.tx, `SELECT packed FROM `+table+` WHERE branch = ? AND start <= ? AND stop > ? ORDER BY stop DESC LIMIT 1`, d.branch.ID, size, size)
	if packed == nil {
		return nil, err
	}
	return unpackUpload(packed)
}

func (d *delivery) forgetDoubted() error {
	return d.tx.Exec(`DELETE FROM doubted WHERE branch = ?`, d.branch.ID)
}
