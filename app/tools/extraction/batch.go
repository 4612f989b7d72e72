package extraction

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/llm"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// batch is kept beside the task that consolidates it, and has that task's id, title, readers and life.
type batch struct {
	task           store.ID
	schema, folder string
	// built describes its documents as they were when its files were last made.
	built string
}

const selectBatches = `SELECT task, schema, folder, built FROM batches `

func (b *batch) columns() []any { return []any{&b.task, &b.schema, &b.folder, &b.built} }

func batchOf(q store.Querier, id store.ID) (*batch, error) {
	return store.One(q, (*batch).columns, selectBatches+`WHERE task = ?`, id)
}

type newBatch struct {
	Title     string       `json:"title,omitempty" maxLength:"300" doc:"The schema's by default"`
	Schema    string       `json:"schema" maxLength:"200"`
	Files     []api.Upload `json:"files,omitempty" maxItems:"500"`
	Folder    string       `json:"folder,omitempty" maxLength:"64" doc:"A watched folder's name or id. What is in it joins the batch, and so does what arrives until the batch is cancelled"`
	Level     label.Level  `json:"classification,omitempty" enum:"public,internal,confidential,restricted" doc:"internal by default. Only an admin chooses public"`
	Project   string       `json:"project,omitempty" nullable:"true" maxLength:"64" doc:"A project's slug or id"`
	DedupeKey string       `json:"dedupe_key,omitempty" maxLength:"200" doc:"Sending the same key to the same employee again returns the first batch"`
}

func (f *feature) createBatch(_ context.Context, m *people.Member, in *struct {
	api.Slug
	Body newBatch
}) (*api.Body[Batch], error) {
	worker, err := api.VisibleEmployee(f.Access, m, in.Slug.Slug)
	if err != nil {
		return nil, err
	}
	b, state, err := f.plan(m, worker, &in.Body)
	if err != nil {
		return nil, err
	}
	staged, err := f.stage(in.Body.Files)
	defer func() {
		for _, each := range staged {
			if each != nil {
				each.Close()
			}
		}
	}()
	if err != nil {
		return nil, err
	}
	if in.Body.DedupeKey != "" {
		in.Body.DedupeKey = "batch/" + in.Body.DedupeKey
	}
	t, err := f.Tasks.Tasks.Create(state, in.Body.DedupeKey, func(e *task.Edit) error {
		b.task = e.ID
		e.Say(m.ID, fmt.Sprintf(f.say("Consolidate the documents of this batch, with the schema %s.", "Reúna os documentos deste lote, com o esquema %s."), b.schema), nil)
		e.Set(task.WaitingTask, awaitsDocuments, "")
		e.Tx.OnCommit(f.Folders.LookNow)
		err := cmp.Or(f.TakesWork(worker.ID), e.Tx.Exec(`INSERT INTO batches VALUES (?, ?, ?, 0, '')`, e.ID, b.schema, b.folder),
			e.Audit(audit.Entry{Actor: m.ID, Action: "batch.started", Detail: fmt.Sprintf("schema=%s files=%d folder=%s", b.schema, len(staged), b.folder)}))
		for i := 0; err == nil && i < len(staged); i++ {
			err = f.addFile(e, b, in.Body.Files[i].Name, staged[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f.answer(m, t.ID)
}

func (f *feature) plan(m *people.Member, worker *employee.Employee, asked *newBatch) (b *batch, state task.State, err error) {
	switch {
	case !f.Access.May(m, people.Use, worker):
		return nil, state, fault.Forbidden("You can see this employee, but you cannot give it work.")
	case asked.Level == label.Public && !m.Administers():
		return nil, state, fault.Forbidden("Only an admin can classify a task as public.")
	case slices.Contains(worker.Disabled, group):
		return nil, state, fault.Conflict("Document extraction is off for %s. Its manager can turn it on.", worker.Name)
	case len(asked.Files) == 0 && asked.Folder == "":
		return nil, state, fault.Invalid("files", "add files, or choose a folder")
	case asked.Folder != "" && !f.Access.May(m, people.Change, worker):
		return nil, state, fault.Forbidden("Only those who can change an employee can have it watch a folder.")
	}
	schema, err := f.usable(asked.Schema)
	if err != nil {
		return nil, state, err
	}
	b, kept := &batch{schema: schema.Name}, label.Label{Level: asked.Level}
	if folder := f.Folders.Watchable(m, worker.ID, asked.Folder); folder != nil {
		b.folder, kept = folder.ID, kept.Join(folder.Label())
	} else if asked.Folder != "" {
		return nil, state, fault.Invalid("folder", "is not a folder that you and the employee may watch")
	}
	state.Title = cmp.Or(strings.TrimSpace(asked.Title), schema.Title)
	state.Scope = access.Scope{Employee: worker.ID, Requester: m.ID, Workspace: worker.Workspace, Team: worker.Team, Label: kept}
	state.Project, err = f.ProjectFor(m, asked.Project)
	return b, state, err
}

// stage keeps each file apart, since each goes to a task of its own. It gives the uploads the names that they are stored by.
func (f *feature) stage(uploads []api.Upload) ([]*file.Staged, error) {
	staged := make([]*file.Staged, len(uploads))
	var staging errgroup.Group
	staging.SetLimit(8)
	for i := range uploads {
		staging.Go(func() error {
			content, err := uploads[i].Decode()
			if err == nil {
				uploads[i].Name = content.Name
				staged[i], err = f.Files.Stage(content)
			}
			return fault.Within(fmt.Sprintf("files[%d]", i), err)
		})
	}
	return staged, staging.Wait()
}

// addFile makes a file's task. Its priority is low, so that a batch does not hold up the employee's other work.
func (f *feature) addFile(of *task.Edit, b *batch, name string, staged *file.Staged) error {
	state := task.State{
		Scope: access.Scope{Employee: of.Employee, Requester: of.Requester, Workspace: of.Workspace, Team: of.Team, Project: of.Project, Label: of.Label},
		Terms: task.Terms{Priority: "low", Limits: task.Limits{Minutes: 120}}, Title: name,
	}
	_, err := f.Tasks.Tasks.CreateIn(of.Tx, state, func(e *task.Edit) error {
		names, err := staged.Attach(e, e.Requester)
		if err != nil {
			return err
		}
		e.Say(e.Requester, fmt.Sprintf(f.say("Extract this document's fields, with the schema %s.", "Extraia os campos deste documento, com o esquema %s."), b.schema), names)
		give(e, extractTool, extractArguments{File: name, Schema: b.schema})
		return e.Tx.Exec(`INSERT INTO batch_files VALUES (?, ?, ?, ?)`, e.ID, b.task, name, e.Entries)
	})
	return err
}

// give has a task make a call with no model's turn.
func give(e *task.Edit, tool string, arguments any) {
	raw, _ := json.Marshal(arguments) // strings always encode
	e.Call(llm.Call{Name: tool, Arguments: raw})
}

// takeUp queues a task again, and closes the calls that its end left open.
func takeUp(e *task.Edit) error {
	entries, err := task.EntriesIn(e.Tx, e.ID)
	if err != nil {
		return err
	}
	j := &task.Journal{Entries: entries}
	for step := j.Pending(); step != nil; step = j.Pending() {
		closed := task.Entry{Kind: task.Result, Call: step.Ref, Tool: step.Name, Outcome: task.Cancelled, Text: "Not finished: the task had ended."}
		e.Append(closed)
		j.Entries = append(j.Entries, closed)
	}
	e.Reopen()
	return nil
}

// steerBatch edits a batch's task for a member who may write to it.
func (f *feature) steerBatch(m *people.Member, id store.ID, fn func(*task.Edit, *batch) error) error {
	_, err := f.Steer(m, id, func(e *task.Edit) error {
		b, err := batchOf(e.Tx, id)
		if b == nil {
			return cmp.Or(err, fault.NotFound("batch"))
		}
		return fn(e, b)
	})
	return err
}

// cancel stops what is unfinished, and the watching. What has been extracted stays.
func (f *feature) cancel(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[Batch], error) {
	err := f.steerBatch(m, in.Key.ID, func(e *task.Edit, _ *batch) error {
		return cmp.Or(f.Inbox.Stop(e, m.ID), f.windUp(e, m.ID), e.Audit(audit.Entry{Actor: m.ID, Action: "batch.cancelled"}))
	})
	if err != nil {
		return nil, err
	}
	return f.answer(m, in.Key.ID)
}

// windUp stops a batch's documents. A leaver's batch, which nobody chose to stop, keeps its folder for a successor.
func (f *feature) windUp(e *task.Edit, actor string) error {
	open, err := store.All(e.Tx, store.Column[store.ID], `SELECT t.id FROM batch_files b CROSS JOIN tasks t
		WHERE b.batch = ? AND t.id = b.task AND t.status NOT IN ('done', 'failed', 'stopped')`, e.ID)
	for i := 0; err == nil && i < len(open); i++ {
		err = f.editIn(e.Tx, open[i], func(document *task.Edit) error { return f.Inbox.Stop(document, actor) })
	}
	if err != nil || actor == "" {
		return err
	}
	return e.Tx.Exec(`UPDATE batches SET folder = '' WHERE task = ?`, e.ID)
}

func (f *feature) editIn(tx *store.Tx, id store.ID, fn func(*task.Edit) error) error {
	t, err := task.In(tx, id)
	if err != nil {
		return err
	}
	return f.Tasks.Tasks.EditIn(tx, t, fn)
}

// retry takes up the documents that failed or were stopped. One that waited for a check is asked again without the model.
func (f *feature) retry(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[Batch], error) {
	err := f.steerBatch(m, in.Key.ID, func(e *task.Edit, b *batch) error {
		documents, err := documentsOf(e.Tx, b.task, nil, 0, -1)
		documents = slices.DeleteFunc(documents, func(d Document) bool { return d.State != failed && d.State != stopped })
		if err != nil || len(documents) == 0 && e.Status != task.Failed && e.Status != task.Stopped {
			return err
		}
		if err := cmp.Or(f.TakesWork(e.Employee), f.Adopt(e, m)); err != nil {
			return err
		}
		for _, d := range documents {
			err = errors.Join(err, f.editIn(e.Tx, d.Task, func(document *task.Edit) error { return f.retryFile(document, m, b, d.File) }))
		}
		return cmp.Or(err, f.await(e), e.Audit(audit.Entry{Actor: m.ID, Action: "batch.retried", Detail: fmt.Sprint("files=", len(documents))}))
	})
	if err != nil {
		return nil, err
	}
	return f.answer(m, in.Key.ID)
}

func (f *feature) retryFile(e *task.Edit, m *people.Member, b *batch, name string) error {
	if !e.AtRest() || !f.Access.Steers(m, &e.Scope) {
		return nil
	}
	if err := cmp.Or(f.Adopt(e, m), takeUp(e)); err != nil {
		return err
	}
	give(e, extractTool, extractArguments{File: name, Schema: b.schema})
	return e.Tx.Exec(`UPDATE batch_files SET turn = ? WHERE task = ?`, e.Entries, e.ID)
}

func (f *feature) forgetBatches(_ context.Context, tasks []store.ID) error {
	const erased = ` IN (SELECT CAST(value AS INTEGER) FROM json_each(?))`
	return f.DB.Write(func(tx *store.Tx) error {
		return cmp.Or(tx.Exec(`DELETE FROM batches WHERE task`+erased, store.JSON{To: tasks}), tx.Exec(`DELETE FROM batch_marks WHERE batch`+erased, store.JSON{To: tasks}))
	})
}
