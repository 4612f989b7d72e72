package e2e

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/report"
	. "deskhand/appliance/harness"
)

const (
	teamsCaptions = "WEBVTT\r\n\r\na/1-0\r\n00:00:03.100 --> 00:00:05.000\r\n<v Ana Conceição>Eu envio a previsão.</v>\r\n"
	tidyCaptions  = "[00:00:03] Ana Conceição: Eu envio a previsão.\n"
)

func TestASeriesIsBriefedMinutedAndRemindedOfWhatIsOpen(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead, ana := s.Add("lead", "member", "finance"), s.Add("ana", "member")
	s.Must(patch, "/api/members/"+ana.ID, Object{"name": "Ana Conceição"})
	takesMinutes(s,
		`{"summary":"Costs rose.","actions":[{"title":"Too early","owner":"Ana","due":"2096-01-10"}]}`,
		`{"summary":"Costs rose.","decisions":["Keep the supplier"],"actions":[{"title":"Send the forecast","owner":"ana conceicao","due":"2097-01-09"},
			{"title":"Total the costs","owner":"Clerk"},{"title":"Send a quote","owner":"Cy from the supplier"}]}`)
	weekly := func(hour int, series string) string {
		return addMeeting(lead, Object{"starts_at": mondayAt(hour), "series": series, "employee": "clerk", "attendees": []string{ana.ID}, "agenda": "Costs", "prep_hours": 2})
	}
	first, second, third := weekly(14, "Revisão semanal"), weekly(7*24+14, "revisao  SEMANAL"), weekly(14*24+14, "Revisão semanal")
	assert.Equal(t, "2097-01-07T12:00:00Z", lead.Get(first).Get("briefing_at").Str)
	moveTo := func(hour int) {
		s.Stop()
		s.Advance(mondayAt(hour).Sub(s.Now()) + time.Minute)
		s.Start()
	}
	moveTo(11)
	awaitTimers(s)
	assert.False(t, lead.Get(first).Get("briefing").Exists())
	moveTo(12)
	assert.Contains(t, awaitMeeting(ana, first, "briefing.status", "done").Get("briefing.text").Str, "Agenda:\nCosts")
	awaitNotice(ana, "briefing_ready")

	moveTo(15)
	task := sendTranscript(lead, first, Object{"text": teamsCaptions})
	assert.Equal(t, tidyCaptions, lead.Get(task+"/files/transcript.txt").Body)
	decision := lead.Decision(task)
	assert.Contains(t, lead.Events(task, "result", "text"), "Nothing was done. Correct this and call again: actions[0].due: "+
		"expected YYYY-MM-DD, not before the meeting on Monday 2097-01-07; leave it out if none was agreed")
	assert.Empty(t, lead.Get(first).Get("actions").Array())
	ok(t, lead.Decide(decision, "approve"))
	lead.Await(task, "done")
	view := awaitMeeting(ana, first, "actions.1.status", "done")
	assert.JSONEq(t, `{"summary":"Costs rose.","decisions":["Keep the supplier"]}`, view.Get("minutes").Raw)
	assert.JSONEq(t, `[["Ana Conceição","2097-01-09T18:00:00Z"],["Clerk","2097-01-14T18:00:00Z"],["lead","2097-01-14T18:00:00Z"]]`, view.Get("actions.#.[owner,due]").Raw)
	assert.Equal(t, `["Send the forecast"]`, ana.Get("/api/work-items?mine=true").Get("items.#.title").Raw)
	assert.Contains(t, lead.Get("/api/work-items/"+view.Get("actions.2.work_item").Str).Get("body").Str, "Cy from the supplier")
	awaitNotice(ana, "minutes_ready")

	// The same words start nothing, and a corrected transcript gives nobody the same action twice.
	assert.True(t, lead.Must(post, first+"/transcript", Object{"transcript": strings.ReplaceAll(teamsCaptions, "\r", "")}).Get("duplicate").Bool())
	again := sendTranscript(lead, first, Object{"text": "Ana: corrected."})
	ok(t, lead.Decide(lead.Decision(again), "approve"))
	lead.Await(again, "done")
	assert.Len(t, lead.Get(first).Get("actions").Array(), 3)

	moveTo(7*24 + 12)
	briefing := awaitMeeting(ana, second, "briefing.status", "done").Get("briefing.text").Str
	assert.Contains(t, briefing, "Minutes of the previous meeting, on 2097-01-07:\nCosts rose.")
	assert.Contains(t, briefing, "still open:\n- Send the forecast (Ana Conceição, due 2097-01-09, overdue)\n- Send a quote (lead, due 2097-01-14)")
	assert.NotContains(t, briefing, "Total the costs")
	ana.Must(post, "/api/work-items/"+view.Get("actions.0.work_item").Str, Object{"action": "done"})
	assert.JSONEq(t, `[["Send a quote"],"2"]`, ana.Get(third).Get("[open_actions.#.title,previous.id]").Raw)
	assert.Equal(t, `["2","3"]`, ana.Get("/api/meetings?when=upcoming").Get("items.#.id").Raw)
	assert.Equal(t, `["1"]`, ana.Get("/api/meetings?when=past&series=revisao+semanal").Get("items.#.id").Raw)
	assert.Equal(t, `["1"]`, ana.Get("/api/meetings?limit=2&after="+ana.Get("/api/meetings?limit=2").Get("next").Str).Get("items.#.id").Raw)

	log := s.Get("/api/audit?limit=1000").Body
	for _, action := range []string{"created", "briefing_asked", "minutes_asked", "minutes_recorded"} {
		assert.Contains(t, log, `"meeting.`+action+`"`)
	}
	assert.NotRegexp(t, "Costs|forecast|semanal", log)
}

func TestPromiseAMeetingsWordsReachOnlyThoseWhoMayReadThem(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead, teammate, ana, bo := s.Add("lead", "member", "finance"), s.Add("teammate", "member", "finance"), s.Add("ana", "member"), s.Add("bo", "member")
	s.Must(patch, "/api/members/"+bo.ID, Object{"name": "Bo Lind"})
	promoteClerk(t, s, "senior")
	takesMinutes(s, `{"summary":"secret-minutes","actions":[{"title":"Book a room","owner":"Bo Lind"}]}`)
	fields := Object{"title": "secret-title", "agenda": "secret-agenda", "series": "Board", "employee": "clerk", "attendees": []string{ana.ID}}
	first := addMeeting(lead, fields)
	lead.Must(post, first+"/briefing", nil)
	task := sendTranscript(lead, first, Object{"text": "secret-transcript"})
	lead.Await(task, "done")
	assert.Equal(t, "secret-minutes", awaitMeeting(ana, first, "briefing.status", "done").Get("minutes.summary").Str)
	assert.Equal(t, "Book a room", bo.Get("/api/work-items?mine=true").Get("items.0.title").Str)
	for _, c := range []*Client{teammate, bo, s.Client} {
		refused(t, http.StatusNotFound, c.Do(get, first, nil))
		for _, path := range []string{"/api/meetings", "/api/meetings/choices", "/api/tasks", task + "/events", task + "/files/transcript.txt", "/api/notices", "/api/work-items/1"} {
			assert.NotRegexp(t, "secret-|Board", c.Do(get, path, nil).Body, path)
		}
	}
	refused(t, http.StatusForbidden, ana.Do(put, first, Object{"title": "Mine"}))
	assert.True(t, ana.Do(post, first+"/transcript", Object{"text": "More."}).Get("data.employee").Exists(), "she has no right to the employee")

	// Somebody who joins the series learns nothing of the meetings that they missed, until they are added to those.
	fields["starts_at"], fields["attendees"] = mondayAt(7*24), []string{ana.ID, teammate.ID}
	second := addMeeting(lead, fields)
	lead.Must(post, second+"/briefing", nil)
	assert.Contains(t, awaitMeeting(ana, second, "briefing.status", "done").Get("briefing.text").Str, "secret-minutes")
	assert.NotRegexp(t, "secret-minutes|Book a room|previous", teammate.Get(second).Body)
	lead.Must(put, first, Object{"attendees": []string{teammate.ID}})
	assert.Contains(t, teammate.Get(second).Get("briefing.text").Str, "Book a room")
	fields["employee"], fields["attendees"] = "", []string{lead.ID}
	assert.Empty(t, lead.Get(addMeeting(bo, fields)).Get("open_actions").Array(), "a series of the same name is another's")

	// A briefing keeps the label of what it read, and a confidential project shuts out even an attendee.
	s.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	s.Must(put, "/api/egress", Object{"own": []string{s.System.Host()}})
	s.Model.Script(Steps(Call("salaries", `{}`), Say("secret-salary")))
	third := addMeeting(lead, Object{"employee": "clerk", "attendees": []string{ana.ID}})
	lead.Must(post, third+"/briefing", nil)
	assert.JSONEq(t, `{"status":"done","readable":false}`, awaitMeeting(ana, third, "briefing.status", "done").Get("briefing").Raw)
	s.Must(put, "/api/projects/deal", Object{"name": "Deal", "team": "finance"})
	fourth := addMeeting(lead, Object{"project": "deal", "team": "finance", "attendees": []string{ana.ID}})
	ana.Get(fourth)
	s.Must(put, "/api/projects/deal/governance", Object{"confidential": true, "members": []string{lead.ID}})
	for _, c := range []*Client{ana, teammate} {
		refused(t, http.StatusNotFound, c.Do(get, fourth, nil))
	}
}

func TestATranscriptIsReadHoweverItIsSent(t *testing.T) {
	t.Parallel()
	s := Start(t)
	promoteClerk(t, s, "senior")
	takesMinutes(s, `{"summary":"Noted."}`)
	now := func(title string) string {
		return addMeeting(s.Client, Object{"title": title, "starts_at": s.Now().Add(-time.Hour), "employee": "clerk"})
	}
	read := func(answer Response) string {
		return s.Get("/api/tasks/" + ok(t, answer).Get("task").Str + "/files/transcript.txt").Body
	}
	upload := func(name, data string) Response {
		return s.Do(post, now("Upload")+"/transcript", Object{"file_name": name, "content_base64": base64.StdEncoding.EncodeToString([]byte(data))})
	}
	assert.Equal(t, tidyCaptions, read(upload("call.VTT", "\uFEFF"+teamsCaptions)))
	assert.Equal(t, tidyCaptions, read(upload("call.srt", "1\r\n00:00:03,100 --> 00:00:05,000\r\n<b>Ana Concei\xe7\xe3o: Eu envio a previs\xe3o.</b>\r\n")))
	assert.Contains(t, read(upload("call.docx", string(wordFile(t, "Ana Conceição 0:03\n\nEu envio a previsão.")))), "Eu envio a previsão.")
	for _, wrong := range []Response{upload("call.docx", "\x00\x01"), upload("call.vtt", "WEBVTT\n")} {
		assert.True(t, wrong.Get("data.content_base64").Exists(), wrong.Body)
	}

	made := s.Must(post, "/api/meetings-token", nil)
	hook, path := &Client{T: t, URL: s.URL, Token: made.Get("token").Str}, made.Get("path").Str
	assert.NotContains(t, s.Get("/api/meetings-token").Body, hook.Token)
	now("Revisão de preços")
	assert.Equal(t, tidyCaptions, read(hook.Do(post, path+"?title=revisao+de+PRECOS", teamsCaptions)))
	assert.True(t, hook.Must(post, "/hooks/meetings/acme", Object{"title": "Revisão de preços", "transcript": teamsCaptions, "source": "teams"}).Get("duplicate").Bool())
	assert.Equal(t, "Hello.\n", read(hook.Do(post, path, `{"meeting_id": 1, "text": "Hello."}`)))
	assert.Equal(t, "A previsão está pronta.\n", read(hook.Do(post, path, "{\"meeting_id\": 1, \"text\": \"A previs\xe3o est\xe1 pronta.\"}")))
	assert.Contains(t, read(hook.Do(post, path+"?meeting_id=1", string(wordFile(t, "Sem nome de arquivo.")))), "Sem nome de arquivo.")
	connectGraph(s.Client)
	booked := addMeeting(s.Client, Object{"schedule": true, "online": true})
	byLink := Object{"event": awaitMeeting(s.Client, booked, "booking.status", "booked").Get("booking.link").Str, "text": "By its link."}
	refused(t, http.StatusConflict, hook.Do(post, path, byLink))
	s.Must(put, booked, Object{"employee": "clerk"})
	assert.Equal(t, "By its link.\n", read(hook.Do(post, path, byLink)))
	refused(t, http.StatusConflict, hook.Do(post, path+"?title=Upload", "Which one?"))
	refused(t, http.StatusNotFound, hook.Do(post, path+"?title=Other", "No such."))
	refused(t, http.StatusBadRequest, hook.Do(post, path, "For none."))
	s.Must(del, "/api/meetings-token", nil)
	refused(t, http.StatusUnauthorized, hook.Do(post, path+"?meeting_id=1", "Too late."))
}

func TestAMeetingOutlivesItsOrganizerAndNothingOutlivesTheMeeting(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead, ana := s.Add("lead", "member", "finance"), s.Add("ana", "member", "finance")
	soon := s.Now().Add(48 * time.Hour)
	teams, private := addMeeting(lead, Object{"team": "finance", "employee": "clerk", "starts_at": soon}), addMeeting(lead, Object{"attendees": []string{"ana"}, "employee": "clerk", "starts_at": soon})
	loaded := lead.Get(teams)
	assert.Equal(t, loaded.Body, s.Must(put, teams, loaded.Body).Body, "an answer can be sent back, and changes nothing")
	for field, wrong := range map[string]any{"title": " ", "attendees": []string{"a@b@c"}, "employee": "nobody", "team": "sales", "project": "deal", "duration_minutes": 0} {
		assert.True(t, lead.Do(put, teams, Object{field: wrong}).Get("data."+field).Exists(), field)
	}
	s.Must(patch, "/api/members/"+lead.ID, Object{"active": false})
	s.Must(post, "/api/members/"+lead.ID+"/handover", Object{"to": ana.ID})
	assert.JSONEq(t, `["`+ana.ID+`",["ana@example.com"]]`, ana.Get(teams).Get("[organizer,attendees]").Raw)
	s.Advance(25 * time.Hour)
	awaitMeeting(ana, teams, "briefing.status", "done")
	awaitMeeting(ana, private, "unbriefed", "true")
	awaitNotice(ana, "meeting_stuck")
	ana.Must(put, private, Object{"agenda": "Mine now."})
	awaitMeeting(ana, private, "briefing.status", "done")

	// A model that only talks has not written the minutes, and the same transcript can then be sent again.
	assert.Equal(t, "The employee did not record the minutes.", ana.Await(sendTranscript(ana, private, Object{"text": "Hello."}), "failed").Get("error").Str)
	s.Must(post, "/api/employees", Object{"name": "Ana", "team": "finance", "level": "senior"})
	promoteClerk(t, s, "regular")
	takesMinutes(s, `{"summary":"Noted.","actions":[{"title":"Pay","owner":"Ana"}]}`, `{"summary":"Noted.","actions":[{"title":"Pay","owner":"employee:ana"}]}`)
	task := sendTranscript(ana, private, Object{"text": "Hello."})
	ana.Decision(task) // since that employee may do more than the clerk
	assert.Contains(t, strings.Join(ana.Events(task, "result", "text"), " "), "write one of: ana <ana@example.com>, employee:ana")
	ana.Must(del, private, nil)
	ana.Await(task, "stopped")
}

func TestASeriesGoesOnWithWhoeverTakesItOver(t *testing.T) {
	t.Parallel()
	s := Start(t)
	lead, ana := s.Add("lead", "member", "finance"), s.Add("ana", "member", "finance")
	s.Must(patch, "/api/members/"+ana.ID, Object{"name": "Ana Silva"})
	promoteClerk(t, s, "senior")
	takesMinutes(s, `{"summary":"Noted.","actions":[{"title":"Pay","owner":"Silva, Ana"}]}`)
	weekly := func(hour int) string {
		return addMeeting(lead, Object{"starts_at": mondayAt(hour), "series": "Weekly", "employee": "clerk", "attendees": []string{ana.ID}})
	}
	first, second := weekly(14), weekly(7*24+14)
	lead.Await(sendTranscript(lead, first, Object{"text": "Hello."}), "done")
	s.Must(patch, "/api/members/"+lead.ID, Object{"active": false})
	taken := ana.Must(put, second, ana.Get(second).Body)
	assert.JSONEq(t, `["`+ana.ID+`","1",[["Pay","Ana Silva"]]]`, taken.Get("[organizer,previous.id,open_actions.#.[title,owner]]").Raw)
}

func wordFile(t *testing.T, markdown string) []byte {
	data, err := report.Write(report.DOCX, report.Request{Title: "Call", Markdown: markdown})
	require.NoError(t, err)
	return data
}
