package watchers

import (
	"cmp"
	"crypto/rand"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const mostPerMember = 500

func (s *Watchers) seen(q store.Querier, m *people.Member, id store.ID) (*record, error) {
	r, err := load(q, id)
	if err == nil && (r == nil || !s.sees(m, &r.Watcher)) {
		return nil, fault.NotFound(noun)
	}
	return r, err
}

func (s *Watchers) managed(q store.Querier, m *people.Member, id store.ID) (*record, error) {
	r, err := s.seen(q, m, id)
	if err == nil && !s.manages(m, &r.Watcher) {
		return nil, fault.Forbidden("A watcher is looked after by its creator, its team's maintainers and admins.")
	}
	return r, err
}

func (s *Watchers) create(m *people.Member, edit config.Edit[Watcher]) (r *record, err error) {
	if err := s.DB.Reserve.Room(0); err != nil {
		return nil, err
	}
	err = s.DB.Transact(s.DB.App(), func(tx *store.Tx) error {
		n, err := store.Value[int](tx, `SELECT count(*) FROM watchers WHERE creator = ?`, m.ID)
		if err != nil || n >= mostPerMember {
			return cmp.Or(err, fault.Conflict("You have %d watchers, which is the limit. Delete one first.", mostPerMember))
		}
		r = &record{Watcher: *blank(), salt: rand.Text()}
		if r.id, err = tx.Insert(`INSERT INTO watchers (salt) VALUES (?)`, r.salt); err != nil {
			return err
		}
		return s.apply(tx, m, r, edit, "created")
	})
	return r, err
}

func (s *Watchers) change(m *people.Member, id store.ID, edit config.Edit[Watcher]) (r *record, err error) {
	err = s.DB.Transact(s.DB.App(), func(tx *store.Tx) error {
		if r, err = s.managed(tx, m, id); err != nil {
			return err
		}
		s.announce(tx, r) // to those who may be losing it
		return s.apply(tx, m, r, edit, "changed")
	})
	return r, err
}

// apply makes the editor the creator, so that nobody can point another's access at something. Switching it on or off
// is the exception, and needs no other right.
func (s *Watchers) apply(tx *store.Tx, m *people.Member, r *record, edit config.Edit[Watcher], action string) error {
	old := r.Watcher
	w, err := edit.On(&old)
	if err != nil {
		return err
	}
	w.Creator = old.Creator
	switched := old
	if switched.Enabled = w.Enabled; *w != switched || old.Creator == "" {
		w.Creator = m.ID
		if err := s.check(m, &old, w); err != nil {
			return err
		}
	}
	if w.Source.URL != "" && w.Source.URL != old.Source.URL {
		if err := s.Egress.AllowSaved(tx, m.ID, w.Source.URL); err != nil {
			return err
		}
	}
	r.become(*w)
	return s.put(tx, r, m.ID, action)
}

// become keeps a change of the watcher itself from counting as a change in its source.
func (r *record) become(w Watcher) {
	asksAnew := w.Source != r.Source || w.Condition != r.Condition
	if asksAnew {
		r.state.Holds, r.state.Failing = false, false
	}
	if asksAnew || w.Source.URL == "" && (w.Creator != r.Creator || w.Team != r.Team) {
		r.state.forget()
	}
	r.Watcher = w
}
