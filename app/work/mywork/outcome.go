package mywork

import (
	"cmp"
	"regexp"
	"slices"

	"deskhand/app/core/file"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/work/handoffs"
)

// followTask keeps an item in step with its employee's task. Changes made here are the employee's.
func (s *Items) followTask(t *task.Edit, entry *task.Entry) error {
	it, err := ofTask(t.Tx, t.Task)
	if it == nil || it.Erased {
		return err
	}
	e := s.editOf(t.Tx, it, t.Employee)
	if entry.Kind == task.Asked && !t.Status.Ended() && it.untaken() {
		journal, err := task.EntriesIn(t.Tx, t.ID)
		if err != nil || !asksAgain(journal) {
			return err
		}
		e.Status, e.Assignee, e.Reason, e.Error = WithEmployee, "", "", ""
		return e.record(Reopen, "")
	}
	if it.Status == WithEmployee && (entry.Kind == task.Asked || entry.Kind == task.Decided) {
		audience := s.audience(it)
		t.Tx.OnCommit(func() { // the item has not changed, but its pages and its origin's show what it waits for
			s.Hub.Publish(live.Event{Kind: noun, Audience: audience})
			s.Hub.Publish(live.Event{Kind: it.Origin.Kind, Audience: audience})
		})
	}
	if it.Status != WithEmployee || entry.Kind != task.Ended || !t.Status.Ended() {
		return nil
	}
	journal, err := e.takeOver(t)
	if err != nil {
		return err
	}
	switch t.Status {
	case task.Failed:
		e.Error = t.Error
		return e.recordLoss(taskFailed)
	case task.Stopped:
		return e.recordLoss(taskStopped)
	default:
	}
	lacks, err := e.lacksFile()
	switch {
	case err != nil:
		return err
	case lacks:
		e.Draft = t.Result
		return e.recordLoss(noFile)
	case handoffs.Undone(journal, s.Registry.All()) != "":
		e.Draft = t.Result
		return e.recordLoss(notDone)
	}
	e.Result = t.Result
	return e.submit("")
}

// untaken reports whether an item's task was stopped, and nobody has begun the work since.
func (it *Item) untaken() bool {
	return slices.Contains([]Status{Failed, Waiting, Assigned}, it.Status) && it.Reason == taskStopped
}

// asksAgain reports whether the decision that just opened is one that expired while the task had its item. Only that takes
// the item back, so that nobody also does what is about to be approved. A task that was written to after it ended only talks:
// an answer to "why did you stop?" must not close the item.
func asksAgain(journal []task.Entry) bool {
	ended, talks := false, false
	for i := range journal {
		switch entry := &journal[i]; {
		case entry.Kind == task.Ended:
			ended = true
		case entry.Kind == task.Turn:
			ended = false
		case entry.Kind == task.Message && people.IsAccount(entry.Actor): // it was given the item
			ended, talks = false, false
		case entry.Kind == task.Message:
			talks = talks || ended
		}
	}
	return ended && !talks
}

// takeOver gives the item what its task read and made. Whoever told the employee what to do has a part in the work.
func (e *Edit) takeOver(t *task.Edit) ([]task.Entry, error) {
	e.Label = e.Join(t.Label)
	journal, err := task.EntriesIn(t.Tx, t.ID)
	if err != nil {
		return nil, err
	}
	for i := range journal {
		if journal[i].Instructs() || journal[i].Choice == task.EditCall {
			e.worked(journal[i].Actor)
		}
		if journal[i].Kind == task.Heard {
			for _, id := range journal[i].For { // who had a part in a hand-off
				e.worked(id)
			}
		}
	}
	files, err := file.OfTask(t.Tx, t.ID)
	for _, f := range deliverables(t.Task, files) {
		err = cmp.Or(err, e.hold(f))
	}
	return journal, err
}

// overflow matches the files in which the runtime keeps what the model has no room for.
var overflow = regexp.MustCompile(`^(result-\d+-\d+|earlier-steps-\d+)\.txt$`)

func deliverables(t *task.Task, files []file.File) []file.File {
	return slices.DeleteFunc(files, func(f file.File) bool { return f.Author != t.Employee || overflow.MatchString(f.Name) })
}

// followLevel raises an item whose task was found to be more sensitive.
func (s *Items) followLevel(t *task.Edit) error {
	it, err := ofTask(t.Tx, t.Task)
	if it == nil {
		return err
	}
	it.Label = it.Join(t.Label)
	return put(t.Tx, it)
}

// Waits is the status of an item's task while its employee cannot go on, and otherwise empty.
func (s *Items) Waits(it *Item) task.Status {
	if it.Status != WithEmployee {
		return ""
	}
	// After a fault the item shows only that an employee has it.
	status, _ := store.Value[task.Status](s.DB, `SELECT status FROM tasks WHERE id = ?`, it.Task)
	if status.Runnable() || status.Ended() {
		return ""
	}
	return status
}
