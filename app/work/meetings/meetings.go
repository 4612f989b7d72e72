// Package meetings keeps meetings: it books them, has an employee prepare each and write its minutes, and follows their actions.
//
// A meeting stores only what its organizer chose. Its briefing and minutes belong to tasks and its actions are work items,
// so each keeps its own label and is erased by its own rules.
package meetings

import (
	"errors"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/formats/document"
	"deskhand/app/oversight/leavers"
	"deskhand/app/work/meetings/calendars"
	"deskhand/app/work/mywork"
)

const (
	noun = "meeting"
	// pages is the folder of the meetings' pages in the web UI.
	pages = "/meetings/"
)

// Services are what meetings stand on.
type Services struct {
	config.Base
	api.Tasks
	Calendars *calendars.Calendars
	Items     *mywork.Items
	Reader    document.Reader
	Timers    *timer.Timers
	Registry  *tool.Registry
	Content   *content.Kinds
	Leavers   *leavers.Belongings
	API       *api.API
	Now       func() time.Time
}

// Meetings is a site's meetings.
type Meetings struct {
	Services
	// wake asks Run for a pass, after which it closes the channel that it was sent.
	wake chan chan struct{}
}

// Register adds the routes, the webhook and the tools. Run sends the invitations that members ask for.
func Register(services Services) (*Meetings, error) {
	s := &Meetings{Services: services, wake: make(chan chan struct{}, 64)}
	s.registerRoutes()
	s.registerWebhook()
	s.registerContent()
	s.registerHandover()
	s.Timers.Handle(briefingTimer, s.briefingDue)
	s.Timers.Handle(bookingTimer, s.bookingDue)
	s.Tasks.Tasks.Follow(s.followTask)
	s.Items.Follow(s.followAction)
	s.Inbox.Notices.Name(pages, s.titleFor)
	return s, errors.Join(s.registerScheduling(), s.registerMinutes())
}

// Meeting is what its organizer chose.
type Meeting struct {
	config.Meta
	Title     string      `json:"title" minLength:"1" maxLength:"200"`
	Start     time.Time   `json:"starts_at"`
	Minutes   int         `json:"duration_minutes" minimum:"5" maximum:"1440" doc:"30 by default"`
	Attendees []string    `json:"attendees" maxItems:"100" doc:"Addresses. Members' ids and names are accepted too, and the organizer is added"`
	Agenda    string      `json:"agenda" maxLength:"20000"`
	Location  string      `json:"location" maxLength:"500"`
	Online    bool        `json:"online" doc:"Ask Microsoft 365 or Google for a link to a call, when it is first booked"`
	Series    string      `json:"series" maxLength:"200" doc:"A name. Meetings of one organizer or one team that share it pass their open actions on"`
	Team      string      `json:"team" maxLength:"64" doc:"A team's id or slug. Without one, only the attendees see it"`
	Project   string      `json:"project" maxLength:"64" doc:"A project's id or slug. Fixed once it is made"`
	Level     label.Level `json:"classification" enum:"internal,confidential,restricted"`
	Employee  string      `json:"employee" maxLength:"80" doc:"An id or a slug: who prepares the briefing and writes the minutes"`
	PrepHours int         `json:"prep_hours" minimum:"0" maximum:"720" doc:"How long before the start the briefing is made: 24 by default, and 0 for none"`
	Schedule  bool        `json:"schedule" doc:"Book it in the company's calendar, and invite the attendees"`
	DedupeKey string      `json:"dedupe_key" maxLength:"255" doc:"Making a meeting with the same key again returns the first"`
	Organizer string      `json:"organizer" readOnly:"true" doc:"The member whose access the briefing is made with. Whoever changes the meeting takes their place"`
}

func blank() Meeting {
	return Meeting{Minutes: calendars.UsualMinutes, Level: label.Internal, PrepHours: 24}
}

func (m *Meeting) span() booking.Span {
	return booking.Span{Start: m.Start, End: m.Start.Add(time.Duration(m.Minutes) * time.Minute)}
}

// event is what attendees are told.
func (m *Meeting) event() booking.Event {
	return booking.Event{Title: m.Title, Description: m.Agenda, Location: m.Location, Span: m.span(), Attendees: m.Attendees}
}

func (m *Meeting) page() string { return pages + m.ID }

func (s *Meetings) member(id string) *people.Member { return s.Access.Directory.Members.ByID(id) }
