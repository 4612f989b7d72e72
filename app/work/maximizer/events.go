package maximizer

import (
	"deskhand/app/core/decision"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

// The kinds of event. They are kept for every project, so that the panel has a past when the mode is turned on, and after an erasure.
const (
	instructed = "instructed"
	handedOff  = "handed_off"
	decided    = "decided"
	voted      = "voted"
	retried    = "retried"
	delivered  = "delivered"
	failed     = "failed"
	// ended is any other end.
	ended = "ended"
)

func record(e *task.Edit, kind, member string) error {
	return e.Tx.Exec(`INSERT INTO project_events VALUES (?, ?, ?, ?, ?)`, e.Project, e.Updated.UnixMilli(), e.ID, kind, member)
}

func note(e *task.Edit, entry *task.Entry) error {
	switch {
	case e.Project == "":
	case entry.Kind == task.Message && entry.From != 0:
		return record(e, handedOff, "")
	case entry.Kind == task.Message && !people.IsAccount(entry.Actor):
		return record(e, instructed, entry.Actor)
	case entry.Kind == task.Decided && entry.Actor != "" && entry.Choice != decision.Withdrawn:
		for _, vote := range entry.Votes {
			if err := record(e, voted, vote.Member); err != nil {
				return err
			}
		}
		return record(e, decided, entry.Actor)
	case entry.Kind != task.Ended:
	case e.From != nil && e.From.Awaited || entry.Status == task.Stopped: // a part counts with the whole
		return record(e, ended, "")
	case entry.Status == task.Done:
		return record(e, delivered, "")
	default:
		return record(e, failed, "")
	}
	return nil
}
