package queues

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/webhook"
	"deskhand/app/work/mywork"
)

const one = "/api/queues/{slug}"

var errNoQueue = fault.NotFound(noun)

// View is a queue as a member sees it. Those who only send it requests get the names of its categories, and no figures.
type View struct {
	Queue
	Figures   *Figures       `json:"stats,omitzero" readOnly:"true"`
	Webhook   *webhook.Token `json:"webhook,omitzero" readOnly:"true"`
	CanSend   bool           `json:"can_send" readOnly:"true"`
	CanWork   bool           `json:"can_work" readOnly:"true"`
	CanChange bool           `json:"can_change" readOnly:"true"`
}

// Board is a queue with the first items of each of its columns.
type Board struct {
	Queue   View     `json:"queue"`
	Columns []Column `json:"columns"`
}

// Column is the items of some statuses. GET /api/work-items gives its next page.
type Column struct {
	Statuses []mywork.Status `json:"statuses" enum:"waiting,assigned,in_progress,with_employee,in_review,done"`
	Count    int64           `json:"count"`
	api.Page[mywork.Card]
}

var columns = [][]mywork.Status{{mywork.Waiting}, {mywork.WithEmployee}, {mywork.Assigned, mywork.InProgress}, {mywork.InReview}, {mywork.Done}}

type viewed = api.Versioned[View]

// taken is an item, or 204.
type taken struct {
	Status int
	Body   *mywork.View
}

func (s *Queues) registerRoutes() {
	route := func(pattern, summary string) api.Route { return api.Route{Pattern: pattern, Summary: summary} }
	api.Handle(s.API, route("GET /api/queues", "List the queues that the caller knows of, with their figures"), s.list)
	api.Handle(s.API, route("GET "+one, "Get a queue, with its figures"), func(_ context.Context, m *people.Member, in *api.Slug) (*viewed, error) {
		return s.answer(m)(s.known(m, in.Slug))
	})
	api.Handle(s.API, route("PUT "+one, "Create or change a queue"), s.save)
	api.Handle(s.API, route("DELETE "+one, "Delete a queue that has no open items. Its closed ones stay"),
		func(_ context.Context, m *people.Member, in *api.Slug) (*api.None, error) {
			q, err := s.known(m, in.Slug)
			if err != nil {
				return nil, err
			}
			return nil, s.Set.Delete(m.ID, q.Slug)
		})
	api.Handle(s.API, route("GET "+one+"/board", "Get a queue's board"), s.board)
	api.Handle(s.API, api.Route{Pattern: "POST " + one + "/items", Summary: "Send a queue a request", Upload: true}, s.send)
	api.Handle(s.API, route("POST "+one+"/next", "Take the next item: breached first, then by priority, then the oldest. 204 when none waits"), s.next)
}

func (s *Queues) known(m *people.Member, slug string) (*Queue, error) {
	if q := s.Set.Find(slug); s.Knows(m, q) {
		return q, nil
	}
	return nil, errNoQueue
}

func (s *Queues) view(m *people.Member, q *Queue) (v View, err error) {
	v = View{Queue: *q, CanSend: s.Sends(m, q), CanWork: s.Works(m, q.Team), CanChange: s.keeps(m, q)}
	if !s.SeesTeam(m, q.Team) {
		v.Version, v.Categories = "", slices.Clone(q.Categories) // a version would confirm a guess
		for i, c := range q.Categories {
			v.Categories[i] = Category{Name: c.Name, Hours: c.Hours}
		}
		return v, nil
	}
	if v.Figures, err = figuresOf(s.DB, q); err == nil && v.CanChange {
		v.Webhook, err = doorOf(q).Token(s.DB)
	}
	return v, err
}

func (s *Queues) answer(m *people.Member) func(*Queue, error) (*viewed, error) {
	return func(q *Queue, err error) (*viewed, error) {
		if err != nil {
			return nil, err
		}
		v, err := s.view(m, q)
		return &viewed{ETag: `"` + v.Version + `"`, Body: &v}, err
	}
}

func (s *Queues) list(_ context.Context, m *people.Member, in *api.Names) (_ *api.Body[api.Page[View]], err error) {
	known := api.PageByName(slices.DeleteFunc(s.Set.All(), func(q *Queue) bool { return !s.Knows(m, q) }), in, func(q *Queue) string { return q.Slug })
	page := api.Page[View]{Items: make([]View, len(known.Items)), Next: known.Next}
	for i := 0; err == nil && i < len(known.Items); i++ {
		page.Items[i], err = s.view(m, known.Items[i])
	}
	return api.Answer(page, err)
}

// save takes a View, so that what GET gave can be sent back.
func (s *Queues) save(ctx context.Context, m *people.Member, in *struct {
	api.Slug
	api.Change[View]
	IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
}) (*viewed, error) {
	return s.answer(m)(s.Set.Save(config.Edit[Queue]{Actor: m.ID, ByKey: api.ByKey(ctx), Key: in.Slug.Slug, Create: true, IfMatch: in.IfMatch, Apply: func(q *Queue) error {
		switch {
		case q.ID != "" && in.IfNoneMatch == "*":
			return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
		case q.ID != "" && !s.keeps(m, q):
			return errNotKeeper
		}
		v := View{Queue: *q}
		err := in.Body.Apply(&v)
		*q = v.Queue
		q.Team = s.Access.Directory.Teams.IDs([]string{q.Team})[0]
		return err
	}}))
}

func (s *Queues) board(_ context.Context, m *people.Member, in *struct {
	api.Slug
	Limit int `query:"limit" default:"20" minimum:"1" maximum:"1000" doc:"For each column"`
}) (*api.Body[Board], error) {
	q, err := s.known(m, in.Slug.Slug)
	if err != nil {
		return nil, err
	}
	if !s.SeesTeam(m, q.Team) {
		return nil, fault.Forbidden("A queue's board is for its team. You can follow your own requests.")
	}
	b := Board{Columns: make([]Column, len(columns))}
	b.Queue, err = s.view(m, q)
	for i := 0; err == nil && i < len(columns); i++ {
		c := &b.Columns[i]
		for _, status := range columns[i] {
			c.Statuses, c.Count = append(c.Statuses, status), c.Count+b.Queue.Figures.byStatus[status]
		}
		c.Page, err = s.Cards(m, mywork.Filter{Queue: q.ID, Statuses: columns[i], Limit: in.Limit})
	}
	return api.Answer(b, err)
}

func (s *Queues) send(_ context.Context, m *people.Member, in *struct {
	api.Slug
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"Takes the place of dedupe_key"`
	Body Request
}) (*api.Versioned[mywork.View], error) {
	a := &arrival{Request: in.Body, member: m.ID, admit: func(_ store.Querier, q *Queue) (string, error) {
		if !s.Sends(m, q) {
			return "", fault.Forbidden("Only its team can send requests to this queue.")
		}
		return m.ID, nil
	}}
	q, err := s.known(m, in.Slug.Slug)
	if err == nil {
		_, err = a.admit(s.DB, q)
	}
	if err != nil {
		return nil, err
	}
	if a.Category != "" && q.named(a.Category) == nil {
		return nil, fault.Invalid("category", "is not one of this queue's")
	}
	if key := cmp.Or(in.Key, a.DedupeKey); key != "" {
		a.mark = markOf(q, m.ID, key)
	}
	id, _, err := s.receive(q, a)
	if err != nil {
		return nil, err
	}
	return s.ViewOf(m, id)
}

func (s *Queues) next(_ context.Context, m *people.Member, in *api.Slug) (*taken, error) {
	q, err := s.known(m, in.Slug)
	if err != nil {
		return nil, err
	}
	if !s.Works(m, q.Team) {
		return nil, fault.Forbidden("Only its team takes items from a queue.")
	}
	var it *mywork.Item
	err = s.DB.Write(func(tx *store.Tx) (err error) {
		it, err = s.TakeNext(tx, m, q.ID)
		return err
	})
	if it == nil || err != nil {
		return &taken{Status: http.StatusNoContent}, err
	}
	v, err := s.ViewOf(m, it.ID)
	if err != nil {
		return nil, err
	}
	return &taken{Status: http.StatusOK, Body: v.Body}, nil
}
