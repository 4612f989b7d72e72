package activity

import (
	"context"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/decision"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Watching says who follows an employee.
type Watching struct {
	Watching bool     `json:"watching" doc:"The caller does"`
	Watchers []string `json:"watchers" doc:"Member ids"`
}

func (f feature) registerWatching(a *api.API) {
	route := func(method, summary, change string) {
		api.Handle(a, api.Route{Pattern: method + " /api/employees/{slug}/watch", Summary: summary},
			func(_ context.Context, m *people.Member, in *api.Slug) (*api.Body[Watching], error) {
				return api.Answer(f.watch(m, in.Slug, change))
			})
	}
	route("GET", "Tell who watches an employee", "")
	route("PUT", "Watch an employee: hear when its tasks end or need a person", `INSERT OR IGNORE INTO employee_watchers (employee, member) VALUES (?, ?)`)
	route("DELETE", "Stop watching an employee", `DELETE FROM employee_watchers WHERE employee = ? AND member = ?`)
	f.Tasks.Tasks.Follow(f.tell)
}

func (f feature) watch(m *people.Member, slug, change string) (w Watching, err error) {
	e, err := api.VisibleEmployee(f.Access, m, slug)
	if err == nil && change != "" {
		err = f.Inbox.DB.Write(func(tx *store.Tx) error { return tx.Exec(change, e.ID, m.ID) })
	}
	if err == nil {
		w.Watchers, err = watchers(f.Inbox.DB, e.ID)
	}
	w.Watchers = slices.DeleteFunc(w.Watchers, func(id string) bool { return !f.Access.Knows(f.Access.Directory.Members.ByID(id), e) })
	w.Watching = slices.Contains(w.Watchers, m.ID)
	return w, err
}

func watchers(q store.Querier, employee string) ([]string, error) {
	return store.All(q, store.Column[string], `SELECT member FROM employee_watchers WHERE employee = ?`, employee)
}

// tell passes a milestone on to the watchers who may read the task, and who have not heard of it in another capacity.
func (f feature) tell(e *task.Edit, entry *task.Entry) error {
	kind := map[task.Status]notify.Kind{task.Done: notify.Done, task.Failed: notify.Failed}[entry.Status]
	if entry.Kind == task.Asked {
		kind = notify.NeedsInput
	} else if kind == "" {
		return nil
	}
	members, err := watchers(e.Tx, e.Employee)
	if err != nil || len(members) == 0 {
		return err
	}
	told := []string{e.Requester}
	if entry.Kind == task.Asked {
		d, err := decision.Get(e.Tx, entry.Decision)
		if err != nil {
			return err
		}
		told = slices.Concat(d.Told, d.Barred)
	}
	return f.Inbox.Notices.Send(e, kind, slices.DeleteFunc(members, func(id string) bool {
		return slices.Contains(told, id) || !f.Access.Involves(f.Access.Directory.Members.ByID(id), &e.Scope)
	})...)
}
