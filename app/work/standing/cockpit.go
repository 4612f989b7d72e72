package standing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Run is a task that a standing task started. The routes of tasks and decisions serve its history, files and waits.
type Run struct {
	api.TaskView
	Standing  string   `json:"standing_task"`
	Cause     string   `json:"trigger" enum:"schedule,manual,webhook,file"`
	Event     store.ID `json:"event,omitzero" doc:"The queued event that it came from"`
	CanRerun  bool     `json:"can_rerun"`
	CanStop   bool     `json:"can_stop"`
	CanDelete bool     `json:"can_delete"`
}

// RunDetail is a run with what it reported and waited for.
type RunDetail struct {
	Run
	Criteria []Criterion `json:"criteria"`
	Waits    []Wait      `json:"waits"`
}

// Wait is one time that a run needed a person.
type Wait struct {
	Decision store.ID  `json:"decision"`
	Kind     string    `json:"kind"`
	Tool     string    `json:"tool,omitempty"`
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until,omitzero"`
	Choice   string    `json:"choice,omitempty"`
	By       string    `json:"by,omitempty"`
}

// Attention is the runs that wait for the caller.
type Attention struct {
	Count int   `json:"count" doc:"Of their newest 1,000 open decisions"`
	Items []Run `json:"items"`
}

// Runs chooses among runs.
type Runs struct {
	api.OfEmployee
	Standing string    `query:"standing_task"`
	From     time.Time `query:"from" doc:"The earliest start"`
	To       time.Time `query:"to" doc:"Starts from then on are left out"`
}

// chosen is the runs that a member sees and that [Runs] chooses, as r and t.
const chosen = ` FROM runs r CROSS JOIN tasks t ON t.id = r.task WHERE r.started >= ?1 AND r.started < ?2 AND ?3 IN ('', t.employee) AND ?4 IN ('', r.standing)
	AND EXISTS (SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?5)) AND a.task = r.task)`

func (f *feature) choose(m *people.Member, q *Runs) ([]any, error) {
	employee, err := q.ID(f.Access, m)
	return []any{q.From.UnixMilli(), cmp.Or(q.To, f.Now().AddDate(100, 0, 0)).UnixMilli(), employee, q.Standing, store.JSON{To: f.Access.Principals(m)}}, err
}

func (f *feature) registerCockpit() {
	api.Handle(f.API, api.Route{Pattern: "GET /api/runs", Summary: "List the runs that the caller can see, newest first"}, f.listRuns)
	api.Handle(f.API, api.Route{Pattern: "GET /api/runs/summary", Summary: "Count runs over a period, by default the last 30 days"}, f.summarise)
	api.Handle(f.API, api.Route{Pattern: "GET /api/runs/attention", Summary: "Count and list the runs that wait for the caller"}, f.attention)
	api.Handle(f.API, api.Route{Pattern: "GET /api/runs/{id}", Summary: "Get a run, with its criteria and waits"}, f.detail)
	api.Handle(f.API, api.Route{Pattern: "POST /api/runs/{id}/stop", Summary: "Stop a run"}, f.stop)
	api.Handle(f.API, api.Route{Pattern: "POST /api/runs/{id}/again", Summary: "Run the present instruction again, with this run's date, values and file"}, f.again)
	api.Handle(f.API, api.Route{Pattern: "DELETE /api/runs/{id}", Summary: "Delete a finished run, and erase its content"}, f.deleteRun)
}

func (f *feature) run(m *people.Member, id store.ID) (Run, error) {
	r, err := store.One(f.DB, func(r *Run) []any { return []any{&r.Standing, &r.Cause, &r.Event} }, `SELECT standing, cause, event FROM runs WHERE task = ?`, id)
	if r == nil {
		return Run{}, cmp.Or(err, fault.NotFound("run"))
	}
	t, err := f.Tasks.Tasks.Get(id)
	if err != nil || !f.Access.Sees(m, &t.Scope) {
		return Run{}, cmp.Or(err, fault.NotFound("run"))
	}
	e := f.Access.Employees.ByID(t.Employee)
	uses := f.Access.May(m, people.Use, e)
	r.TaskView = f.View(m, t)
	r.CanStop = uses && !t.Status.Ended()
	r.CanRerun = uses && r.Readable && t.Status.Ended() && t.Erased == nil && f.standing.ByID(r.Standing) != nil
	r.CanDelete = t.Status.Ended() && f.mayDeleteRuns(m, t)
	return *r, nil
}

// mayDeleteRuns outlasts the employee for those who hold the right everywhere.
func (f *feature) mayDeleteRuns(m *people.Member, t *task.Task) bool {
	return f.Access.Directory.Holds(m, people.Delete) || f.Access.May(m, people.Delete, f.Access.Employees.ByID(t.Employee))
}

func (f *feature) runs(m *people.Member, ids []store.ID) ([]Run, error) {
	runs := []Run{}
	for _, id := range ids {
		if run, err := f.run(m, id); err == nil {
			runs = append(runs, run)
		} else if fault.Public(err) == nil { // otherwise it was deleted meanwhile
			return nil, err
		}
	}
	return runs, nil
}

func (f *feature) listRuns(_ context.Context, m *people.Member, in *struct {
	Runs
	api.Paging
	Status []task.Status `query:"status,explode" enum:"queued,running,waiting_human,waiting_external,waiting_task,done,failed,stopped" doc:"Repeat it for several"`
}) (*api.Body[api.Page[Run]], error) {
	args, err := f.choose(m, &in.Runs)
	if err != nil {
		return nil, err
	}
	from := chosen + ` AND r.task < ?6 AND (?7 = 'null' OR t.status IN (SELECT value FROM json_each(?7)))`
	if in.Standing != "" {
		from += ` AND r.standing = ?4`
	}
	ids, err := store.All(f.DB, store.Column[store.ID], `SELECT r.task`+from+` ORDER BY r.task DESC LIMIT ?8`,
		append(args, in.After.Below(), store.JSON{To: in.Status}, in.Limit+1)...)
	if err != nil {
		return nil, err
	}
	page := api.PageOf(ids, in.Limit, store.ID.String)
	runs, err := f.runs(m, page.Items)
	return api.Answer(api.Page[Run]{Items: runs, Next: page.Next}, err)
}

func (f *feature) attention(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Attention], error) {
	waiting, err := f.Inbox.List(m, decision.Filter{Status: decision.Open, Mine: true, Limit: 1000})
	if err != nil {
		return nil, err
	}
	var ids []store.ID
	for _, item := range waiting {
		id := item.Task.ID
		if item.Task.From != nil {
			id = item.Task.From.First
		}
		if item.Task.Run != nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	runs, err := f.runs(m, ids)
	return api.Answer(Attention{Count: len(runs), Items: runs}, err)
}

func (f *feature) detail(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[RunDetail], error) {
	j, journalErr := f.Tasks.Tasks.Open(in.Key.ID) // first, since a label can rise between a check and a read
	run, err := f.run(m, in.Key.ID)
	detail := RunDetail{Run: run}
	if err != nil || journalErr != nil || !run.Readable {
		return api.Answer(detail, cmp.Or(err, journalErr))
	}
	detail.Criteria = criteriaOf(j)
	for _, entry := range j.Entries {
		i := slices.IndexFunc(detail.Waits, func(w Wait) bool { return w.Decision == entry.Decision })
		if entry.Kind == task.Asked {
			detail.Waits = append(detail.Waits, Wait{Decision: entry.Decision, Kind: entry.Choice, Tool: entry.Tool, Since: entry.At})
		} else if entry.Kind == task.Decided && i >= 0 {
			detail.Waits[i].Until, detail.Waits[i].Choice, detail.Waits[i].By = entry.At, entry.Choice, entry.Actor
		}
	}
	return api.Answer(detail, nil)
}

// stop needs no reading of the run, since it shows nothing and sends nothing.
func (f *feature) stop(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[Run], error) {
	run, err := f.run(m, in.Key.ID)
	if err != nil {
		return nil, err
	}
	if !f.Access.May(m, people.Use, f.Access.Employees.ByID(run.Employee)) {
		return nil, errRight(people.Use)
	}
	if err := f.Inbox.StopAll([]store.ID{run.ID}, m.ID); err != nil {
		return nil, err
	}
	return api.Answer(f.run(m, run.ID))
}

func (f *feature) again(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[Run], error) {
	last, err := f.run(m, in.Key.ID)
	if err != nil {
		return nil, err
	}
	if !last.Readable {
		return nil, fault.Forbidden("This run holds something that you may not read, so you cannot run it again.")
	}
	given, err := store.One(f.DB, func(in *input) []any { return []any{store.JSON{To: in}} }, `SELECT input FROM run_inputs WHERE task = ?`, last.ID)
	if given == nil || last.Erased != nil {
		return nil, cmp.Or(err, task.ErrErased)
	}
	var data []byte
	if given.File != "" {
		given.Label = last.Label // somebody may have found the file more sensitive since
		if data, err = f.Files.Read(last.ID, given.File, 1); err != nil {
			return nil, err
		}
	}
	if t := f.standing.ByID(last.Standing); t != nil {
		maps.DeleteFunc(given.Values, func(name, _ string) bool { return t.variable(name) < 0 })
	}
	run, err := f.runNow(m, last.Standing, *given, data)
	if err != nil {
		return nil, err
	}
	return api.Answer(f.run(m, run.ID))
}

func (f *feature) deleteRun(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
	run, err := f.run(m, in.Key.ID)
	if err != nil {
		return nil, err
	}
	if !f.mayDeleteRuns(m, &run.Task) {
		return nil, errRight(people.Delete)
	}
	return nil, f.DB.Write(func(tx *store.Tx) error {
		if err := f.Erase(tx, run.ID, m.ID); err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM runs WHERE task = ?`, run.ID)
	})
}
