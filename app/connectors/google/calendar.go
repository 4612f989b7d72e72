package google

import (
	"cmp"
	"context"
	"errors"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/rest"
)

const (
	calendarsAtOnce = 50
	zonesAtOnce     = 5
	ownEvents       = "/calendar/v3/calendars/primary/events"
)

// CalendarScopes are what [Calendar] needs.
var CalendarScopes = []string{"https://www.googleapis.com/auth/calendar.events", "https://www.googleapis.com/auth/calendar.freebusy"}

// Calendar is the primary calendar of the user whom the account acts as.
type Calendar struct{ *rest.Client }

type freeBusy struct {
	Calendars map[string]struct {
		Busy   []booking.Span
		Errors []problem
	}
}

// Busy implements [booking.Calendar].
func (c Calendar) Busy(ctx context.Context, people []string, within booking.Span) (map[string]booking.Availability, error) {
	all := map[string]booking.Availability{}
	for some := range slices.Chunk(people, calendarsAtOnce) {
		items := make([]map[string]string, len(some))
		for i, address := range some {
			items[i] = map[string]string{"id": address}
		}
		got, err := rest.JSON[freeBusy](ctx, c.Client, rest.Request{Method: http.MethodPost, Address: "/calendar/v3/freeBusy", Body: map[string]any{
			"timeMin": within.Start.UTC().Format(time.RFC3339), "timeMax": within.End.UTC().Format(time.RFC3339), "items": items,
		}})
		if err != nil {
			return nil, err
		}
		for address, calendar := range got.Calendars {
			if all[strings.ToLower(address)] = (booking.Availability{Known: true, Busy: calendar.Busy}); len(calendar.Errors) > 0 {
				all[strings.ToLower(address)] = booking.Availability{Problem: calendar.Errors[0].Reason}
			}
		}
	}
	return all, c.addZones(ctx, people, all)
}

// addZones reads each calendar's zone from the head of its list of events, since free/busy does not tell it.
func (c Calendar) addZones(ctx context.Context, people []string, all map[string]booking.Availability) error {
	zones := make([]*time.Location, len(people))
	var asking errgroup.Group
	asking.SetLimit(zonesAtOnce)
	for i, address := range people {
		if !all[address].Known {
			continue
		}
		asking.Go(func() error {
			head, err := rest.JSON[struct{ TimeZone string }](ctx, c.Client, rest.Request{
				Method: http.MethodGet, Address: "/calendar/v3/calendars/" + url.PathEscape(address) + "/events?maxResults=1&fields=timeZone",
			})
			if zones[i] = booking.Zone(head.TimeZone); errors.Is(err, rest.ErrLater) {
				return err
			}
			return nil
		})
	}
	err := asking.Wait()
	for i, address := range people {
		a := all[address]
		a.Hours.Zone = zones[i]
		all[address] = a
	}
	return err
}

type attendee struct {
	Email          string `json:"email"`
	ResponseStatus string `json:"responseStatus,omitempty"`
}

type event struct {
	ID, ICalUID, Status, HangoutLink string
	Attendees                        []attendee
}

func (e event) booked() booking.Booked {
	return booking.Booked{ID: e.ID, UID: e.ICalUID, Link: e.HangoutLink}
}

// fieldsOf keeps the answers that attendees gave before, which a new list would take back.
func fieldsOf(e booking.Event, before []attendee) map[string]any {
	attendees := make([]attendee, len(e.Attendees))
	for i, address := range e.Attendees {
		attendees[i].Email = address
		if at := slices.IndexFunc(before, func(a attendee) bool { return strings.EqualFold(a.Email, address) }); at >= 0 {
			attendees[i] = before[at]
		}
	}
	moment := func(t time.Time) map[string]string {
		return map[string]string{"dateTime": t.UTC().Format(time.RFC3339)}
	}
	description := e.Description
	if strings.Contains(description, "<") { // Google would show it as HTML
		description = strings.ReplaceAll(html.EscapeString(description), "\n", "<br>")
	}
	return map[string]any{"summary": e.Title, "description": description, "location": e.Location, "start": moment(e.Start), "end": moment(e.End), "attendees": attendees}
}

// Book implements [booking.Calendar]. It looks first, since Google does not promise to notice a repeated id.
func (c Calendar) Book(ctx context.Context, e booking.Event) (booking.Booked, error) {
	if found, err := c.Find(ctx, e); err != nil || found != nil {
		return booking.Earlier(found, err)
	}
	fields := fieldsOf(e, nil)
	if fields["id"] = e.Key; e.Online {
		fields["conferenceData"] = map[string]any{"createRequest": map[string]any{"requestId": e.Key, "conferenceSolutionKey": map[string]string{"type": "hangoutsMeet"}}}
	}
	made, err := rest.JSON[event](ctx, c.Client, rest.Request{Method: http.MethodPost, Address: ownEvents + "?sendUpdates=all&conferenceDataVersion=1", Write: true, Body: fields})
	if rest.StatusOf(err) != http.StatusConflict {
		return made.booked(), err
	}
	found, err := c.Find(ctx, e)
	if found == nil {
		err = cmp.Or(err, booking.ErrGone)
	}
	return booking.Earlier(found, err)
}

func (c Calendar) get(ctx context.Context, e booking.Event) (*event, error) {
	found, err := rest.JSON[event](ctx, c.Client, rest.Request{Method: http.MethodGet, Address: ownEvents + "/" + e.Key})
	if rest.Gone(err) || found.Status == "cancelled" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &found, nil
}

// Find implements [booking.Calendar].
func (c Calendar) Find(ctx context.Context, e booking.Event) (*booking.Booked, error) {
	found, err := c.get(ctx, e)
	if found == nil {
		return nil, err
	}
	return new(found.booked()), nil
}

// Change implements [booking.Calendar].
func (c Calendar) Change(ctx context.Context, e booking.Event) error {
	found, err := c.get(ctx, e)
	if found == nil {
		return cmp.Or(err, booking.ErrGone)
	}
	_, err = c.Do(ctx, rest.Request{Method: http.MethodPatch, Address: ownEvents + "/" + e.Key + "?sendUpdates=all", Write: true, Body: fieldsOf(e, found.Attendees)})
	return err
}

// Cancel implements [booking.Calendar].
func (c Calendar) Cancel(ctx context.Context, e booking.Event) error {
	_, err := c.Do(ctx, rest.Request{Method: http.MethodDelete, Address: ownEvents + "/" + e.Key + "?sendUpdates=all", Write: true})
	if rest.Gone(err) {
		return nil
	}
	return err
}
