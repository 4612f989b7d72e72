package decision

import (
	"slices"

	"deskhand/app/core/notify"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// revisit acts on each open decision that a change has left out of date.
func (in *Inbox) revisit(outdated func(*task.Task, *Decision) bool, act func(*task.Edit, *Decision) error) error {
	open, err := store.All(in.DB, fields, `SELECT `+columns+` FROM decisions d WHERE d.status = 'open'`)
	for i := 0; err == nil && i < len(open); i++ {
		var t *task.Task
		if t, err = in.Tasks.Get(open[i].Task); err == nil && outdated(t, &open[i]) {
			err = in.whileOpen(&open[i], act)
		}
	}
	return err
}

// Supersede closes the open decisions of a kind that are out of date, and lets their tasks ask afresh with the votes so far.
func (in *Inbox) Supersede(kind string, outdated func(*task.Task, *Decision) bool) error {
	return in.revisit(func(t *task.Task, d *Decision) bool { return d.Kind == kind && outdated(t, d) }, in.SupersedeIn)
}

// SupersedeIn is Supersede for one open approval, as part of the change that outdates it.
func (in *Inbox) SupersedeIn(e *task.Edit, d *Decision) error {
	e.Set(task.Queued, "", "")
	return in.end(e, d, Withdrawn, task.Entry{Choice: task.Superseded, Digest: d.Digest, Votes: d.Votes})
}

// Reseat asks whoever has a say in the place of people who left, and tells the requester where too few remain.
func (in *Inbox) Reseat() error {
	left := func(id string) bool { return !in.Access.Directory.Members.ByID(id).Present() }
	return in.revisit(func(_ *task.Task, d *Decision) bool { return slices.ContainsFunc(d.Told, left) }, in.askOthers)
}

// ReseatIn does the same for a project whose readers have changed.
func (in *Inbox) ReseatIn(project string) error {
	return in.revisit(func(t *task.Task, d *Decision) bool {
		if t.Project != project {
			return false
		}
		panel := in.Panel(t, d)
		return !slices.Equal(panel.Voters(), d.Told)
	}, in.askOthers)
}

func (in *Inbox) askOthers(e *task.Edit, d *Decision) error {
	return in.tell(e, d, notify.Asked, d.Told...)
}
