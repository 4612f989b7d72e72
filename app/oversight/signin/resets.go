package signin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

var errDirectoryPassword = fault.Conflict("This member's password is kept by the company directory. Change it there.")

func (s *SignIns) resettable(m *people.Member) error {
	switch {
	case !m.Present():
		return fault.Conflict("This member is deactivated. Make them active first.")
	case m.Origin == people.LDAP:
		return errDirectoryPassword
	case !s.takesPassword(m):
		return fault.Conflict("Signing in by password is off, so a new one would not let this member in.")
	}
	return nil
}

// offerPassword makes a member's one open link. They are told at once, since whoever made it can use it too.
func (s *SignIns) offerPassword(kind, maker string, m *people.Member) (made Link, err error) {
	err = s.DB.Write(func(tx *store.Tx) error {
		if err := revokeLinks(tx, `member = ? AND kind = ?`, m.ID, kind); err != nil {
			return err
		}
		if made, err = s.issue(tx, link{Issued: Issued{Maker: maker}, kind: kind, member: m.ID}, m.Email); err != nil {
			return err
		}
		if err := s.warn(tx, notify.PasswordReset, m.ID); err != nil {
			return err
		}
		return s.note(tx, maker, kind+"_link.created", m.ID, "link="+made.ID.String())
	})
	return made, err
}

// RecoverOwner makes a link for the owner with this address, or for the only one. Only the command line may call it.
func (s *SignIns) RecoverOwner(email string) (Link, error) {
	var owners []string
	for _, m := range s.Directory.Members.All() {
		if m.Is(people.Owner) {
			owners = append(owners, m.Email)
		}
	}
	switch email = people.NormalEmail(email); {
	case len(owners) == 0:
		return Link{}, errors.New("this site has no owner yet; `deskhand serve` prints the link that sets one up")
	case email == "" && len(owners) == 1:
		email = owners[0]
	case !slices.Contains(owners, email):
		return Link{}, fmt.Errorf("name one of the site's owners with --email: %s", strings.Join(owners, ", "))
	}
	return s.offerPassword(recovery, "", s.Directory.Members.ByKey(email))
}

// regain sets a new password, which ends the member's sign-ins. A recovery also takes away all else that could keep an owner out.
func (s *SignIns) regain(tx *store.Tx, l *link, m *people.Member, setPassword func(*core.Record)) error {
	edit := config.Edit[people.Member]{Actor: m.ID, Key: m.Email, Record: setPassword, Apply: func(*people.Member) error { return nil }}
	if l.kind == recovery {
		edit.Actor, edit.Apply = "", func(owner *people.Member) error { owner.Origin = ""; return nil }
		if err := s.removeFactor(tx, "", m); err != nil {
			return err
		}
	}
	if _, err := s.Directory.Members.SaveIn(tx, edit); err != nil {
		return err
	}
	if l.kind == reset {
		if err := s.Projects.Unconfirm(tx, m.ID); err != nil {
			return err
		}
	}
	return s.note(tx, m.ID, l.kind+"_link.used", m.ID, strings.TrimSuffix("link="+l.ID.String()+" maker="+l.Maker, " maker="))
}

// vetPassword sees every new password, from the dashboard too. It revokes the reset link that offered another.
func (s *SignIns) vetPassword(c config.Change[people.Member]) error {
	if c.Old == nil || c.Record.GetString(core.FieldNamePassword) == "" {
		return nil
	}
	if c.New.Origin == people.LDAP && !people.IsSystem(c.Actor) {
		return errDirectoryPassword
	}
	return revokeLinks(c.Tx, `member = ? AND kind = 'reset'`, c.New.ID)
}

func (s *SignIns) resetRoutes() {
	api.Handle(s.API, api.Route{Pattern: "POST /api/members/{id}/reset", Summary: "Make a link that sets a member's password. The member is told", Right: people.ManagePeople, InPerson: true},
		func(_ context.Context, m *people.Member, in *ofMember) (*api.Body[Link], error) {
			target, err := s.managed(m, in.ID)
			if err != nil {
				return nil, err
			}
			if err := s.resettable(target); err != nil {
				return nil, err
			}
			return api.Answer(s.offerPassword(reset, m.ID, target))
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE /api/members/{id}/reset", Summary: "Revoke a member's reset link. The member can too"},
		func(_ context.Context, m *people.Member, in *ofMember) (*api.None, error) {
			if !s.oversees(m, s.Directory.Members.ByID(in.ID)) {
				return nil, fault.NotFound("link")
			}
			return nil, s.DB.Write(func(tx *store.Tx) error {
				id, err := store.Value[store.ID](tx, `UPDATE links SET state = 'revoked' WHERE state = 'open' AND kind = 'reset' AND member = ? RETURNING id`, in.ID)
				if err != nil {
					return err
				}
				if id == 0 {
					return fault.NotFound("link")
				}
				return s.note(tx, m.ID, "reset_link.revoked", in.ID, "link="+id.String())
			})
		})
}
