package hub

import (
	"cmp"
	"crypto/hmac"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/sync/bundle"
)

const mostFormerKeys = 100

// pin also remembers the keys that came between two frames, since their files may still arrive.
func (s *Site) pin(keys bundle.Lineage) {
	if s.Key == keys.Key() {
		return
	}
	for _, key := range append([]string{s.Key}, keys[:len(keys)-1].Keys()...) {
		if key != "" && !slices.Contains(s.Former, key) {
			s.Former = append(s.Former, key)
		}
	}
	s.Key, s.Former = keys.Key(), s.Former[max(0, len(s.Former)-mostFormerKeys):]
}

const afterRestore = "If the site or the hub was restored from a backup, the site needs a new token."

// keyFor is the key that a frame must descend from: its own, if it proves an unused token.
func (h *Hub) keyFor(s *Site, f *bundle.Frame) (pinned string, enrolling bool, err error) {
	proved := s.Secret != "" && hmac.Equal(f.Proof, bundle.Prove(s.Secret, f.Lineage.Key()))
	former := slices.IndexFunc(s.Former, f.Lineage.Has)
	switch {
	case proved && h.Now().Before(s.TokenExpires):
		return f.Lineage.Key(), true, nil
	case proved:
		return "", false, fault.Forbidden("The site's token has expired. Make a new one at the hub.")
	case former >= 0 && !f.Lineage.Has(s.Key):
		return s.Former[former], false, nil
	case f.Lineage.Has(s.Key) && s.Key != "":
		return s.Key, false, nil
	case f.Proof != nil:
		return "", false, fault.Forbidden("The site's token was used or replaced. Make a new one at the hub.")
	}
	// Nothing vouches for this frame, so all that it can do is raise one alert.
	return "", false, cmp.Or(h.lockOut(s.ID, "unknown", "Something came in its name under a key that the hub does not know."),
		fault.Forbidden("The hub does not know the key that signed this. %s", afterRestore))
}

// lockOut tells the hub's admins that a site is being refused.
func (h *Hub) lockOut(site, occasion, detail string) error {
	return h.Transact(func(tx *Tx) error {
		s, err := LockSite(tx, site)
		if err != nil {
			return err
		}
		s.LockedOut = true
		return cmp.Or(h.raise(tx, site, WrongKey, occasion+"/"+s.Key, detail), s.save(tx))
	})
}

var errFormerKey = fault.Forbidden("This is signed with a key that the site has replaced. %s Otherwise export again.", afterRestore)

// takeFormer deals with an upload that a replaced key signed, which anyone may hold by now.
// As news it raises an alert. As a late file it can fill a gap.
func (d *delivery) takeFormer(key string, u *upload, byFile bool) error {
	if u.Stamp > d.site.Stamp {
		return cmp.Or(d.lockOut(d.site.ID, key, "Something new came under a key that it had replaced."), errFormerKey)
	}
	return d.Transact(func(tx *Tx) (err error) {
		d.tx = tx
		if d.site, err = LockSite(tx, d.site.ID); err != nil {
			return err
		}
		if d.branch, err = branchOf(tx, d.site.ID, u.Epoch); err != nil || !byFile || d.branch == nil {
			return cmp.Or(err, errFormerKey)
		}
		switch {
		case u.End() <= d.branch.Frontier.Size:
			return nil
		case d.branch.Wanted <= u.From:
			return errFormerKey
		}
		return cmp.Or(d.doubt(u), d.closeGap(), d.branch.save(tx))
	})
}
