package bench

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/microsoft/microsofttest"
	"deskhand/appliance/harness"
)

// BenchmarkMeetings reports the median milliseconds of each request, with a series of 500 meetings.
// The calendar is the fake of Microsoft 365, on loopback.
func BenchmarkMeetings(b *testing.B) {
	s, graph := harness.Start(b), microsofttest.New(b)
	server, monday := harness.Serve(b, graph), time.Date(2097, 1, 7, 0, 0, 0, 0, time.UTC)
	s.Must(http.MethodPut, "/api/secrets/graph", harness.Object{"value": microsofttest.Secret})
	s.Must(http.MethodPut, "/api/calendar/service", harness.Object{
		"kind": "microsoft", "organizer": bookingtest.Organizer, "domains": []string{"example.com"}, "secret": "secret://graph",
		"tenant_id": microsofttest.Tenant, "client_id": microsofttest.ClientID, "url": server.URL + "/v1.0", "login_url": server.URL,
	})
	var people []string
	for i := range 50 {
		var busy []booking.Span
		for day := range 60 {
			start := monday.AddDate(0, 0, day).Add(time.Duration(9+i%5) * time.Hour)
			busy = append(busy, booking.Span{Start: start, End: start.Add(time.Hour)})
		}
		people = append(people, fmt.Sprintf("p%d@example.com", i))
		graph.AddPerson(people[i], "UTC", busy...)
	}
	var captions strings.Builder
	for second := 0; second < 2*3600; second += 3 {
		at := time.Time{}.Add(time.Duration(second) * time.Second).Format("15:04:05.000")
		fmt.Fprintf(&captions, "\n\ncue/%d-0\n%s --> %s\n<v Speaker %d>Freight rose in December, so we ask for a quote.</v>", second, at, at, second/30%4)
	}
	measure := func(name string, times int, method string, request func(i int) (string, any)) {
		took := make([]time.Duration, times)
		for i := range took {
			path, body := request(i)
			began := time.Now()
			s.Must(method, path, body)
			took[i] = time.Since(began)
		}
		slices.Sort(took)
		b.ReportMetric(took[times/2].Seconds()*1000, name+"-ms")
	}
	measure("make", 500, http.MethodPost, func(i int) (string, any) {
		return "/api/meetings", harness.Object{"title": "Review", "series": "Weekly", "employee": "clerk", "starts_at": monday.AddDate(0, 0, 7*i), "attendees": people[:8]}
	})
	measure("list", 21, http.MethodGet, func(int) (string, any) { return "/api/meetings?when=upcoming", nil })
	measure("get", 21, http.MethodGet, func(int) (string, any) { return "/api/meetings/250", nil })
	for _, n := range []int{3, 50} {
		measure(fmt.Sprintf("times-%d-people", n), 5, http.MethodPost, func(int) (string, any) {
			return "/api/calendar/times", harness.Object{"attendees": people[:n], "from": "2097-01-07", "to": "2097-03-06"}
		})
	}
	measure("two-hour-transcript", 5, http.MethodPost, func(i int) (string, any) {
		return fmt.Sprintf("/api/meetings/%d/transcript", i+1), harness.Object{"text": "WEBVTT" + captions.String()}
	})
}
