package handoffs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/connection"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
)

// deliverTimer's key is a task that has ended, and whose parent waited for it.
const deliverTimer = "handoffs.deliver"

var errMovedOn = errors.New("the task ended again while its result was read")

// delivery is what is read of both tasks before the transaction that joins them.
type delivery struct {
	child *task.Task
	// instructors are the parent's, and contributors the child's.
	instructors, contributors []string
	// undone is what [Undone] finds in the child's journal.
	undone task.Outcome
	// answer is as much of the child's result as the parent's model has room for. If that is not all, whole has the rest.
	answer string
	whole  *file.Staged
}

func (h *Handoffs) deliver(_ context.Context, key string) error {
	var id store.ID
	if err := id.UnmarshalText([]byte(key)); err != nil {
		return err
	}
	d, err := h.prepare(id)
	if err != nil {
		return err
	}
	defer d.whole.Close()
	return h.DB.Write(func(tx *store.Tx) error {
		child, childErr := task.In(tx, id)
		parent, parentErr := task.In(tx, d.child.From.Task)
		delivered, err := store.Value[int](tx, `SELECT delivered FROM handoffs WHERE task = ?`, id)
		switch err = errors.Join(childErr, parentErr, err); {
		case err != nil || !child.Status.Ended():
			return err // its next end sets the timer again
		case child.Result != d.child.Result && child.Erased == nil:
			return errMovedOn
		case !slices.Contains(parent.Awaits, id) && (parent.Status.Ended() || delivered == child.Entries):
			return nil
		}
		if err := tx.Exec(`UPDATE handoffs SET delivered = ? WHERE task = ?`, child.Entries, id); err != nil {
			return err
		}
		d.child = child
		return h.tasks.EditIn(tx, parent, func(e *task.Edit) error { return h.tell(e, d) })
	})
}

func (h *Handoffs) prepare(id store.ID) (d *delivery, err error) {
	child, err := h.tasks.Open(id)
	if err != nil {
		return nil, err
	}
	d = &delivery{child: child.Task, undone: Undone(child.Entries, h.Registry.All())}
	parent, parentErr := h.tasks.Open(d.child.From.Task)
	cited, citedErr := h.tasks.Citations(d.child)
	room, err := store.Value[int](h.DB, `SELECT room FROM handoffs WHERE task = ?`, id)
	if err = errors.Join(parentErr, citedErr, err); err != nil {
		return nil, err
	}
	d.contributors = contributors(child.Entries, task.Authors(parent.Entries))
	// The parent has numbers of its own for passages.
	var spelt []string
	for _, c := range cited {
		spelt = append(spelt, fmt.Sprintf("[%d]", c.Number), fmt.Sprintf("(%s, %s)", c.Title, c.Link))
	}
	d.instructors, d.answer = parent.Reach(), strings.NewReplacer(spelt...).Replace(d.child.Result)
	var long []file.Content
	if len(d.answer) > room {
		long = []file.Content{{Name: fmt.Sprintf("result-of-%s.txt", id), Data: []byte(d.answer)}}
		d.answer = fmt.Sprintf("%s\n[This is only the start. All %d bytes are in the file %s.]", text.Head(d.answer, room), len(d.answer), long[0].Name)
	}
	d.whole, err = h.Files.Stage(long...)
	return d, err
}

// contributors lists whoever instructed a hand-off or edited one of its calls. Those who only instructed its parent are left out.
func contributors(entries []task.Entry, parents []string) []string {
	members := slices.DeleteFunc(task.Authors(entries[:1]), func(id string) bool { return slices.Contains(parents, id) })
	members = append(members, task.Authors(entries[1:])...)
	for i := range entries {
		if entries[i].Choice == task.EditCall {
			members = append(members, entries[i].Actor)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(members)))
}

// tell gives the parent the news. It takes the child's label, and its need of a review, with whatever it takes of its content.
func (h *Handoffs) tell(e *task.Edit, d *delivery) (err error) {
	child := d.child
	news := task.Entry{Kind: task.Heard, Actor: child.Employee, From: child.ID, Status: child.Status, Outcome: task.Denied}
	about := fmt.Sprintf("What you handed to %s", h.Access.Employees.ByID(child.Employee).Name)
	switch barrier := h.barrier(e.Task, d); {
	case child.Erased != nil:
		news.Text = about + " has ended and was erased, so there is no result."
	case barrier != "":
		news.Text = fmt.Sprintf("%s has ended as %s. You cannot be shown more, since %s. Tell the person to read it in task %s.", about, child.Status, barrier, child.ID)
	default:
		var told string
		news.Outcome, told = h.outcome(e.Task, d)
		news.Text, news.For = fmt.Sprintf("%s (%s) %s", about, child.Title, told), d.contributors
		if child.Level.Above(e.Level) {
			news.Level = child.Level
		}
		if child.Review {
			e.RequireReview()
		}
		if e.Raise(child.Label); child.Status == task.Done {
			news.Files, err = passFiles(e, d)
		}
	}
	e.Append(news)
	e.Release(child.ID)
	return err
}

// barrier says why the parent could not have read what its child has, or is empty.
func (h *Handoffs) barrier(parent *task.Task, d *delivery) string {
	joined := parent.Join(d.child.Label)
	added := label.Label{Sources: joined.Sources[len(parent.Sources):]}
	model := connection.For(h.Models, h.Access.Employees.ByID(parent.Employee).Model)
	switch {
	case model != nil && !model.Receives(joined.Level):
		return "its classification is above what your model may receive"
	case slices.ContainsFunc(d.instructors, func(id string) bool { return !h.Access.ReadsLabel(h.Access.Directory.Acting(id), added) }):
		return "it holds something that not everyone who wrote to you may read"
	}
	return ""
}
