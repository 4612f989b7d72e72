package microsofttest

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/booking/bookingtest"
)

const mailbox = " /v1.0/users/" + bookingtest.Organizer

// windowsNames are those of the zones that tests use.
var windowsNames = map[string]string{"UTC": "UTC", "America/Sao_Paulo": "E. South America Standard Time", "Europe/Berlin": "W. Europe Standard Time"}

// The fake forgets every transaction at once, which is the worst that Graph may do.
func (g *Graph) addCalendar() {
	g.handle("/v1.0/users/", "", func(*http.Request, gjson.Result) (int, any) { return refuse(http.StatusNotFound, "ErrorInvalidUser") })
	g.handle("POST"+mailbox+"/calendar/getSchedule", "getSchedule", g.schedules)
	g.handle("GET"+mailbox+"/calendarView", "", g.view)
	g.handle("POST"+mailbox+"/events", "event", func(_ *http.Request, body gjson.Result) (int, any) {
		e := &bookingtest.Entry{Event: g.eventOf(body)}
		e.ID = "AAMk/" + rand.Text() + "=="
		g.Events = append(g.Events, e)
		g.Tell("invited", e.Title, e.Attendees...)
		return http.StatusCreated, g.show(e)
	})
	g.handleEvent("GET"+mailbox+"/events/{id}", "", http.StatusOK, func(*bookingtest.Entry, gjson.Result) {})
	g.handleEvent("PATCH"+mailbox+"/events/{id}", "event", http.StatusOK, func(e *bookingtest.Entry, body gjson.Result) { g.Change(e, g.eventOf(body)) })
	g.handleEvent("POST"+mailbox+"/events/{id}/cancel", "cancel", http.StatusAccepted, func(e *bookingtest.Entry, _ gjson.Result) {
		e.Cancelled = true
		g.Tell("cancelled", e.Title, e.Attendees...)
	})
}

func (g *Graph) handleEvent(pattern, bodyType string, status int, act func(*bookingtest.Entry, gjson.Result)) {
	g.handle(pattern, bodyType, func(r *http.Request, body gjson.Result) (int, any) {
		e := g.Find(r.PathValue("id"))
		if e == nil || e.Cancelled {
			return refuse(http.StatusNotFound, "ErrorItemNotFound")
		}
		act(e, body)
		return status, g.show(e)
	})
}

func (g *Graph) timeOf(moment gjson.Result) time.Time {
	t, err := time.ParseInLocation("2006-01-02T15:04:05", moment.Get("dateTime").Str, booking.Zone(moment.Get("timeZone").Str))
	assert.NoError(g.t, err)
	return t
}

func momentOf(t time.Time) object {
	return object{"dateTime": t.UTC().Format("2006-01-02T15:04:05.0000000"), "timeZone": "UTC"}
}

func (g *Graph) eventOf(body gjson.Result) booking.Event {
	assert.Equal(g.t, "text", body.Get("body.contentType").Str)
	e := booking.Event{
		Key: body.Get("transactionId").Str, Title: body.Get("subject").Str, Description: body.Get("body.content").Str, Online: body.Get("isOnlineMeeting").Bool(),
		Span: booking.Span{Start: g.timeOf(body.Get("start")), End: g.timeOf(body.Get("end"))},
	}
	for _, address := range body.Get("attendees.#.emailAddress.address").Array() {
		e.Attendees = append(e.Attendees, address.Str)
	}
	return e
}

func (g *Graph) show(e *bookingtest.Entry) object {
	shown := object{"id": e.ID, "iCalUId": "040000" + e.Key, "transactionId": e.Key, "isCancelled": false, "onlineMeeting": nil}
	if e.Online {
		shown["onlineMeeting"] = object{"joinUrl": "https://teams.example/" + e.Key}
	}
	return g.checked("event", shown)
}

func (g *Graph) view(r *http.Request, _ gjson.Result) (int, any) {
	start, startErr := time.Parse(time.RFC3339, r.URL.Query().Get("startDateTime"))
	end, endErr := time.Parse(time.RFC3339, r.URL.Query().Get("endDateTime"))
	if startErr != nil || endErr != nil {
		return refuse(http.StatusBadRequest, "ErrorInvalidParameter")
	}
	var items []object
	for _, e := range g.Events {
		if !e.Cancelled && e.Overlaps(booking.Span{Start: start, End: end}) {
			items = append(items, g.show(e))
		}
	}
	return http.StatusOK, paged(r, items)
}

func (g *Graph) schedules(_ *http.Request, body gjson.Result) (int, any) {
	within, people := booking.Span{Start: g.timeOf(body.Get("startTime")), End: g.timeOf(body.Get("endTime"))}, body.Get("schedules").Array()
	if len(people) > 20 || within.End.Sub(within.Start) >= 62*24*time.Hour {
		return refuse(http.StatusBadRequest, "ErrorInvalidRequest")
	}
	var all []object
	for _, person := range people {
		zone, busy := g.Schedule(person.Str, within)
		schedule := object{"scheduleId": strings.ToUpper(person.Str[:1]) + person.Str[1:]}
		if zone == "" {
			schedule["error"] = object{"message": "Unable to resolve e-mail address", "responseCode": "ErrorMailRecipientNotFound"}
		} else {
			items := []object{{"status": "workingElsewhere", "start": momentOf(within.Start), "end": momentOf(within.End)}}
			for _, span := range busy {
				items = append(items, object{"status": "tentative", "subject": "Private matter", "start": momentOf(span.Start), "end": momentOf(span.End)})
			}
			schedule["availabilityView"], schedule["scheduleItems"], schedule["workingHours"] = viewOf(within, busy), items, object{
				"daysOfWeek": []string{"monday", "tuesday", "wednesday", "thursday", "friday"},
				"startTime":  "09:00:00.0000000", "endTime": "18:00:00.0000000", "timeZone": object{"name": windowsNames[zone]},
			}
		}
		all = append(all, g.checked("scheduleInformation", schedule))
	}
	return http.StatusOK, object{"value": all}
}

func viewOf(within booking.Span, busy []booking.Span) string {
	const step = 30 * time.Minute
	view := []byte(strings.Repeat("0", int((within.End.Sub(within.Start)+step-1)/step)))
	for _, span := range busy {
		for i := max(0, int(span.Start.Sub(within.Start)/step)); i < len(view) && within.Start.Add(time.Duration(i)*step).Before(span.End); i++ {
			view[i] = '1'
		}
	}
	return string(view)
}
