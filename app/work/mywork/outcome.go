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
)

// followTask keeps an item in step with its employee's task. Changes made here are the employee's.
func (s *Items) followTask(t *task.Edit, entry *task.Entry) error {
	it, err := ofTask(t.Tx, t.Task)
	if it == nil || it.Erased {
		return err
	}
	e := s.editOf(t.Tx, it, t.Employee)
	if !t.Status.Ended() && it.resumesWith(entry) {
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
	case endsUndone(journal):
		e.Draft = t.Result
		return e.recordLoss(notDone)
	}
	e.Result = t.Result
	return e.submit("")
}

// resumesWith reports whether a task that goes on gets back the item which it lost. One that went to people, and that none
// has taken, returns only when the task asks for a decision: a person should not also do what is about to be approved,
// and an answer to "why did you stop?" should not close it.
func (it *Item) resumesWith(entry *task.Entry) bool {
	switch it.Status {
	case Failed:
		return !people.IsAccount(entry.Actor) // that message is startTask's, whose caller records the change
	case Waiting, Assigned:
		return entry.Kind == task.Asked && slices.Contains([]string{taskFailed, taskStopped, paused, noFile, notDone}, it.Reason)
	default:
		return false
	}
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

// endsUndone reports whether the last change that the employee tried failed, or was refused or only simulated, whatever it then said.
// Refusing to make a change a second time leaves it done.
func endsUndone(journal []task.Entry) (undone bool) {
	made, repeats := map[string]bool{}, map[task.Ref]bool{}
	for i := range journal {
		switch entry := &journal[i]; {
		case entry.Choice == task.Reject:
			repeats[entry.Call] = made[entry.Digest]
		case entry.Kind != task.Result || repeats[entry.Call]:
		case slices.Contains([]task.Outcome{task.Rejected, task.Denied, task.Simulated}, entry.Outcome):
			undone = true
		case entry.Effect != nil && entry.Effect.Action.Changes():
			if undone = entry.Outcome != task.OK; !undone {
				made[entry.Digest] = true
			}
		}
	}
	return undone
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
