package meetings

import (
	"fmt"
	"slices"

	"deskhand/app/connectors/booking"
	"deskhand/app/core/audit"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/work/meetings/calendars"
)

// followDoubts adds the meeting of a call whose answer was lost, once a person says that it went through. The tool does not run again then.
func (s *Meetings) followDoubts() {
	s.Tasks.Tasks.Follow(func(e *task.Edit, entry *task.Entry) error {
		if !confirmsBooking(entry) {
			return nil
		}
		entries, err := task.EntriesIn(e.Tx, e.ID)
		if err != nil {
			return err
		}
		return s.keepConfirmed(e, entries, entry.Call)
	})
	s.Tasks.Tasks.FollowEnd(func(e *task.Edit, end *task.Entry) error {
		if !e.Chat { // whose decisions have no followers
			return nil
		}
		entries, err := task.EntriesIn(e.Tx, e.ID)
		for i := end.Seq - 2; err == nil && i >= 0 && entries[i].Kind != task.Ended; i-- {
			if confirmsBooking(&entries[i]) {
				err = s.keepConfirmed(e, entries, entries[i].Call)
			}
		}
		return err
	})
}

func confirmsBooking(entry *task.Entry) bool {
	return entry.Kind == task.Decided && entry.Choice == task.Happened && entry.Tool == scheduleTool
}

func (s *Meetings) keepConfirmed(e *task.Edit, entries []task.Entry, call task.Ref) error {
	for i, intent := range slices.Backward(entries) {
		if intent.Kind != task.Intent || intent.Call != call {
			continue
		}
		key := audit.Digest(e.Salt, fmt.Appendf(nil, "%d/%d/%s", call.Turn, call.Index, intent.Digest))[:32] // as the gate made it
		r, err := s.judged(tool.Call{Task: e.Task, Instructors: task.Instructors(entries[:i]), Key: key, Effect: intent.Effect})
		if err != nil {
			return err
		}
		if s.Calendars.Kind() == calendars.CalDAV {
			r.Booking.note(booking.Booked{ID: key, UID: key}) // the event is stored, and only its mail was in doubt
		} else {
			r.Booking.Sending = toBook // so that it is looked up before it is changed
		}
		return s.keep(e.Tx, r, e.Employee)
	}
	return nil
}
