package task

import (
	"errors"
	"math"
	"slices"

	"deskhand/app/core/llm"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// ErrInterrupted means that the task is no longer running, so its worker must let go of it.
var ErrInterrupted = errors.New("the task was stopped")

// Journal is a task and its entries, as the one goroutine that works on it sees them.
type Journal struct {
	Task    *Task
	Entries []Entry
	// Answer is what a finish check judges. It is not among the entries yet.
	Answer   string
	tasks    *Tasks
	revision int64
}

// Open loads a task to work on.
func (s *Tasks) Open(id store.ID) (j *Journal, err error) {
	j = &Journal{tasks: s, revision: -1}
	if j.Task, err = s.Get(id); err == nil {
		j.Entries, err = entries(s.db, id, 0, j.Task.Entries)
	}
	return j, err
}

// Entries returns a page of a task's journal, oldest first.
func (s *Tasks) Entries(id store.ID, after, limit int) ([]Entry, error) {
	return entries(s.db, id, after, limit)
}

// Stored visits the first n entries of a task's journal as the exact bytes that the audit log's digests are of.
func (s *Tasks) Stored(id store.ID, n int, visit func([]byte) error) error {
	return store.Each(s.db, store.Column[[]byte], visit, `SELECT entry FROM journal WHERE task = ? AND seq <= ? ORDER BY seq`, id, n)
}

// In returns a task as a transaction sees it, without changing it.
func In(tx *store.Tx, id store.ID) (*Task, error) { return get(tx, id) }

// EntriesIn returns a task's whole journal as a transaction sees it.
func EntriesIn(tx *store.Tx, id store.ID) ([]Entry, error) { return entries(tx, id, 0, -1) }

func entries(q store.Querier, id store.ID, after, limit int) ([]Entry, error) {
	return store.All(q, func(e *Entry) []any { return []any{store.JSON{To: e}} },
		`SELECT entry FROM journal WHERE task = ? AND seq > ? ORDER BY seq LIMIT ?`, id, after, limit)
}

// Commit edits the task if it is still running.
func (j *Journal) Commit(fn func(*Edit) error) error {
	return j.CommitAlways(func(e *Edit) error {
		if e.Status != Running {
			return ErrInterrupted
		}
		return fn(e)
	})
}

// Add appends one entry if the task is still running.
func (j *Journal) Add(entry Entry) error {
	return j.Commit(func(e *Edit) error {
		e.Append(entry)
		return nil
	})
}

// CommitAlways edits the task even if it was stopped meanwhile, as the outcome of a write must.
// What people added since the last commit joins Entries.
func (j *Journal) CommitAlways(fn func(*Edit) error) error {
	var edit *Edit
	var revision int64
	err := j.tasks.db.Write(func(tx *store.Tx) (err error) {
		current := *j.Task
		edit = &Edit{Tx: tx, Task: &current, tasks: j.tasks}
		if revision, err = store.Value[int64](tx, `SELECT revision FROM tasks WHERE id = ?`, current.ID); err != nil {
			return err
		}
		if revision != j.revision {
			if edit.Task, err = get(tx, current.ID); err != nil {
				return err
			}
			if edit.Erased != nil {
				return ErrInterrupted
			}
			if edit.Missed, err = entries(tx, current.ID, len(j.Entries), math.MaxInt32); err != nil {
				return err
			}
		}
		return edit.run(fn)
	})
	if err != nil {
		return err
	}
	if j.revision = revision; edit.stateChanged {
		j.revision++
	}
	j.Task, j.Entries = edit.Task, append(append(j.Entries, edit.Missed...), edit.added...)
	return nil
}

// LastTurn returns the latest turn, or nil.
func (j *Journal) LastTurn() *Entry {
	for i := range slices.Backward(j.Entries) {
		if j.Entries[i].Kind == Turn {
			return &j.Entries[i]
		}
	}
	return nil
}

// SinceMessage returns the entries after the last thing that a person told the employee to do.
func (j *Journal) SinceMessage() []Entry {
	for i := range slices.Backward(j.Entries) {
		if j.Entries[i].Instructs() {
			return j.Entries[i+1:]
		}
	}
	return j.Entries
}

// Instructs reports whether the entry gives the model a person's words to act on.
func (entry *Entry) Instructs() bool {
	return entry.Kind == Message || entry.Choice == Instruct || entry.Choice == Answer || entry.Choice == SendBack
}

// Instructors lists everyone who has told the employee what to do in these entries.
func Instructors(entries []Entry) (members []string) {
	for i := range entries {
		switch entry := &entries[i]; {
		case !entry.Instructs():
		case entry.From != 0:
			members = including(members, entry.For...)
		default:
			members = including(including(members, entry.Actor), entry.For...)
		}
	}
	return members
}

// Authors is Instructors, and whoever instructed another task whose result is among the entries.
func Authors(entries []Entry) []string {
	members := Instructors(entries)
	for i := range entries {
		if entries[i].Kind == Heard {
			members = including(members, entries[i].For...)
		}
	}
	return members
}

// Reach lists those whose common access the task works with. Under a service account that is also whoever edited a call,
// who would otherwise act with the account's.
func (j *Journal) Reach() []string {
	members := Instructors(j.Entries)
	for i := 0; people.IsAccount(j.Task.Requester) && i < len(j.Entries); i++ {
		if j.Entries[i].Choice == EditCall {
			members = including(members, j.Entries[i].Actor)
		}
	}
	return members
}

func including(members []string, more ...string) []string {
	for _, id := range more {
		if !slices.Contains(members, id) {
			members = append(members, id)
		}
	}
	return members
}

// Step is the first call of the last turn that has no result, and how far it has come.
type Step struct {
	Ref
	// Call has a person's arguments if they edited it.
	llm.Call
	Edited bool
	// Decided is the last decision about it.
	Decided *Entry
	// Intent is set when the write may have been sent.
	Intent *Entry
	// Waited is the digest with which the call passed the gate and began to wait.
	Waited string
	// Unsent counts the tries that did not leave.
	Unsent int
	// Cancelled is set after a stop, or the rejection of an earlier call of the turn.
	Cancelled bool
}

// Pending returns the next call to deal with, or nil when it is the model's turn.
func (j *Journal) Pending() *Step {
	turn := j.LastTurn()
	if turn == nil {
		return nil
	}
	step := Step{Ref: Ref{Turn: turn.Seq}}
	for i := turn.Seq; i < len(j.Entries); i++ {
		step.follow(&j.Entries[i])
	}
	if step.Index >= len(turn.Calls) {
		return nil
	}
	if step.Name = turn.Calls[step.Index].Name; !step.Edited {
		step.Arguments = turn.Calls[step.Index].Arguments
	}
	return &step
}

func (s *Step) follow(entry *Entry) {
	switch entry.Kind {
	case Result:
		*s = Step{Ref: Ref{Turn: s.Turn, Index: s.Index + 1}, Cancelled: s.Cancelled || entry.Outcome == Rejected}
	case Ended:
		s.Cancelled = true
	case Asked:
		// Asking again takes back an expiry. Asking whether a write happened does not take back a stop.
		s.Cancelled = s.Cancelled && s.Intent != nil
	case Intent:
		s.Intent = entry
	case Waiting:
		s.Waited, s.Decided = entry.Digest, nil
	case Unsent:
		s.Intent = nil
		s.Unsent++
	case Decided:
		if s.Decided = entry; entry.Choice == NotHappened {
			s.Intent = nil
		}
		if entry.Arguments != nil && s.Waited == "" { // otherwise they answer the tool's own decision
			s.Arguments, s.Edited = entry.Arguments, true
		}
	default:
	}
}
