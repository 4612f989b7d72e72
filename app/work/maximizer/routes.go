package maximizer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

const mostStuck = 50

// Supervision is the panel of a project.
type Supervision struct {
	Figures
	Whole      bool           `json:"whole" doc:"When false, the caller is not in the project, and only the tasks that they see are counted"`
	Days       []Day          `json:"days"`
	StuckTasks []api.TaskView `json:"stuck_tasks" doc:"The 50 that have stood longest"`
}

// OfProject is the input of a route about one project.
type OfProject struct {
	Slug string `path:"slug" doc:"Its id is accepted too"`
}

func (f *feature) registerRoutes() {
	const path = " /api/projects/{slug}"
	api.Handle(f.API, api.Route{Pattern: "GET" + path + "/autonomy", Summary: "Get a project's maximizer mode"},
		func(_ context.Context, m *people.Member, in *OfProject) (*api.Versioned[Autonomy], error) {
			p, err := f.shown(m, in.Slug)
			if err != nil {
				return nil, err
			}
			return api.WithVersion(cmp.Or(f.autonomy.ByID(p.ID), usual(p.ID)), nil)
		})
	api.Handle(f.API, api.Route{Pattern: "PUT" + path + "/autonomy", Summary: "Change a project's maximizer mode"}, f.put)
	api.Handle(f.API, api.Route{Pattern: "GET" + path + "/supervision", Summary: "Get a project's supervision panel"}, f.supervise)
	api.Handle(f.API, api.Route{Pattern: "GET" + path + "/reports", Summary: "List a project's periodic reports, newest first"}, f.listReports)
}

func (f *feature) shown(m *people.Member, slugOrID string) (*project.Project, error) {
	if p := f.projects.Find(slugOrID); f.projects.Shows(m, p) {
		return p, nil
	}
	return nil, fault.NotFound("project")
}

// within is nil for a member who sees all of a project's tasks, and otherwise what they count as.
func (f *feature) within(m *people.Member, p *project.Project) []string {
	if principals := f.Access.Principals(m); !slices.Contains(principals, project.Principal(p.ID)) {
		return append([]string{}, principals...)
	}
	return nil
}

func (f *feature) put(_ context.Context, m *people.Member, in *struct {
	OfProject
	api.Change[Autonomy]
}) (*api.Versioned[Autonomy], error) {
	var saved *Autonomy
	err := f.DB.Write(func(tx *store.Tx) error {
		p, err := project.In(tx, in.Slug)
		switch {
		case err != nil || !f.projects.Shows(m, p):
			return cmp.Or(err, fault.NotFound("project"))
		case !f.projects.Manages(m, p):
			return fault.Forbidden("Maximizer mode is set by whoever manages the project, such as its owner.")
		}
		present, err := f.autonomy.In(tx, p.ID)
		if err == nil {
			saved, err = f.autonomy.Put(tx, cmp.Or(present, usual(p.ID)), config.Edit[Autonomy]{Actor: m.ID, Key: p.ID, IfMatch: in.IfMatch, Apply: in.Body.Apply})
		}
		return err
	})
	return api.WithVersion(saved, err)
}

func (f *feature) supervise(_ context.Context, m *people.Member, in *struct {
	OfProject
	Days int `query:"days" default:"7" minimum:"1" maximum:"366" doc:"Calendar days, today among them"`
}) (*api.Body[Supervision], error) {
	p, err := f.shown(m, in.Slug)
	if err != nil {
		return nil, err
	}
	zone, within := f.Site.Only().Location(), f.within(m, p)
	year, month, day := f.Now().In(zone).Date()
	s, err := f.survey(p.ID, within, time.Date(year, month, day+1-in.Days, 0, 0, 0, 0, zone))
	if err != nil {
		return nil, err
	}
	panel := Supervision{Figures: s.Figures, Whole: within == nil, Days: s.days}
	for _, id := range s.stuck[:min(len(s.stuck), mostStuck)] {
		t, err := f.tasks.Get(id)
		if err != nil {
			return nil, err
		}
		panel.StuckTasks = append(panel.StuckTasks, f.View(m, t))
	}
	return api.Answer(panel, nil)
}

func (f *feature) listReports(_ context.Context, m *people.Member, in *struct {
	OfProject
	api.Paging
}) (*api.Body[api.Page[Report]], error) {
	p, err := f.shown(m, in.Slug)
	if err != nil {
		return nil, err
	}
	if f.within(m, p) != nil {
		return nil, fault.Forbidden("A report counts all of a project's tasks, so only its owner and members read it.")
	}
	page, err := reports(f.DB, p.ID, in.After.ID, in.Limit+1)
	return api.Answer(api.PageOf(page, in.Limit, func(r Report) string { return r.ID.String() }), err)
}
