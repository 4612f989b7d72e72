package playbooks

import (
	"cmp"
	"fmt"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
)

// The actions on a step.
const (
	retry    = "retry"
	reassign = "reassign"
)

// Action is what a member does to a step of a run.
type Action struct {
	Action string `json:"action" enum:"retry,reassign"`
	Owner  string `json:"owner,omitempty" maxLength:"300" doc:"For reassign, spelled as a step's. It holds for this run alone"`
}

var errCancelled = fault.Conflict("This run was cancelled. Open a new one.")

// refusal says why a member cannot act on a step, whose item is nil until it starts.
func (f feature) refusal(m *people.Member, r *run, it *mywork.Item, action string) error {
	// Whoever cancelled a step meant it, so only one that failed is anyone's to retry.
	anyones := action == retry && (it == nil || it.Status != mywork.Cancelled) && f.Items.Works(m, r.Team)
	switch {
	case !anyones && !f.manages(m, r.Team):
		return fault.Forbidden("Anyone in the run's team can retry a step that failed. The rest is for its maintainers.")
	case r.Status == cancelled:
		return errCancelled
	case action == retry && !stuck(it):
		return fault.Conflict("Only a step that failed or was cancelled can be tried again.")
	case it != nil && (it.Status == mywork.Done || it.Status == mywork.InReview):
		return fault.Conflict("This step's work is done, so it cannot be given to another.")
	}
	return nil
}

func (f feature) act(m *people.Member, id store.ID, key string, a Action) error {
	return f.DB.Write(func(tx *store.Tx) error {
		r, items, err := f.seenRun(tx, m, id)
		if err != nil {
			return err
		}
		s := r.step(key)
		if s == nil {
			return fault.NotFound("step")
		}
		it := items[s.Item]
		if err := f.refusal(m, r, it, a.Action); err != nil {
			return err
		}
		if a.Action == reassign {
			if s.Owner, err = f.resolveOwner(m, a.Owner); err != nil {
				return err
			}
		}
		if a.Action == reassign || it.Status == mywork.Cancelled {
			s.Assigner = m.ID
		}
		detail := fmt.Sprintf("item=%s owner=%s", s.Item, s.Owner)
		if err := f.auditRun(tx, r, audit.Entry{Actor: m.ID, Action: a.Action, Detail: detail}); err != nil {
			return err
		}
		change := f.changeOf(m, s, it, a.Action)
		if change == nil {
			return f.advance(tx, r, f.clock(), nil)
		}
		// The item's change moves the run on, from what is stored.
		return cmp.Or(putRun(tx, r), f.Items.EditIn(tx, it.ID, m.ID, change))
	})
}

// changeOf gives what an action does to a step's item, if anything. The work so far stays with the item where it can.
// Otherwise the step lets go of it, and starts anew.
func (f feature) changeOf(m *people.Member, s *runStep, it *mywork.Item, action string) func(*mywork.Edit) error {
	kind, id := splitOwner(s.Owner)
	switch {
	case it == nil || it.Status == mywork.Cancelled:
		s.Item = 0
		return nil
	case action == retry:
		return func(e *mywork.Edit) error {
			e.Authors = f.present(append(e.Authors, m.ID)...)
			return e.Reopen("")
		}
	case it.Queue == "" && (kind == ownerPerson || kind == ownerEmployee):
		s.Diverted = ""
		return func(e *mywork.Edit) error {
			if kind == ownerEmployee {
				e.Authors = f.present(e.Authors...)
				return e.AssignEmployee(id, "")
			}
			if !f.Items.CanTake(f.member(id), it) {
				return fault.Invalid("owner", "may not read what this step has received")
			}
			return e.Assign(id, "")
		}
	case it.Queue == "" && kind == ownerTeam && (it.Status == mywork.Assigned || it.Status == mywork.InProgress):
		return func(e *mywork.Edit) error { return e.Release("") }
	case it.Queue == id && (kind == ownerQueue || it.Status == mywork.Waiting): // it is there already
		return nil
	}
	s.Item = 0
	return func(e *mywork.Edit) error { return e.Cancel("") }
}

func (f feature) cancel(m *people.Member, id store.ID) error {
	return f.DB.Write(func(tx *store.Tx) error {
		r, items, err := f.seenRun(tx, m, id)
		switch {
		case err != nil:
			return err
		case !f.cancels(m, r):
			return fault.Forbidden("A run is cancelled by whoever opened it, or by its team's maintainers.")
		case r.Status == cancelled:
			return nil
		case r.Status == done:
			return fault.Conflict("This run is done.")
		}
		r.Status, r.Closed = cancelled, f.Now().UTC()
		err = cmp.Or(f.auditRun(tx, r, audit.Entry{Actor: m.ID, Action: cancelled}), f.advance(tx, r, f.clock(), nil))
		for _, s := range r.steps {
			if it := items[s.Item]; err == nil && it != nil && (it.Status.Open() || it.Status == mywork.Failed) {
				err = f.Items.EditIn(tx, it.ID, m.ID, func(e *mywork.Edit) error { return e.Cancel("") })
			}
		}
		return err
	})
}
