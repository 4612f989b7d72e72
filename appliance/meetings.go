package appliance

import (
	"deskhand/app/formats/document"
	"deskhand/app/oversight/leavers"
	"deskhand/app/work/meetings"
	"deskhand/app/work/meetings/calendars"
	"deskhand/app/work/mywork"
)

// wireMeetings connects the company's calendars, and adds the meetings that are booked in them.
func (s *Site) wireMeetings(r *runtime, items *mywork.Items, belongings *leavers.Belongings, reader document.Reader) error {
	company, err := calendars.Register(calendars.Services{
		Base: r.Base, Directory: r.directory, Site: r.settings, Business: r.calendar, Egress: s.Egress, Vault: r.secrets, Mail: r.mail,
		Registry: r.tools, API: s.API, Now: s.now,
	})
	if err != nil {
		return err
	}
	all, err := meetings.Register(meetings.Services{
		Base: r.Base, Tasks: r.taskRoutes, Calendars: company, Items: items, Reader: reader, Timers: s.Timers, Registry: r.tools,
		Content: &s.Content, Leavers: belongings, API: s.API, Now: s.now,
	})
	s.background = append(s.background, tireless(all.Run))
	return err
}
