package e2e

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/microsoft/microsofttest"
	. "deskhand/appliance/harness"
)

// meetingMonday is a midnight in UTC, far enough ahead for any test's clock. São Paulo is then 3 hours behind, and Berlin 1 ahead.
var meetingMonday = time.Date(2097, 1, 7, 0, 0, 0, 0, time.UTC)

func mondayAt(hour int) time.Time { return meetingMonday.Add(time.Duration(hour) * time.Hour) }

// graphSide is the fake of Microsoft 365 that a site is connected to.
type graphSide struct {
	*microsofttest.Graph
	server *Server
}

func connectGraph(c *Client) graphSide {
	graph := microsofttest.New(c.T)
	server := Serve(c.T, graph)
	c.Must(put, "/api/secrets/graph", Object{"value": microsofttest.Secret})
	c.Must(put, "/api/calendar/service", Object{
		"kind": "microsoft", "organizer": bookingtest.Organizer, "domains": []string{"@Example.com"}, "secret": "secret://graph",
		"tenant_id": microsofttest.Tenant, "client_id": microsofttest.ClientID, "url": server.URL + "/v1.0", "login_url": server.URL,
	})
	graph.AddPerson(OwnerEmail, "UTC")
	return graphSide{graph, server}
}

// addMeeting returns the path of a new meeting.
func addMeeting(c *Client, fields Object) string {
	c.T.Helper()
	body := Object{"title": "Review", "starts_at": mondayAt(14)}
	maps.Copy(body, fields)
	return "/api/meetings/" + c.Must(post, "/api/meetings", body).Get("id").Str
}

// awaitMeeting waits until a field of a meeting has a value.
func awaitMeeting(c *Client, meeting, field, value string) (view Response) {
	c.T.Helper()
	Until(c.T, func() bool {
		view = c.Get(meeting)
		return view.Get(field).String() == value
	}, func() string { return field + " is not " + value + ": " + view.Body })
	return view
}

// takesMinutes scripts an employee that records what it is given for a transcript, and briefs with what it was told.
func takesMinutes(s *Site, recordings ...string) {
	s.Model.Script(func(t *Turn) {
		switch system := t.Messages[0].Content; {
		case strings.Contains(system, "preparing the briefing"):
			_, told, _ := strings.Cut(t.Last(), "\n")
			Say("Briefing.\n\n" + told)(t)
		case strings.Contains(system, "writing the minutes"):
			calls := 0
			for _, m := range t.Messages {
				if m.ToolName == "record_minutes" {
					calls++
				}
			}
			if calls < len(recordings) {
				Call("record_minutes", recordings[calls])(t)
				return
			}
			fallthrough
		default:
			Say("Done.")(t)
		}
	})
}

// sendTranscript returns the path of the task that writes the minutes.
func sendTranscript(c *Client, meeting string, body Object) string {
	c.T.Helper()
	return "/api/tasks/" + c.Must(post, meeting+"/transcript", body).Get("task").Str
}

func promoteClerk(t *testing.T, s *Site, level string) {
	require.Equal(t, level, s.Must(patch, clerk, Object{"level": level}).Get("level").Str)
}

func (c *company) meetingRows() []row {
	const keepers, team = admins + "operator maintainer ", admins + "operator maintainer teammate auditor reader "
	id := func(fields Object) string { return strings.TrimPrefix(addMeeting(c.author, fields), "/api/meetings/") }
	made := func(*Client) string {
		return id(Object{"team": "finance", "title": "planted-team-text", "series": "planted-team-text", "employee": "clerk", "prep_hours": 0})
	}
	meeting := made(nil)
	c.hidden["/api/meetings/{id}"] = []string{id(Object{"title": planted, "series": planted})}
	return []row{
		{route: "GET /api/meetings", may: members},
		{route: "GET /api/meetings/choices", may: members},
		{route: "POST /api/meetings", may: members, body: Object{"title": "Mine", "starts_at": mondayAt(9)}},
		{route: "GET /api/meetings/{id}", may: team, at: meeting},
		{route: "PUT /api/meetings/{id}", may: keepers, at: meeting, body: Object{}},
		{route: "DELETE /api/meetings/{id}", may: keepers, at: made},
		{route: "POST /api/meetings/{id}/booking", may: keepers, at: meeting, status: 409},
		{route: "POST /api/meetings/{id}/briefing", may: keepers, at: meeting},
		{route: "POST /api/meetings/{id}/transcript", may: keepers, at: meeting, body: Object{}, status: 400},
		{route: "GET /api/meetings-token", may: admins},
		{route: "POST /api/meetings-token", may: adminsInPerson},
		{route: "DELETE /api/meetings-token", may: admins},
		{route: "POST /hooks/meetings/{company}", may: nobody},
		{route: "GET /api/calendar/service", may: admins},
		{route: "PUT /api/calendar/service", may: admins, body: Object{}},
		{route: "POST /api/calendar/service/test", may: admins, status: 409},
		{route: "POST /api/calendar/times", may: members, body: Object{}, status: 409},
	}
}

func plantInMeetings(p *planter) {
	addMeeting(p.author, Object{"title": "Call with " + markerName, "agenda": "Prices.\nAsk " + markerName + ".", "attendees": []string{markerAddress}, "series": markerName})
	// The minutes alone have the marker, as if the model had made it up.
	task := sendTranscript(p.author, addMeeting(p.author, Object{"employee": "clerk", "prep_hours": 0}), Object{"text": "Hello."})
	p.author.Await(task, "failed")
	p.exec(`UPDATE meeting_tasks SET minutes = json_object('summary', ?) WHERE task = ?`, markerName, number(task))
	p.tasks = append(p.tasks, task)
}
