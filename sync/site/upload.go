package site

import (
	"io"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// mostLeafBytes keeps a frame within its limit even if nothing compresses.
const mostLeafBytes = bundle.MaxPacked / 2

var errNoHub = fault.Conflict("This site has no hub. Enrol it first, under Admin, Hub.")

// upload makes a frame of at most count entries from a position, and tells where it ends.
// sections is asked once that is known.
func (l *Link) upload(from, count, total int64, sections func(end int64) (bundle.Sections, error)) (frame []byte, end int64, err error) {
	var size int64
	// The size is read together with the stamp, so that a higher stamp never comes with a shorter log.
	s, err := l.edit(func(_ *store.Tx, s *state) (err error) {
		if s.Stamp = max(s.Stamp+1, l.Now().UnixMilli()); !s.sending() {
			return errNoHub
		}
		size, err = l.Log.Size()
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	total = s.cut(total)
	u := bundle.Upload{
		Origin: l.Log.Origin(), Epoch: s.Epoch, From: min(from, total), Total: s.cut(size), Stamp: s.Stamp, Version: l.Version,
		Left: s.Left, HubKey: s.HubKey, Receipted: s.Receipted, Revoked: s.Revoked,
	}
	if u.Leaves, err = l.Log.Leaves(u.From, min(u.From+count, total)); err != nil {
		return nil, 0, err
	}
	for i, size := 0, 0; i < len(u.Leaves); i++ {
		if size += len(u.Leaves[i]); size > mostLeafBytes && i > 0 {
			u.Leaves = u.Leaves[:i]
		}
	}
	if u.End() == u.From && u.From < total && count > 0 {
		return nil, 0, fault.Conflict("The audit log has no entry at position %d. Run `deskhand audit verify`.", u.From)
	}
	if u.Root, err = l.Log.Root(u.End()); err != nil {
		return nil, 0, err
	}
	if u.Damaged, err = l.damaged(); err != nil {
		return nil, 0, err
	}
	if !s.Left {
		if u.Sections, err = sections(u.End()); err != nil {
			return nil, 0, err
		}
	}
	body, err := u.Encode()
	if err != nil {
		return nil, 0, err
	}
	header := bundle.Header{To: bundle.ToHub, Site: s.Site}
	if s.Secret != "" {
		header.Proof = bundle.Prove(s.Secret, s.Identity.Lineage.Key())
	}
	frame, err = s.Identity.Seal(header, body)
	return frame, u.End(), err
}

// Export writes a bundle of the log from a position, by default the first that the hub has not acknowledged.
func (l *Link) Export(w io.Writer, since *int64) error {
	total, err := l.size()
	from := l.state.Load().Acknowledged
	if since != nil {
		if from = *since; from < 0 || from > total {
			return fault.Invalid("since", "must be from 0 to %d, the size of the log", total)
		}
	}
	// A file may be the only one that arrives, so it assumes nothing of what the hub holds.
	sections := func(end int64) (bundle.Sections, error) {
		if end < total {
			return nil, nil
		}
		return l.report(nil)
	}
	for more := true; more && err == nil; more = from < total {
		var frame []byte
		if frame, from, err = l.upload(from, bundle.MaxEntries, total, sections); err == nil {
			_, err = w.Write(frame)
		}
	}
	return err
}
