package meetings

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/rest"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	bookingTimer = "meeting.booking"
	firstRetry   = 2 * time.Second
	slowestRetry = 5 * time.Minute
	// answerWithin is how long a request waits to be able to say that its meeting is booked.
	answerWithin = 5 * time.Second
)

// The statuses of a booking.
const waiting, booked, failed = "waiting", "booked", "failed"

// The steps that bring the calendar in line with a meeting.
const toBook, toChange, toCancel = "book", "change", "cancel"

// Booking is how a meeting stands in the company's calendar.
type Booking struct {
	Status  string `json:"status" enum:"waiting,booked,failed" doc:"waiting goes on by itself, and failed needs a person"`
	Problem string `json:"problem,omitempty"`
	Unsure  bool   `json:"unsure,omitzero" doc:"It failed because nobody can know whether the attendees were told"`
	Link    string `json:"link,omitempty" doc:"The way into its call"`
}

type bookingState struct {
	Booking
	Key      string `json:"key,omitempty"`
	ID       string `json:"event,omitempty"`
	UID      string `json:"uid,omitempty"`
	Place    string `json:"place,omitempty"`
	Sequence int    `json:"sequence,omitzero"`
	// Tried is set once the calendar may hold the event, and Slot is where it was last put.
	Tried bool         `json:"tried,omitzero"`
	Slot  booking.Span `json:"slot,omitzero"`
	// Sending is the step whose outcome is not yet recorded.
	Sending string    `json:"sending,omitempty"`
	Tries   int       `json:"tries,omitzero"`
	Retry   time.Time `json:"retry,omitzero"`
}

// ask has the calendar brought in line.
func (b *bookingState) ask(now time.Time) {
	if b.Tried {
		b.Sequence++
	}
	b.Key = cmp.Or(b.Key, audit.Digest(rand.Text(), nil)[:32])
	b.Status, b.Problem, b.Unsure, b.Tries, b.Retry = waiting, "", false, 0, now
}

func (b *bookingState) note(event booking.Booked) {
	b.ID, b.UID, b.Link = event.ID, event.UID, event.Link
}

func (r *record) step() string {
	switch {
	case r.Deleted || !r.Schedule:
		return toCancel
	case r.Booking.ID == "":
		return toBook
	}
	return toChange
}

func (r *record) booking() booking.Event {
	e := r.event()
	e.Attendees = slices.DeleteFunc(slices.Clone(e.Attendees), func(address string) bool { return strings.HasSuffix(address, people.StandInDomain) })
	e.Key, e.ID, e.Sequence, e.Online = r.Booking.Key, r.Booking.ID, r.Booking.Sequence, r.Online
	return e
}

// bookingDue leaves the talk with a slow service to Run, since timers fire in batches.
func (s *Meetings) bookingDue(context.Context, string) error {
	s.rouse()
	return nil
}

func (s *Meetings) rouse() <-chan struct{} {
	done := make(chan struct{})
	select {
	case s.wake <- done:
	default:
		close(done) // enough passes are on their way
	}
	return done
}

// awaitCalendar gives what was just asked for a moment to get through.
func (s *Meetings) awaitCalendar(ctx context.Context) {
	select {
	case <-s.rouse():
	case <-ctx.Done():
	case <-time.After(answerWithin):
	}
}

// Run brings the calendar in line with the meetings that wait for it, until ctx ends.
func (s *Meetings) Run(ctx context.Context) {
	for done := make(chan struct{}); ; {
		due, err := store.All(s.DB, store.Column[store.ID], `SELECT id FROM meetings WHERE retry != 0 AND retry <= ? ORDER BY retry`, s.Now().UnixMilli())
		for i := 0; i < len(due) && ctx.Err() == nil; i++ {
			err = errors.Join(err, s.align(ctx, due[i]))
		}
		var again <-chan time.Time
		if close(done); err != nil && ctx.Err() == nil {
			slog.Error("cannot book meetings", "cause", err)
			again = time.After(time.Minute)
		}
		select {
		case <-ctx.Done():
			return
		case done = <-s.wake:
		case <-again:
			done = make(chan struct{})
		}
	}
}

// align commits the intent, takes one step, and commits its outcome.
func (s *Meetings) align(ctx context.Context, id store.ID) error {
	var asked *record
	err := s.DB.Write(func(tx *store.Tx) (err error) {
		if asked, err = load(tx, id); asked == nil {
			return err
		}
		intent := asked.state
		if b := &intent.Booking; b.Sending == "" {
			b.Sending, b.Tried, b.Slot = asked.step(), true, asked.span()
			if !asked.Booking.Tried {
				b.Place = s.Calendars.Place()
			}
		}
		return tx.Exec(`UPDATE meetings SET state = ? WHERE id = ?`, store.JSON{To: intent}, id)
	})
	if asked == nil || err != nil {
		return err
	}
	event, outcome := s.take(ctx, asked)
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := load(tx, id)
		if r == nil {
			return err
		}
		return s.settle(tx, r, asked, event, outcome)
	})
}

var (
	errUnsure = rest.Refuse("The answer was lost, so it is not known whether the attendees were told. Ask one of them, and try again if they were not.")
	errMoved  = rest.Refuse("It was booked in a calendar that is no longer the connected one.")
	errLate   = rest.Refuse("The meeting was over before the calendar could be reached.")
)

// take does what the meeting asks for. A step whose outcome was lost is looked up or left to a person, and never repeated.
func (s *Meetings) take(ctx context.Context, r *record) (event booking.Booked, _ error) {
	b, e, step := r.Booking, r.booking(), r.step()
	if step == toCancel && !b.Tried {
		return event, nil
	}
	service, err := s.Calendars.Connect()
	switch {
	case err != nil:
		return event, err
	case b.Tried && b.Place != service.Place:
		return event, errMoved
	case b.Sending == toChange && step == toChange:
		return event, errUnsure
	case b.Sending != "":
		earlier := e
		earlier.Span = b.Slot
		found, err := service.Find(ctx, earlier)
		if err == nil && found == nil && step == toCancel && b.Sending == toBook {
			return event, service.Cancel(ctx, earlier) // CalDAV holds the event before it is known to have been mailed
		}
		if err != nil || found == nil && step == toCancel {
			return event, err
		}
		if found == nil || b.Sending == toCancel {
			return event, errUnsure
		}
		event, e.ID = *found, found.ID
		event.Before = true
	case step == toBook && s.isOver(&r.Meeting):
		return event, errLate
	case step == toBook:
		if event, err = service.Book(ctx, e); err != nil {
			return event, err
		}
		e.ID = event.ID
	}
	switch {
	case step == toCancel:
		return event, service.Cancel(ctx, e)
	case step == toChange || event.Before && b.Sequence > 0:
		return event, service.Change(ctx, e)
	}
	return event, nil
}

// settle records the outcome of what was asked in r, which may have been edited meanwhile.
func (s *Meetings) settle(tx *store.Tx, r, asked *record, event booking.Booked, outcome error) error {
	b, step := &r.Booking, asked.step()
	if event.ID != "" {
		b.note(event)
	}
	_, refused := errors.AsType[*rest.Refusal](outcome)
	unsent, edited := refused || errors.Is(outcome, rest.ErrLater), b.Sequence != asked.Booking.Sequence
	switch doubted := asked.Booking.Sending != "" && event.ID == ""; {
	case outcome == nil, refused, unsent && !doubted:
		b.Sending, b.Tried = "", asked.Booking.Tried || outcome == nil
	case !unsent && event.ID != "":
		b.Sending = map[bool]string{true: toCancel, false: toChange}[step == toCancel] // the doubt is now about the step that followed
	}
	if outcome == nil && step == toCancel || errors.Is(outcome, errMoved) || errors.Is(outcome, booking.ErrGone) {
		*b = bookingState{} // a new booking needs a new key
	}
	switch {
	case outcome == nil && step == toCancel && r.Deleted:
		return cmp.Or(s.audit(tx, r, audit.Entry{Action: "calendar", Detail: step}), s.remove(tx, r))
	case edited && (outcome == nil || refused) && !errors.Is(outcome, errUnsure):
		b.ask(s.Now())
	case outcome == nil && step == toCancel:
	case outcome == nil:
		b.Status, b.Problem = booked, ""
	case refused:
		b.Status, b.Problem, b.Unsure = failed, outcome.Error(), errors.Is(outcome, errUnsure)
		if err := s.tell(tx, r, notify.MeetingStuck, r.Organizer); err != nil {
			return err
		}
	default:
		b.Problem, b.Retry = outcome.Error(), s.Now().Add(min(firstRetry<<min(b.Tries, 10), slowestRetry))
		b.Tries++
	}
	if outcome == nil {
		return cmp.Or(s.audit(tx, r, audit.Entry{Action: "calendar", Detail: step}), s.putState(tx, r))
	}
	return s.putState(tx, r)
}

// tryAgain is a person's word that a failed step may be taken again.
func (s *Meetings) tryAgain(m *people.Member, id store.ID) error {
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := s.managed(tx, m, id)
		if err != nil || r.Booking.Status == booked {
			return err
		}
		switch r.Booking.Status {
		case "":
			return fault.Conflict("This meeting is not to be booked. Set schedule to book it.")
		case failed:
			r.Booking.ask(s.Now())
		default:
			r.Booking.Retry = s.Now()
		}
		return cmp.Or(s.audit(tx, r, audit.Entry{Actor: m.ID, Action: "retried"}), s.putState(tx, r))
	})
}
