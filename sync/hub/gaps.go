package hub

import (
	"cmp"
	"fmt"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// mostParked bounds what a site can have the hub keep ahead of a gap.
const mostParked = 2000

// park keeps an upload that came ahead of its turn.
func (d *delivery) park(u *upload) error {
	d.branch.Wanted = max(d.branch.Wanted, u.From)
	parked, err := store.Value[int](d.tx, `SELECT count(*) FROM parked WHERE branch = ?`, d.branch.ID)
	switch {
	case err != nil || len(u.Leaves) == 0:
		return err
	case parked >= mostParked:
		return fault.Conflict("Too much of %s waits behind a gap. Export from position %d first.", d.site.Name, d.branch.Frontier.Size)
	}
	return d.tx.Exec(`INSERT INTO parked (branch, start, stop, packed) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, d.branch.ID, u.From, u.End(), u.packed)
}

// closeGap takes the parked uploads whose turn has come, and keeps the alert true.
func (d *delivery) closeGap() error {
	b := d.branch
	for b.Wanted > 0 {
		packed, err := store.Value[[]byte](d.tx, `DELETE FROM parked WHERE (branch, start, stop) IN (
			SELECT branch, start, stop FROM parked WHERE branch = ? AND start <= ? ORDER BY start LIMIT 1) RETURNING packed`, b.ID, b.Frontier.Size)
		switch {
		case err != nil:
			return err
		case packed != nil:
			u, err := unpackUpload(packed)
			if err == nil {
				err = d.extend(u)
			}
			if err != nil {
				return err
			}
		case b.ID != d.site.Branch: // the site can no longer fill it
			return nil
		case b.Wanted > b.Frontier.Size:
			return d.raiseGap()
		default:
			b.Wanted = 0
			return cmp.Or(d.forgetDoubted(), d.clear(d.tx, d.site.ID, Gap))
		}
	}
	return nil
}

func (d *delivery) raiseGap() error {
	size := d.branch.Frontier.Size
	occasion := fmt.Sprint(d.branch.Epoch, "/", size)
	// An earlier gap has been filled, and this is the next.
	if err := d.tx.Exec(`UPDATE alerts SET closed = ? WHERE site = ? AND kind = ? AND closed = 0 AND occasion != ?`, d.Now().UnixMilli(), d.site.ID, Gap, occasion); err != nil {
		return err
	}
	return d.raise(d.tx, d.site.ID, Gap, occasion, fmt.Sprintf("Entries from position %d on have not arrived, and later ones have. At the site: deskhand sync export --since %[1]d FILE", size))
}

func unpackUpload(packed []byte) (*upload, error) {
	body, err := bundle.Unpack(packed)
	if err != nil {
		return nil, err
	}
	return readUpload(body, packed)
}
