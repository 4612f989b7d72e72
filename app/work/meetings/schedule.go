package meetings

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/work/meetings/calendars"
	"deskhand/app/work/outreach/recipient"
)

const scheduleTool = "schedule_meeting"

type scheduling struct {
	Title     string   `json:"title"`
	Start     string   `json:"starts_at" jsonschema:"YYYY-MM-DDTHH:MM in the company's zone"`
	Minutes   int      `json:"duration_minutes,omitempty"`
	Attendees []string `json:"attendees" jsonschema:"E-mail addresses or members' names. Whoever asked is added"`
	Agenda    string   `json:"agenda,omitempty"`
	Location  string   `json:"location,omitempty"`
	Online    bool     `json:"online,omitempty"`
	Series    string   `json:"series,omitempty"`
	PrepHours int      `json:"prep_hours,omitempty" jsonschema:"To prepare a briefing this long before"`
}

// invitation is what the gate shows and judges: the arguments with every name and time made exact.
type invitation struct {
	scheduling
	Outsiders []string `json:"outsiders,omitempty"`
}

func (s *Meetings) registerScheduling() error {
	s.Registry.AddCheck(s.checkInvitees)
	return tool.Add(s.Registry, tool.Definition[scheduling]{
		Name: scheduleTool, Description: "Book a meeting in the company's calendar and send the invitations.",
		Group: calendars.Group, Action: authority.WriteInternal, Serves: s.Calendars.Serves, Ready: s.Calendars.ReadyToMail, Cue: calendars.Cue,
		DescribeIn: s.describeInvitation, Run: s.schedule, Reconcile: s.wasScheduled, Confirmed: s.keepConfirmed,
	})
}

// timeOf refuses a time that the clocks skip, which would be moved without a word.
func timeOf(typed string, zone *time.Location) (time.Time, error) {
	typed = strings.Replace(strings.TrimSpace(typed), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, calendars.LocalTime + "Z07:00", calendars.LocalTime + ":05", calendars.LocalTime} {
		t, err := time.ParseInLocation(layout, typed, zone)
		if written, _ := time.Parse(layout, typed); err == nil && written.Hour() != t.Hour() {
			return t, fault.Invalid("starts_at", "does not exist in %s, whose clocks go forward then", zone)
		} else if err == nil {
			return t, nil
		}
	}
	return time.Time{}, fault.Invalid("starts_at", "expected YYYY-MM-DDTHH:MM")
}

// meeting is the one that a task would make.
func (a scheduling) meeting(t *task.Task, zone *time.Location) (Meeting, error) {
	start, err := timeOf(a.Start, zone)
	m := Meeting{
		Title: a.Title, Start: start.UTC(), Minutes: cmp.Or(a.Minutes, calendars.UsualMinutes), Attendees: a.Attendees, Agenda: a.Agenda, Location: a.Location, Online: a.Online,
		Series: a.Series, Project: t.Project, Level: label.Label{Level: label.Internal}.Join(t.Label).Level, Employee: t.Employee, PrepHours: a.PrepHours,
		Schedule: true, Organizer: t.Answerable(),
	}
	return m, err
}

func (s *Meetings) describeInvitation(t *task.Task, a scheduling) (task.Effect, error) {
	zone := s.Calendars.Zone()
	m, err := a.meeting(t, zone)
	if err = cmp.Or(err, s.tidy(&m, s.member(t.Requester))); err != nil {
		return task.Effect{}, err
	}
	if m.Start.Before(t.Created.Truncate(time.Minute)) {
		return task.Effect{}, s.errPast()
	}
	if len(m.Attendees) == 0 {
		return task.Effect{}, fault.Invalid("attendees", "name at least one")
	}
	a.Title, a.Start, a.Minutes, a.Attendees, a.Agenda = m.Title, m.Start.In(zone).Format(time.RFC3339), m.Minutes, m.Attendees, m.Agenda
	a.Location, a.Series = m.Location, m.Series
	exact := invitation{a, s.Calendars.Outsiders(m.Attendees)}
	effect := task.Effect{
		Connection: s.Calendars.Host(), Target: strings.Join(m.Attendees, ", "), Recipients: m.Attendees, Binding: s.Calendars.Place(),
		Content: portable.Encode(exact), Facts: portable.Encode(exact),
	}
	if len(exact.Outsiders) > 0 {
		effect.Action = authority.SendExternal
	}
	return effect, nil
}

func (s *Meetings) errPast() error {
	return fault.Invalid("starts_at", "is past; it is now %s", s.Now().In(s.Calendars.Zone()).Format("Monday "+calendars.LocalTime))
}

// checkInvitees asks a person before an invitation reaches somebody who may not read what the task has read,
// or an outsider whom no person named: text that the employee read could have planted the address.
func (s *Meetings) checkInvitees(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	if p.Tool != scheduleTool {
		return tool.Objection{}, nil
	}
	t, outsiders := p.Journal.Task, s.Calendars.Outsiders(p.Effect.Recipients)
	for _, address := range p.Effect.Recipients {
		m, isOutsider := s.Access.Directory.Find(address), slices.Contains(outsiders, address)
		switch {
		case isOutsider && !recipient.Named(p.Journal, address):
			return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "recipient"}}, nil
		case !m.Present() && t.Level == label.Restricted, !s.Access.Reads(m, &t.Scope) && !s.Access.ReadsLabel(m, t.Label):
			return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "restricted"}}, nil
		}
	}
	return tool.Objection{}, nil
}

// judged gives the meeting and the event that passed the gate.
func (s *Meetings) judged(call tool.Call) (*record, error) {
	var exact invitation
	if err := json.Unmarshal(call.Effect.Content, &exact); err != nil {
		return nil, err
	}
	m, err := exact.meeting(call.Task, time.UTC)
	m.DedupeKey = call.Key
	if slices.ContainsFunc(call.Instructors, func(id string) bool { return id != m.Organizer }) {
		m.PrepHours = 0 // a briefing has the organizer's access, at which nobody else may point an agenda
	}
	r := &record{Meeting: m, state: state{Sources: call.Task.Sources}}
	r.Booking = bookingState{Booking: Booking{Status: booked}, Key: call.Key, Place: call.Effect.Binding, Tried: true, Slot: m.span()}
	return r, err
}

func (s *Meetings) schedule(ctx context.Context, call tool.Call, a scheduling) (tool.Result, error) {
	r, err := s.judged(call)
	if err != nil {
		return tool.Result{}, err
	}
	if twin, err := s.twinOf(r, call); err != nil {
		return tool.Result{}, fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	} else if twin != nil {
		return tool.Result{Text: "This meeting was already booked, so nobody was invited again. " + s.receipt(twin)}, nil
	}
	if r.Start.Before(s.Now().Add(-5 * time.Minute)) {
		return tool.Result{}, s.errPast()
	}
	service, err := s.Calendars.Connect()
	if err != nil {
		return tool.Result{}, calendars.ForGate(err)
	}
	if service.Place != r.Booking.Place {
		return tool.Result{}, fault.Conflict("The company's calendar has just been changed. Call again.")
	}
	event, err := service.Book(ctx, r.booking())
	if err != nil {
		return tool.Result{}, calendars.ForGate(err)
	}
	r.Booking.note(event)
	said := "Booked, and the invitations are sent. " + s.receipt(r)
	if a.PrepHours > r.PrepHours {
		said += " No briefing is planned, since not only its organizer gave this task. They can plan one on the meeting's page."
	}
	return tool.Result{Text: said, Keep: func(e *task.Edit) error { return s.keep(e.Tx, r, e.Employee) }}, nil
}

func (s *Meetings) wasScheduled(ctx context.Context, call tool.Call, _ scheduling) (bool, error) {
	r, err := s.judged(call)
	if err != nil {
		return false, err
	}
	service, err := s.Calendars.Connect()
	if err != nil {
		return false, err
	}
	var found *booking.Booked
	if found, err = service.Find(ctx, r.booking()); found == nil {
		return false, err
	}
	r.Booking.note(*found)
	if err := s.DB.Write(func(tx *store.Tx) error { return s.keep(tx, r, call.Task.Employee) }); err != nil {
		slog.Error("cannot keep a booked meeting", "task", call.Task.ID, "cause", err)
	}
	return true, nil
}

func (s *Meetings) keepConfirmed(e *task.Edit, call tool.Call) error {
	r, err := s.judged(call)
	if err != nil {
		return err
	}
	if s.Calendars.Kind() == calendars.CalDAV {
		r.Booking.note(booking.Booked{ID: call.Key, UID: call.Key}) // the event is stored, and only its mail was in doubt
	} else {
		r.Booking.Sending = toBook // so that it is looked up before it is changed
	}
	return s.keep(e.Tx, r, e.Employee)
}

// keep adds a meeting that a tool has booked, once.
func (s *Meetings) keep(tx *store.Tx, made *record, actor string) error {
	if kept, err := withKey(tx, made.Organizer, made.DedupeKey); kept != nil || err != nil {
		return err
	}
	r, err := insert(tx, made.Meeting)
	if err != nil {
		return err
	}
	r.state = made.state
	return s.put(tx, r, actor, "created")
}

// twinOf finds the same meeting from an earlier call or task, if all who instruct this one may know of it.
func (s *Meetings) twinOf(r *record, call tool.Call) (*record, error) {
	others, err := store.All(s.DB, (*record).fields, selectRecords+`WHERE starts = ? AND organizer = ?`, r.Start.UnixMilli(), r.Organizer)
	for i := range others {
		other := &others[i]
		hidden := func(id string) bool { return s.member(id) != nil && !s.sees(s.member(id), other) }
		if other.step() != toCancel && other.Booking.Status != failed && folded(other.Title) == folded(r.Title) && other.Minutes == r.Minutes &&
			reflect.DeepEqual(other.Attendees, r.Attendees) && !slices.ContainsFunc(call.Instructors, hidden) {
			return other, nil
		}
	}
	return nil, err
}

func (s *Meetings) receipt(r *record) string {
	zone := s.Calendars.Zone()
	return strings.TrimSpace(fmt.Sprintf("It is on %s (%s), for %d minutes, with %s. %s",
		r.Start.In(zone).Format("Monday "+calendars.LocalTime), zone, r.Minutes, strings.Join(r.Attendees, ", "), r.Booking.Link))
}
