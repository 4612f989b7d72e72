package extraction

import (
	"cmp"
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Where a batch's file stands, besides checking and rejected.
const (
	reading = "reading"
	done    = "done"
	failed  = "failed"
	stopped = "stopped"
)

const (
	isReading = `t.status NOT IN ('waiting_human', 'done', 'failed', 'stopped')`
	stateOf   = `CASE WHEN ` + isReading + ` THEN 'reading' WHEN t.status = 'waiting_human' THEN 'checking'
		ELSE ifnull((SELECT CASE WHEN max(status = 'checking') THEN NULL WHEN min(status = 'rejected') THEN 'rejected' WHEN count(*) THEN 'done' END
			FROM extractions WHERE task = t.id), iif(t.status = 'stopped', 'stopped', 'failed')) END`
	// ofBatch takes a batch, and the principals who must see each file's task, or an empty list for nobody in particular.
	ofBatch = ` FROM batch_files b CROSS JOIN tasks t WHERE b.batch = ?1 AND t.id = b.task AND (?2 = '[]' OR EXISTS (
		SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?2)) AND a.task = t.id))`
)

// Progress counts a batch's files by where they stand.
type Progress struct {
	Total    int `json:"total"`
	Reading  int `json:"reading"`
	Checking int `json:"checking"`
	Done     int `json:"done"`
	Rejected int `json:"rejected"`
	Failed   int `json:"failed"`
	Stopped  int `json:"stopped"`
}

// Batch is a batch as a member sees it.
type Batch struct {
	ID       store.ID     `json:"id" doc:"Also that of the task that consolidates it"`
	Schema   string       `json:"schema"`
	Task     api.TaskView `json:"task"`
	Progress Progress     `json:"progress"`
	Folder   string       `json:"folder,omitempty" doc:"The name of the folder that it watches"`
	Problem  string       `json:"problem,omitempty" doc:"What went wrong in the last look at the folder"`
}

// Document is one file of a batch.
type Document struct {
	Task        store.ID `json:"task"`
	File        string   `json:"file" doc:"Empty when the caller may not read its task"`
	State       string   `json:"state" enum:"reading,checking,done,rejected,failed,stopped"`
	Reason      string   `json:"reason,omitempty" doc:"Why its task waits"`
	Error       string   `json:"error,omitempty"`
	Decision    store.ID `json:"decision,omitzero"`
	Documents   int      `json:"documents" doc:"How many were found in it"`
	DuplicateOf store.ID `json:"duplicate_of,omitzero" doc:"An earlier task with what is likely the same document"`
}

func documentsOf(q store.Querier, id store.ID, principals []string, after store.ID, limit int, state ...string) ([]Document, error) {
	return store.All(q, func(d *Document) []any { return []any{&d.Task, &d.File, &d.State} },
		`SELECT * FROM (SELECT b.task, b.name, `+stateOf+` AS state`+ofBatch+` AND b.task > ?3) WHERE ?5 IN ('', state) ORDER BY task LIMIT ?4`,
		id, store.JSON{To: append([]string{}, principals...)}, after, limit, cmp.Or(state...))
}

func (f *feature) readableBatch(m *people.Member, id store.ID) (*batch, error) {
	b, err := api.Reading(f.Tasks, m, id, func() (*batch, error) { return batchOf(f.DB, id) })
	if b == nil {
		return nil, cmp.Or(err, fault.NotFound("batch"))
	}
	return b, nil
}

func (f *feature) answer(m *people.Member, id store.ID) (*api.Body[Batch], error) {
	b, err := f.readableBatch(m, id)
	if err != nil {
		return nil, err
	}
	return api.Answer(f.viewBatch(m, b))
}

func (f *feature) viewBatch(m *people.Member, b *batch) (Batch, error) {
	t, err := f.Tasks.Tasks.Get(b.task)
	if err != nil {
		return Batch{}, err
	}
	v := Batch{ID: b.task, Schema: b.schema, Task: f.View(m, t)}
	if t.Status != task.Stopped {
		v.Folder, v.Problem = f.Folders.Name(b.folder), f.Folders.Problem(feedOf(b.task))
	}
	p := &v.Progress
	counts := map[string]*int{reading: &p.Reading, checking: &p.Checking, done: &p.Done, rejected: &p.Rejected, failed: &p.Failed, stopped: &p.Stopped}
	err = store.Each(f.DB, store.Column[string], func(state string) error {
		p.Total++
		*counts[state]++
		return nil
	}, `SELECT `+stateOf+ofBatch, b.task, store.JSON{To: f.Access.Principals(m)})
	return v, err
}

func (f *feature) listDocuments(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Paging
	State string `query:"state" enum:"reading,checking,done,rejected,failed,stopped"`
}) (*api.Body[api.Page[Document]], error) {
	if _, err := f.readableBatch(m, in.Key.ID); err != nil {
		return nil, err
	}
	documents, err := documentsOf(f.DB, in.Key.ID, f.Access.Principals(m), in.After.ID, in.Limit+1, in.State)
	for i := 0; err == nil && i < len(documents); i++ {
		err = f.describe(m, &documents[i])
	}
	return api.Answer(api.PageOf(documents, in.Limit, func(d Document) string { return d.Task.String() }), err)
}

func (f *feature) describe(m *people.Member, d *Document) error {
	all, err := extractionsOf(f.DB, d.Task)
	t, taskErr := f.Tasks.Tasks.Get(d.Task)
	if err = cmp.Or(err, taskErr); err != nil || !f.Access.Reads(m, &t.Scope) {
		d.File = ""
		return err
	}
	d.Reason, d.Error, d.Decision, d.Documents = t.Reason, t.Error, t.Decision, len(all)
	for i := 0; err == nil && d.DuplicateOf == 0 && i < len(all); i++ {
		var v View
		v, err = f.view(m, &all[i])
		d.DuplicateOf = v.DuplicateOf
	}
	return err
}
