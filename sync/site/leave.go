package site

import (
	"context"
	"errors"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// farewell is how long an owner waits for the hub to hear of their leaving. The link then goes on trying.
const farewell = 5 * time.Second

// leave ends the hub's policies at once, and still sends it the log up to here. A second time it gives that up.
func (l *Link) leave(ctx context.Context, m *people.Member) error {
	if !m.Is(people.Owner) {
		return fault.Forbidden("Leaving the hub ends its policy here, so only an owner can.")
	}
	if l.state.Load().Left {
		return l.act(m.ID, "sync.abandoned", func(_ *store.Tx, s *state) (string, error) {
			defer s.forget()
			return "site=" + s.Site, nil
		})
	}
	err := l.change(m, bundle.LeftAction, func(tx *store.Tx, s *state) (_ string, err error) {
		for _, section := range l.sections {
			if section.Leave != nil {
				err = errors.Join(err, section.Leave(tx, m.ID))
			}
		}
		s.Left, s.Dropped = true, time.Time{}
		s.spend()
		return bundle.LeftDetail(s.Site, s.Identity.Lineage.Key()), err
	})
	if err != nil {
		return err
	}
	s, err := l.edit(func(_ *store.Tx, s *state) (err error) {
		if s.Revoked { // the hub would take nothing
			s.forget()
		} else if s.Left {
			s.Last, err = l.Log.Size()
		}
		return err
	})
	if err == nil && s.Hub != "" {
		ctx, cancel := context.WithTimeout(ctx, farewell)
		go func() { // since it may have to wait for a call that hangs
			defer cancel()
			_ = l.CatchUp(ctx) // the status shows what went wrong
		}()
		<-ctx.Done()
	}
	return err
}
