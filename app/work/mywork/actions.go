package mywork

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
)

// Why an item came to people, or failed.
const (
	handed      = "handed"
	taskFailed  = "failed"
	taskStopped = "stopped"
	paused      = "paused"
	noFile      = "no_file"
	notDone     = "not_done"
	rejected    = "rejected"
	left        = "left"
)

var withPeople = []Status{Waiting, Assigned, InProgress}

// from lists the statuses in which each action can be taken.
var from = map[string][]Status{
	Assign:   {Waiting, Assigned, InProgress, WithEmployee, Failed},
	Start:    {Waiting, Assigned},
	Release:  {Assigned, InProgress},
	Finish:   withPeople,
	Attach:   withPeople,
	Detach:   append(slices.Clip(withPeople), WithEmployee, Failed),
	Approve:  {InReview},
	Reject:   {InReview},
	Reopen:   closed,
	Cancel:   append(slices.Clip(open), Failed),
	Note:     slices.Concat(open, closed),
	AskCheck: {InProgress, InReview, Done},
}

func (e *Edit) allows(action string) error {
	if slices.Contains(from[action], e.Status) {
		return nil
	}
	return fault.Conflict("This item is %s, so that cannot be done now.", strings.ReplaceAll(string(e.Status), "_", " "))
}

// toPeople gives the item to a member if they can take it, and otherwise to its team or its requester.
func (e *Edit) toPeople(member, reason string) {
	candidates := []string{member}
	if e.Team == "" {
		candidates = append(candidates, e.Requester)
		if worker := e.items.Access.Employees.ByID(e.Employee); worker != nil {
			candidates = append(candidates, worker.Manager)
		}
	}
	e.Status, e.Assignee, e.Reason = Waiting, "", reason
	if i := slices.IndexFunc(candidates, func(id string) bool { return e.items.CanTake(e.items.member(id), e.Item) }); i >= 0 {
		e.Status, e.Assignee = Assigned, candidates[i]
	}
}

// Assign gives the item to a member.
func (e *Edit) Assign(member, note string) error {
	if err := e.allows(Assign); err != nil {
		return err
	}
	if !e.items.CanTake(e.items.member(member), e.Item) {
		return fault.Invalid("assignee", "must be an active member who may read this item, and for a queue's item is in its team")
	}
	e.toPeople(member, "")
	return e.record(Assign, note)
}

// AssignEmployee gives the item to an employee.
func (e *Edit) AssignEmployee(employee, note string) error {
	if err := cmp.Or(e.allows(Assign), e.items.TakesWork(employee)); err != nil {
		return err
	}
	if e.Status == WithEmployee && e.Employee == employee {
		return fault.Conflict("This employee already has the item.")
	}
	if err := e.toEmployee(employee, note); err != nil {
		return err
	}
	return e.record(Assign, note)
}

// Start has the actor begin the work.
func (e *Edit) Start() error {
	if err := e.allows(Start); err != nil {
		return err
	}
	e.Status, e.Assignee = InProgress, e.Actor
	return e.record(Start, "")
}

// Release gives the item back to its team, or to its requester.
func (e *Edit) Release(note string) error {
	if err := e.allows(Release); err != nil {
		return err
	}
	e.toPeople("", "")
	return e.record(Release, note)
}

// Finish completes the actor's work. The item is done, unless it needs approval.
func (e *Edit) Finish(result, note string) error {
	if err := e.allows(Finish); err != nil {
		return err
	}
	if lacks, err := e.lacksFile(); lacks || err != nil {
		return cmp.Or(err, fault.Conflict("This item needs a file as evidence. Attach one first."))
	}
	e.Assignee, e.Result = e.Actor, cmp.Or(result, e.Result)
	e.worked(e.Actor)
	return e.submit(note)
}

func (e *Edit) lacksFile() (bool, error) {
	if !e.Evidence.File {
		return false, nil
	}
	files, err := Delivered(e.Tx, e.ID)
	return len(files) == 0, err
}

func (e *Edit) submit(note string) error {
	if e.Status, e.Reason, e.Error = Done, "", ""; e.Evidence.Approval {
		e.Status = InReview
	}
	return e.record(Finish, note)
}

// Approve accepts the evidence.
func (e *Edit) Approve(note string) error {
	if err := e.allows(Approve); err != nil {
		return err
	}
	e.Status = Done
	return e.record(Approve, note)
}

// Reject sends the work back to whoever did it, with the reason.
func (e *Edit) Reject(note string) error {
	if err := e.allows(Reject); err != nil {
		return err
	}
	if note == "" {
		return fault.Invalid("note", "say what must change")
	}
	return e.again(Reject, e.Assignee == "", note)
}

// Reopen takes a closed item up again. One that failed goes to its employee anew, and any other to whoever had it.
func (e *Edit) Reopen(note string) error {
	if err := e.allows(Reopen); err != nil {
		return err
	}
	if e.Status == Failed {
		if err := e.items.TakesWork(e.Employee); err != nil {
			return err
		}
	}
	return e.again(Reopen, e.Assignee == "" && e.Fails, note)
}

func (e *Edit) again(kind string, toEmployee bool, note string) error {
	if toEmployee && e.Employee != "" {
		if err := e.toEmployee(e.Employee, note); err != nil {
			return err
		}
	} else if e.toPeople(e.Assignee, ""); kind == Reject {
		e.Reason = rejected
	}
	return e.record(kind, note)
}

// Cancel closes the item undone, and stops its employee.
func (e *Edit) Cancel(note string) error {
	if err := e.allows(Cancel); err != nil {
		return err
	}
	e.Status, e.Reason = Cancelled, ""
	return e.record(Cancel, note)
}

// Note adds a comment. An employee who has the item hears it.
func (e *Edit) Note(text string) error {
	if text == "" {
		return fault.Invalid("note", "is empty")
	}
	if err := e.passOn(text); err != nil {
		return err
	}
	return e.record(Note, text)
}

// Attach adds a file as the actor's work.
func (e *Edit) Attach(f file.File) error {
	if err := e.allows(Attach); err != nil {
		return err
	}
	if err := e.hold(f); err != nil {
		return err
	}
	e.worked(e.Actor)
	return e.record(Attach, f.Name)
}

// Detach removes every version of a file that was added. Like adding one, it is a part in the work.
func (e *Edit) Detach(name string) error {
	files, filesErr := Delivered(e.Tx, e.ID)
	held, heldErr := e.items.held(e.Tx, e.Item)
	switch err := cmp.Or(e.allows(Detach), filesErr, heldErr); {
	case err != nil:
		return err
	case !slices.ContainsFunc(files, func(f file.File) bool { return f.Name == name }):
		return file.ErrNoSuchFile
	case held:
		return fault.Conflict("This item is under a legal hold, so its files stay.")
	}
	e.worked(e.Actor)
	return cmp.Or(e.Tx.Exec(`DELETE FROM held_files WHERE holder = ? AND name = ?`, subject(e.ID), name), e.record(Detach, name))
}

func (e *Edit) hold(f file.File) error {
	e.Label, f.Author, f.Created = e.Join(label.Label{Level: f.Level}), e.Actor, e.items.Now()
	return file.Hold(e.Tx, subject(e.ID), f)
}

// Redate moves the deadline of an open item. One that was breached stays so.
func (e *Edit) Redate(due time.Time) error {
	if !e.Status.Open() || due.Equal(e.Due) {
		return nil
	}
	e.Due = due.UTC()
	return e.record(Redate, "")
}
