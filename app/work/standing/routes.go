package standing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/webhook"
)

const one = "/api/standing-tasks/{id}"

// ByID is the input of a route about one standing task.
type ByID struct {
	ID string `path:"id"`
}

// View is a standing task as a member sees it.
type View struct {
	Task
	Slug         string         `json:"employee_slug"`
	EmployeeName string         `json:"employee_name"`
	Next         time.Time      `json:"next_run,omitzero"`
	OpenRun      store.ID       `json:"open_run,omitzero"`
	Queued       int            `json:"queued" doc:"Events that wait for their run"`
	Blocked      string         `json:"blocked,omitempty" doc:"Why its triggers start nothing: owner_left, cap, paused, workspace_off, team_revoked or owner_revoked"`
	Problem      string         `json:"folder_problem,omitempty" doc:"What the last look at its folder could not take"`
	Narrowed     bool           `json:"narrowed,omitzero" doc:"The service account holds more than the owner, so runs use only what both do"`
	Webhook      *webhook.Token `json:"webhook,omitempty"`
	CanUse       bool           `json:"can_use"`
	CanChange    bool           `json:"can_change"`
	CanDelete    bool           `json:"can_delete"`
}

// Start is what a member gives a run.
type Start struct {
	Variables map[string]string `json:"variables,omitempty" maxProperties:"50"`
}

func (f *feature) registerRoutes() {
	api.Handle(f.API, api.Route{Pattern: "GET /api/standing-tasks", Summary: "List the standing tasks of the employees that the caller knows"}, f.list)
	api.Handle(f.API, api.Route{Pattern: "POST /api/standing-tasks", Summary: "Make a standing task"}, f.create)
	api.Handle(f.API, api.Route{Pattern: "GET " + one, Summary: "Get a standing task"},
		func(_ context.Context, m *people.Member, in *ByID) (*api.Versioned[View], error) {
			return f.answer(m, in.ID, nil)
		})
	api.Handle(f.API, api.Route{Pattern: "PATCH " + one, Summary: "Change a standing task, or switch it on or off"}, f.patch)
	api.Handle(f.API, api.Route{Pattern: "DELETE " + one, Summary: "Delete a standing task. Its open run stops, and finished runs stay"},
		func(_ context.Context, m *people.Member, in *ByID) (*api.None, error) {
			return nil, f.withTask(m, in.ID, people.Delete, func(tx *store.Tx, t *Task) error { return f.standing.Remove(tx, m.ID, t.ID) })
		})
	api.Handle(f.API, api.Route{Pattern: "POST " + one + "/run", Summary: "Run a standing task now"}, func(_ context.Context, m *people.Member, in *struct {
		ByID
		Body *Start
	}) (*api.Body[Run], error) {
		given := input{Cause: byHand, At: f.Now(), Values: cmp.Or(in.Body, &Start{}).Variables}
		if len(given.Values) > 0 {
			given.From = m.ID
		}
		run, err := f.runNow(m, in.ID, given, nil)
		if err != nil {
			return nil, err
		}
		return api.Answer(f.run(m, run.ID))
	})
	api.Handle(f.API, api.Route{Pattern: "GET " + one + "/skips", Summary: "List the moments of its schedule that got no run, newest first"},
		func(_ context.Context, m *people.Member, in *struct {
			ByID
			api.Paging
		}) (*api.Body[api.Page[Skip]], error) {
			if !f.knows(m, f.standing.ByID(in.ID)) {
				return nil, errNoSuch
			}
			skips, err := store.All(f.DB, func(s *Skip) []any { return []any{&s.ID, store.Millis{To: &s.Due}, &s.Reason, &s.Earlier} },
				`SELECT id, due, reason, earlier FROM standing_skips WHERE standing = ? AND id < ? ORDER BY id DESC LIMIT ?`, in.ID, in.After.Below(), in.Limit+1)
			return api.Answer(api.PageOf(skips, in.Limit, func(s Skip) string { return s.ID.String() }), err)
		})
}

var errNoSuch = fault.NotFound("standing task")

func (f *feature) knows(m *people.Member, t *Task) bool {
	return t != nil && f.Access.Knows(m, f.Access.Employees.ByID(t.Employee))
}

// withTask runs a change for a member who has a right over the standing task. Without a right, the change must check its own.
func (f *feature) withTask(m *people.Member, id string, right people.Right, change func(*store.Tx, *Task) error) error {
	return f.DB.Write(func(tx *store.Tx) error {
		switch t, err := f.standing.In(tx, id); {
		case err != nil:
			return err
		case !f.knows(m, t):
			return errNoSuch
		case right != "" && !f.may(m, right, t):
			return errRight(right)
		default:
			return change(tx, t)
		}
	})
}

func errRight(right people.Right) error {
	return fault.Forbidden("This needs the right to %s the employee.", right)
}

// announce tells open pages of a change that is not to the standing task itself.
func (f *feature) announce(tx *store.Tx, id string) {
	if t := f.standing.ByID(id); t != nil {
		tx.OnCommit(func() { f.Hub.Publish(live.Event{Kind: f.standing.Noun, Audience: f.audienceOf(t.Employee)}) })
	}
}

func (f *feature) view(m *people.Member, t *Task) (View, error) {
	e := f.Access.Employees.ByID(t.Employee)
	v := View{
		Task: *t, Slug: e.Slug, EmployeeName: e.Name, Blocked: f.hindrance(t),
		CanUse: f.may(m, people.Use, t), CanChange: f.may(m, people.Change, t) && f.mustCover(m, e.ID) == nil, CanDelete: f.may(m, people.Delete, t),
	}
	v.Narrowed = v.Blocked == "" && !f.Access.Directory.Covers(f.member(t.Owner), f.grantOf(e.ID))
	if d := f.folders.ByID(t.Folder); d != nil && f.Access.ReadsSource(m, d.Teams) { // it may name a file
		v.Problem = (*f.lookout.problems.Load())[t.ID]
	}
	if !f.Access.SeesCosts(m, e.ID) {
		v.Limits.Cost = ""
	}
	reached, err := f.atCap(f.DB, e.ID)
	if reached {
		v.Blocked = cmp.Or(v.Blocked, capped)
	}
	errs := make([]error, 4)
	v.Next, errs[0] = f.Ticker.Next(f.DB, tickKind, t.ID)
	v.OpenRun, errs[1] = openRun(f.DB, t.ID)
	v.Queued, errs[2] = queued(f.DB, t.ID)
	v.Webhook, errs[3] = doorOf(t.ID).Token(f.DB)
	return v, errors.Join(err, errors.Join(errs...))
}

func (f *feature) answer(m *people.Member, id string, err error) (*api.Versioned[View], error) {
	t := f.standing.ByID(id)
	if err != nil || !f.knows(m, t) {
		return nil, cmp.Or(err, errNoSuch)
	}
	v, err := f.view(m, t)
	return &api.Versioned[View]{ETag: `"` + t.Version + `"`, Body: &v}, err
}

func (f *feature) list(_ context.Context, m *people.Member, in *struct {
	api.Names
	api.OfEmployee
}) (*api.Body[api.Page[View]], error) {
	employee, err := in.ID(f.Access, m)
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(f.standing.All(), func(t *Task) bool { return employee != "" && t.Employee != employee || !f.knows(m, t) })
	page := api.PageByName(all, &in.Names, func(t *Task) string { return t.ID })
	views := make([]View, len(page.Items))
	for i := 0; err == nil && i < len(views); i++ {
		views[i], err = f.view(m, page.Items[i])
	}
	return api.Answer(api.Page[View]{Items: views, Next: page.Next}, err)
}

func (f *feature) create(_ context.Context, m *people.Member, in *api.Body[api.Patch[Task]]) (*api.Versioned[View], error) {
	edit := config.Edit[Task]{Actor: m.ID, Key: core.GenerateDefaultRandomId(), Apply: func(t *Task) error {
		t.Enabled, t.Notify.Attention.Members, t.Notify.Failed.Members = true, []string{m.ID}, []string{m.ID}
		if err := in.Body.Apply(t); err != nil {
			return err
		}
		if strings.TrimSpace(t.Employee) == "" {
			return fault.Invalid("employee", "is required")
		}
		e, err := api.VisibleEmployee(f.Access, m, t.Employee)
		if err != nil {
			return err
		}
		if t.Employee = e.ID; !f.may(m, people.Change, t) {
			return errRight(people.Change)
		}
		return f.author(m, nil, t)
	}}
	return f.answer(m, edit.Key, f.DB.Write(func(tx *store.Tx) error {
		_, err := f.standing.Put(tx, nil, edit)
		return err
	}))
}

// patch takes the right to use the employee for a change of the switch alone, which puts no words into a run.
func (f *feature) patch(_ context.Context, m *people.Member, in *struct {
	ByID
	api.Change[Task]
}) (*api.Versioned[View], error) {
	return f.answer(m, in.ID, f.withTask(m, in.ID, "", func(tx *store.Tx, present *Task) error {
		_, err := f.standing.Put(tx, present, config.Edit[Task]{Actor: m.ID, Key: in.ID, IfMatch: in.IfMatch, Apply: func(t *Task) error {
			switch only := in.Body.Only("enabled"); {
			case only && (f.may(m, people.Use, present) || f.may(m, people.Change, present)):
				return in.Body.Apply(t)
			case only:
				return errRight(people.Use)
			case !f.may(m, people.Change, present):
				return errRight(people.Change)
			}
			if err := in.Body.Apply(t); err != nil {
				return err
			}
			if t.Schedule != present.Schedule && f.isSpent(present) {
				t.Enabled = true
				_ = in.Body.Apply(t) // which may say otherwise, and has just been accepted
			}
			if f.Access.Employees.Find(t.Employee) != f.Access.Employees.ByID(present.Employee) {
				return fault.Invalid("employee", "is fixed; make a standing task for the other one")
			}
			t.Employee = present.Employee
			return f.author(m, present, t)
		}})
		return err
	}))
}
