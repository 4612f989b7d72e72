package hub

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// hear takes in what an upload says of the site as it is now.
func (d *delivery) hear(u *upload, byFile bool) error {
	s := d.site
	if err := cmp.Or(d.clear(d.tx, s.ID, Silence), d.noticeSetback(u), d.noticeOwnRestore(u)); err != nil {
		return err
	}
	if s.Branch != d.branch.ID {
		if err := d.clear(d.tx, s.ID, Gap); err != nil { // the new epoch sends its whole log
			return err
		}
	}
	if u.Left {
		if err := d.raiseLeft(s.Key); err != nil {
			return err
		}
	}
	s.Stamp, s.Seen, s.ByFile, s.Version, s.Left, s.Revoked = u.Stamp, d.Now().UTC(), byFile, u.Version, u.Left, u.Revoked
	s.LockedOut, s.Branch, d.branch.Total, d.branch.Heard = false, d.branch.ID, u.Total, true
	if u.Damaged != nil {
		detail := fmt.Sprintf("Its own check finds that its entry at position %d was changed or removed. What the hub holds is as it arrived.", *u.Damaged)
		if err := d.raise(d.tx, s.ID, Fork, fmt.Sprint(u.Epoch, "/damaged/", *u.Damaged), detail); err != nil {
			return err
		}
	}
	for name, section := range u.Sections {
		if err := d.keepSection(name, section); err != nil {
			return err
		}
	}
	return nil
}

// noticeLeavings reads the log too, since a site may have come back before the hub heard that it had gone.
func (d *delivery) noticeLeavings(entries []audit.Entry) (err error) {
	for i := 0; err == nil && i < len(entries); i++ {
		if e := &entries[i]; e.Action == bundle.LeftAction {
			if key, ours := strings.CutPrefix(e.Detail, bundle.LeftDetail(d.site.ID, "")); ours {
				err = d.raiseLeft(key)
			}
		}
	}
	return err
}

// raiseLeft goes by the key, under which a site can leave only once.
func (d *delivery) raiseLeft(key string) error {
	return d.raise(d.tx, d.site.ID, Left, bundle.Digest([]byte(key)), "An owner took it out of the hub, which ended its policies.")
}

// noticeSetback compares the site with what it last said of itself, which may be more than the hub was ever sent.
func (d *delivery) noticeSetback(u *upload) error {
	var detail string
	switch b := d.branch; {
	case b.Heard && b.ID != d.site.Branch:
		detail = fmt.Sprintf("It has gone back to its earlier epoch %s.", b.Epoch)
	case u.Total < b.Total:
		detail = fmt.Sprintf("It says that it has %d entries, and had %d before.", u.Total, b.Total)
	default:
		return nil
	}
	d.site.Setbacks++
	return d.raise(d.tx, d.site.ID, Rollback, d.occasion(), detail)
}

// noticeOwnRestore finds that the site remembers more of this hub than the hub does.
func (d *delivery) noticeOwnRestore(u *upload) error {
	raise := func(occasion any, detail string) error {
		return d.raise(d.tx, d.site.ID, Restored, fmt.Sprint(occasion), detail)
	}
	switch held := d.branch.Frontier.Size; {
	case u.Revoked:
		return raise(u.Stamp, "It had been revoked, and is revoked again.")
	case u.HubKey != "" && !d.id.Lineage.Has(u.HubKey):
		return raise(bundle.Digest([]byte(u.HubKey+d.site.Key)), "It trusts a later key than this hub has, so it takes no receipt or policy. Give it a new token.")
	case u.Receipted > held:
		return raise(fmt.Sprint(u.Epoch, "/", u.Receipted), fmt.Sprintf("It has a receipt for %d entries, and the hub held %d.", u.Receipted, held))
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
