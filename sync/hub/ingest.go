package hub

import (
	"crypto/hmac"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"net/http"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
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
	if err != nil {
		return d, err
	}
	pinned, enrolling, err := h.keyFor(known, f)
	if err != nil {
		return d, err
	}
	body, err := f.Open(pinned)
	if d = (delivery{Hub: h, site: known}); err != nil || known.Revoked && !enrolling {
		return d, err
	}
	u, err := readUpload(body, f.Packed())
	if err != nil {
		return d, err
	}
	err = h.Transact(func(tx *Tx) (err error) {
		if d.site, err = LockSite(tx, known.ID); err != nil {
			return err
		}
		if d.site.Key != known.Key || d.site.Secret != known.Secret || d.site.Revoked != known.Revoked {
			return fault.Conflict("The site's keys changed just now. Send this again.")
		}
		if d.tx, d.site.Key = tx, f.Lineage.Key(); enrolling {
			d.site.Secret, d.site.Revoked = "", false
		}
		return d.receive(u, byFile)
	})
	return d, err
}

// keyFor is the key that a frame must descend from: its own, if it proves an unused token.
func (h *Hub) keyFor(s *Site, f *bundle.Frame) (pinned string, enrolling bool, err error) {
	proved := s.Secret != "" && hmac.Equal(f.Proof, bundle.Prove(s.Secret, f.Lineage.Key()))
	switch {
	case proved && h.Now().Before(s.TokenExpires):
		return f.Lineage.Key(), true, nil
	case proved:
		return "", false, fault.Forbidden("The site's token has expired. Make a new one at the hub.")
	case s.Key == "" || f.Proof != nil && !f.Lineage.Has(s.Key):
		return "", false, fault.Forbidden("The site's token was used or replaced. Make a new one at the hub.")
	}
	return s.Key, false, nil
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
	if held := d.branch.Frontier.Size; news && u.Total < held {
		err = d.diverge(Rollback, "It says that it has %d entries, and the hub holds %d.", u.Total, held)
	} else if err = d.extend(u); err == nil {
		err = d.closeGap()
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
	return d.raise(d.tx, d.site.ID, NewEpoch, u.Epoch, "It declared a new epoch, as after a restore from a backup. The hub keeps both branches.")
}

// hear takes in what an upload says of the site as it is now.
func (d *delivery) hear(u *upload, byFile bool) error {
	s := d.site
	if err := d.clear(d.tx, s.ID, Silence); err != nil {
		return err
	}
	s.Stamp, s.Seen, s.ByFile, s.Version, s.Branch, d.branch.Total = u.Stamp, d.Now().UTC(), byFile, u.Version, d.branch.ID, u.Total
	for name, section := range u.Sections {
		if err := d.keepSection(name, section); err != nil {
			return err
		}
	}
	return nil
}

func (d *delivery) keepSection(name string, section jsontext.Value) error {
	exchange, known := d.exchanges[name]
	if !known {
		return nil
	}
	before, err := Section(d.tx, d.site.ID, name)
	if err != nil || string(before) == string(section) {
		return err
	}
	if exchange.Take != nil {
		if err := exchange.Take(d.tx, d.site, before, section); err != nil {
			return err
		}
	}
	return d.tx.Exec(`INSERT INTO sections (site, name, digest, body) VALUES (?, ?, ?, ?)
		ON CONFLICT (site, name) DO UPDATE SET digest = excluded.digest, body = excluded.body`, d.site.ID, name, bundle.Digest(section), string(section))
}

// Section returns what a site last sent in a section, or nil.
func Section(q store.Querier, site, name string) (jsontext.Value, error) {
	return store.Value[[]byte](q, `SELECT body FROM sections WHERE site = ? AND name = ?`, site, name)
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
	inherited, err := b.inherit(d.tx, next)
	if err != nil {
		return err
	}
	b.Frontier, b.Shared, b.Diverged = grown, b.Shared+int64(inherited), b.Diverged && len(next) == 0
	d.added += int64(len(next) - inherited)
	return u.keep(d.tx, b, len(held)+inherited)
}

func (d *delivery) diverge(kind AlertKind, format string, args ...any) error {
	d.branch.Diverged = true
	return d.raise(d.tx, d.site.ID, kind, fmt.Sprint(d.branch.Epoch, "/", d.branch.Frontier.Size), fmt.Sprintf(format, args...))
}
