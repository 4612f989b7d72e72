package extraction

import (
	"cmp"
	"log/slog"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/oversight/leavers"
	"deskhand/app/work/standing"
)

// mostFiles bounds a batch that a folder feeds, since all of it is consolidated anew after each arrival.
const mostFiles = 10_000

func (f *feature) registerFeeds() {
	f.Folders.AddFeeds(f.feeds)
	f.Leavers.Add(leavers.Belonging{Name: "watching_batches", Move: f.handOver, Count: func(member string) int {
		watching, err := watchingFor(f.DB, member)
		if err != nil {
			slog.Error("cannot count a member's batches", "cause", err)
		}
		return len(watching)
	}})
}

func feedOf(id store.ID) string { return "batch/" + id.String() }

func (f *feature) feeds() (feeds []standing.Feed) {
	watching, err := store.All(f.DB, store.Column[store.ID], `SELECT b.task FROM batches b CROSS JOIN tasks t WHERE b.folder != '' AND t.id = b.task AND t.status != 'stopped'`)
	for _, id := range watching {
		t, taskErr := f.Tasks.Tasks.Get(id)
		b, batchErr := batchOf(f.DB, id)
		if err = cmp.Or(err, taskErr, batchErr); t == nil || b == nil {
			continue
		}
		feeds = append(feeds, standing.Feed{
			ID: feedOf(id), Folder: b.folder, Employee: t.Employee, Owner: t.Requester,
			Has: func(mark string) (bool, error) { return hasMark(f.DB, id, mark) },
			Take: func(mark, name string, data []byte, l label.Label) error {
				return f.take(id, mark, file.Content{Name: name, Data: data}, l)
			},
			Changed: func() { f.Hub.Publish(live.Event{Kind: "task", Task: id, Audience: t.Audience()}) },
		})
	}
	if err != nil {
		slog.Error("cannot list the batches that watch folders", "cause", err)
	}
	return feeds
}

func hasMark(q store.Querier, id store.ID, mark string) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM batch_marks WHERE batch = ? AND mark = ?`, id, mark)
}

// take leaves a file where it is while the employee takes no work, so it comes with a later look.
func (f *feature) take(id store.ID, mark string, content file.Content, l label.Label) error {
	name, err := content.Check()
	if err != nil {
		return err
	}
	staged, err := f.Files.Stage(content)
	if err != nil {
		return err
	}
	defer staged.Close()
	_, err = f.Tasks.Tasks.Edit(id, func(e *task.Edit) error {
		b, err := batchOf(e.Tx, id)
		if b == nil || b.folder == "" || e.Status == task.Stopped {
			return err
		}
		n, err := store.Value[int](e.Tx, `SELECT count(*) FROM batch_files WHERE batch = ?`, id)
		switch err = cmp.Or(err, f.TakesWork(e.Employee)); {
		case err != nil:
			return err
		case !f.Access.May(f.Access.Directory.Members.ByID(e.Requester), people.Change, f.Access.Employees.ByID(e.Employee)):
			return fault.Conflict("Whoever started the batch can no longer change the employee.")
		case f.schemas.ByKey(b.schema).Archived:
			return fault.Conflict("The batch's schema is archived.")
		case n >= mostFiles:
			return fault.Conflict("The batch has %d files, which is all that one takes. Cancel it, move those away, and start another.", mostFiles)
		}
		e.Raise(l)
		return cmp.Or(e.Tx.Exec(`INSERT INTO batch_marks VALUES (?, ?)`, id, mark), f.addFile(e, b, name, staged), f.await(e))
	})
	return err
}

// watchingFor lists a member's batches that have a folder, apart from a private employee's.
func watchingFor(q store.Querier, member string) ([]batch, error) {
	return store.All(q, (*batch).columns, selectBatches+`WHERE folder != '' AND EXISTS (SELECT 1 FROM tasks WHERE id = task AND requester = ? AND team != '')`, member)
}

func (f *feature) handOver(tx *store.Tx, _, from, to *people.Member) (moved bool, err error) {
	watching, err := watchingFor(tx, from.ID)
	for i := 0; err == nil && i < len(watching); i++ {
		err = f.editIn(tx, watching[i].task, func(e *task.Edit) error {
			if !f.Access.Involves(to, &e.Scope) || !f.Access.May(to, people.Change, f.Access.Employees.ByID(e.Employee)) || f.Folders.Watchable(to, e.Employee, watching[i].folder) == nil {
				return nil
			}
			moved = true
			return cmp.Or(e.TakeOver(to.ID), f.await(e))
		})
	}
	return moved, err
}
