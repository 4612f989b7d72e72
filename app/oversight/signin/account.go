package signin

import (
	"context"
	"errors"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

type ofMember struct {
	ID string `path:"id"`
}

// Security is how a member signs in.
type Security struct {
	Password      bool     `json:"password" doc:"Whether they sign in with a password that Deskhand keeps"`
	SecondFactor  bool     `json:"second_factor"`
	Required      bool     `json:"second_factor_required"`
	RecoveryCodes int      `json:"recovery_codes_left"`
	Resets        []Issued `json:"resets" doc:"The links that were made to set their password, newest first: the last 20, and every one that was used"`
	CanReset      bool     `json:"can_reset" doc:"The caller can make them a reset link"`
	CanClear      bool     `json:"can_clear" doc:"The caller can clear their second factor"`
	CanReaddress  bool     `json:"can_change_address" doc:"The caller can change their e-mail address"`
}

func (s *SignIns) security(caller, m *people.Member) (Security, error) {
	enrolled, factorErr := hasFactor(s.DB, m.ID)
	left, codesErr := store.Value[int](s.DB, `SELECT count(*) FROM recovery_codes WHERE member = ?`, m.ID)
	links, linksErr := s.links(s.DB, `member = ?2 AND (state = 'used' OR id IN (SELECT id FROM links WHERE member = ?2 ORDER BY id DESC LIMIT 20)) ORDER BY id DESC`, m.ID)
	password, passwordErr := people.HasPassword(s.DB, m.ID)
	settable, managed := s.resettable(m) == nil, caller.ID != m.ID && s.mayTakeOver(caller, m)
	view := Security{
		Password: password && settable, SecondFactor: enrolled, Required: s.policy.Only().requires(m), RecoveryCodes: left,
		CanReset: managed && settable, CanClear: managed && enrolled, CanReaddress: s.readdressable(caller, m) == nil,
	}
	for _, l := range links {
		view.Resets = append(view.Resets, l.Issued)
	}
	return view, errors.Join(factorErr, codesErr, linksErr, passwordErr)
}

// followMember takes a leaver's keys, and the links made for or by them, for good: making them active again brings none back.
func (s *SignIns) followMember(c config.Change[people.Member]) error {
	if c.Old == nil || c.Old.Email != c.New.Email {
		if err := revokeLinks(c.Tx, `invitee ->> 'email' = ?`, c.New.Email); err != nil {
			return err
		}
	}
	if !c.Old.Present() || c.New.Present() {
		return nil
	}
	if err := revokeLinks(c.Tx, `(member = ?1 OR maker = ?1)`, c.Old.ID); err != nil {
		return err
	}
	s.announce(c.Tx, nil)
	keys, err := store.All(c.Tx, store.Column[store.ID], `SELECT id FROM api_keys WHERE member = ?`, c.Old.ID)
	for _, id := range keys {
		err = errors.Join(err, s.revokeKey(c.Tx, c.Actor, c.Old.ID, id))
	}
	return err
}

// openDashboard is the way in for admins whom the dashboard's own form cannot serve: it knows no code, directory or provider.
func (s *SignIns) openDashboard(m *people.Member) (Session, error) {
	account, err := s.DB.App().FindAuthRecordByEmail(core.CollectionNameSuperusers, m.Email)
	if err == nil {
		err = s.DB.Write(func(tx *store.Tx) error { return s.signedIn(tx, m.ID, core.CollectionNameSuperusers+" token") })
	}
	if err != nil {
		return Session{}, err
	}
	return sessionOf(account)
}

func (s *SignIns) accountRoutes() {
	api.Handle(s.API, api.Route{Pattern: "GET /api/members/{id}/security", Summary: "Tell how a member signs in: the caller, or someone they manage"},
		func(_ context.Context, m *people.Member, in *ofMember) (*api.Body[Security], error) {
			target := s.Directory.Members.ByID(in.ID)
			if err := s.overseeing(m, target); err != nil {
				return nil, err
			}
			return api.Answer(s.security(m, target))
		})
	api.Handle(s.API, api.Route{Pattern: "POST /api/me/dashboard", Summary: "Get a token for PocketBase's dashboard", Right: people.Configure, InPerson: true},
		func(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Session], error) {
			return api.Answer(s.openDashboard(m))
		})
}

// overseeing is oversees as a refusal.
func (s *SignIns) overseeing(actor, m *people.Member) error {
	if m == nil {
		return fault.NotFound("member")
	}
	if !s.oversees(actor, m) {
		return fault.Forbidden("Only this member, and those who manage them, see how they sign in.")
	}
	return nil
}
