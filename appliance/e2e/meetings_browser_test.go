package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/booking/bookingtest"
	"deskhand/app/connectors/microsoft/microsofttest"
	. "deskhand/appliance/harness"
)

func TestBrowserBooksAMeetingAndFollowsItsActions(t *testing.T) {
	t.Parallel()
	s, graph := Start(t), microsofttest.New(t)
	server := Serve(t, graph)
	s.Must(patch, "/api/members/"+s.Add("ana", "member").ID, Object{"name": "Ana Conceição"})
	s.Must(put, "/api/site", Object{"timezone": "America/Sao_Paulo"})
	graph.AddPerson(OwnerEmail, "America/Sao_Paulo")
	graph.AddPerson("ana@example.com", "America/Sao_Paulo", booking.Span{Start: mondayAt(12), End: mondayAt(17)})
	promoteClerk(t, s, "senior")
	takesMinutes(s, `{"summary":"Freight rose **8%** in December.","decisions":["Keep the supplier"],"actions":[{"title":"Send the forecast","owner":"Ana","due":"2097-01-09"}]}`)
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.admin("Meetings")
	p.choose("Service", "Microsoft 365")
	p.fill("Mailbox for meetings", bookingtest.Organizer)
	p.fill("Tenant ID", microsofttest.Tenant)
	p.fill("Client ID", microsofttest.ClientID)
	p.fill("Client secret", microsofttest.Secret)
	p.press("Other addresses")
	p.fill("Address of the API", server.URL+"/v1.0")
	p.fill("Address for signing in", server.URL)
	p.press("Save")
	p.told("Saved.")
	p.press("Test it")
	p.see("Your calendar can be read.")
	p.press("Make a token")
	p.see("/hooks/meetings/")
	p.inspect("meetings-admin")

	p.open("/tasks?tab=meetings")
	p.see("No meeting is coming up")
	p.press("New meeting")
	p.fill("Title", "Cost review")
	p.choose("Attendees", "Ana Conceição")
	p.fill("Series", "Weekly")
	p.fill("Agenda", "Freight")
	p.choose("Employee", "Clerk")
	p.pickValue("Starts", "2097-01-07T09:00")
	p.press("Find a time")
	p.press("Mon 2097-01-07 14:00")
	p.inspect("meeting-form")
	p.press("Save and invite")
	p.see("In the calendar")
	assert.Equal(t, "2097-01-07T17:00:00Z", s.Get("/api/meetings/1").Get("starts_at").Str)
	assert.Equal(t, []string{"invited Cost review"}, graph.Told("ana@example.com"))
	p.press("Prepare it now")
	p.see("Briefing.")
	p.press("Send the transcript")
	p.fill("Transcript", "Ana: I will send the forecast.")
	p.press("Write the minutes")
	p.see("Keep the supplier")
	p.see("Send the forecast")
	p.inspect("meeting")
	p.press("Plan the next")
	p.press("Save and invite")
	p.see("Still open from earlier meetings")

	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.open("/meetings/2")
	p.see("Em aberto de reuniões anteriores")
	p.inspect("meeting-next")
	p.open("/tasks?tab=meetings")
	p.see("2097-01-14 14:00")
	p.inspect("meetings")
}
