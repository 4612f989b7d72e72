package projects

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/project"
)

// View is a project as a member sees it.
type View struct {
	project.Project
	Readable       bool            `json:"readable" doc:"When false, it is confidential and the caller is outside: only its id, its people and its legal hold are shown"`
	Spent          decimal.Decimal `json:"spent" doc:"What its tasks have cost"`
	OverBudget     bool            `json:"over_budget" doc:"Its tasks wait until the budget is raised"`
	CanAssign      bool            `json:"can_assign" doc:"The caller may put tasks in it"`
	CanManage      bool            `json:"can_manage"`
	CanBreakGlass  bool            `json:"can_break_glass" doc:"The caller may open emergency access"`
	EmergencyUntil time.Time       `json:"emergency_until,omitzero" doc:"When the caller's emergency access ends"`
}

// Named is the input of a route about one project.
type Named struct {
	Slug string `path:"slug" doc:"Its id is accepted too"`
}

// Governance is who reads a project, and whether it is kept.
type Governance struct {
	Confidential *bool    `json:"confidential,omitzero"`
	Members      []string `json:"members,omitzero" maxItems:"1000" doc:"Ids or e-mail addresses"`
	LegalHold    *bool    `json:"legal_hold,omitzero"`
}

func (g Governance) apply(p *project.Project) error {
	p.Confidential, p.LegalHold = *cmp.Or(g.Confidential, &p.Confidential), *cmp.Or(g.LegalHold, &p.LegalHold)
	if g.Members != nil {
		p.Members = g.Members
	}
	return nil
}

func (f feature) registerRoutes(a *api.API) {
	api.Handle(a, api.Route{Pattern: "GET /api/projects", Summary: "List the projects that the caller knows of"}, f.list)
	api.Handle(a, api.Route{Pattern: "GET /api/projects/{slug}", Summary: "Get a project"},
		func(_ context.Context, m *people.Member, in *Named) (*api.Body[View], error) {
			p, err := f.known(m, in.Slug)
			if err == nil && in.Slug != p.ID && !f.projects.Shows(m, p) {
				err = errNoSuchProject
			}
			return f.answer(m)(p, err)
		})
	api.Handle(a, api.Route{Pattern: "PUT /api/projects/{slug}", Summary: "Create or change a project"}, f.put)
	api.Handle(a, api.Route{Pattern: "PUT /api/projects/{slug}/governance", Summary: "Set a project's members, confidentiality and legal hold"},
		func(_ context.Context, m *people.Member, in *struct {
			Named
			api.Guarded
			Body Governance
		}) (*api.Body[View], error) {
			p, err := f.known(m, in.Slug)
			if err != nil {
				return nil, err
			}
			return f.answer(m)(f.projects.Save(config.Edit[project.Project]{Actor: m.ID, Key: p.ID, IfMatch: in.IfMatch, Apply: in.Body.apply}))
		})
	api.Handle(a, api.Route{Pattern: "DELETE /api/projects/{slug}", Summary: "Delete a project that has no tasks"},
		func(_ context.Context, m *people.Member, in *Named) (*api.None, error) {
			p, err := f.known(m, in.Slug)
			if err != nil {
				return nil, err
			}
			return nil, f.projects.Delete(m.ID, p.ID)
		})
}

var errNoSuchProject = fault.NotFound("project")

func (f feature) known(m *people.Member, slugOrID string) (*project.Project, error) {
	if p := f.projects.Find(slugOrID); f.projects.Knows(m, p) {
		return p, nil
	}
	return nil, errNoSuchProject
}

func (f feature) view(m *people.Member, p *project.Project) (v View, err error) {
	v = View{Readable: f.projects.Shows(m, p), CanBreakGlass: p.Confidential && !p.Has(m.ID) && f.projects.Oversees(m)}
	if !v.Readable {
		v.ID, v.Owner, v.Members, v.Unconfirmed, v.Confidential, v.LegalHold = p.ID, p.Owner, p.Members, p.Unconfirmed, true, p.LegalHold
		return v, nil
	}
	v.Project, v.CanAssign, v.CanManage, v.EmergencyUntil = *p, f.projects.Takes(m, p), f.projects.Manages(m, p), f.projects.EmergencyUntil(m, p.ID)
	v.Spent, err = project.Spent(f.DB, p.ID)
	v.OverBudget = p.Exceeds(v.Spent)
	return v, err
}

func (f feature) answer(m *people.Member) func(*project.Project, error) (*api.Body[View], error) {
	return func(p *project.Project, err error) (*api.Body[View], error) {
		if err != nil {
			return nil, err
		}
		return api.Answer(f.view(m, p))
	}
}

// list puts the closed projects last and by id, since their order would tell of their names.
func (f feature) list(_ context.Context, m *people.Member, in *api.Names) (*api.Body[api.Page[View]], error) {
	type entry struct {
		key string
		*project.Project
	}
	var known []entry
	for _, p := range f.projects.Where(func(*project.Project) bool { return true }) {
		if f.projects.Shows(m, p) {
			known = append(known, entry{p.Slug, p})
		} else if f.projects.Knows(m, p) {
			known = append(known, entry{"~" + p.ID, p})
		}
	}
	slices.SortFunc(known, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	found := api.PageByName(known, in, func(e entry) string { return e.key })
	page := api.Page[View]{Next: found.Next}
	for _, e := range found.Items {
		v, err := f.view(m, e.Project)
		if err != nil {
			return nil, err
		}
		page.Items = append(page.Items, v)
	}
	return api.Answer(page, nil)
}

func (f feature) put(_ context.Context, m *people.Member, in *struct {
	Named
	api.Guarded
	IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
	Body        api.Patch[project.Project]
}) (*api.Body[View], error) {
	// Whoever can make no project gets one answer, whether or not a hidden one has this slug.
	starts := func(t *people.Team) bool { return f.projects.Starts(m, t.ID) }
	if !f.projects.Shows(m, f.projects.Find(in.Slug)) && !f.projects.Starts(m, "") && !slices.ContainsFunc(f.Access.Directory.Teams.All(), starts) {
		return nil, project.ErrCannotStart
	}
	return f.answer(m)(f.projects.Save(config.Edit[project.Project]{Actor: m.ID, Key: in.Slug, Create: true, IfMatch: in.IfMatch, Apply: func(p *project.Project) error {
		switch {
		case p.ID != "" && in.IfNoneMatch == "*":
			return &fault.Error{Status: http.StatusPreconditionFailed, Field: "slug", Message: "is taken"}
		case p.ID != "" && !f.projects.Shows(m, p):
			return fault.Forbidden("This slug is taken by a project that you are not in. Choose another.")
		}
		return in.Body.Apply(p)
	}}))
}
