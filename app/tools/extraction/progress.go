package extraction

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"deskhand/app/core/notify"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const (
	// awaitsDocuments is why a batch's task waits.
	awaitsDocuments = "batch"
	// progressTimer's key is a batch in which something has ended or begun to wait for a person.
	progressTimer = "extraction.progress"
)

func (f *feature) registerBatches() {
	f.Timers.Handle(progressTimer, f.consolidate)
	f.Tasks.Tasks.Follow(f.follow)
	// The consolidated files hold each document's values.
	f.Tasks.Tasks.FollowLevel(func(e *task.Edit) error {
		id, err := store.Value[store.ID](e.Tx, `SELECT batch FROM batch_files JOIN batches b ON b.task = batch WHERE batch_files.task = ?`, e.ID)
		if id == 0 {
			return err
		}
		return f.Tasks.Tasks.RaiseTo(e.Tx, id, e.Level)
	})
	f.Tasks.Tasks.Allow(func(j *task.Journal, a task.Allowance) (task.Allowance, error) {
		// Each call that a batch gives starts afresh, however often it was retried or consolidated.
		if turn := j.LastTurn(); turn != nil && turn.Model == "" && len(turn.Calls) == 1 && (turn.Calls[0].Name == extractTool || turn.Calls[0].Name == exportTool) {
			a.Used = task.Usage{}
			for _, entry := range j.Entries[turn.Seq:] {
				a.Used.Add(entry.Usage)
			}
		}
		return a, nil
	})
}

func (f *feature) follow(e *task.Edit, entry *task.Entry) error {
	if entry.Kind != task.Asked && entry.Kind != task.Ended {
		return nil
	}
	id, err := store.Value[store.ID](e.Tx, `SELECT batch FROM batch_files WHERE task = ?1 UNION ALL SELECT task FROM batches WHERE task = ?1`, e.ID)
	switch {
	case id == 0:
		return err
	case id == e.ID && entry.Status == task.Stopped:
		return f.windUp(e, entry.Actor)
	}
	return f.Timers.Set(e.Tx, progressTimer, id.String(), e.Updated)
}

// await has a batch's task wait for its documents, if it had ended.
func (f *feature) await(e *task.Edit) error {
	if e.AtRest() {
		if err := takeUp(e); err != nil {
			return err
		}
		e.Set(task.WaitingTask, awaitsDocuments, "")
	}
	e.Tx.OnCommit(f.Folders.LookNow)
	return f.Timers.Set(e.Tx, progressTimer, e.ID.String(), e.Updated)
}

// consolidate makes a batch's files when all of its documents are read, and again when the last is checked.
func (f *feature) consolidate(_ context.Context, key string) error {
	var id store.ID
	if err := id.UnmarshalText([]byte(key)); err != nil {
		return err
	}
	if busy, err := store.Value[bool](f.DB, `SELECT 1 FROM batch_files b CROSS JOIN tasks t WHERE b.batch = ? AND t.id = b.task AND `+isReading+` LIMIT 1`, id); busy || err != nil {
		return err
	}
	_, err := f.Tasks.Tasks.Edit(id, func(e *task.Edit) error {
		b, err := batchOf(e.Tx, id)
		waits := e.Status == task.WaitingTask && e.Reason == awaitsDocuments
		if b == nil || e.Erased != nil || !waits && (e.Status != task.Done || !e.AtRest()) {
			return err
		}
		type tally struct{ files, reading, checking, turns, entries int }
		n, err := store.One(e.Tx, func(n *tally) []any { return []any{&n.files, &n.reading, &n.checking, &n.turns, &n.entries} },
			`SELECT count(*), count(*) FILTER (WHERE `+isReading+`), count(*) FILTER (WHERE t.status = 'waiting_human'), ifnull(sum(b.turn), 0), ifnull(sum(t.entries), 0)
			FROM batch_files b CROSS JOIN tasks t WHERE b.batch = ? AND t.id = b.task`, id)
		if err != nil {
			return err
		}
		built := fmt.Sprint("all ", n.files, n.entries)
		if n.checking > 0 {
			built = fmt.Sprint("some ", n.files, n.turns)
		}
		if n.reading > 0 || (built == b.built || n.files == 0) && (!waits || b.folder != "") {
			return nil
		}
		if err := takeUp(e); err != nil {
			return err
		}
		give(e, exportTool, exportArguments{Schema: b.schema})
		return e.Tx.Exec(`UPDATE batches SET turn = ?, built = ? WHERE task = ?`, e.Entries, built, id)
	})
	return err
}

func givenByBatch(q store.Querier, id store.ID, call task.Ref) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM batch_files WHERE task = ?1 AND turn = ?2 UNION ALL SELECT 1 FROM batches WHERE task = ?1 AND turn = ?2`, id, call.Turn)
}

// concluding ends a task with the result of the call that its batch gave it: a model would only retell that.
func concluding[A any](f *feature, run func(context.Context, tool.Call, A) (tool.Result, error)) func(context.Context, tool.Call, A) (tool.Result, error) {
	return func(ctx context.Context, call tool.Call, arguments A) (tool.Result, error) {
		result, err := run(ctx, call, arguments)
		if errors.Is(err, task.ErrInterrupted) || errors.Is(err, tool.ErrNotSent) {
			return result, err
		}
		status, told, keep := task.Done, result.Text, result.Keep
		if err != nil {
			status, told, keep, result = task.Failed, err.Error(), nil, tool.Result{Text: "Error: " + err.Error(), Failed: true}
		}
		result.Keep = func(e *task.Edit) error {
			if keep != nil {
				if err := keep(e); err != nil {
					return err
				}
			}
			return f.conclude(e, call.Ref, status, told)
		}
		return result, nil
	}
}

// conclude leaves the task to the model when a person has written to it.
func (f *feature) conclude(e *task.Edit, call task.Ref, status task.Status, told string) error {
	given, err := givenByBatch(e.Tx, e.ID, call)
	if !given || !e.Status.Runnable() {
		return err
	}
	written, err := store.Value[bool](e.Tx, `SELECT seq > 1 AND entry ->> 'kind' = 'message' FROM journal WHERE task = ?
		AND (entry ->> 'kind' IN ('message', 'ended') OR entry ->> 'kind' = 'turn' AND entry ->> 'model' IS NOT NULL) ORDER BY seq DESC LIMIT 1`, e.ID)
	b, batchErr := batchOf(e.Tx, e.ID)
	switch err = cmp.Or(err, batchErr); {
	case err != nil || written:
		return err
	case b != nil && b.folder != "" && status == task.Done:
		e.Set(task.WaitingTask, awaitsDocuments, "")
		return f.await(e)
	}
	if e.End(status, "", told); b == nil {
		return nil
	}
	return f.Inbox.Notices.Send(e, map[task.Status]notify.Kind{task.Done: notify.Done, task.Failed: notify.Failed}[status], e.Requester)
}
