package projects

import (
	"context"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

// lapsedTimer's key is a project and a member. The access ends by the clock: the timer only has open pages let go.
const lapsedTimer = "projects.lapsed"

// Justification is why someone must read a confidential project.
type Justification struct {
	Reason string `json:"reason" maxLength:"2000" doc:"The project's people, admins and auditors read it"`
}

func (f feature) registerEmergencies(a *api.API) {
	api.Handle(a, api.Route{Pattern: "POST /api/projects/{slug}/break-glass", Summary: "Read a confidential project for an hour. Its owner is told", Right: people.Audit}, f.breakGlass)
	api.Handle(a, api.Route{Pattern: "DELETE /api/projects/{slug}/break-glass", Summary: "End the caller's emergency access early", Right: people.Audit},
		func(_ context.Context, m *people.Member, in *Named) (*api.None, error) {
			p, err := f.known(m, in.Slug)
			if err != nil {
				return nil, err
			}
			return nil, f.DB.Write(func(tx *store.Tx) error { return f.projects.CloseEmergency(tx, m, p) })
		})
	api.Handle(a, api.Route{Pattern: "GET /api/emergency-accesses", Summary: "List the emergency accesses, newest first"}, f.emergencies)
	f.Timers.Handle(lapsedTimer, func(_ context.Context, key string) error {
		id, _, _ := strings.Cut(key, " ")
		if p := f.projects.ByID(id); p != nil {
			f.projects.Announce(p)
		}
		return nil
	})
}

func (f feature) breakGlass(_ context.Context, m *people.Member, in *struct {
	Named
	Body Justification
}) (*api.Body[project.Emergency], error) {
	p, err := f.known(m, in.Slug)
	if err != nil {
		return nil, err
	}
	reason := strings.TrimSpace(in.Body.Reason)
	if reason == "" {
		return nil, fault.Invalid("reason", "say why you must read this project")
	}
	var opened project.Emergency
	err = f.DB.Write(func(tx *store.Tx) (err error) {
		if opened, err = f.projects.OpenEmergency(tx, m, p, reason); err != nil {
			return err
		}
		if err := f.Timers.Set(tx, lapsedTimer, p.ID+" "+m.ID, opened.Until); err != nil {
			return err
		}
		return f.Notices.Tell(tx, notice(notify.BreakGlass, p, opened.Opened), f.projects.Keepers(p)...)
	})
	return api.Answer(opened, err)
}

func (f feature) emergencies(_ context.Context, m *people.Member, in *struct {
	api.Paging
	Project string `query:"project" doc:"A slug or an id. Only admins and auditors can leave it out"`
}) (*api.Body[api.Page[project.Emergency]], error) {
	id := ""
	if in.Project != "" {
		p, err := f.known(m, in.Project)
		if err != nil {
			return nil, err
		}
		if id = p.ID; !p.Has(m.ID) && p.Owner != m.ID && !f.projects.Oversees(m) {
			return nil, fault.Forbidden("A project's emergency accesses are shown to its owner and members, and to admins and auditors.")
		}
	} else if !f.projects.Oversees(m) {
		return nil, fault.Forbidden("Only admins and auditors list every emergency access. Name a project of yours.")
	}
	found, err := f.projects.Emergencies(id, in.After.ID, in.Limit+1)
	return api.Answer(api.PageOf(found, in.Limit, func(e project.Emergency) string { return e.ID.String() }), err)
}
