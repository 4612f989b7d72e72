package api

import (
	"cmp"
	"context"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

type newTeam struct {
	Slug string `json:"slug,omitempty" doc:"Made from the name by default"`
	Name string `json:"name,omitempty"`
}

type teamName struct {
	Name string `json:"name" minLength:"1"`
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
			return WithVersion(teams.Save(config.Edit[people.Team]{Actor: m.ID, Key: slug, Create: true, Apply: func(t *people.Team) error {
				if t.Name = in.Body.Name; t.ID != "" {
					return fault.Invalid("slug", "already belongs to a team")
				}
				return nil
			}}))
		})
	Handle(a, Route{Pattern: "PATCH /api/teams/{slug}", Summary: "Rename a team", Right: people.ManagePeople},
		func(_ context.Context, m *people.Member, in *struct {
			Slug
			Guarded
			Body teamName
		}) (*Versioned[people.Team], error) {
			return WithVersion(teams.Save(config.Edit[people.Team]{Actor: m.ID, Key: in.Slug.Slug, IfMatch: in.IfMatch, Apply: func(t *people.Team) error {
				t.Name = in.Body.Name
				return nil
			}}))
		})
	Handle(a, Route{Pattern: "DELETE /api/teams/{slug}", Summary: "Delete a team that has no employees", Right: people.ManagePeople},
		func(_ context.Context, m *people.Member, in *Slug) (*None, error) {
			return nil, teams.Delete(m.ID, in.Slug)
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
	return WithVersion(p.Access.Directory.Teams.Save(config.Edit[people.Team]{Actor: m.ID, Key: seat.Slug, Apply: func(t *people.Team) error {
		switch {
		case !p.Access.Directory.Holds(m, people.ManagePeople) && !t.MaintainedBy(m.ID):
			return fault.Forbidden("Only the team's maintainers and those who manage people change a team.")
		case seat.ID == m.ID && role != "" && !m.Administers() && !t.MaintainedBy(m.ID):
			return fault.Forbidden("Joining a team opens its work to you, so someone else must add you.")
		case (role == "maintainer" || t.MaintainedBy(seat.ID)) && !t.MaintainedBy(m.ID) && !p.Access.Directory.Holds(m, people.OverEmployees...):
			return fault.Forbidden("A maintainer manages the team's employees, so only someone who can do that makes or removes one.")
		case p.Access.Directory.Members.ByID(seat.ID) == nil:
			return fault.NotFound("member")
		}
		t.Place(seat.ID, role)
		return nil
	}}))
}
