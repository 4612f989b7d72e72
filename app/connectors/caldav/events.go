package caldav

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/emersion/go-ical"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/rest"
	"deskhand/app/formats/text"
)

// The methods of an invitation.
const (
	Request = "REQUEST"
	Cancel  = "CANCEL"
)

// invited marks an event whose invitations have left. Storing and mailing are two steps, and a crash can come between them.
const invited = "X-DESKHAND-INVITED"

// Invitation is one message to an event's attendees.
type Invitation struct {
	booking.Event
	Method string
	// Data is the iCalendar object.
	Data []byte
}

func (c Calendar) address(e booking.Event) string {
	return strings.TrimRight(c.URL, "/") + "/" + e.Key + ".ics"
}

func (c Calendar) get(ctx context.Context, e booking.Event) (*ical.Calendar, error) {
	data, err := c.client.Do(ctx, rest.Request{Method: http.MethodGet, Address: c.address(e)})
	if rest.Gone(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	object, err := decode(string(data))
	if err != nil || len(object.Events()) == 0 {
		return nil, errUnreadable
	}
	return object, nil
}

func (c Calendar) put(ctx context.Context, e booking.Event, isInvited bool) error {
	data, err := c.encode(e, "", isInvited)
	if err == nil {
		_, err = c.client.Do(ctx, rest.Request{
			Method: http.MethodPut, Address: c.address(e), Write: true, Body: data, Header: http.Header{"Content-Type": {"text/calendar; charset=utf-8"}},
		})
	}
	return err
}

func (c Calendar) remove(ctx context.Context, e booking.Event) error {
	if _, err := c.client.Do(ctx, rest.Request{Method: http.MethodDelete, Address: c.address(e), Write: true}); !rest.Gone(err) {
		return err
	}
	return nil
}

func (c Calendar) mail(ctx context.Context, e booking.Event, method string) error {
	if len(e.Attendees) == 0 {
		return nil
	}
	data, err := c.encode(e, method, false)
	if err != nil {
		return err
	}
	return c.Mail(ctx, Invitation{Event: e, Method: method, Data: data})
}

// callOff is refused only if nobody can be told. One mailbox that is gone stops a message to all, so each then gets their own.
func (c Calendar) callOff(ctx context.Context, e booking.Event) error {
	outcome := c.mail(ctx, e, Cancel)
	if !refused(outcome) || len(e.Attendees) == 1 {
		return outcome
	}
	for _, address := range e.Attendees {
		one := e
		one.Attendees = []string{address}
		if err := c.mail(ctx, one, Cancel); err == nil {
			outcome = nil
		} else if !refused(err) {
			return err
		}
	}
	return outcome
}

func unsent(err error) bool { return refused(err) || errors.Is(err, rest.ErrLater) }

func refused(err error) bool {
	_, is := errors.AsType[*rest.Refusal](err)
	return is
}

// repeatable marks the failure of a step that tells nobody, and that does no harm if it is taken twice.
func repeatable(err error) error {
	if err == nil || unsent(err) {
		return err
	}
	return rest.Later(err)
}

// Find implements booking.Calendar.
func (c Calendar) Find(ctx context.Context, e booking.Event) (*booking.Booked, error) {
	object, err := c.get(ctx, e)
	if object == nil || object.Events()[0].Props.Get(invited) == nil {
		return nil, err
	}
	return &booking.Booked{ID: e.Key, UID: e.Key}, nil
}

// Book implements booking.Calendar.
func (c Calendar) Book(ctx context.Context, e booking.Event) (booking.Booked, error) {
	if found, err := c.Find(ctx, e); err != nil || found != nil {
		return booking.Earlier(found, err)
	}
	if err := c.put(ctx, e, false); err != nil {
		return booking.Booked{}, repeatable(err)
	}
	if err := c.mail(ctx, e, Request); err != nil {
		if unsent(err) {
			_ = c.remove(ctx, e) // if it stays, the next try writes over it
		}
		return booking.Booked{}, err
	}
	_ = c.put(ctx, e, true) // the mark only serves a caller who never hears this answer
	return booking.Booked{ID: e.Key, UID: e.Key}, nil
}

// Change implements booking.Calendar.
func (c Calendar) Change(ctx context.Context, e booking.Event) error {
	before, err := c.get(ctx, e)
	if before == nil {
		return cmp.Or(err, booking.ErrGone)
	}
	// Those who are dropped are told first, while the server still lists them, and only of what they were invited to.
	dropped := eventIn(before, e)
	dropped.Attendees = slices.DeleteFunc(dropped.Attendees, func(address string) bool { return slices.Contains(e.Attendees, address) })
	if err := c.callOff(ctx, dropped); err != nil && !refused(err) { // or a dead address could never be dropped
		return err
	}
	if err := c.put(ctx, e, true); err != nil {
		return repeatable(err)
	}
	return c.mail(ctx, e, Request)
}

// Cancel implements booking.Calendar.
func (c Calendar) Cancel(ctx context.Context, e booking.Event) error {
	before, err := c.get(ctx, e)
	if before == nil {
		return err
	}
	if err := c.callOff(ctx, eventIn(before, e)); err != nil {
		return err
	}
	if err := c.remove(ctx, e); err != nil {
		return errors.New("the attendees were told, but the event is still in the calendar: " + err.Error())
	}
	return nil
}

// eventIn is what a cancellation says of a stored event.
func eventIn(object *ical.Calendar, e booking.Event) booking.Event {
	stored, r := object.Events()[0].Component, &reading{zone: e.Start.Location()}
	title, _ := stored.Props.Text(ical.PropSummary)
	if span := slices.Concat(r.times(stored, ical.PropDateTimeStart), r.times(stored, ical.PropDateTimeEnd)); len(span) == 2 && r.err == nil {
		e.Span = booking.Span{Start: span[0], End: span[1]}
	}
	return booking.Event{Key: e.Key, Title: title, Span: e.Span, Sequence: e.Sequence, Attendees: attendeesOf(object)}
}

// encode writes an event for mail, which has a method, or for the server.
func (c Calendar) encode(e booking.Event, method string, isInvited bool) ([]byte, error) {
	object, event := ical.NewCalendar(), ical.NewEvent()
	object.Children = append(object.Children, event.Component)
	object.Props.SetText(ical.PropVersion, "2.0")
	object.Props.SetText(ical.PropProductID, "-//Deskhand//Meetings//EN")
	event.Props.SetDateTime(ical.PropDateTimeStamp, c.client.Now().UTC())
	event.Props.SetDateTime(ical.PropDateTimeStart, e.Start.UTC())
	event.Props.SetDateTime(ical.PropDateTimeEnd, e.End.UTC())
	event.Props.Set(&ical.Prop{Name: ical.PropSequence, Value: strconv.Itoa(e.Sequence)})
	event.Props.Set(&ical.Prop{Name: ical.PropOrganizer, Value: "mailto:" + c.Organizer})
	event.SetStatus(ical.EventConfirmed)
	for name, words := range map[string]string{ical.PropUID: e.Key, ical.PropSummary: e.Title, ical.PropDescription: e.Description, ical.PropLocation: e.Location} {
		if words != "" {
			event.Props.SetText(name, strings.Map(printable, words))
		}
	}
	for _, address := range e.Attendees {
		params := ical.Params{ical.ParamRole: {"REQ-PARTICIPANT"}, ical.ParamParticipationStatus: {"NEEDS-ACTION"}, ical.ParamRSVP: {"TRUE"}}
		if method == "" {
			params.Set("SCHEDULE-AGENT", "CLIENT") // or a server that schedules would invite them again (RFC 6638)
		}
		event.Props.Add(&ical.Prop{Name: ical.PropAttendee, Params: params, Value: "mailto:" + address})
	}
	if method != "" {
		object.Props.SetText(ical.PropMethod, method)
	}
	if method == Cancel {
		event.SetStatus(ical.EventCancelled)
	}
	if isInvited {
		event.Props.Set(&ical.Prop{Name: invited, Value: "TRUE"})
	}
	var data bytes.Buffer
	if err := ical.NewEncoder(&data).Encode(object); err != nil {
		return nil, rest.Refuse("%v", err)
	}
	return fold(data.String()), nil
}

func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// fold keeps lines to 75 bytes, which the library leaves undone.
func fold(data string) (folded []byte) {
	for line := range strings.SplitSeq(strings.TrimSuffix(data, "\r\n"), "\r\n") {
		for len(line) > 75 {
			head := text.Prefix(line, 75)
			folded, line = append(folded, head+"\r\n"...), " "+line[len(head):]
		}
		folded = append(folded, line+"\r\n"...)
	}
	return folded
}
