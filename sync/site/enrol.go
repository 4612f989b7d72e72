package site

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// Enrolling joins a site to a hub.
type Enrolling struct {
	Way
	Token string `json:"token" maxLength:"4000" doc:"From the hub, for this site"`
}

func newEpoch() string { return strings.ToLower(rand.Text()[:12]) }

// enrol stores the new key before the hub hears of it, so a crash cannot spend the token on a key that is lost.
func (l *Link) enrol(ctx context.Context, m *people.Member, in Enrolling) error {
	token, err := bundle.ParseToken(in.Token)
	if err = cmp.Or(err, in.check()); err != nil {
		return err
	}
	l.talking.Lock()
	defer l.talking.Unlock()
	before := l.state.Load()
	switch {
	case before.enrolled() && !m.Is(people.Owner):
		return fault.Forbidden("This site has a hub, whose policy binds it. Only an owner can enrol it again.")
	case slices.Contains(before.Spent, bundle.Digest([]byte(token.Secret))):
		return fault.Conflict("This site has used this token already. A new one comes from the hub.")
	case before.enrolled() && before.Site != token.Site:
		return fault.Conflict("This token is for another site of a hub. Leave the present hub first.")
	}
	err = l.act(m.ID, "sync.enrolled", func(tx *store.Tx, s *state) (_ string, err error) {
		s.forget()
		if s.Way, s.Token, s.Epoch = in.Way, token, cmp.Or(s.Epoch, newEpoch()); before.Site == token.Site {
			s.Receipted = before.Receipted
		}
		if s.Identity = before.Identity; before.Secret != token.Secret { // else it is a second try
			s.Identity, err = bundle.Identity{}.Rotated("deskhand-site")
		}
		return fmt.Sprintf("site=%s hub_key=%s", s.Site, s.HubKey), cmp.Or(err, l.Egress.AllowSaved(tx, m.ID, s.Hub, s.Proxy))
	})
	l.problem.Store(new(""))
	if l.Drop.Forget(); err != nil || in.Hub == "" {
		return err
	}
	unknown, err := l.exchange(ctx, 0, 0)
	if err == nil || unknown {
		return nil // the link goes on trying, and shows what is wrong
	}
	return errors.Join(err, l.act(m.ID, "sync.enrolment_failed", func(_ *store.Tx, s *state) (string, error) {
		stamp := s.Stamp
		*s = *before
		s.Stamp = stamp
		return "", nil
	}))
}

// change is an act that needs a hub.
func (l *Link) change(m *people.Member, action string, change func(*store.Tx, *state) (string, error)) error {
	return l.act(m.ID, action, func(tx *store.Tx, s *state) (string, error) {
		if !s.enrolled() {
			return "", errNoHub
		}
		return change(tx, s)
	})
}

// declareEpoch starts a new branch at the hub. The whole log is sent again, and the hub stores only what differs.
func (l *Link) declareEpoch(m *people.Member) error {
	return l.change(m, "sync.epoch_declared", func(_ *store.Tx, s *state) (string, error) {
		s.Epoch, s.Acknowledged, s.Diverged, s.Drops, s.Receipt, s.Receipted = newEpoch(), 0, false, nil, "", 0
		return "epoch=" + s.Epoch, nil
	})
}

func (l *Link) rotate(m *people.Member) error {
	return l.change(m, "sync_key.rotated", func(_ *store.Tx, s *state) (_ string, err error) {
		s.Identity, err = s.Identity.Rotated("deskhand-site")
		return s.Identity.Lineage.Key(), err
	})
}
