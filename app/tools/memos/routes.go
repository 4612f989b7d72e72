package memos

import (
	"cmp"
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// View is a memo as a member sees it.
type View struct {
	Memo
	Title        string `json:"title" doc:"The task's"`
	Employee     string `json:"employee" doc:"A slug"`
	EmployeeName string `json:"employee_name"`
	CanRecord    bool   `json:"can_record" doc:"The caller may record the decision and the outcome"`
}

// Record is what became of an employee's memos, among those that the caller can read.
type Record struct {
	Memos    int `json:"memos"`
	Decided  int `json:"decided"`
	Followed int `json:"followed" doc:"The decisions that took the recommended option"`
	Good     int `json:"good" doc:"Of those that followed it"`
	Mixed    int `json:"mixed" doc:"Of those that followed it"`
	Bad      int `json:"bad" doc:"Of those that followed it"`
}

// seenBy narrows memos to the tasks that some principals see. Whether they read each is checked afterwards.
const seenBy = `EXISTS (SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?1)) AND a.task = m.task)`

func (s *memos) registerRoutes() {
	route := func(pattern, summary string) api.Route { return api.Route{Pattern: pattern, Summary: summary} }
	api.Handle(s.API, route("GET /api/memos", "List the decision memos that the caller can read, newest first"), s.list)
	api.Handle(s.API, route("GET /api/memos/{id}", "Get a decision memo"), func(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[View], error) {
		return s.answer(m, in.Key.ID, nil)
	})
	api.Handle(s.API, route("POST /api/memos/{id}/decide", "Record the decision"), func(_ context.Context, m *people.Member, in *struct {
		api.ByID
		Body Choice
	}) (*api.Body[View], error) {
		return s.answer(m, in.Key.ID, s.DB.Write(func(tx *store.Tx) error { return s.decide(tx, m, in.Key.ID, in.Body) }))
	})
	api.Handle(s.API, route("POST /api/memos/{id}/outcome", "Record how the decision went"), func(_ context.Context, m *people.Member, in *struct {
		api.ByID
		Body Report
	}) (*api.Body[View], error) {
		return s.answer(m, in.Key.ID, s.DB.Write(func(tx *store.Tx) error {
			if err := s.report(tx, m, in.Key.ID, in.Body); err != nil {
				return err
			}
			return s.withdraw(tx, m.ID, in.Key.ID, nil)
		}))
	})
	api.Handle(s.API, route("GET /api/employees/{slug}/decision-record", "Count how often an employee's recommendations were followed, and worked"), s.tally)
}

func (s *memos) view(member *people.Member, m *Memo, t *task.Task) View {
	e := s.core.Access.Employees.ByID(t.Employee)
	return View{Memo: *m, Title: t.Title, Employee: e.Slug, EmployeeName: e.Name, CanRecord: s.core.Access.Involves(member, &t.Scope)}
}

func (s *memos) answer(member *people.Member, id store.ID, failure error) (*api.Body[View], error) {
	m, t, err := s.readable(s.DB, s.core.Tasks.Get, member, id)
	if err := cmp.Or(failure, err); err != nil {
		return nil, err
	}
	return api.Answer(s.view(member, m, t), nil)
}

func (s *memos) list(_ context.Context, member *people.Member, in *struct {
	api.Paging
	api.OfEmployee
	Pending bool      `query:"pending" doc:"Only those with no decision"`
	Task    api.Param `query:"task"`
}) (*api.Body[api.Page[View]], error) {
	employee, err := in.ID(s.core.Access, member)
	if err != nil {
		return nil, err
	}
	views, principals, which := []View{}, store.JSON{To: s.core.Access.Principals(member)}, `task = ?5`
	if in.Task.ID == 0 {
		which = `?5 = 0`
	}
	for below := in.After.Below(); len(views) <= in.Limit; {
		page, err := store.All(s.DB, memoFields, selectMemos+seenBy+` AND id < ?2 AND ?3 IN ('', employee) AND (followed IS NULL OR NOT ?4) AND `+which+`
			ORDER BY id DESC LIMIT ?6`, principals, below, employee, in.Pending, in.Task.ID, in.Limit+1)
		if err != nil {
			return nil, err
		}
		for i := range page {
			t, err := s.core.Tasks.Get(page[i].Task)
			if err != nil {
				return nil, err
			}
			if below = page[i].ID; s.shows(member, &page[i], t) {
				views = append(views, s.view(member, &page[i], t))
			}
		}
		if len(page) <= in.Limit {
			break
		}
	}
	return api.Answer(api.PageOf(views, in.Limit, func(v View) string { return v.ID.String() }), nil)
}

func (s *memos) tally(_ context.Context, member *people.Member, in *api.Slug) (*api.Body[Record], error) {
	e, err := api.VisibleEmployee(s.core.Access, member, in.Slug)
	if err != nil {
		return nil, err
	}
	type row struct {
		task              task.Task
		decided, followed bool
		outcome           string
	}
	var r Record
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	err = store.Each(s.DB, func(m *row) []any {
		return []any{store.JSON{To: &m.task.State}, &m.task.Team, &m.decided, &m.followed, &m.outcome}
	}, func(m row) error {
		if s.core.Access.Reads(member, &m.task.Scope) {
			r.Memos++
			count(&r.Decided, m.decided)
			count(&r.Followed, m.followed)
			count(&r.Good, m.followed && m.outcome == "good")
			count(&r.Mixed, m.followed && m.outcome == "mixed")
			count(&r.Bad, m.followed && m.outcome == "bad")
		}
		return nil
	}, `SELECT t.state, t.team, m.followed IS NOT NULL, m.followed IS 1, coalesce(m.outcome, '')
		FROM memos m JOIN tasks t ON t.id = m.task WHERE m.employee = ? AND m.revising = 0`, e.ID)
	return api.Answer(r, err)
}
