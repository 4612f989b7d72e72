package calculators

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/revision"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// Record is all that is needed to check a calculation by hand.
type Record struct {
	Calculator    string    `json:"calculator"`
	Title         string    `json:"title"`
	Version       int       `json:"version"`
	Digest        string    `json:"digest" doc:"Of the version, as in the audit log's entry of its certification"`
	CertifiedBy   string    `json:"certified_by" doc:"A member's id, or hub"`
	CertifierName string    `json:"certifier_name,omitempty"`
	CertifiedAt   time.Time `json:"certified_at"`
	At            time.Time `json:"at"`
	Inputs        Values    `json:"inputs" doc:"Over a table, those that all rows share"`
	Steps         []Worked  `json:"steps" doc:"Over a table, their values are in its result"`
	Outputs       Values    `json:"outputs" doc:"Over a table, the sum of each numeric one"`
	Table         *Source   `json:"table,omitempty"`
}

// Run is a record in a calculator's history.
type Run struct {
	ID        store.ID `json:"id"`
	Task      store.ID `json:"task"`
	TaskTitle string   `json:"task_title"`
	Employee  string   `json:"employee_id"`
	Record
}

// certified is the version of a calculator that employees use.
type certified struct {
	*program
	id, name string
	revision.Mark
}

func (f *feature) certified(item *revision.Item[Definition]) *certified {
	if known, ok := f.programs.Load(item.ID); ok && known.(*certified).Digest == item.Serving.Digest {
		return known.(*certified)
	}
	c := &certified{program: compile(&item.Serving.Content), id: item.ID, name: item.Name, Mark: item.Serving.Mark}
	f.programs.Store(item.ID, c)
	return c
}

// word is in the site's language.
func (f *feature) word(english, portuguese string) string {
	if f.Site.Only().Language == "pt-BR" {
		return portuguese
	}
	return english
}

// recorded completes a record, and gives the result with which it enters the task and the history.
func (f *feature) recorded(c *certified, r Record, said string, more ...file.Content) (tool.Result, error) {
	r.Calculator, r.Title, r.Version, r.Digest, r.At = c.name, c.Title, c.Number, c.Digest, f.Now().UTC()
	r.CertifiedBy, r.CertifiedAt = c.ApprovedBy, c.ApprovedAt
	if certifier := f.Tasks.Access.Directory.Members.ByID(c.ApprovedBy); certifier != nil {
		r.CertifierName = certifier.Name
	}
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  "))
	saved := file.Content{Name: f.word("calculation-record-", "memoria-de-calculo-") + c.name + ".json", Data: data}
	said += fmt.Sprintf("From %s, certified version %d. The record is in %s.", c.name, c.Number, saved.Name)
	if c.RequiresReview {
		said += " A person will review this task's result."
	}
	return tool.Result{Text: said, Files: append(more, saved), Keep: func(e *task.Edit) error {
		if c.RequiresReview {
			e.RequireReview()
		}
		if err := e.Tx.Exec(`INSERT INTO calculator_runs (calculator, task, record) VALUES (?, ?, ?)`, c.id, e.ID, string(portable.Encode(r))); err != nil {
			return err
		}
		return e.Audit(audit.Entry{
			Actor: e.Employee, Action: "calculator.ran", Detail: fmt.Sprintf("calculator/%s version=%d", c.id, c.Number), Digest: audit.Digest(e.Salt, data),
		})
	}}, err
}

func runFields(r *Run) []any { return []any{&r.ID, &r.Task, store.JSON{To: &r.Record}} }

// runs leaves out those of tasks that the member cannot read. Each task is read after its record, since a label can rise meanwhile.
func (f *feature) runs(m *people.Member, calculator string, after store.ID, limit int) ([]Run, error) {
	readable, principals := []Run{}, store.JSON{To: f.Tasks.Access.Principals(m)}
	for {
		batch, err := store.All(f.Base.DB, runFields, `SELECT id, task, record FROM calculator_runs r WHERE calculator = ? AND id < ?
			AND EXISTS (SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?)) AND a.task = r.task)
			ORDER BY id DESC LIMIT ?`, calculator, after.Below(), principals, limit)
		if err != nil {
			return nil, err
		}
		for _, run := range batch {
			t, err := f.Tasks.Tasks.Get(run.Task)
			if err != nil {
				return nil, err
			}
			if after = run.ID; t.Erased == nil && f.Tasks.Access.Reads(m, &t.Scope) && len(readable) < limit {
				run.TaskTitle, run.Employee = t.Title, t.Employee
				readable = append(readable, run)
			}
		}
		if len(batch) < limit || len(readable) == limit {
			return readable, nil
		}
	}
}

func (f *feature) listRuns(_ context.Context, m *people.Member, in *struct {
	api.Named
	api.Paging
}) (*api.Body[api.Page[Run]], error) {
	item, err := f.shelf.Get(in.Name)
	if err != nil {
		return nil, err
	}
	runs, err := f.runs(m, item.ID, in.After.ID, in.Limit+1)
	return api.Answer(api.PageOf(runs, in.Limit, func(r Run) string { return r.ID.String() }), err)
}

// runsContent exports nothing, since each record is one of its task's files too.
func (f *feature) runsContent() content.Kind {
	return content.Kind{
		Name: "calculation", TaskTables: []string{"calculator_runs"},
		Find: content.InTasksJSON(f.Base.DB, `SELECT task, record FROM calculator_runs`),
	}
}
