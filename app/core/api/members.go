package api

import (
	"cmp"
	"context"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/access"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// People is the routes of members and teams.
type People struct {
	DB     *store.Store
	Access access.Checker
}

// Me is the caller and what they may do.
type Me struct {
	people.Member
	Rights []people.Right `json:"rights" enum:"see,use,change,delete,manage_people,audit,configure"`
}

// Colleague is what every member may know of another.
type Colleague struct {
	ID      string      `json:"id"`
	Version string      `json:"version"`
	Email   string      `json:"email"`
	Name    string      `json:"name"`
	Role    people.Role `json:"role" enum:"owner,admin,operator,auditor,people_admin,member"`
	Roles   []string    `json:"custom_roles"`
	Active  bool        `json:"active"`
	Origin  string      `json:"origin" enum:",ldap,scim"`
}

type newMember struct {
	people.Newcomer
	Role people.Role `json:"role,omitempty" enum:"owner,admin,operator,auditor,people_admin,member"`
}

type passwordChange struct {
	Current  string `json:"current" maxLength:"255"`
	Password string `json:"password" minLength:"8" maxLength:"71"`
}

// Register adds the routes.
func (p People) Register(a *API) {
	members := p.Access.Directory.Members
	Handle(a, Route{Pattern: "GET /api/me", Summary: "Get the caller"}, func(_ context.Context, m *people.Member, _ *None) (*Body[Me], error) {
		return Answer(Me{Member: *m, Rights: p.Access.Directory.Rights(m)}, nil)
	})
	Handle(a, Route{Pattern: "POST /api/me/password", Summary: "Change the caller's password, which ends all their sign-ins", InPerson: true}, p.changePassword)
	Handle(a, Route{Pattern: "GET /api/members", Summary: "List the members"},
		func(_ context.Context, _ *people.Member, in *Names) (*Body[Page[Colleague]], error) {
			all := mapped(members.All(), func(m *people.Member) Colleague {
				return Colleague{m.ID, m.Version, m.Email, m.Name, m.Role, m.Roles, m.Active, m.Origin}
			})
			return Answer(PageByName(all, in, func(c Colleague) string { return c.Email }), nil)
		})
	Handle(a, Route{Pattern: "POST /api/members", Summary: "Add a member", Right: people.ManagePeople, InPerson: true},
		func(_ context.Context, m *people.Member, in *Body[newMember]) (*Versioned[people.Member], error) {
			edit, err := people.Adding(m.ID, in.Body.Newcomer, in.Body.Role)
			if err != nil {
				return nil, err
			}
			return versioned(members.Save(edit))
		})
	Handle(a, Route{Pattern: "PATCH /api/members/{id}", Summary: "Change a member. Anyone can change their own name, language and deputy"}, p.changeMember)
	p.registerTeams(a)
}

func (p People) changeMember(_ context.Context, m *people.Member, in *struct {
	ID string `path:"id"`
	Guarded
	Body Patch[people.Member]
}) (*Versioned[people.Member], error) {
	target := p.Access.Directory.Members.ByID(in.ID)
	if target == nil {
		return nil, fault.NotFound("member")
	}
	return versioned(p.Access.Directory.Members.Save(config.Edit[people.Member]{
		Actor: m.ID, Key: target.Email, IfMatch: in.IfMatch, Apply: func(member *people.Member) error {
			if err := in.Body.Apply(member); err != nil || people.NormalEmail(member.Email) == target.Email {
				return err
			}
			return fault.Invalid("email", "cannot be changed here")
		},
	}))
}

func (p People) changePassword(_ context.Context, m *people.Member, in *Body[passwordChange]) (*None, error) {
	if m.Origin == people.LDAP {
		return nil, fault.Conflict("Your password is kept by the company directory. Change it there.")
	}
	record, err := p.DB.App().FindRecordById("users", m.ID)
	if err != nil {
		return nil, err
	}
	if !record.ValidatePassword(in.Body.Current) {
		return nil, fault.Invalid("current", "is not your password")
	}
	var set func(*core.Record)
	if set, err = people.SettingPassword(in.Body.Password); err == nil {
		_, err = p.Access.Directory.Members.Save(config.Edit[people.Member]{
			Actor: m.ID, Key: m.Email, Apply: func(*people.Member) error { return nil }, Record: set,
		})
	}
	return nil, err
}

type newTeam struct {
	Slug string `json:"slug,omitempty" doc:"Made from the name by default"`
	Name string `json:"name,omitempty"`
}

type teamRole struct {
	Role string `json:"role,omitempty" enum:"maintainer,developer,member"`
}

// Seat names a member of a team.
type Seat struct {
	Slug string `path:"slug"`
	ID   string `path:"id"`
}

func (p People) registerTeams(a *API) {
	teams := p.Access.Directory.Teams
	Handle(a, Route{Pattern: "GET /api/teams", Summary: "List the teams"},
		func(_ context.Context, _ *people.Member, in *Names) (*Body[Page[*people.Team]], error) {
			return Answer(PageByName(teams.All(), in, teams.KeyOf), nil)
		})
	Handle(a, Route{Pattern: "POST /api/teams", Summary: "Add a team", Right: people.ManagePeople},
		func(_ context.Context, m *people.Member, in *Body[newTeam]) (*Versioned[people.Team], error) {
			if strings.TrimSpace(in.Body.Slug+in.Body.Name) == "" {
				return nil, fault.Invalid("name", "is required")
			}
			slug := cmp.Or(in.Body.Slug, config.Slug(in.Body.Name, "team-"+core.GenerateDefaultRandomId()))
			return versioned(teams.Save(config.Edit[people.Team]{Actor: m.ID, Key: slug, Create: true, Apply: func(t *people.Team) error {
				if t.Name = in.Body.Name; t.ID != "" {
					return fault.Invalid("slug", "already belongs to a team")
				}
				return nil
			}}))
		})
	Handle(a, Route{Pattern: "PUT /api/teams/{slug}/members/{id}", Summary: "Put a member in a team"},
		func(_ context.Context, m *people.Member, in *struct {
			Seat
			Body *teamRole
		}) (*Versioned[people.Team], error) {
			return p.place(m, in.Seat, cmp.Or(cmp.Or(in.Body, &teamRole{}).Role, "member"))
		})
	Handle(a, Route{Pattern: "DELETE /api/teams/{slug}/members/{id}", Summary: "Take a member out of a team"},
		func(_ context.Context, m *people.Member, in *Seat) (*Versioned[people.Team], error) {
			return p.place(m, *in, "")
		})
}

func (p People) place(m *people.Member, seat Seat, role string) (*Versioned[people.Team], error) {
	return versioned(p.Access.Directory.Teams.Save(config.Edit[people.Team]{Actor: m.ID, Key: seat.Slug, Apply: func(t *people.Team) error {
		switch {
		case !p.Access.Directory.Holds(m, people.ManagePeople) && !t.MaintainedBy(m.ID):
			return fault.Forbidden("Only the team's maintainers and those who manage people change a team.")
		case seat.ID == m.ID && role != "" && !m.Administers() && !t.MaintainedBy(m.ID):
			return fault.Forbidden("Joining a team opens its work to you, so someone else must add you.")
		case p.Access.Directory.Members.ByID(seat.ID) == nil:
			return fault.NotFound("member")
		}
		t.Place(seat.ID, role)
		return nil
	}}))
}
