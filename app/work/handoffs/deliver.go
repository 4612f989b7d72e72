package handoffs

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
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
	// instructors are the parent's, and authors the child's.
	instructors, authors []string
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
	d = &delivery{child: child.Task, authors: task.Authors(child.Entries)}
	parent, parentErr := h.tasks.Open(d.child.From.Task)
	cited, citedErr := h.tasks.Citations(d.child)
	room, err := store.Value[int](h.DB, `SELECT room FROM handoffs WHERE task = ?`, id)
	if err = errors.Join(parentErr, citedErr, err); err != nil {
		return nil, err
	}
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

// tell gives the parent the news. It takes the child's label with whatever it takes of its content.
func (h *Handoffs) tell(e *task.Edit, d *delivery) (err error) {
	child := d.child
	news := task.Entry{Kind: task.Heard, Actor: child.Employee, From: child.ID, Status: child.Status}
	about := fmt.Sprintf("What you handed to %s", h.Access.Employees.ByID(child.Employee).Name)
	switch barrier := h.barrier(e.Task, d); {
	case child.Erased != nil:
		news.Text = about + " has ended and was erased, so there is no result."
	case barrier != "":
		news.Text = fmt.Sprintf("%s has ended as %s. You cannot be shown more, since %s. Tell the person to read it in task %s.", about, child.Status, barrier, child.ID)
	default:
		if news.Text = fmt.Sprintf("%s (%s) %s", about, child.Title, outcome(d)); child.Level.Above(e.Level) {
			news.Level = child.Level
		}
		news.For = d.authors
		if e.Raise(child.Label); child.Status == task.Done {
			news.Files, err = h.passFiles(e, d)
		}
	}
	e.Append(news)
	e.Release(child.ID)
	return err
}

func outcome(d *delivery) string {
	switch child := d.child; {
	case child.Status == task.Done:
		return "is done. The answer:\n" + d.answer
	case child.Status == task.Failed:
		return "failed, perhaps part of the way: " + text.Head(child.Error, leastRoom)
	case !child.AtRest():
		return "was stopped while a write was under way, which may or may not have happened. Do not repeat it."
	case child.Reason == task.Expired:
		return "is not done: it needed a person's decision, and nobody gave one in time. That counts as no."
	}
	return "was stopped before it was done. Do not start it again unless a person asks."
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

// passFiles gives the parent the files that the child made. None takes the place of one that the parent has.
func (h *Handoffs) passFiles(e *task.Edit, d *delivery) ([]string, error) {
	made, madeErr := file.OfTask(e.Tx, d.child.ID)
	had, err := file.OfTask(e.Tx, e.ID)
	if err = errors.Join(madeErr, err); err != nil {
		return nil, err
	}
	passed := d.whole.Take(e.Tx)
	for _, f := range made {
		i := slices.IndexFunc(had, func(other file.File) bool { return other.Name == f.Name })
		if f.Author == e.Employee || overflow.MatchString(f.Name) || i >= 0 && had[i].SHA256 == f.SHA256 {
			continue
		}
		if i >= 0 {
			extension := text.Prefix(path.Ext(f.Name), longestExtension)
			f.Name = fmt.Sprintf("%s (task %s)%s", text.Prefix(strings.TrimSuffix(f.Name, extension), longestStem), d.child.ID, extension)
		}
		passed = append(passed, f)
	}
	return file.Link(e, d.child.Employee, passed)
}

// A name has at most 255 bytes.
const longestStem, longestExtension = 200, 20

// overflow matches the files that only hold what did not fit a model's window.
var overflow = regexp.MustCompile(`^(result-(\d+-|of-)|earlier-steps-)\d+\.txt$`)
