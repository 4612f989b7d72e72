package microsoft

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/rest"
)

const (
	schedulesAtOnce = 20
	localTime       = "2006-01-02T15:04:05"
	eventFields     = "id,iCalUId,transactionId,isCancelled,onlineMeeting"
)

// Calendar is the calendar of one mailbox.
type Calendar struct {
	*rest.Client
	Organizer string
}

func (c Calendar) path(end string) string { return "/users/" + url.PathEscape(c.Organizer) + end }

type moment struct {
	DateTime string `json:"dateTime"`
	TimeZone string `json:"timeZone"`
}

func momentOf(t time.Time) moment { return moment{t.UTC().Format(localTime), "UTC"} }

// time is zero for a moment that cannot be read.
func (m moment) time() (t time.Time) {
	if zone := booking.Zone(m.TimeZone); zone != nil {
		t, _ = time.ParseInLocation(localTime, m.DateTime, zone)
	}
	return t
}

type schedule struct {
	ScheduleID       string
	AvailabilityView string
	Error            *struct{ Message, ResponseCode string }
	ScheduleItems    []struct {
		Status     string
		Start, End moment
	}
	WorkingHours struct {
		DaysOfWeek         []string
		StartTime, EndTime string
		TimeZone           struct{ Name string }
	}
}

// Busy implements [booking.Calendar].
func (c Calendar) Busy(ctx context.Context, people []string, within booking.Span) (map[string]booking.Availability, error) {
	all := map[string]booking.Availability{}
	for some := range slices.Chunk(people, schedulesAtOnce) {
		got, err := rest.JSON[page[schedule]](ctx, c.Client, rest.Request{Method: http.MethodPost, Address: c.path("/calendar/getSchedule"), Body: map[string]any{
			"schedules": some, "startTime": momentOf(within.Start), "endTime": momentOf(within.End), "availabilityViewInterval": 30,
		}})
		if err != nil {
			return nil, err
		}
		for _, s := range got.Value {
			all[strings.ToLower(s.ScheduleID)] = s.availability()
		}
	}
	return all, nil
}

func (s schedule) availability() booking.Availability {
	switch {
	case s.Error != nil:
		return booking.Availability{Problem: cmp.Or(s.Error.ResponseCode, "Microsoft 365 gave an error")}
	case s.AvailabilityView == "" || len(s.ScheduleItems) == 0 && strings.Trim(s.AvailabilityView, "04") != "":
		return booking.Availability{Problem: "the calendar is not shared"}
	}
	a := booking.Availability{Known: true}
	for _, item := range s.ScheduleItems {
		span := booking.Span{Start: item.Start.time(), End: item.End.time()}
		if span.Start.IsZero() || span.End.IsZero() {
			return booking.Availability{Problem: "an appointment's time cannot be read"}
		}
		if item.Status != "free" && item.Status != "workingElsewhere" {
			a.Busy = append(a.Busy, span)
		}
	}
	var days []int
	hours := s.WorkingHours
	for day := time.Sunday; day <= time.Saturday; day++ {
		if slices.Contains(hours.DaysOfWeek, strings.ToLower(day.String())) {
			days = append(days, int(day))
		}
	}
	if a.Hours.Zone = booking.Zone(hours.TimeZone.Name); a.Hours.Zone != nil && days != nil {
		a.Hours.Works, a.Hours.Opens, a.Hours.Closes = booking.OnWeekdays(days), booking.Minutes(hours.StartTime), booking.Minutes(hours.EndTime)
	}
	return a
}

type event struct {
	ID, ICalUID, TransactionID string
	IsCancelled                bool
	OnlineMeeting              struct{ JoinURL string }
}

func (e event) booked() booking.Booked {
	return booking.Booked{ID: e.ID, UID: e.ICalUID, Link: e.OnlineMeeting.JoinURL}
}

func fieldsOf(e booking.Event) map[string]any {
	attendees := []any{}
	for _, address := range e.Attendees {
		attendees = append(attendees, map[string]any{"type": "required", "emailAddress": map[string]string{"address": address}})
	}
	return map[string]any{
		"subject": e.Title, "body": map[string]string{"contentType": "text", "content": e.Description}, "location": map[string]string{"displayName": e.Location},
		"start": momentOf(e.Start), "end": momentOf(e.End), "attendees": attendees,
	}
}

// Book implements [booking.Calendar]. It looks first, since Graph does not say how long it remembers a transaction.
func (c Calendar) Book(ctx context.Context, e booking.Event) (booking.Booked, error) {
	if found, err := c.Find(ctx, e); err != nil || found != nil {
		return booking.Earlier(found, err)
	}
	fields := fieldsOf(e)
	fields["transactionId"], fields["isOnlineMeeting"] = e.Key, e.Online
	made, err := rest.JSON[event](ctx, c.Client, rest.Request{Method: http.MethodPost, Address: c.path("/events"), Write: true, Body: fields})
	return made.booked(), err
}

// Find implements [booking.Calendar].
func (c Calendar) Find(ctx context.Context, e booking.Event) (*booking.Booked, error) {
	if e.ID != "" {
		found, err := rest.JSON[event](ctx, c.Client, rest.Request{Method: http.MethodGet, Address: c.eventPath(e) + "?$select=" + eventFields})
		if rest.Gone(err) || found.IsCancelled {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return new(found.booked()), nil
	}
	slot := url.Values{"startDateTime": {e.Start.UTC().Format(time.RFC3339)}, "endDateTime": {e.End.UTC().Format(time.RFC3339)}}
	for found, err := range Each[event](ctx, c.Client, c.path("/calendarView?")+slot.Encode()+"&$top=100&$select="+eventFields) {
		if err != nil {
			return nil, err
		}
		if found.TransactionID == e.Key && !found.IsCancelled {
			return new(found.booked()), nil
		}
	}
	return nil, nil
}

func (c Calendar) eventPath(e booking.Event) string { return c.path("/events/" + url.PathEscape(e.ID)) }

// Change implements [booking.Calendar].
func (c Calendar) Change(ctx context.Context, e booking.Event) error {
	found, err := c.Find(ctx, e)
	if found == nil {
		return cmp.Or(err, booking.ErrGone)
	}
	fields := fieldsOf(e)
	if found.Link != "" {
		// A new body takes the place of the part in which Teams gives the link.
		fields["body"] = map[string]string{"contentType": "text", "content": e.Description + "\n\n" + found.Link}
	}
	_, err = c.Do(ctx, rest.Request{Method: http.MethodPatch, Address: c.eventPath(e), Write: true, Body: fields})
	return err
}

// Cancel implements [booking.Calendar].
func (c Calendar) Cancel(ctx context.Context, e booking.Event) error {
	found, err := c.Find(ctx, e)
	if found == nil {
		return err
	}
	e.ID = found.ID
	_, err = c.Do(ctx, rest.Request{Method: http.MethodPost, Address: c.eventPath(e) + "/cancel", Write: true, Body: map[string]string{"comment": ""}})
	return err
}
