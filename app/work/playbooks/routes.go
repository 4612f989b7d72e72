package playbooks

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

type (
	shown   = api.Versioned[Playbook]
	boarded = api.Body[*Board]
	listed  = api.Body[api.Page[Summary]]
)

func (f feature) registerRoutes() {
	route := func(pattern, summary string) api.Route { return api.Route{Pattern: pattern, Summary: summary} }
	api.Handle(f.API, route("GET /api/playbooks", "List the playbooks that the caller can see"), f.list)
	api.Handle(f.API, route("GET /api/playbooks/{name}", "Get a playbook"), func(_ context.Context, m *people.Member, in *api.Named) (*shown, error) {
		return f.answer(m)(f.seenBook(f.DB, m, in.Name))
	})
	api.Handle(f.API, route("PUT /api/playbooks/{name}", "Create or change a playbook. Its runs keep the steps that they began with"), func(_ context.Context, m *people.Member, in *struct {
		api.Named
		api.Change[Playbook]
		IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
	}) (*shown, error) {
		return f.answer(m)(f.save(m, in.IfNoneMatch == "*", config.Edit[Playbook]{Key: in.Name, IfMatch: in.IfMatch, Apply: in.Body.Apply}))
	})
	api.Handle(f.API, route("DELETE /api/playbooks/{name}", "Archive a playbook"), func(_ context.Context, m *people.Member, in *api.Named) (*api.None, error) {
		return nil, f.archive(m, in.Name)
	})
	api.Handle(f.API, route("GET /api/playbooks/{name}/lateness", "Tell where a playbook's last runs were late"), func(_ context.Context, m *people.Member, in *struct {
		api.Named
		Runs int `query:"runs" default:"12" minimum:"1" maximum:"100"`
	}) (*api.Body[Lateness], error) {
		b, err := f.seenBook(f.DB, m, in.Name)
		if err != nil {
			return nil, err
		}
		return api.Answer(f.lateness(b, in.Runs))
	})
	f.registerRunRoutes(route)
}

func (f feature) registerRunRoutes(route func(pattern, summary string) api.Route) {
	api.Handle(f.API, route("GET /api/playbooks/{name}/runs", "List a playbook's runs, newest first"), func(_ context.Context, m *people.Member, in *struct {
		api.Named
		api.Paging
	}) (*listed, error) {
		b, err := f.seenBook(f.DB, m, in.Name)
		if err != nil {
			return nil, err
		}
		return f.listRuns(m, &in.Paging, `playbook = ?`, b.id)
	})
	api.Handle(f.API, route("GET /api/playbook-runs", "List the open runs of all playbooks, newest first"), func(_ context.Context, m *people.Member, in *api.Paging) (*listed, error) {
		return f.listRuns(m, in, `status = 'open'`)
	})
	api.Handle(f.API, route("POST /api/playbooks/{name}/runs", "Open a run"), func(_ context.Context, m *people.Member, in *struct {
		api.Named
		Body *Opening
	}) (*boarded, error) {
		var opening Opening
		if in.Body != nil {
			opening = *in.Body
		}
		id, err := f.openByHand(m, in.Name, opening)
		return f.boardAfter(m, id, err)
	})
	api.Handle(f.API, route("GET /api/playbook-runs/{id}", "Get a run's board"), func(_ context.Context, m *people.Member, in *api.ByID) (*boarded, error) {
		return api.Answer(f.board(m, in.Key.ID))
	})
	api.Handle(f.API, route("POST /api/playbook-runs/{id}/cancel", "Cancel a run, and those of its steps that are not done"),
		func(_ context.Context, m *people.Member, in *api.ByID) (*boarded, error) {
			return f.boardAfter(m, in.Key.ID, f.cancel(m, in.Key.ID))
		})
	api.Handle(f.API, route("POST /api/playbook-runs/{id}/steps/{key}", "Retry or reassign a step"), func(_ context.Context, m *people.Member, in *struct {
		api.ByID
		Step string `path:"key"`
		Body Action
	}) (*boarded, error) {
		return f.boardAfter(m, in.Key.ID, f.act(m, in.Key.ID, in.Step, in.Body))
	})
}

func (f feature) boardAfter(m *people.Member, id store.ID, err error) (*boarded, error) {
	if err != nil {
		return nil, err
	}
	return api.Answer(f.board(m, id))
}

func (f feature) view(m *people.Member, b *book) (p *Playbook, err error) {
	p = &b.Playbook
	p.CanChange, p.CanRun = f.edits(m, p.Team), !p.Archived && f.Items.Works(m, p.Team)
	for i := range p.Steps {
		p.Steps[i].OwnerName = f.ownerName(p.Steps[i].Owner, p.Team)
	}
	p.NextRun, err = f.Ticker.Next(f.DB, noun, p.ID)
	return p, err
}

func (f feature) answer(m *people.Member) func(*book, error) (*shown, error) {
	return func(b *book, err error) (*shown, error) {
		if err != nil {
			return nil, err
		}
		return api.WithVersion(f.view(m, b))
	}
}

func (f feature) list(_ context.Context, m *people.Member, in *struct {
	Archived bool   `query:"archived" doc:"List those that are archived instead"`
	Limit    int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	After    string `query:"after"`
}) (*api.Body[api.Page[*Playbook]], error) {
	all, teams := f.seenTeams(m)
	books, err := store.All(f.DB, (*book).fields, selectBooks+`WHERE name > ? AND archived = ? AND (? OR team IN (SELECT value FROM json_each(?))) ORDER BY name LIMIT ?`,
		in.After, in.Archived, all, teams, in.Limit+1)
	views := make([]*Playbook, len(books))
	for i := 0; err == nil && i < len(books); i++ {
		views[i], err = f.view(m, &books[i])
	}
	if err != nil {
		return nil, err
	}
	return api.Answer(api.PageOf(views, in.Limit, func(p *Playbook) string { return p.Name }), nil)
}

func (f feature) listRuns(m *people.Member, page *api.Paging, where string, args ...any) (*listed, error) {
	all, teams := f.seenTeams(m)
	runs, err := store.All(f.DB, (*run).fields, selectHeads+`WHERE `+where+` AND id < ? AND (? OR team IN (SELECT value FROM json_each(?))) ORDER BY id DESC LIMIT ?`,
		append(args, page.After.Below(), all, teams, page.Limit+1)...)
	summaries := make([]Summary, len(runs))
	for i := range runs {
		summaries[i] = runs[i].summary(f.Now())
	}
	return api.Answer(api.PageOf(summaries, page.Limit, func(s Summary) string { return s.ID.String() }), err)
}
