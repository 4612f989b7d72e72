package googletest

import (
	"net/http"
	"regexp"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"deskhand/app/connectors/apispec"
	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/booking/bookingtest"
)

const events = " /calendar/v3/calendars/primary/events"

var validID = regexp.MustCompile(`^[a-v0-9]{5,1000}$`)

type calendar struct {
	*Workspace
	spec *apispec.Spec
}

func (g *Workspace) addCalendar() {
	c := calendar{g, apispec.Load(g.t, "google/calendar.v3.json")}
	g.handle(c.spec, "POST /calendar/v3/freeBusy", c.freeBusy)
	g.handle(c.spec, "GET /calendar/v3/calendars/{person}/events", func(r *http.Request, _ gjson.Result) (int, any) {
		assert.Equal(g.t, "timeZone", r.URL.Query().Get("fields"), "nobody's appointments are read")
		zone, _ := g.Schedule(r.PathValue("person"), booking.Span{})
		return g.checked(c.spec, "Events", object{"timeZone": zone})
	})
	g.handle(c.spec, "POST"+events, c.insert)
	c.handleEvent("GET", func(e *bookingtest.Entry, _ gjson.Result) (int, any) { return c.show(e) })
	c.handleEvent("PATCH", func(e *bookingtest.Entry, body gjson.Result) (int, any) {
		g.Change(e, eventOf(body))
		return c.show(e)
	})
	c.handleEvent("DELETE", func(e *bookingtest.Entry, _ gjson.Result) (int, any) {
		if e.Cancelled {
			return refuse(http.StatusGone, "deleted")
		}
		e.Cancelled = true
		g.Tell("cancelled", e.Title, e.Attendees...)
		return http.StatusNoContent, nil
	})
}

func (c calendar) mustNotify(r *http.Request) {
	assert.True(c.t, r.Method == http.MethodGet || r.URL.Query().Get("sendUpdates") == "all", "Google tells nobody unless it is asked to")
}

func (c calendar) handleEvent(method string, act func(*bookingtest.Entry, gjson.Result) (int, any)) {
	c.handle(c.spec, method+events+"/{id}", func(r *http.Request, body gjson.Result) (int, any) {
		c.mustNotify(r)
		if e := c.Find(r.PathValue("id")); e != nil {
			return act(e, body)
		}
		return refuse(http.StatusNotFound, "notFound")
	})
}

func eventOf(body gjson.Result) booking.Event {
	e := booking.Event{
		ID: body.Get("id").Str, Title: body.Get("summary").Str, Description: body.Get("description").Str, Online: body.Get("conferenceData.createRequest.requestId").Exists(),
		Span: booking.Span{Start: body.Get("start.dateTime").Time(), End: body.Get("end.dateTime").Time()},
	}
	for _, address := range body.Get("attendees.#.email").Array() {
		e.Attendees = append(e.Attendees, address.Str)
	}
	return e
}

func (c calendar) insert(r *http.Request, body gjson.Result) (int, any) {
	c.mustNotify(r)
	e := &bookingtest.Entry{Event: eventOf(body)}
	e.Online = e.Online && r.URL.Query().Get("conferenceDataVersion") == "1"
	switch {
	case !validID.MatchString(e.ID) || !e.End.After(e.Start):
		return refuse(http.StatusBadRequest, "invalid")
	case c.Find(e.ID) != nil:
		return refuse(http.StatusConflict, "duplicate")
	}
	c.Events = append(c.Events, e)
	c.Tell("invited", e.Title, e.Attendees...)
	return c.show(e)
}

func (c calendar) show(e *bookingtest.Entry) (int, any) {
	shown := object{"id": e.ID, "iCalUID": e.ID + "@google.com", "status": "confirmed"}
	if e.Cancelled {
		shown["status"] = "cancelled"
	}
	if e.Online {
		shown["hangoutLink"] = "https://meet.example/" + e.ID
	}
	return c.checked(c.spec, "Event", shown)
}

func (c calendar) freeBusy(_ *http.Request, body gjson.Result) (int, any) {
	within, calendars := booking.Span{Start: body.Get("timeMin").Time(), End: body.Get("timeMax").Time()}, object{}
	for i, person := range body.Get("items.#.id").Array() {
		zone, spans := c.Schedule(person.Str, within)
		busy := []object{}
		for _, span := range spans {
			busy = append(busy, object{"start": span.Start.UTC().Format(time.RFC3339), "end": span.End.UTC().Format(time.RFC3339)})
		}
		switch {
		case i >= 50:
			calendars[person.Str] = object{"busy": []object{}, "errors": []object{{"domain": "calendar", "reason": "tooManyCalendarsRequested"}}}
		case zone == "":
			calendars[person.Str] = object{"busy": []object{}, "errors": []object{{"domain": "global", "reason": "notFound"}}}
		default:
			calendars[person.Str] = object{"busy": busy}
		}
	}
	return c.checked(c.spec, "FreeBusyResponse", object{"kind": "calendar#freeBusy", "calendars": calendars})
}
