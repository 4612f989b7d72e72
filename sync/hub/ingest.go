package hub

import (
	"fmt"
	"io"
	"net/http"

	"deskhand/app/core/fault"
	"deskhand/sync/bundle"
)

// Import takes a bundle that came by file.
func (h *Hub) Import(r io.Reader) (bundle.Imported, error) {
	return bundle.Import(r, func(f *bundle.Frame) (int64, error) {
		taken, err := h.take(f, true)
		if err == nil && taken.site.Revoked {
			err = fault.Forbidden("%s is revoked, so nothing of it is taken.", taken.site.Name)
		}
		return taken.added, err
	})
}

// delivery is one upload on its way in.
type delivery struct {
	*Hub
	id     bundle.Identity
	tx     *Tx
	site   *Site
	branch *branch
	added  int64
}

// take stores what is new in a frame. It is safe to repeat, and in any order.
func (h *Hub) take(f *bundle.Frame, byFile bool) (d delivery, err error) {
	if !storable(f.Site) {
		return d, fault.NotFound("site")
	}
	if f.To != bundle.ToHub {
		return d, fault.New(http.StatusBadRequest, "This bundle is from a hub. Import it at a site.")
	}
	known, err := oneSite(h, `SELECT state FROM sites WHERE id = ?`, f.Site)
	if fault.Public(err) != nil {
		return d, fault.Forbidden("The hub has no such site. If it was restored from a backup, add the site again, which then leaves and enrols anew.")
	} else if err != nil {
		return d, err
	}
	pinned, enrolling, err := h.keyFor(known, f)
	if err != nil {
		return d, err
	}
	body, err := f.Open(pinned)
	if d = (delivery{Hub: h, site: known}); err == nil {
		d.id, err = h.identity(h)
	}
	if err != nil || known.Revoked && !enrolling {
		return d, err
	}
	u, err := readUpload(body, f.Packed())
	if err != nil {
		return d, err
	}
	if !enrolling && pinned != known.Key {
		err = d.takeFormer(pinned, u, byFile)
		return d, err
	}
	err = h.Transact(func(tx *Tx) (err error) {
		if d.site, err = LockSite(tx, known.ID); err != nil {
			return err
		}
		if d.site.Key != known.Key || d.site.Secret != known.Secret || d.site.Revoked != known.Revoked {
			// It is no matter if another frame has just pinned this one's key.
			if enrolling = false; d.site.Key != f.Lineage.Key() || d.site.Revoked {
				return fault.Conflict("The site's keys changed just now. Send this again.")
			}
		}
		d.site.pin(f.Lineage)
		if d.tx = tx; enrolling {
			d.site.Secret, d.site.Revoked = "", false
		}
		return d.receive(u, byFile)
	})
	return d, err
}

func (d *delivery) receive(u *upload, byFile bool) (err error) {
	if d.branch, err = branchOf(d.tx, d.site.ID, u.Epoch); err == nil && d.branch == nil {
		err = d.begin(u)
	}
	if err != nil {
		return err
	}
	news := u.Stamp > d.site.Stamp
	if news {
		if err := d.hear(u, byFile); err != nil {
			return err
		}
	}
	switch held := d.branch.Frontier.Size; {
	case d.site.Revoked: // as the site itself has just reminded a restored hub
	case news && u.Total < held:
		err = d.diverge(Rollback, "It says that it has %d entries, and the hub holds %d.", u.Total, held)
	default:
		if err = d.extend(u); err == nil {
			err = d.closeGap()
		}
	}
	if err == nil {
		err = d.branch.save(d.tx)
	}
	if err != nil {
		return err
	}
	return d.site.save(d.tx)
}

func (d *delivery) begin(u *upload) error {
	d.branch = &branch{ID: newID(d.Now()), Site: d.site.ID, Epoch: u.Epoch, Origin: u.Origin, Begun: d.Now().UTC(), Parent: d.site.Branch}
	if d.site.Branch == 0 {
		d.site.Branch = d.branch.ID
		return nil
	}
	d.site.Branched = true
	return d.raise(d.tx, d.site.ID, NewEpoch, u.Epoch, "It declared a new epoch, as after a restore from a backup. The hub keeps both branches.")
}

// extend adds an upload's new entries if they continue the branch. What the hub holds is never replaced.
func (d *delivery) extend(u *upload) error {
	b, size := d.branch, d.branch.Frontier.Size
	if u.From > size {
		return d.park(u)
	}
	held, err := b.leaves(d.tx, u.From, min(u.End(), size))
	if err != nil {
		return err
	}
	if same := common(held, u.Leaves); same < len(held) {
		return d.diverge(Fork, "Its entry at position %d is not the one that the hub holds.", u.From+int64(same))
	}
	if u.End() < size {
		return nil // a late copy of what is here
	}
	next := u.Leaves[len(held):]
	grown := b.Frontier.grown(next)
	if grown.root() != u.Root || u.Origin != b.Origin {
		return d.diverge(Fork, "Its log of %d entries does not continue the %d that the hub holds.", u.End(), size)
	}
	var inherited, adopted int
	if d.site.Branched && len(next) > 0 {
		if inherited, adopted, err = b.share(d.tx, next); err != nil {
			return err
		}
	}
	known := max(inherited, adopted)
	if err := d.noticeLeavings(u.entries[len(held)+known:]); err != nil {
		return err
	}
	b.Frontier, b.Shared, b.Diverged = grown, b.Shared+int64(inherited), b.Diverged && len(next) == 0
	d.added += int64(len(next) - known)
	return u.keep(d.tx, b, len(held)+inherited, len(held)+known)
}

func (d *delivery) diverge(kind AlertKind, format string, args ...any) error {
	d.branch.Diverged = true
	return d.raise(d.tx, d.site.ID, kind, d.occasion(), fmt.Sprintf(format, args...))
}

// occasion is the same for as long as a site only repeats itself.
func (d *delivery) occasion() string {
	return fmt.Sprint(d.branch.Epoch, "/", d.branch.Frontier.Size, "/", d.site.Setbacks)
}
