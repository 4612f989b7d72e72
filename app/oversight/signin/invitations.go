package signin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pocketbase/ozzo-validation/v4/is"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Invitee is who is invited, and to what.
type Invitee struct {
	Email string      `json:"email" minLength:"3" maxLength:"255"`
	Name  string      `json:"name,omitempty" maxLength:"200"`
	Role  people.Role `json:"role,omitempty" enum:"owner,admin,operator,auditor,people_admin,member"`
	Roles []string    `json:"custom_roles,omitempty" maxItems:"100" doc:"Ids or slugs"`
	Teams []string    `json:"teams,omitempty" maxItems:"100" doc:"Ids or slugs of the teams to join as a member"`
}

// Invitation is one that was neither accepted nor revoked.
type Invitation struct {
	Issued
	Invitee
}

// newcomer is the member that an invitation would make, without the roles that were deleted since.
func (s *SignIns) newcomer(i Invitee) *people.Member {
	roles := slices.DeleteFunc(slices.Clone(i.Roles), func(id string) bool { return s.Directory.Roles.ByID(id) == nil })
	return &people.Member{Email: i.Email, Name: i.Name, Role: i.Role, Roles: roles, Active: true}
}

func known[T any](field string, set *config.Set[T], names []string) ([]string, error) {
	if i := slices.IndexFunc(names, func(name string) bool { return set.Find(name) == nil }); i >= 0 {
		return nil, fault.Invalid(field, "there is no %s %q", set.Noun, names[i])
	}
	return set.IDs(names), nil
}

func (s *SignIns) invite(actor *people.Member, byKey bool, i Invitee) (made Link, err error) {
	i.Email, i.Name, i.Role = people.NormalEmail(i.Email), strings.TrimSpace(i.Name), cmp.Or(i.Role, people.Ordinary)
	if i.Email == "" || is.EmailFormat.Validate(i.Email) != nil {
		return made, fault.Invalid("email", "is not an e-mail address")
	}
	if s.Directory.Members.ByKey(i.Email) != nil {
		return made, fault.Invalid("email", "already belongs to a member")
	}
	if i.Roles, err = known("custom_roles", s.Directory.Roles, i.Roles); err != nil {
		return made, err
	}
	if i.Teams, err = known("teams", s.Directory.Teams, i.Teams); err != nil {
		return made, err
	}
	if !s.Directory.MayManage(actor, s.newcomer(i)) {
		return made, errHoldsMore
	}
	if byKey && s.Directory.ManagesPeople(s.newcomer(i)) {
		return made, people.ErrPeopleInPerson
	}
	err = s.DB.Write(func(tx *store.Tx) error {
		if _, err := s.withdraw(tx, actor, `invitee ->> 'email' = ?2`, i.Email); err != nil {
			return err
		}
		if made, err = s.issue(tx, link{Issued: Issued{Maker: actor.ID}, kind: invitation, invitee: i}, i.Email); err != nil {
			return err
		}
		return s.auditInvitation(tx, actor.ID, "created", made.ID, fmt.Sprintf("role=%s custom_roles=%v teams=%v", i.Role, i.Roles, i.Teams))
	})
	return made, err
}

// withdraw revokes the open invitation that meets a condition, if there is one.
func (s *SignIns) withdraw(tx *store.Tx, actor *people.Member, where string, value any) (found bool, err error) {
	open, err := s.links(tx, `kind = 'invitation' AND state = 'open' AND `+where, value)
	if err != nil || len(open) == 0 {
		return false, err
	}
	l := open[0]
	if l.State == "open" && !s.Directory.MayManage(actor, s.newcomer(l.invitee)) {
		return true, fault.Forbidden("This address is invited to a role with rights that you do not hold.")
	}
	if err := revokeLinks(tx, `id = ?`, l.ID); err != nil {
		return true, err
	}
	return true, s.auditInvitation(tx, actor.ID, "revoked", l.ID, "")
}

func (s *SignIns) auditInvitation(tx *store.Tx, actor, act string, id store.ID, detail string) error {
	s.announce(tx, nil)
	return s.Log.Append(tx, audit.Entry{Actor: actor, Action: "invitation." + act, Subject: "invitation/" + id.String(), Detail: detail})
}

// join makes the member as the act of whoever invited them, so every rule on adding members holds.
func (s *SignIns) join(tx *store.Tx, l *link, newcomer *people.Member, setPassword func(*core.Record)) error {
	m, err := s.Directory.Members.SaveIn(tx, config.Edit[people.Member]{
		Actor: l.Maker, Key: newcomer.Email, Create: true, Record: setPassword,
		Apply: func(m *people.Member) error {
			if m.ID != "" {
				return errDeadLink
			}
			*m = *newcomer
			return nil
		},
	})
	if err != nil {
		return err
	}
	for _, id := range l.invitee.Teams {
		if team := s.Directory.Teams.ByID(id); team != nil {
			_, err := s.Directory.Teams.SaveIn(tx, config.Edit[people.Team]{Actor: l.Maker, Key: team.Slug, Apply: func(t *people.Team) error {
				t.Place(m.ID, "member")
				return nil
			}})
			if err != nil {
				return err
			}
		}
	}
	return s.auditInvitation(tx, m.ID, "accepted", l.ID, "")
}

// Numbered is the input of a route whose path ends in a number.
type Numbered struct {
	ID api.Param `path:"id"`
}

func (s *SignIns) invitationRoutes() {
	api.Handle(s.API, api.Route{Pattern: "POST /api/invitations", Summary: "Invite someone by a link, in place of any earlier one to that address", Right: people.ManagePeople},
		func(ctx context.Context, m *people.Member, in *api.Body[Invitee]) (*api.Body[Link], error) {
			return api.Answer(s.invite(m, api.ByKey(ctx), in.Body))
		})
	api.Handle(s.API, api.Route{Pattern: "GET /api/invitations", Summary: "List the invitations that were neither accepted nor revoked", Right: people.ManagePeople},
		func(_ context.Context, _ *people.Member, in *api.Paging) (*api.Body[api.Page[Invitation]], error) {
			open, err := s.links(s.DB, `kind = 'invitation' AND state = 'open' AND id < ?2 ORDER BY id DESC LIMIT ?3`, in.After.Below(), in.Limit+1)
			items := make([]Invitation, len(open))
			for i, l := range open {
				items[i] = Invitation{l.Issued, l.invitee}
			}
			return api.Answer(api.PageOf(items, in.Limit, func(i Invitation) string { return i.ID.String() }), err)
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE /api/invitations/{id}", Summary: "Revoke an invitation", Right: people.ManagePeople},
		func(_ context.Context, m *people.Member, in *Numbered) (*api.None, error) {
			return nil, s.DB.Write(func(tx *store.Tx) error {
				if found, err := s.withdraw(tx, m, `id = ?2`, in.ID.ID); found || err != nil {
					return err
				}
				return fault.NotFound("invitation")
			})
		})
}
