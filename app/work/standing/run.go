package standing

import (
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Why a standing task cannot start a run, besides the reasons for which its employee is held.
const (
	runOpen   = "run_open"
	ownerLeft = "owner_left"
	capped    = "cap"
	downtime  = "downtime"
)

var errOpen = fault.Conflict("This standing task already has a run open. Wait for it to end, or stop it.")

func (f *feature) registerRuns() { f.Tasks.Tasks.Follow(f.follow) }

func openRun(q store.Querier, standing string) (store.ID, error) {
	return store.Value[store.ID](q, `SELECT task FROM runs WHERE standing = ? AND open`, standing)
}

// hindrance says why no run can start until somebody acts, or is empty. Under stop-all a run starts, and waits.
func (f *feature) hindrance(t *Task) string {
	if reason := task.Hold(&site.Site{}, f.Access.Employees, f.Access.Employees.ByID(t.Employee)); reason != "" {
		return reason
	}
	if !f.may(f.member(t.Owner), people.Change, t) {
		return ownerLeft
	}
	return ""
}

// launch is one start of a run.
type launch struct {
	input
	// starter is the member who asked for it, and event the one that it takes off the queue.
	starter string
	event   store.ID
	staged  *file.Staged
}

func (f *feature) stage(in *input, data []byte) (*file.Staged, error) {
	if in.File == "" {
		return f.Files.Stage()
	} else if in.Cause == byMail {
		return f.Files.Stage(filesOf(data)...)
	}
	return f.Files.Stage(file.Content{Name: in.File, Data: data})
}

// start opens a run. The caller has found that none is open.
func (f *feature) start(tx *store.Tx, t *Task, l launch) (*task.Task, error) {
	e, zone := f.Access.Employees.ByID(t.Employee), f.Site.Only().Location()
	if own, err := site.Zone(t.Timezone); t.Timezone != "" && err == nil {
		zone = own
	}
	l.At = l.At.In(zone)
	state := task.State{
		Scope: access.Scope{
			Employee: e.ID, Requester: people.AccountOf(e.ID), Workspace: e.Workspace, Team: e.Team, Label: l.Label,
			Run: &access.Run{Standing: t.ID, Owner: t.Owner, Starter: l.starter},
		},
		Terms: task.Terms{Limits: t.Limits}, Title: t.Title, Brief: t.brief(&l.input),
	}
	if f.isPrivate(e.ID) {
		state.Shared = []string{e.Manager}
	}
	cause := l.Cause
	if l.starter != "" {
		cause = byHand
	}
	return f.Tasks.Tasks.CreateIn(tx, state, func(edit *task.Edit) (err error) {
		message := task.Entry{Kind: task.Message, Actor: edit.Requester, Text: t.request(&l.input), For: []string{t.Owner}}
		if l.From != "" && l.From != t.Owner {
			message.For = append(message.For, l.From)
		}
		if l.staged != nil {
			if message.Files, err = l.staged.Attach(edit, edit.Requester); err != nil {
				return err
			}
		}
		edit.Append(message)
		if err := tx.Exec(`INSERT INTO runs VALUES (?, ?, ?, ?, ?, 1)`, edit.ID, t.ID, cause, l.event, edit.Updated.UnixMilli()); err != nil {
			return err
		}
		if err := tx.Exec(`INSERT INTO run_inputs VALUES (?, ?)`, edit.ID, store.JSON{To: &l.input}); err != nil {
			return err
		}
		if err := edit.Audit(auditOf(l.starter, "run.started", t.ID, "standing_task/"+t.ID+" "+cause)); err != nil {
			return err
		}
		return f.tell(edit, notify.Started, t.Notify.Started)
	})
}

// follow keeps a run's row in step with its task, whichever way that ends or is taken up again.
func (f *feature) follow(e *task.Edit, entry *task.Entry) error {
	if e.Run == nil || e.From != nil {
		return nil
	}
	open, err := openRun(e.Tx, e.Run.Standing)
	switch ended := e.Status.Ended(); {
	case err != nil:
		return err
	case !ended && open == 0:
		return e.Tx.Exec(`UPDATE runs SET open = 1 WHERE task = ?`, e.ID)
	case !ended && open != e.ID:
		return errOpen
	case entry.Kind != task.Ended:
		return nil
	}
	if err := e.Tx.Exec(`UPDATE runs SET open = 0 WHERE task = ?`, e.ID); err != nil {
		return err
	}
	t := f.standing.ByID(e.Run.Standing)
	switch {
	case t == nil:
		return nil
	case entry.Status == task.Done:
		err = f.tell(e, notify.Done, t.Notify.Completed)
	case entry.Status == task.Failed:
		err = f.tell(e, notify.Failed, t.Notify.Failed)
	case e.Reason == task.Expired:
		err = f.tell(e, notify.Expired, t.Notify.Failed, e.Run.Owner) // who hears of it anyway
	}
	if err != nil {
		return err
	}
	return f.wake(e.Tx, t.ID)
}

// tell reaches those who see the run. A notice holds no content, so one who may not read it still learns that it failed.
func (f *feature) tell(e *task.Edit, kind notify.Kind, audience Audience, except ...string) error {
	members := slices.DeleteFunc(f.membersOf(audience), func(id string) bool {
		return slices.Contains(except, id) || !f.Access.Sees(f.member(id), &e.Scope)
	})
	if len(members) == 0 {
		return nil
	}
	return f.Inbox.Notices.Send(e, kind, members...)
}

// runNow starts a run for a member, whether the standing task is on or off.
func (f *feature) runNow(m *people.Member, id string, in input, data []byte) (run *task.Task, err error) {
	if err := f.DB.Reserve.Room(0); err != nil {
		return nil, err
	}
	staged, err := f.stage(&in, data)
	if err != nil {
		return nil, err
	}
	defer staged.Close()
	err = f.withTask(m, id, people.Use, func(tx *store.Tx, t *Task) error {
		if in.From == m.ID {
			if err := f.mustCover(m, t.Employee); err != nil {
				return err
			}
		}
		open, err := openRun(tx, t.ID)
		switch {
		case err != nil:
			return err
		case open != 0:
			return errOpen
		case f.hindrance(t) == ownerLeft:
			return fault.Conflict("Whoever set this up has left or may no longer change the employee. Save it yourself, or have an admin hand it over.")
		}
		if err := f.TakesWork(t.Employee); err != nil {
			return err
		}
		if err := t.accepts(in.Values); err != nil {
			return err
		}
		run, err = f.start(tx, t, launch{input: in, starter: m.ID, staged: staged})
		return err
	})
	return run, err
}
