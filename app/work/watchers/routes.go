package watchers

import (
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// View is a watcher as a member sees it.
type View struct {
	Watcher
	Progress
	NextLook  time.Time `json:"next_look,omitzero"`
	CanChange bool      `json:"can_change"`
}

// Look is the outcome of looking now.
type Look struct {
	View
	Outcome string `json:"outcome" enum:"baseline,quiet,fired,error"`
}

type viewed = api.Versioned[View]

func (s *Watchers) registerRoutes() {
	route := func(pattern, summary string) api.Route { return api.Route{Pattern: pattern, Summary: summary} }
	api.Handle(s.API, route("GET /api/watchers", "List the watchers that the caller can see, newest first"), s.list)
	api.Handle(s.API, route("GET /api/watchers/numbers", "List the site's numbers that the caller can watch"),
		func(_ context.Context, m *people.Member, _ *api.None) (*api.Body[api.Page[string]], error) {
			return api.Answer(api.Page[string]{Items: s.numberNames(m)}, nil)
		})
	api.Handle(s.API, route("POST /api/watchers", "Create a watcher"), func(_ context.Context, m *people.Member, in *api.Body[api.Patch[Watcher]]) (*viewed, error) {
		return s.answer(m)(s.create(m, config.Edit[Watcher]{Apply: in.Body.Apply}))
	})
	api.Handle(s.API, route("GET /api/watchers/{id}", "Get a watcher"), func(_ context.Context, m *people.Member, in *api.ByID) (*viewed, error) {
		return s.answer(m)(s.seen(s.DB, m, in.Key.ID))
	})
	api.Handle(s.API, route("PUT /api/watchers/{id}", "Change a watcher"), func(_ context.Context, m *people.Member, in *struct {
		api.ByID
		api.Change[Watcher]
	}) (*viewed, error) {
		return s.answer(m)(s.change(m, in.Key.ID, config.Edit[Watcher]{IfMatch: in.IfMatch, Apply: in.Body.Apply}))
	})
	api.Handle(s.API, route("DELETE /api/watchers/{id}", "Delete a watcher. The tasks that it started stay"), s.delete)
	api.Handle(s.API, route("POST /api/watchers/{id}/check", "Look now"), s.lookNow)
	api.Handle(s.API, route("GET /api/watchers/{id}/events", "Get a watcher's log, newest first"), s.events)
}

func (s *Watchers) view(m *people.Member, r *record) (v View, err error) {
	v = View{Watcher: r.Watcher, Progress: r.state.Progress, CanChange: s.manages(m, &r.Watcher)}
	if !s.Access.ReadsLabel(m, r.state.Label) {
		v.Value, v.Holds = "", false
	}
	v.NextLook, err = s.Ticker.Next(s.DB, noun, r.ID)
	return v, err
}

func (s *Watchers) answer(m *people.Member) func(*record, error) (*viewed, error) {
	return func(r *record, err error) (*viewed, error) {
		if err != nil {
			return nil, err
		}
		v, err := s.view(m, r)
		return &viewed{ETag: `"` + v.Version + `"`, Body: &v}, err
	}
}

func (s *Watchers) list(_ context.Context, m *people.Member, in *api.Paging) (*api.Body[api.Page[View]], error) {
	teams := []string{}
	for _, team := range s.Access.Directory.Teams.All() {
		if team.Has(m.ID) {
			teams = append(teams, team.ID)
		}
	}
	records, err := store.All(s.DB, (*record).fields,
		selectRecords+`WHERE id < ? AND (creator = ? OR team != '' AND ? OR team IN (SELECT value FROM json_each(?))) ORDER BY id DESC LIMIT ?`,
		in.After.Below(), m.ID, s.Access.Directory.Holds(m, people.See), store.JSON{To: teams}, in.Limit+1)
	views := make([]View, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		views[i], err = s.view(m, &records[i])
	}
	return api.Answer(api.PageOf(views, in.Limit, func(v View) string { return v.ID }), err)
}

func (s *Watchers) delete(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
	return nil, s.DB.Write(func(tx *store.Tx) error {
		r, err := s.managed(tx, m, in.Key.ID)
		if err != nil {
			return err
		}
		return s.remove(tx, r, m.ID)
	})
}

func (s *Watchers) lookNow(ctx context.Context, m *people.Member, in *api.ByID) (*api.Body[Look], error) {
	if _, err := s.managed(s.DB, m, in.Key.ID); err != nil {
		return nil, err
	}
	outcome, err := s.look(ctx, in.Key.ID)
	if err != nil {
		return nil, err
	}
	v, err := s.answer(m)(s.seen(s.DB, m, in.Key.ID))
	if err != nil {
		return nil, err
	}
	return api.Answer(Look{*v.Body, outcome}, nil)
}

func (s *Watchers) events(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Paging
}) (*api.Body[api.Page[Event]], error) {
	if _, err := s.seen(s.DB, m, in.Key.ID); err != nil {
		return nil, err
	}
	events, err := store.All(s.DB, (*Event).fields, selectEvents+`WHERE watcher = ? AND id < ? ORDER BY id DESC LIMIT ?`, in.Key.ID, in.After.Below(), in.Limit+1)
	for i := range events {
		e := &events[i]
		if e.Readable = s.Access.ReadsLabel(m, e.label); !e.Readable {
			e.Text = ""
		}
		if e.Task != 0 {
			if t, err := s.Tasks.Get(e.Task); err != nil || !s.Access.Sees(m, &t.Scope) {
				e.Task = 0
			}
		}
	}
	return api.Answer(api.PageOf(events, in.Limit, func(e Event) string { return e.ID.String() }), err)
}
