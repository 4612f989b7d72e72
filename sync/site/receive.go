package site

import (
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// Import takes what a hub's bundle holds for this site.
func (l *Link) Import(r io.Reader) (bundle.Imported, error) {
	if !l.state.Load().sending() {
		return bundle.Imported{}, errNoHub
	}
	return bundle.Import(r, func(f *bundle.Frame) (int64, error) { return 0, l.receive(f, false) })
}

// receive takes a reply. One that answers the site just now is news whatever the hub's clock says.
func (l *Link) receive(f *bundle.Frame, justNow bool) error {
	if f.To != bundle.ToSite {
		return fault.New(http.StatusBadRequest, "This bundle is from a site. Import it at the hub.")
	}
	if f.Site != l.state.Load().Site {
		return bundle.ErrElsewhere
	}
	var reply bundle.Reply
	s, err := l.edit(func(tx *store.Tx, s *state) error {
		body, err := f.Open(s.HubKey)
		if err != nil {
			return err
		}
		if json.Unmarshal(body, &reply) != nil {
			return fault.New(http.StatusBadRequest, "The bundle is signed, but is not a well-formed reply.")
		}
		if !s.Identity.Lineage.Has(reply.Key) {
			// The hub has yet to pin this identity, or the file is from before its token: perhaps from before a restore, under a lost key.
			s.Stamp = max(s.Stamp, reply.Stamp)
			return nil
		}
		if key := f.Lineage.Key(); key != s.HubKey {
			s.HubKey = key
			if err := l.Log.Append(tx, audit.Entry{Action: "sync_key.followed", Subject: noun, Detail: key}); err != nil {
				return err
			}
		}
		err = l.note(s, &reply, justNow || reply.At.After(s.Replied))
		if s.Left && (s.Revoked || reply.Left && (s.Diverged || s.Acknowledged >= s.Last)) {
			s.forget()
			tx.OnCommit(func() { l.Hub.Publish(live.Event{Kind: noun}) })
		}
		return err
	})
	if err != nil || !s.enrolled() {
		return err
	}
	for name, section := range l.sections {
		if section.Receive != nil && reply.Sections[name] != nil {
			err = errors.Join(err, section.Receive(reply.Sections[name]))
		}
	}
	return err
}

func (l *Link) note(s *state, reply *bundle.Reply, news bool) error {
	if !s.Left {
		s.spend()
	}
	s.Stamp, s.Secret = max(s.Stamp, reply.Stamp), ""
	if news {
		s.Name, s.Held, s.Revoked, s.Heard, s.Replied = reply.Name, reply.Held, reply.Revoked, l.Now().UTC(), reply.At
	}
	if reply.Receipt == "" {
		return nil
	}
	receipt, err := bundle.OpenReceipt(reply.Receipt, s.HubKey)
	if err != nil || receipt.Epoch != s.Epoch {
		return err
	}
	size, err := l.Log.Size()
	if err != nil {
		return err
	}
	root, err := l.Log.Root(min(receipt.N, size))
	ours := receipt.N <= size && root == receipt.Hash
	if news {
		s.Diverged = reply.Diverged || !ours
	}
	// A hub that was itself restored holds fewer than it once did, and is sent them again.
	if ours && (news || receipt.N > s.Acknowledged) {
		if receipt.N < s.Acknowledged {
			s.Drops = nil
		}
		s.Acknowledged = receipt.N
	}
	if ours && receipt.N >= s.Receipted {
		s.Receipt, s.Receipted = reply.Receipt, receipt.N
	}
	return err
}
