package hub

import (
	"cmp"
	"crypto/hmac"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/sync/bundle"
)

const mostFormerKeys = 100

func (s *Site) pin(key string) {
	if s.Key != "" && s.Key != key {
		s.Former = slices.Insert(s.Former, 0, s.Key)[:min(len(s.Former)+1, mostFormerKeys)]
	}
	s.Key = key
}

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
	case s.Key == "" || f.Proof != nil && !f.Lineage.Has(s.Key):
		return "", false, fault.Forbidden("The site's token was used or replaced. Make a new one at the hub.")
	}
	return s.Key, false, nil
}

var errFormerKey error = fault.Forbidden("This is signed with a key that the site has replaced. If the site was restored from a backup, it needs a new token. Otherwise export again.")

// takeFormer deals with an upload that a replaced key signed, which anyone may hold by now.
// As news it raises an alert. As a late file it can fill a gap, since the entries behind the gap vouch for it.
func (d *delivery) takeFormer(key string, u *upload, byFile bool) error {
	var refusal error
	site := d.site.ID
	err := d.Transact(func(tx *Tx) (err error) {
		d.tx = tx
		if d.site, err = LockSite(tx, site); err != nil {
			return err
		}
		if u.Stamp > d.site.Stamp {
			refusal = errFormerKey
			return d.raise(tx, site, OldKey, key+"/"+d.site.Key, "It sent something new under a key that it had replaced, and was refused.")
		}
		if d.branch, err = branchOf(tx, site, u.Epoch); err != nil || !byFile || d.branch == nil || d.branch.Diverged || u.From > d.branch.Frontier.Size {
			return cmp.Or(err, errFormerKey)
		}
		held := d.branch.Frontier.Size
		if err := cmp.Or(d.extend(u), d.closeGap()); err != nil {
			return err
		}
		if vouched := u.End() <= held || u.End() < d.branch.Frontier.Size; d.branch.Diverged || !vouched {
			return errFormerKey
		}
		return d.branch.save(tx)
	})
	return cmp.Or(err, refusal)
}
