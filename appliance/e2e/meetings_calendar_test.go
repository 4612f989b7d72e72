package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/caldav/caldavtest"
	"deskhand/app/connectors/google/googletest"
	"deskhand/app/connectors/microsoft/microsofttest"
	"deskhand/app/connectors/rest/resttest"
	"deskhand/app/core/people"
	. "deskhand/appliance/harness"
)

func invite(title string, attendees ...string) Use {
	return Use{Tool: "schedule_meeting", Arguments: Object{"title": title, "starts_at": "2097-01-07T14:00", "attendees": attendees}}
}

func TestMeetingTimesKeepToEveryonesHoursAndTakeNobodyForFree(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	find := func(arguments Object) string {
		arguments["from"], arguments["to"] = "2097-01-06", "2097-01-09"
		return s.Results(s.Assign("clerk", Object{"body": driver.Plan(Use{Tool: "find_meeting_times", Arguments: arguments})}))[0]
	}
	assert.Contains(t, find(Object{}), `You have no tool named "find_meeting_times"`)
	assert.Empty(t, s.Get("/api/status").Get(`tools_off.#(%"*meeting*")#`).Array(), "to have no calendar is no fault")
	graph := connectGraph(s.Client)
	graph.AddPerson(OwnerEmail, "America/Sao_Paulo", booking.Span{Start: mondayAt(12), End: mondayAt(13).Add(10 * time.Minute)})
	graph.AddPerson("bo@example.com", "Europe/Berlin")
	bo := s.Add("bo", "member")
	s.Must(patch, "/api/members/"+bo.ID, Object{"name": "Bo Müller"})
	s.Must(put, "/api/calendar", Object{"timezone": "America/Sao_Paulo", "holidays": []Object{{"date": "2097-01-08"}}})

	assert.Equal(t, "Everyone is free at these times, in America/Sao_Paulo:\n"+
		"- Monday 2097-01-07T10:15, free until 14:00; starts Mon 14:15 in Europe/Berlin\n"+
		"- Wednesday 2097-01-09T09:00, free until 14:00; starts Wed 13:00 in Europe/Berlin", find(Object{"attendees": []string{"muller"}}))
	assert.Contains(t, find(Object{"attendees": []string{"Bo"}, "timezones": []string{"Asia/Tokyo"}}), "There is no free time from 2097-01-06 to 2097-01-09")
	unsure := find(Object{"attendees": []string{"gone@example.com", "Cy <cy@supplier.example>"}})
	assert.Contains(t, unsure, "UNKNOWN: whether cy@supplier.example is free (outside the company).\nUNKNOWN: whether gone@example.com is free (ErrorMailRecipientNotFound).")
	assert.NotContains(t, unsure, "Everyone is free")
	assert.Contains(t, find(Object{"attendees": []string{"Nobody Atall"}}), "neither an e-mail address nor a member's name")

	times := func(body Object) Response { return s.Do(post, "/api/calendar/times", body) }
	bo.Must(patch, "/api/members/"+bo.ID, Object{"away_until": "2097-01-07", "deputy": s.ID})
	assert.JSONEq(t, `[[],["2097-01-09T09:00:00-03:00"]]`,
		times(Object{"attendees": []string{bo.ID, "gone@example.com"}, "from": "2097-01-07", "to": "2097-01-09"}).Get("[free,possible.#.starts_at]").Raw)
	for field, body := range map[string]Object{
		"to": {"from": "2097-01-07", "to": "2097-03-31"}, "from": {"from": "Monday"}, "duration_minutes": {"duration_minutes": 1}, "timezones": {"timezones": []string{"Mars"}},
	} {
		assert.True(t, times(body).Get("data."+field).Exists(), field)
	}
	for _, turn := range s.Model.Turns() {
		assert.NotContains(t, turn.Raw, "Private matter")
	}
}

func TestPromiseAnInvitationPassesTheGateAndOneToAnOutsiderIsSendExternal(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver, graph, ana := Drive(s.Model), connectGraph(s.Client), s.Add("ana", "member")
	give := func(words string, uses ...Use) string {
		return s.Assign("clerk", Object{"body": driver.Plan(uses...) + words})
	}
	promoteClerk(t, s, "senior")

	assert.Contains(t, s.Results(give("", invite("Inside", "ana", "room@example.com")))[0], "Booked")
	assert.Contains(t, s.Results(give("", invite("inside ", "room@example.com", "ANA@example.com")))[0], "already booked")
	assert.Equal(t, []string{"invited Inside"}, graph.Told("ana@example.com"))
	assert.JSONEq(t, `[{"title":"Inside","status":"booked"}]`, ana.Get("/api/meetings").Get("items.#.{title,booking.status}").Raw)

	task := give(" Invite cy@supplier.example.", invite("Outside", "cy@supplier.example"))
	decision := s.Decision(task)
	assert.JSONEq(t, `["send_external",["cy@supplier.example"],"2097-01-07T14:00:00Z"]`, decision.Get("effect.[action_type,content.outsiders,content.starts_at]").Raw)
	assert.Empty(t, graph.Told("cy@supplier.example"))
	ok(t, s.Decide(decision, "approve"))
	s.Await(task, "done")
	assert.Equal(t, []string{"invited Outside"}, graph.Told("cy@supplier.example"))

	// With the floor lowered, a person is still asked about an address that nobody named, and about what not every attendee may read.
	s.Must(put, "/api/floor", Object{"rules": []Object{{"action_type": "send_external", "mode": "notify"}}})
	s.Must(put, "/api/egress", Object{"own": []string{graph.server.Host()}})
	s.Await(give(" Invite CY@supplier.example.", invite("Named", "cy@supplier.example")), "done")
	assert.Equal(t, "recipient", s.Decision(give(" Invite nancy@supplier.example.org.", invite("Planted", "cy@supplier.example"))).Get("reasons.@reverse.0.code").Str)
	s.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	assert.Contains(t, s.Decision(give("", Use{Tool: "salaries", Arguments: Object{}}, invite("Pay", "ana"))).Get("reasons.#.code").Raw, "restricted")
	s.Await(s.Assign("clerk", Object{"body": driver.Plan(invite("Shadow", "ana")), "mode": "shadow"}), "done")
	assert.Equal(t, []string{"Inside", "Outside", "Named"}, graph.Titles())

	for words, change := range map[string]Object{
		"is past": {"starts_at": "2020-01-01T10:00"}, "expected YYYY-MM-DDTHH:MM": {"starts_at": "Monday"}, "neither an e-mail": {"attendees": []string{"cy%supplier.example@example.com"}},
	} {
		use := invite("Wrong", "ana")
		for name, value := range change {
			use.Arguments[name] = value
		}
		assert.Contains(t, s.Results(give("", use))[0], words)
	}
}

func TestPromiseABookingWaitsOutADeadLinkAndALostAnswerBooksNothingTwice(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver, graph := Drive(s.Model), connectGraph(s.Client)
	promoteClerk(t, s, "senior")
	later := func() {
		s.Restart()
		s.Advance(10 * time.Minute)
	}

	graph.server.Down()
	task := s.Assign("clerk", Object{"body": driver.Plan(invite("By the employee", "ana@example.com"))})
	awaitReason(s.Client, task, "unreachable")
	meeting := addMeeting(s.Client, Object{"title": "By a member", "attendees": []string{"bo@example.com"}, "schedule": true, "dedupe_key": "k"})
	assert.Equal(t, meeting, addMeeting(s.Client, Object{"schedule": true, "dedupe_key": "k"}))
	assert.Equal(t, "waiting", s.Get(meeting).Get("booking.status").Str)
	s.Must(del, addMeeting(s.Client, Object{"title": "Never sent", "schedule": true}), nil)
	graph.Next("POST /events", resttest.Lost, resttest.Lost)
	s.Stop()
	graph.server.Up()
	s.Start()
	Until(t, func() bool {
		s.Advance(time.Minute)
		return s.Get(meeting).Get("booking.status").Str == "booked" && s.Get(task).Get("status").Str == "done" && len(s.Get("/api/meetings").Get("items").Array()) == 2
	}, func() string { return s.Get("/api/meetings").Body + s.Get(task+"/events").Body })
	assert.Contains(t, s.Events(task, "result", "text")[0], "the other system confirms")
	assert.ElementsMatch(t, []string{"By the employee", "By a member"}, graph.Titles())
	assert.Equal(t, 2, graph.Count("POST /events"))

	// What cannot be looked up is left to a person.
	graph.Next("PATCH", resttest.Answer(http.StatusGatewayTimeout, "", ""))
	s.Must(put, meeting, Object{"title": "Renamed"})
	Until(t, func() bool { return s.Get(meeting).Get("booking.problem").Exists() }, func() string { return s.Get(meeting).Body })
	later()
	awaitMeeting(s.Client, meeting, "booking.unsure", "true")
	awaitNotice(s.Client, "meeting_stuck")
	assert.Equal(t, 1, graph.Count("PATCH"))
	s.Must(post, meeting+"/booking", nil)
	awaitMeeting(s.Client, meeting, "booking.status", "booked")
	s.Must(put, meeting, Object{"series": "Told to nobody"})

	graph.Next("POST /cancel", microsofttest.Throttled("300"))
	s.Must(del, meeting, nil)
	s.Must(del, meeting, nil)
	Until(t, func() bool { return s.Get(meeting).Get("booking.problem").Exists() }, func() string { return s.Get(meeting).Body })
	assert.True(t, s.Get(meeting).Get("cancelling").Bool())
	s.Advance(10 * time.Minute)
	Until(t, func() bool { return s.Do(get, meeting, nil).Status == http.StatusNotFound }, func() string { return s.Get(meeting).Body })
	assert.Equal(t, []string{"invited By a member", "updated Renamed", "cancelled Renamed"}, graph.Told("bo@example.com"))
}

func TestPromiseTheCalendarIsReachedOnlyThroughTheAllowListWithASecretFromTheVault(t *testing.T) {
	t.Parallel()
	s, workspace := Start(t), googletest.New(t)
	server := Serve(t, workspace)
	settings := Object{"kind": "google", "organizer": bookingtest.Organizer, "secret": "secret://google", "url": server.URL, "login_url": server.URL + "/token"}
	for field, wrong := range map[string]any{"secret": "hunter2", "organizer": "meetings", "url": "http://calendar.invalid", "domains": []string{"a b"}} {
		body := Object{field: wrong}
		for name, value := range settings {
			if name != field {
				body[name] = value
			}
		}
		assert.True(t, s.Do(put, "/api/calendar/service", body).Get("data."+field).Exists(), field)
	}
	assert.True(t, s.Do(post, "/api/meetings", Object{"title": "Review", "starts_at": mondayAt(14), "schedule": true}).Get("data.schedule").Exists())
	s.Must(put, "/api/calendar/service", s.Must(put, "/api/calendar/service", settings).Body)
	assert.Contains(t, s.Do(post, "/api/calendar/service/test", nil).Body, "The secret google is not set")
	s.Must(put, "/api/secrets/google", Object{"value": workspace.Key})
	assert.Equal(t, "notFound", s.Must(post, "/api/calendar/service/test", nil).Get("problem").Str)

	meeting := addMeeting(s.Client, Object{"schedule": true, "online": true})
	assert.Contains(t, awaitMeeting(s.Client, meeting, "booking.status", "booked").Get("booking.link").Str, "https://meet.example/")
	s.Must(put, meeting, Object{"schedule": false})
	awaitMeeting(s.Client, meeting, "booking", "")
	s.Must(put, meeting, Object{"schedule": true})
	awaitMeeting(s.Client, meeting, "booking.status", "booked")
	assert.Equal(t, []string{"invited Review", "cancelled Review", "invited Review"}, workspace.Told(OwnerEmail))

	before := workspace.Count("GET") + workspace.Count("POST")
	s.Must(put, "/api/egress", Object{"allow": []string{s.Model.Host()}})
	s.Must(del, meeting, nil)
	assert.Contains(t, awaitMeeting(s.Client, meeting, "booking.status", "failed").Get("booking.problem").Str, "allow-list")
	assert.Equal(t, before, workspace.Count("GET")+workspace.Count("POST"))
	s.Must(del, meeting+"?untold=true", nil)
	refused(t, http.StatusNotFound, s.Do(get, meeting, nil))
}

func connectRadicale(s *Site) *caldavtest.Radicale {
	radicale := caldavtest.Start(s.T)
	server := Serve(s.T, radicale)
	radicale.AddPerson(OwnerEmail, "UTC", booking.Span{Start: mondayAt(9), End: mondayAt(14)})
	s.Must(put, "/api/secrets/dav", Object{"value": caldavtest.Password})
	s.Must(put, "/api/calendar/service", Object{
		"kind": "caldav", "organizer": bookingtest.Organizer, "secret": "secret://dav", "username": caldavtest.Username,
		"url": server.URL + caldavtest.Meetings, "homes": server.URL + "/{user}/",
	})
	return radicale
}

func TestAnAirGappedSiteBooksOnCalDAVAndInvitesByMail(t *testing.T) {
	t.Parallel()
	s := Start(t)
	radicale, driver := connectRadicale(s), Drive(s.Model)
	assert.JSONEq(t, `{"invitations":false}`, s.Must(post, "/api/calendar/service/test", nil).Body)
	mail := s.Mail("starttls")
	search := Use{Tool: "find_meeting_times", Arguments: Object{"from": "2097-01-07", "to": "2097-01-07"}}
	task := s.Assign("clerk", Object{"body": driver.Plan(search, invite("Preços; 2097", "cy@supplier.example"), search)})
	decision := s.Decision(task)
	mail.Down()
	ok(t, s.Decide(decision, "approve"))
	awaitReason(s.Client, task, "unreachable")
	mail.Up()
	s.Advance(10 * time.Minute)
	results := s.Results(task)
	assert.Contains(t, results[0], "2097-01-07T14:00, free until 18:00")
	assert.Contains(t, results[2], "2097-01-07T14:30, free until 18:00")

	s.Must(del, "/api/meetings/1", nil)
	for i, want := range [][2]string{{"Invitation", "REQUEST"}, {"Cancelled", "CANCEL"}} {
		letter := mail.Await("cy@supplier.example", i+1)
		assert.Equal(t, want[0]+": Preços; 2097", letter.GetHeader("Subject"))
		part := letter.Root.FirstChild.NextSibling
		require.Equal(t, "text/calendar", part.ContentType)
		assert.Contains(t, part.Header.Get("Content-Type"), "method="+want[1])
		for _, line := range []string{"METHOD:" + want[1], `SUMMARY:Preços\; 2097`, "DTSTART:20970107T140000Z", "ORGANIZER:mailto:" + bookingtest.Organizer} {
			assert.Contains(t, strings.Split(string(part.Content), "\r\n"), line)
		}
	}
	Until(t, func() bool { return len(radicale.Titles()) == 0 }, func() string { return "the event stays" })
	assert.Len(t, mail.Letters("cy@supplier.example"), 2)
}

func TestAMailboxThatIsGoneKeepsNobodyElseFromHearingOfAMeeting(t *testing.T) {
	t.Parallel()
	s := Start(t)
	radicale, mail := connectRadicale(s), s.Mail("starttls")
	const cy, mailless = "cy@supplier.example", "di" + people.StandInDomain
	meeting := addMeeting(s.Client, Object{"attendees": []string{cy, "gone1@example.com", "gone2@example.com", mailless}, "schedule": true})
	awaitMeeting(s.Client, meeting, "booking.status", "booked")
	assert.Empty(t, mail.Letters(mailless))
	mail.OnRecipient(func(address string) error {
		if strings.HasPrefix(address, "gone") {
			return &smtp.SMTPError{Code: 550, Message: "No such user"}
		}
		return nil
	})
	s.Must(put, meeting, Object{"attendees": []string{cy, "gone2@example.com"}})
	assert.Contains(t, awaitMeeting(s.Client, meeting, "booking.status", "failed").Get("booking.problem").Str, "gone2@example.com")
	s.Must(del, meeting, nil)
	assert.Equal(t, "Cancelled: Review", mail.Await(cy, 2).GetHeader("Subject"))
	Until(t, func() bool { return len(radicale.Titles()) == 0 }, func() string { return "the event stays" })
}

func TestABookingThatAPersonConfirmsBecomesAMeeting(t *testing.T) {
	t.Parallel()
	s := Start(t)
	radicale, mail, driver := connectRadicale(s), s.Mail("starttls"), Drive(s.Model)
	promoteClerk(t, s, "senior")
	mail.OnReceived(func(l Letter) error {
		if strings.HasPrefix(l.GetHeader("Subject"), "Invitation") {
			return ErrHangUp
		}
		return nil
	})
	confirm := func(task string) {
		decision := s.Decision(task)
		require.Equal(t, "unknown_outcome", decision.Get("kind").Str)
		ok(t, s.Decide(decision, "happened"))
		s.Await(task, "done")
	}
	ana := s.Add("ana", "member")
	confirm(s.Assign("clerk", Object{"body": driver.Plan(invite("In a task", "ana"))}))
	confirm(s.Assign("clerk", Object{"body": driver.Plan(invite("In a chat", "ana")), "chat": true}))
	assert.Equal(t, `["In a chat","In a task"]`, ana.Get("/api/meetings").Get("items.#.title").Raw)
	s.Must(put, "/api/meetings/1", Object{"title": "Renamed"})
	awaitMeeting(ana, "/api/meetings/1", "booking.status", "booked")
	s.Must(del, "/api/meetings/2", nil)
	Until(t, func() bool { return strings.Join(radicale.Titles(), " ") == "Renamed" }, func() string { return strings.Join(radicale.Titles(), " ") })

	// Graph's own name for the event is looked up when it is needed.
	graph := connectGraph(s.Client)
	graph.Next("POST /events", func(w http.ResponseWriter, r *http.Request, service http.Handler) {
		graph.Next("GET /calendarView", resttest.Answer(http.StatusBadGateway, "", ""))
		resttest.Lost(w, r, service)
	})
	confirm(s.Assign("clerk", Object{"body": driver.Plan(invite("By Graph", "ana"))}))
	s.Must(put, "/api/meetings/3", Object{"starts_at": mondayAt(9)})
	awaitMeeting(ana, "/api/meetings/3", "booking.status", "booked")
	assert.Equal(t, []string{"invited By Graph", "updated By Graph"}, graph.Told("ana@example.com"))
}

func TestPromiseNobodyPointsAnOrganizersAccessAtAnAgenda(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead := s.Add("lead", "member", "finance")
	connectGraph(s.Client)
	promoteClerk(t, s, "senior")
	book := func(title string) Reply {
		return Call("schedule_meeting", `{"title":"`+title+`","starts_at":"2097-01-07T14:00","attendees":["lead"],"prep_hours":2}`)
	}
	s.Model.Script(Steps(book("Asked by one"), Say("Done."), book("Asked by two"), Say("Done.")))
	task := s.Assign("clerk", Object{"body": "Book a meeting."})
	s.Await(task, "done")
	lead.Continue(task, "Book another.")
	assert.Contains(t, s.Results(task)[1], "No briefing is planned")
	assert.Equal(t, `[0,2]`, s.Get("/api/meetings").Get("items.#.prep_hours").Raw)
}
