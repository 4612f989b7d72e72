package decision

import (
	"context"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
)

const remindTimer = "decision.remind"

type deadline struct {
	timer string
	hours int
	act   func(*task.Edit, *Decision) error
}

func hours(n int) time.Duration { return time.Duration(n) * time.Hour }

func (in *Inbox) deadlines() []deadline {
	settings := in.Site.Only()
	return []deadline{
		{remindTimer, settings.RemindHours, func(e *task.Edit, d *Decision) error { return in.tell(e, d, notify.Reminder) }},
		{"decision.escalate", settings.EscalateHours, in.escalate},
		{"decision.expire", settings.ExpireHours, in.expire},
	}
}

func (in *Inbox) whenDue(act func(*task.Edit, *Decision) error) timer.Handler {
	return func(_ context.Context, key string) error {
		var id store.ID
		if err := id.UnmarshalText([]byte(key)); err != nil {
			return err
		}
		d, err := in.Get(id)
		if err != nil {
			return err
		}
		return in.whileOpen(d, act)
	}
}

func (in *Inbox) escalate(e *task.Edit, d *Decision) error {
	if d.Escalated {
		return nil
	}
	d.Escalated = true
	if err := e.Audit(audit.Entry{Action: "decision.escalated", Detail: "decision/" + d.ID.String()}); err != nil {
		return err
	}
	return in.tell(e, d, notify.Escalated)
}

// expire means no. An unfinished task stops where it is, so that the same thing can be asked again.
func (in *Inbox) expire(e *task.Edit, d *Decision) error {
	if err := in.end(e, d, Expired, task.Entry{Choice: Expired}); err != nil {
		return err
	}
	if e.Status != task.Done {
		e.End(task.Stopped, "", "")
		e.Set(task.Stopped, task.Expired, "")
		e.Await(d.ID)
	}
	return in.Notices.Send(e, notify.Expired, e.Requester)
}

// AskAgain opens an expired decision anew, without its votes.
func (in *Inbox) AskAgain(e *task.Edit, id store.ID, actor string) error {
	if e.Reason != task.Expired || e.Decision != id {
		return fault.Conflict("Only a decision that expired, and whose task has not gone on since, can be asked again.")
	}
	d, err := Get(e.Tx, id)
	if err != nil {
		return err
	}
	if err := e.Audit(audit.Entry{Actor: actor, Action: "decision.asked_again", Detail: "decision/" + id.String()}); err != nil {
		return err
	}
	d.Votes, d.Escalated, d.Choice = nil, false, ""
	e.Reopen()
	return in.Ask(e, d.Kind, d.Card)
}
