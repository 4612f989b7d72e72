package task

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/label"
	"deskhand/app/core/live"
	"deskhand/app/core/llm"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
)

// Edit is a task inside a transaction. Its changes and new entries are stored, audited and announced together.
type Edit struct {
	Tx *store.Tx
	*Task
	// Missed is what people added since the worker who is editing last looked.
	Missed []Entry
	tasks  *Tasks
	added  []Entry
	// stateChanged spares the usual step, which only adds to the journal, from rewriting the whole task.
	stateChanged bool
}

// Edit changes a task durably, and returns it as it then is.
func (s *Tasks) Edit(id store.ID, fn func(*Edit) error) (t *Task, err error) {
	err = s.db.Write(func(tx *store.Tx) error {
		if t, err = get(tx, id); err != nil {
			return err
		}
		return s.EditIn(tx, t, fn)
	})
	return t, err
}

// EditIn is Edit as part of another change, of a task that was read in it.
func (s *Tasks) EditIn(tx *store.Tx, t *Task, fn func(*Edit) error) error {
	return (&Edit{Tx: tx, Task: t, tasks: s, stateChanged: true}).run(fn)
}

// Resume queues a task if it still waits for the given reason.
func (s *Tasks) Resume(id store.ID, reason string) error {
	_, err := s.Edit(id, func(e *Edit) error {
		e.Wake(reason)
		return nil
	})
	return err
}

// Wake is Resume inside an edit.
func (e *Edit) Wake(reason string) {
	if (e.Status == WaitingExternal || e.Status == WaitingTask) && e.Reason == reason {
		e.Set(Queued, "", "")
	}
}

// Hear gives the model news from outside the task, such as a reply. Unlike a message, it lends nobody's access and resets no limit.
func (e *Edit) Hear(text string, files ...string) {
	e.Append(Entry{Kind: Heard, Text: text, Files: files})
}

// Call adds a turn that no model made, whose calls pass the gate like any. No earlier call may still lack its result.
func (e *Edit) Call(calls ...llm.Call) { e.Append(Entry{Kind: Turn, Through: e.Entries, Calls: calls}) }

// Append adds an entry to the journal.
func (e *Edit) Append(entry Entry) {
	e.Entries++
	entry.Seq, entry.At = e.Entries, e.Updated
	e.Usage.Add(entry.Usage)
	e.Sending = entry.Kind == Intent || e.Sending && !slices.Contains([]Kind{Result, Unsent, Asked}, entry.Kind)
	e.added = append(e.added, entry)
}

// Set moves the task to a status, for a reason.
func (e *Edit) Set(status Status, reason, detail string) {
	e.Status, e.Reason, e.Detail, e.stateChanged = status, reason, detail, true
}

// Await records the decision that the task waits for; zero for none.
func (e *Edit) Await(decision store.ID) { e.Decision, e.stateChanged = decision, true }

// RequireReview has a person accept each of the task's results from now on.
func (e *Edit) RequireReview() { e.Review, e.stateChanged = true, true }

// Raise joins the label of something that the task has read.
func (e *Edit) Raise(l label.Label) {
	if raised := e.Join(l); raised.Level != e.Level || len(raised.Sources) != len(e.Sources) {
		e.Label, e.stateChanged = raised, true
	}
}

// End finishes the task. text is the result of one that is done, and the error of one that failed.
func (e *Edit) End(status Status, actor, text string) {
	e.Set(status, "", "")
	ended := Entry{Kind: Ended, Status: status, Actor: actor}
	if status == Done {
		e.Result = text
	} else {
		e.Error, ended.Text = text, text
	}
	e.Append(ended)
}

// Say adds a person's message, and continues the task if it had ended.
func (e *Edit) Say(member, text string, files []string) {
	e.Append(Entry{Kind: Message, Actor: member, Text: text, Files: files})
	for _, reason := range []string{OtherTasks, ForReply, ForPromise} {
		e.Wake(reason)
	}
	if e.Status.Ended() {
		e.Reopen()
	}
}

// Reopen takes up an ended task again. It waits if a decision is still open.
func (e *Edit) Reopen() {
	if e.Reason == Expired {
		e.Await(0)
	}
	e.Result, e.Error = "", ""
	if e.Set(Queued, "", ""); e.Decision != 0 {
		e.Set(WaitingHuman, "", "")
	}
}

// Share lets one more member read the task, whatever its label.
func (e *Edit) Share(actor, member string) error {
	if member == e.Requester || slices.Contains(e.Shared, member) {
		return nil
	}
	e.Shared = append(slices.Clip(e.Shared), member)
	e.Append(Entry{Kind: Shared, Actor: actor, Text: member})
	return e.saveAudience()
}

func (e *Edit) saveAudience() error {
	return e.Tx.Exec(`INSERT OR IGNORE INTO task_audience (principal, task) SELECT value, ? FROM json_each(?)`, e.ID, store.JSON{To: e.Audience()})
}

// Audit records an act on the task that the journal does not hold.
func (e *Edit) Audit(entry audit.Entry) error {
	entry.Subject = audit.TaskSubject(e.ID)
	return e.tasks.log.Append(e.Tx, entry)
}

// Announce tells the task's audience of a change, once it is committed.
func (e *Edit) Announce(kind string) {
	e.Tx.OnCommit(func() { e.tasks.hub.Publish(live.Event{Kind: kind, Task: e.ID, Audience: e.Audience()}) })
}

func (e *Edit) run(fn func(*Edit) error) error {
	before, erased, updated := e.Status, e.Erased != nil, e.Updated
	e.Updated = e.tasks.now().UTC()
	if err := fn(e); err != nil {
		return err
	}
	if idle := before.Ended() && e.Status == before && len(e.added) == 0; idle {
		e.Updated = updated // which its retention counts from
	} else if erased {
		return ErrErased
	}
	for i := range e.added {
		if err := e.store(&e.added[i]); err != nil {
			return err
		}
	}
	e.Announce("task")
	if e.Status != before {
		for _, watch := range e.tasks.watchers {
			e.Tx.OnCommit(func() { watch(e.Task) })
		}
	}
	if e.stateChanged {
		err := e.Tx.Exec(`UPDATE tasks SET status = ?, reason = ?, state = ?, revision = revision + 1 WHERE id = ?`,
			e.Status, e.Reason, store.JSON{To: &e.State}, e.ID)
		if err != nil {
			return err
		}
	}
	return e.Tx.Exec(`UPDATE tasks SET usage = ?, updated = ?, entries = ?, sending = ? WHERE id = ?`,
		store.JSON{To: &e.Usage}, e.Updated.UnixMilli(), e.Entries, e.Sending, e.ID)
}

func (e *Edit) store(entry *Entry) error {
	data, err := json.Marshal(entry, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return err
	}
	if err := e.Tx.Exec(`INSERT INTO journal (task, seq, entry) VALUES (?, ?, ?)`, e.ID, entry.Seq, string(data)); err != nil {
		return err
	}
	if err := project.Spend(e.Tx, e.Project, entry.Usage.Cost); err != nil {
		return err
	}
	if err := e.mark(entry); err != nil {
		return err
	}
	return e.Audit(audit.Entry{
		Actor: cmp.Or(entry.Actor, e.Employee), Action: "task." + string(entry.Kind), Detail: entry.summary(), Digest: audit.Digest(e.Salt, data),
	})
}

// summary is the part of an entry that is not content.
func (entry *Entry) summary() string {
	words := []string{string(entry.Outcome), entry.Choice, string(entry.Status), string(entry.Level)}
	if entry.Effect != nil {
		words = append(words, string(entry.Effect.Action))
	}
	if entry.Decision != 0 {
		words = append(words, "decision/"+entry.Decision.String())
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
