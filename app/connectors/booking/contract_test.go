package booking_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-ical"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/app/connectors/booking"
	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/caldav"
	"deskhand/app/connectors/caldav/caldavtest"
	"deskhand/app/connectors/google"
	"deskhand/app/connectors/google/googletest"
	"deskhand/app/connectors/microsoft"
	"deskhand/app/connectors/microsoft/microsofttest"
	"deskhand/app/connectors/rest"
	"deskhand/app/connectors/rest/resttest"
)

const ana, bo, stranger = "ana@example.com", "bo@example.com", "nobody@example.com"

// service is a calendar with its other side, and a link and a clock that the test controls.
type service struct {
	Calendar
	side interface {
		http.Handler
		Next(pattern string, mishaps ...resttest.Mishap)
		Count(pattern string) int
		AddPerson(address, zone string, busy ...Span)
		Titles() []string
	}
	post *bookingtest.Post
	// read and write match the request that asks who is busy, and the one that books.
	read, write string
	throttled   func(retryAfter string) resttest.Mishap
	// revoke ends the tokens, where there are any.
	revoke  func()
	secret  string
	mailErr error
	down    atomic.Bool
	ahead   time.Duration
}

func (s *service) serve(t *testing.T) (string, rest.Link, rest.Secret) {
	server := httptest.NewServer(s.side)
	t.Cleanup(server.Close)
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		if s.down.Load() || address != server.Listener.Addr().String() {
			return nil, errors.New("no route")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}}
	return server.URL, rest.Link{Reads: client, Writes: client, Now: func() time.Time { return time.Now().Add(s.ahead) }}, func() (string, error) { return s.secret, nil }
}

func startMicrosoft(t *testing.T) *service {
	fake := microsofttest.New(t)
	s := &service{side: fake, post: &fake.Post, read: "POST /getSchedule", write: "POST /events", throttled: microsofttest.Throttled, revoke: fake.Revoke, secret: microsofttest.Secret}
	url, link, secret := s.serve(t)
	app := microsoft.App{Tenant: microsofttest.Tenant, ClientID: microsofttest.ClientID, Secret: secret, GraphURL: url + "/v1.0", LoginURL: url}
	s.Calendar = microsoft.Calendar{Client: microsoft.Connect(link, app), Organizer: bookingtest.Organizer}
	return s
}

func startGoogle(t *testing.T) *service {
	fake := googletest.New(t)
	s := &service{side: fake, post: &fake.Post, read: "POST /freeBusy", write: "POST /events", throttled: googletest.Throttled, revoke: fake.Revoke, secret: fake.Key}
	url, link, secret := s.serve(t)
	s.Calendar = google.Calendar{Client: google.Connect(link, google.Account{Key: secret, Subject: bookingtest.Organizer, Scopes: google.CalendarScopes, APIURL: url, TokenURL: url + "/token"})}
	return s
}

func startCalDAV(t *testing.T) *service {
	s := &service{side: caldavtest.Start(t), post: &bookingtest.Post{}, read: "REPORT", write: "PUT", secret: caldavtest.Password}
	s.throttled = func(retryAfter string) resttest.Mishap {
		return resttest.Answer(http.StatusTooManyRequests, retryAfter, "")
	}
	url, link, secret := s.serve(t)
	s.Calendar = caldav.Connect(link, caldav.Account{
		URL: url + caldavtest.Meetings, Homes: url + "/{user}/", Domains: []string{"example.com"}, Username: caldavtest.Username, Password: secret,
		Organizer: bookingtest.Organizer, Zone: func() *time.Location { return time.UTC },
		Mail: func(_ context.Context, i caldav.Invitation) error {
			if s.mailErr != nil {
				return s.mailErr
			}
			for line := range strings.SplitSeq(string(i.Data), "\r\n") {
				assert.LessOrEqual(t, len(line), 75)
			}
			object, err := ical.NewDecoder(strings.NewReader(string(i.Data))).Decode()
			require.NoError(t, err)
			event, what := object.Events()[0], "updated"
			if object.Props.Get("METHOD").Value == "CANCEL" {
				what = "cancelled"
			} else if event.Props.Get("SEQUENCE").Value == "0" {
				what = "invited"
			}
			title, _ := event.Props.Text("SUMMARY")
			assert.Len(t, event.Props.Values("ATTENDEE"), len(i.Attendees))
			s.post.Tell(what, title, i.Attendees...)
			return nil
		},
	})
	return s
}

// hours is a span in UTC, counted from the midnight that begins Monday 4 March 2030.
func hours(from, to float64) Span {
	monday := time.Date(2030, 3, 4, 0, 0, 0, 0, time.UTC)
	return Span{Start: monday.Add(time.Duration(from * float64(time.Hour))), End: monday.Add(time.Duration(to * float64(time.Hour)))}
}

var (
	week = hours(0, 7*24)
	keys atomic.Int64
)

func newEvent(title string, span Span, attendees ...string) Event {
	return Event{Key: fmt.Sprintf("%032x", keys.Add(1)), Title: title, Span: span, Attendees: attendees}
}

func inUTC(spans []Span) (all []Span) {
	for _, span := range spans {
		all = append(all, Span{Start: span.Start.UTC(), End: span.End.UTC()})
	}
	return all
}

func (s *service) busy(t *testing.T, person string) Availability {
	all, err := s.Busy(t.Context(), []string{person}, week)
	require.NoError(t, err)
	return all[person]
}

func (s *service) count(title string) (n int) {
	for _, booked := range s.side.Titles() {
		if booked == title {
			n++
		}
	}
	return n
}

func TestEveryCalendarKeepsTheContract(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *service{"microsoft": startMicrosoft, "google": startGoogle, "caldav": startCalDAV} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			s.side.AddPerson(ana, "America/Sao_Paulo", hours(13, 14), hours(30*24, 30*24+1))
			s.side.AddPerson(bo, "Europe/Berlin")
			t.Run("unknown is not free", s.tellsWhoIsBusy)
			t.Run("an event is booked once, changed and cancelled", s.keepsAnEvent)
			t.Run("a lost answer books nothing twice", s.survivesALostAnswer)
			t.Run("throttling is obeyed", s.obeysThrottling)
			t.Run("errors say what became of a request", s.tellsFates)
		})
	}
}

func (s *service) tellsWhoIsBusy(t *testing.T) {
	var people []string
	for i := range 51 { // more than one request takes
		people = append(people, fmt.Sprintf("nobody%d@example.com", i))
	}
	all, err := s.Busy(t.Context(), append(people, ana, bo), week)
	require.NoError(t, err)
	assert.True(t, all[ana].Known && all[bo].Known, "%+v %+v", all[ana], all[bo])
	assert.Equal(t, []Span{hours(13, 14)}, inUTC(all[ana].Busy))
	assert.Empty(t, all[bo].Busy)
	assert.Equal(t, "America/Sao_Paulo Europe/Berlin", all[ana].Hours.Zone.String()+" "+all[bo].Hours.Zone.String())
	for _, person := range people {
		assert.False(t, all[person].Known)
		assert.NotEmpty(t, all[person].Problem)
	}
}

func (s *service) keepsAnEvent(t *testing.T) {
	for range 4 { // so that it is not on the slot's first page
		_, err := s.Book(t.Context(), newEvent("Other", hours(34, 35), stranger))
		require.NoError(t, err)
	}
	const title = "Revisão; \"Q1\", <b>\\n"
	e := newEvent(title, hours(34, 35), ana, bo)
	e.Description = strings.Repeat("ação ", 40) + "\r\nATTENDEE:mailto:planted@example.org"
	found, err := s.Find(t.Context(), e)
	require.NoError(t, err)
	assert.Nil(t, found)
	booked, err := s.Book(t.Context(), e)
	require.NoError(t, err)
	again, err := s.Book(t.Context(), e)
	require.NoError(t, err)
	assert.Equal(t, Booked{ID: booked.ID, UID: booked.UID, Before: true}, again)
	assert.Len(t, s.side.Titles(), 5)
	assert.Equal(t, []Span{hours(34, 35)}, inUTC(s.busy(t, bo).Busy))

	e.ID, e.Title, e.Span, e.Attendees, e.Sequence = booked.ID, "Moved", hours(58, 59), []string{bo}, 1
	require.NoError(t, s.Change(t.Context(), e))
	assert.Equal(t, []Span{hours(58, 59)}, inUTC(s.busy(t, bo).Busy))
	e.Sequence++
	require.NoError(t, s.Cancel(t.Context(), e))
	require.NoError(t, s.Cancel(t.Context(), e))
	found, err = s.Find(t.Context(), e)
	require.NoError(t, err)
	assert.Nil(t, found)
	assert.ErrorIs(t, s.Change(t.Context(), e), ErrGone)
	assert.Empty(t, s.busy(t, bo).Busy)
	assert.Equal(t, []string{"invited " + title, "cancelled " + title}, s.post.Told(ana))
	assert.Equal(t, []string{"invited " + title, "updated Moved", "cancelled Moved"}, s.post.Told(bo))
}

func (s *service) survivesALostAnswer(t *testing.T) {
	e, before := newEvent("Lost", hours(80, 81), "lost@example.com"), s.side.Count(s.write)
	s.side.Next(s.write, resttest.Lost)
	_, err := s.Book(t.Context(), e)
	require.Error(t, err)
	assert.Equal(t, before+1, s.side.Count(s.write))
	found, findErr := s.Find(t.Context(), e)
	require.NoError(t, findErr)
	told := len(s.post.Told("lost@example.com")) > 0
	assert.Equal(t, told, found != nil)
	assert.Equal(t, told, !errors.Is(err, rest.ErrLater), "it is safe to try later only if nobody was told")
	_, err = s.Book(t.Context(), e)
	require.NoError(t, err)
	assert.Equal(t, 1, s.count("Lost"))
	assert.Equal(t, []string{"invited Lost"}, s.post.Told("lost@example.com"))
}

func (s *service) obeysThrottling(t *testing.T) {
	s.side.Next(s.read, s.throttled("0.01"), s.throttled("0"))
	assert.True(t, s.busy(t, ana).Known, "a read sits a short wait out")

	e := newEvent("Throttled", hours(82, 83), stranger)
	s.side.Next(s.write, s.throttled("600"))
	_, err := s.Book(t.Context(), e)
	require.ErrorIs(t, err, rest.ErrLater)
	before := s.side.Count(s.read)
	_, err = s.Busy(t.Context(), []string{ana}, week)
	require.ErrorIs(t, err, rest.ErrLater)
	assert.Equal(t, before, s.side.Count(s.read))
	s.ahead += 10 * time.Minute
	_, err = s.Book(t.Context(), e)
	require.NoError(t, err)
	assert.Equal(t, 1, s.count("Throttled"))
}

func (s *service) tellsFates(t *testing.T) {
	e := newEvent("Unlucky", hours(84, 85), stranger)
	s.down.Store(true)
	_, err := s.Book(t.Context(), e)
	assert.ErrorIs(t, err, rest.ErrLater)
	s.down.Store(false)

	s.side.Next(s.read, resttest.Answer(http.StatusServiceUnavailable, "", "down"), resttest.Answer(http.StatusOK, "", "<html>Sign in to the proxy</html>"))
	_, err = s.Busy(t.Context(), []string{ana}, week)
	assert.ErrorIs(t, err, rest.ErrLater)
	_, err = s.Busy(t.Context(), []string{ana}, week)
	assert.ErrorContains(t, err, "check the address")

	s.side.Next(s.write, resttest.Answer(http.StatusForbidden, "", ""))
	_, err = s.Book(t.Context(), e)
	assert.Equal(t, http.StatusForbidden, rest.StatusOf(err))
	assert.Zero(t, s.count("Unlucky"))

	if s.revoke != nil {
		assert.Equal(t, 1, s.side.Count("POST /token"), "a token is kept")
		s.revoke()
		assert.True(t, s.busy(t, ana).Known)
	}
	s.secret = "wrong-secret"
	_, err = s.Busy(t.Context(), []string{ana}, week)
	assert.ErrorAs(t, err, new(*rest.Refusal))
	assert.NotContains(t, err.Error(), s.secret)
}

func TestAnOnlineMeetingHasALink(t *testing.T) {
	t.Parallel()
	for _, s := range []*service{startMicrosoft(t), startGoogle(t)} {
		e := newEvent("Call", hours(9, 10), ana)
		e.Online = true
		booked, err := s.Book(t.Context(), e)
		require.NoError(t, err)
		assert.Contains(t, booked.Link, "https://")
	}
}

func TestATokenFollowsNoLinkToAnotherHost(t *testing.T) {
	t.Parallel()
	s := startMicrosoft(t)
	s.side.Next("GET /calendarView", resttest.Answer(http.StatusOK, "", `{"value":[],"@odata.nextLink":"http://elsewhere.invalid/more"}`))
	_, err := s.Book(t.Context(), newEvent("Review", hours(9, 10), ana))
	assert.ErrorContains(t, err, "another host")
}
