package caldav

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"golang.org/x/sync/errgroup"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/rest"
)

const (
	peopleAtOnce = 4
	namespaces   = `xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"`
	listing      = `<propfind ` + namespaces + `><prop><resourcetype/><C:calendar-timezone/><C:schedule-calendar-transp/></prop></propfind>`
	eventsIn     = `<C:calendar-query ` + namespaces + `><prop><C:calendar-data/></prop><C:filter><C:comp-filter name="VCALENDAR">` +
		`<C:comp-filter name="VEVENT"><C:time-range start="%s" end="%s"/></C:comp-filter></C:comp-filter></C:filter></C:calendar-query>`
)

// Busy implements booking.Calendar. A meeting that was booked here counts before its attendee has accepted it.
func (c Calendar) Busy(ctx context.Context, people []string, within booking.Span) (map[string]booking.Availability, error) {
	booked, err := c.objects(ctx, c.URL, within)
	if err != nil {
		return nil, err
	}
	found := make([]booking.Availability, len(people))
	var asking errgroup.Group
	asking.SetLimit(peopleAtOnce)
	for i, person := range people {
		asking.Go(func() (err error) {
			if found[i], err = c.availability(ctx, person, within, booked); err != nil && !errors.Is(err, rest.ErrLater) {
				found[i], err = booking.Availability{Problem: err.Error()}, nil
			}
			return err
		})
	}
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	all := map[string]booking.Availability{}
	for i, person := range people {
		all[person] = found[i]
	}
	return all, nil
}

func (c Calendar) availability(ctx context.Context, person string, within booking.Span, booked []*ical.Calendar) (a booking.Availability, err error) {
	calendars, err := c.calendarsOf(ctx, person)
	if err != nil {
		return a, err
	}
	add := func(objects []*ical.Calendar, zone *time.Location) error {
		for _, object := range objects {
			spans, err := occupied(object, person, cmp.Or(zone, a.Hours.Zone, c.Zone()), within)
			if a.Busy = append(a.Busy, spans...); err != nil {
				return errUnreadable // the cause could quote the appointment
			}
		}
		return nil
	}
	for _, calendar := range calendars {
		zone := zoneIn(strings.Join(calendar.Zone, ""))
		a.Hours.Zone = cmp.Or(a.Hours.Zone, zone)
		objects, err := c.objects(ctx, calendar.Href, within)
		if err = cmp.Or(err, add(objects, zone)); err != nil {
			return a, err
		}
	}
	err = add(slices.DeleteFunc(slices.Clone(booked), func(object *ical.Calendar) bool { return !slices.Contains(attendeesOf(object), person) }), nil)
	a.Known = err == nil
	return a, err
}

var errUnreadable = rest.Refuse("an appointment cannot be read")

func (c Calendar) calendarsOf(ctx context.Context, person string) ([]resource, error) {
	user, domain, _ := strings.Cut(person, "@")
	if strings.Contains(c.Homes, "{user}") && !slices.Contains(c.Domains, domain) || strings.Contains(person, "/") {
		return nil, errors.New("the address has no user on the server")
	}
	found, err := c.query(ctx, "PROPFIND", strings.NewReplacer("{email}", url.PathEscape(person), "{user}", url.PathEscape(user)).Replace(c.Homes), listing)
	found = slices.DeleteFunc(found, func(r resource) bool { return r.Calendar == nil || r.Transparent != nil })
	if len(found) == 0 && (err == nil || rest.Gone(err)) {
		return nil, errors.New("no calendar was found")
	}
	return found, err
}

// objects asks for two days more on each side, since a server may place whole days and floating times in another zone.
func (c Calendar) objects(ctx context.Context, calendar string, within booking.Span) (objects []*ical.Calendar, _ error) {
	const margin = 48 * time.Hour
	found, err := c.query(ctx, "REPORT", calendar, fmt.Sprintf(eventsIn, within.Start.Add(-margin).UTC().Format(utcTime), within.End.Add(margin).UTC().Format(utcTime)))
	for _, r := range found {
		data := strings.Join(r.Data, "")
		if data == "" && strings.HasSuffix(r.Href, "/") {
			continue // some servers list the calendar itself
		}
		object, err := decode(data)
		if err != nil {
			return nil, errUnreadable
		}
		objects = append(objects, object)
	}
	return objects, err
}

func decode(data string) (object *ical.Calendar, err error) {
	defer func() {
		if recover() != nil { // the library reads past the end of a line that stops inside a parameter
			err = errUnreadable
		}
	}()
	return ical.NewDecoder(strings.NewReader(strings.TrimSpace(data) + "\r\n")).Decode()
}

// zoneIn reads a calendar's property calendar-timezone.
func zoneIn(data string) *time.Location {
	if object, err := decode(data); err == nil && len(object.Children) > 0 {
		return booking.Zone(value(object.Children[0], ical.PropTimezoneID))
	}
	return nil
}
