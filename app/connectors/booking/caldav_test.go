package booking_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/app/connectors/booking"
	"deskhand/app/connectors/caldav/caldavtest"
	"deskhand/app/connectors/rest"
	"deskhand/app/connectors/rest/resttest"
)

func TestCalDAVReadsAppointmentsAsProgramsSaveThem(t *testing.T) {
	t.Parallel()
	s := startCalDAV(t)
	server := s.side.(*caldavtest.Radicale)
	const tenToEleven = "DTSTART:20300304T100000Z\nDTEND:20300304T110000Z\n"
	for i, c := range []struct {
		name   string
		events []string
		busy   []Span
	}{
		{"a week's repeat from summer time", []string{"DTSTART;TZID=Europe/Berlin:20290702T100000\nDURATION:PT30M\nRRULE:FREQ=WEEKLY"}, []Span{hours(9, 9.5)}},
		{"skipped and moved repeats", []string{
			tenToEleven + "RRULE:FREQ=DAILY;COUNT=5\nEXDATE:20300305T100000Z,20300306T100000Z",
			"RECURRENCE-ID:20300307T100000Z\nDTSTART:20300307T150000Z\nDTEND:20300307T160000Z",
		}, []Span{hours(10, 11), hours(87, 88), hours(106, 107)}},
		{"a whole day in the calendar's zone", []string{"DTSTART;VALUE=DATE:20300305"}, []Span{hours(27, 51)}},
		{"a floating time", []string{"DTSTART:20300304T100000\nDTEND:20300304T110000"}, []Span{hours(13, 14)}},
		{"a free time", []string{tenToEleven + "TRANSP:TRANSPARENT"}, nil},
		{"a declined invitation", []string{tenToEleven + "ATTENDEE;PARTSTAT=DECLINED:MAILTO:P5@example.com"}, nil},
	} {
		person := fmt.Sprintf("p%d@example.com", i)
		server.AddPerson(person, "America/Sao_Paulo")
		server.AddEvent(person, c.events...)
		got := s.busy(t, person)
		assert.True(t, got.Known, "%s: %s", c.name, got.Problem)
		assert.ElementsMatch(t, c.busy, inUTC(got.Busy), c.name)
	}

	server.AddPerson("hidden@example.com", "UTC")
	assert.Equal(t, Availability{Problem: "HTTP 403"}, s.busy(t, "hidden@example.com"))
	assert.False(t, s.busy(t, "p0@elsewhere.example").Known, "that is not the p0 of this server")

	// Other servers hand back what Radicale would tidy or refuse.
	answer := func(lines string) Availability {
		object := "BEGIN:VCALENDAR\nBEGIN:VEVENT\n" + lines + "\nEND:VEVENT\nEND:VCALENDAR"
		server.Next("REPORT /p0/work/", resttest.Answer(http.StatusMultiStatus, "",
			`<multistatus xmlns="DAV:"><response><href>a.ics</href><propstat><prop><calendar-data>`+object+`</calendar-data></prop></propstat></response></multistatus>`))
		return s.busy(t, "p0@example.com")
	}
	for _, lines := range []string{
		"DTSTART;TZID=W. Europe Standard Time:20300304T100000\nDURATION:PT1H",
		"DTSTART;TZID=/mozilla.org/20050126_1/Europe/Berlin:20300304T100000\nDURATION:PT1H",
		"DTSTART:20300303T090000Z\nDURATION:PT1H\nRRULE:FREQ=DAILY;UNTIL=20300304",
	} {
		assert.Equal(t, []Span{hours(9, 10)}, inUTC(answer(lines).Busy), lines)
	}
	for _, lines := range []string{"DTSTART;TZID=My Own:20300304T100000", "DTSTART:soon", "DTSTART;TZID=", tenToEleven + "RRULE:FREQ=SECONDLY", "SUMMARY:No time"} {
		assert.Equal(t, Availability{Problem: "an appointment cannot be read"}, answer(lines), lines)
	}

	// An event whose invitation did not leave is not booked.
	e := newEvent("Unsent", hours(9, 10), ana)
	for s.mailErr = range map[error]bool{rest.Later(errors.New("down")): true, rest.Refuse("no such user"): true} {
		_, err := s.Book(t.Context(), e)
		assert.ErrorIs(t, err, s.mailErr)
		assert.Empty(t, server.Titles())
	}
	s.mailErr = errors.New("no answer")
	_, err := s.Book(t.Context(), e)
	require.Error(t, err)
	found, err := s.Find(t.Context(), e)
	require.NoError(t, err)
	assert.Nil(t, found, "only a person can know")
}
