package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/access"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// People is the routes of members, roles, teams and workspaces.
type People struct {
	DB     *store.Store
	Access access.Checker
	// guesses keeps a stolen sign-in from finding out the password.
	guesses *Limiter
}

// Me is the caller and what they may do.
type Me struct {
	people.Member
	Rights []people.Right `json:"rights" enum:"see,use,change,delete,manage_people,audit,configure"`
	Grants []people.Role  `json:"grantable_roles" enum:"owner,admin,operator,auditor,people_admin,member" doc:"The built-in roles that they may give"`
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
	p.guesses = NewLimiter(time.Minute, 20)
	members := p.Access.Directory.Members
	Handle(a, Route{Pattern: "GET /api/me", Summary: "Get the caller"}, func(_ context.Context, m *people.Member, _ *None) (*Body[Me], error) {
		return Answer(Me{Member: *m, Rights: p.Access.Directory.Rights(m), Grants: p.Access.Directory.Grantable(m)}, nil)
	})
	Handle(a, Route{Pattern: "POST /api/me/password", Summary: "Change the caller's password, which ends all their sign-ins", InPerson: true}, p.changePassword)
	Handle(a, Route{Pattern: "GET /api/members", Summary: "List the members"},
		func(_ context.Context, _ *people.Member, in *Names) (*Body[Page[Colleague]], error) {
			all := mapped(members.All(), func(m *people.Member) Colleague {
				return Colleague{m.ID, m.Version, m.Email, m.Name, m.Role, m.Roles, m.Active, m.Origin}
			})
			return Answer(PageByName(all, in, func(c Colleague) string { return c.Email }), nil)
		})
	Handle(a, Route{Pattern: "POST /api/members", Summary: "Add a member", Right: people.ManagePeople},
		func(ctx context.Context, m *people.Member, in *Body[newMember]) (*Versioned[people.Member], error) {
			edit, err := people.Adding(m.ID, in.Body.Newcomer, in.Body.Role)
			if err != nil {
				return nil, err
			}
			edit.ByKey = ByKey(ctx)
			return WithVersion(members.Save(edit))
		})
	Handle(a, Route{Pattern: "PATCH /api/members/{id}", Summary: "Change a member. Anyone can change their own name, language and deputy"}, p.changeMember)
	p.registerTeams(a)
	d := p.Access.Directory
	resource(a, "/api/roles", "custom role", d.Roles, "", people.ManagePeople, func(*people.Member, *people.CustomRole) bool { return true })
	resource(a, "/api/workspaces", "workspace", d.Workspaces, "", "", func(m *people.Member, w *people.Workspace) bool { return m.Administers() || d.Belongs(m, w) })
}

func (p People) changeMember(ctx context.Context, m *people.Member, in *struct {
	ID string `path:"id"`
	Guarded
	Body Patch[people.Member]
}) (*Versioned[people.Member], error) {
	target := p.Access.Directory.Members.ByID(in.ID)
	if target == nil {
		return nil, fault.NotFound("member")
	}
	var address string
	return WithVersion(p.Access.Directory.Members.Save(config.Edit[people.Member]{
		Actor: m.ID, ByKey: ByKey(ctx), Key: target.Email, IfMatch: in.IfMatch,
		Apply: func(member *people.Member) error {
			err := in.Body.Apply(member)
			address = member.Email
			return err
		},
		Record: func(record *core.Record) { record.SetEmail(address) },
	}))
}

func (p People) changePassword(_ context.Context, m *people.Member, in *Body[passwordChange]) (*None, error) {
	if m.Origin == people.LDAP {
		return nil, fault.Conflict("Your password is kept by the company directory. Change it there.")
	}
	if !p.guesses.Allow(m.ID) {
		return nil, fault.New(http.StatusTooManyRequests, "Too many tries. Wait a minute and try again.")
	}
	if has, err := people.HasPassword(p.DB, m.ID); !has {
		return nil, cmp.Or(err, fault.Conflict("You have no password here yet. Ask an admin for a reset link."))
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
