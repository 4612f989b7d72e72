package calendars

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/core/api"
	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const (
	usualDays, mostDays = 14, 60
	mostTimes, perDay   = 8, 2
	// UsualMinutes is how long a meeting is by default.
	UsualMinutes = 30
	// MostMinutes is how long one can be.
	MostMinutes = 24 * 60
	// LocalTime is how models read and write a time in the company's zone.
	LocalTime = "2006-01-02T15:04"
)

// Cue matches the requests that call for a calendar.
var Cue = regexp.MustCompile(`(?i)meet|calendar|schedul|invit|appointment|availab|\bbook\b|\bcall with|reuni|agend|convi[td]|marc(ar|a\b)|marque|hor[aá]rio|dispon[ií]`)

// Search asks for times.
type Search struct {
	Attendees []string `json:"attendees,omitempty" jsonschema:"E-mail addresses or members' names. Whoever asked is added" doc:"Addresses, or members' ids or names. The caller is added"`
	Minutes   int      `json:"duration_minutes,omitempty" doc:"30 by default"`
	From      string   `json:"from,omitempty" jsonschema:"First day, YYYY-MM-DD" doc:"The first day, as YYYY-MM-DD. Today by default"`
	To        string   `json:"to,omitempty" jsonschema:"Last day" doc:"The last day. Two weeks on by default"`
	Zones     []string `json:"timezones,omitempty" jsonschema:"IANA zones of attendees elsewhere" doc:"More zones in whose business hours it must fall"`
}

// Time is one that can be offered.
type Time struct {
	Start time.Time `json:"starts_at"`
	Until time.Time `json:"free_until"`
}

// Unknown is somebody whose calendar could not be read.
type Unknown struct {
	Attendee string `json:"attendee"`
	Reason   string `json:"reason"`
}

// Times is the answer to a search.
type Times struct {
	// Free and Possible are apart, so that no program takes a guess for a fact.
	Free     []Time    `json:"free" doc:"Everybody is known to be free. Empty while anybody is unknown"`
	Possible []Time    `json:"possible" doc:"The others are free, and the unknown must be asked"`
	Unknown  []Unknown `json:"unknown"`
	Timezone string    `json:"timezone" doc:"The company's"`

	zones  []*time.Location
	within booking.Span
}

func (c *Calendars) registerTimes() error {
	api.Handle(c.API, api.Route{Pattern: "POST /api/calendar/times", Summary: "Find times in business hours at which people are free"},
		func(ctx context.Context, m *people.Member, in *api.Body[Search]) (*api.Body[Times], error) {
			if c.Ready() != nil {
				return nil, errNone
			}
			found, err := c.find(ctx, m, in.Body)
			return api.Answer(found, forPerson(err))
		})
	return tool.Add(c.Registry, tool.Definition[Search]{
		Name: "find_meeting_times", Description: "Find times in business hours when people are free.", Group: Group, Action: authority.Read, Serves: c.Serves, Cue: Cue,
		DescribeIn: func(t *task.Task, s Search) (task.Effect, error) {
			attendees, err := c.Addresses(s.Attendees, c.Directory.Members.ByID(t.Requester))
			return task.Effect{Connection: c.Host(), Content: portable.Encode(s), Recipients: attendees}, err
		},
		Run: func(ctx context.Context, call tool.Call, s Search) (tool.Result, error) {
			found, err := c.find(ctx, c.Directory.Members.ByID(call.Task.Requester), s)
			if err != nil {
				return tool.Result{}, ForGate(err)
			}
			return tool.Result{Text: found.words()}, nil
		},
	})
}

func (c *Calendars) window(s Search) (within booking.Span, err error) {
	now := c.Now().In(c.Zone())
	day := func(field, typed string) (time.Time, error) {
		t, err := time.ParseInLocation(time.DateOnly, typed[:min(len(typed), len(time.DateOnly))], now.Location())
		if err != nil {
			return t, fault.Invalid(field, "expected a date as YYYY-MM-DD")
		}
		return t, nil
	}
	if within.Start, err = day("from", cmp.Or(s.From, now.Format(time.DateOnly))); err != nil {
		return within, err
	}
	if within.Start.Before(now) {
		within.Start = now
	}
	last, err := day("to", cmp.Or(s.To, within.Start.AddDate(0, 0, usualDays).Format(time.DateOnly)))
	switch within.End = last.AddDate(0, 0, 1); {
	case err != nil:
	case !within.End.After(within.Start):
		err = fault.Invalid("to", "is before %s", within.Start.Format(time.DateOnly))
	case !last.Before(within.Start.AddDate(0, 0, mostDays)):
		err = fault.Invalid("to", "a search covers at most %d days", mostDays)
	}
	return within, err
}

// Length checks a meeting's minutes.
func Length(minutes int) (time.Duration, error) {
	if minutes = cmp.Or(minutes, UsualMinutes); minutes < 5 || minutes > MostMinutes {
		return 0, fault.Invalid("duration_minutes", "expected from 5 to %d", MostMinutes)
	}
	return time.Duration(minutes) * time.Minute, nil
}

// hoursIn is the company's week by another zone's clock. Its holidays are not that place's.
func (c *Calendars) hoursIn(zone *time.Location) booking.Hours {
	week := c.Business.Only()
	return booking.Hours{Zone: zone, Works: booking.OnWeekdays(week.Workdays), Opens: booking.Minutes(week.Opens), Closes: booking.Minutes(week.Closes)}
}

func (c *Calendars) find(ctx context.Context, host *people.Member, s Search) (found Times, err error) {
	attendees, attendeesErr := c.Addresses(s.Attendees, host)
	length, lengthErr := Length(s.Minutes)
	found.within, err = c.window(s)
	if err = cmp.Or(attendeesErr, lengthErr, err); err != nil {
		return found, err
	}
	company := c.hoursIn(c.Zone())
	company.Works, found.Timezone = c.Business.Days().Business, company.Zone.String()
	hours := []booking.Hours{company}
	for i, name := range s.Zones {
		zone := booking.Zone(strings.TrimSpace(name))
		if zone == nil || i >= MostAttendees {
			return found, fault.Invalid("timezones", "%.80q is no name of a zone, such as Europe/Berlin", name)
		}
		hours = append(hours, c.hoursIn(zone))
	}
	known, err := c.availability(ctx, attendees, found.within)
	if err != nil {
		return found, err
	}
	var busy []booking.Span
	for _, address := range attendees {
		a := known[address]
		if busy = slices.Concat(busy, a.Busy, c.away(address)); !a.Known {
			found.Unknown = append(found.Unknown, Unknown{address, problemOf(a)})
		} else if a.Hours.Works != nil {
			hours = append(hours, a.Hours)
		} else if a.Hours.Zone != nil {
			hours = append(hours, c.hoursIn(a.Hours.Zone))
		}
	}
	for _, h := range hours {
		if !slices.ContainsFunc(found.zones, func(zone *time.Location) bool { return zone.String() == h.Zone.String() }) {
			found.zones = append(found.zones, h.Zone)
		}
	}
	if found.Free = pick(booking.Free(found.within, length, hours, busy), company.Zone); found.Unknown != nil {
		found.Free, found.Possible = nil, found.Free
	}
	return found, nil
}

// availability asks nothing about outsiders, whose addresses are not the service's business.
func (c *Calendars) availability(ctx context.Context, attendees []string, within booking.Span) (map[string]booking.Availability, error) {
	service, err := c.Connect()
	if err != nil {
		return nil, err
	}
	outsiders := c.Outsiders(attendees)
	known, err := service.Busy(ctx, slices.DeleteFunc(slices.Clone(attendees), func(address string) bool { return slices.Contains(outsiders, address) }), within)
	for i := 0; err == nil && i < len(outsiders); i++ {
		known[outsiders[i]] = booking.Availability{Problem: "outside the company"}
	}
	return known, err
}

func problemOf(a booking.Availability) string {
	if a.Known {
		return ""
	}
	return cmp.Or(a.Problem, "the calendar said nothing")
}

// away is the absence that a member has entered here.
func (c *Calendars) away(address string) []booking.Span {
	if m := c.Directory.Find(address); m.Present() {
		if last, err := time.ParseInLocation(time.DateOnly, m.AwayUntil, c.Site.Only().Location()); err == nil {
			return []booking.Span{{End: last.AddDate(0, 0, 1)}}
		}
	}
	return nil
}

// pick spreads the choice over several days, unless there are few.
func pick(free []booking.Span, zone *time.Location) (times []Time) {
	ofDay := map[string]int{}
	for i, span := range free {
		day := span.Start.In(zone).Format(time.DateOnly)
		if ofDay[day]++; len(times) < mostTimes && (ofDay[day] <= perDay || len(times)+len(free)-i <= mostTimes) {
			times = append(times, Time{span.Start.In(zone), span.End.In(zone)})
		}
	}
	return times
}

func (t Times) words() string {
	var text strings.Builder
	for _, unknown := range t.Unknown {
		fmt.Fprintf(&text, "UNKNOWN: whether %s is free (%s).\n", unknown.Attendee, unknown.Reason)
	}
	switch {
	case t.Free != nil:
		fmt.Fprintf(&text, "Everyone is free at these times, in %s:\n", t.Timezone)
	case t.Possible != nil:
		fmt.Fprintf(&text, "So no time is known to suit everyone; say so. Nothing known stands against these, in %s:\n", t.Timezone)
	default:
		fmt.Fprintf(&text, "There is no free time from %s to %s in the business hours of %v. Try other days or a shorter meeting.",
			t.within.Start.Format(time.DateOnly), t.within.End.Add(-time.Second).Format(time.DateOnly), t.zones)
	}
	for _, one := range slices.Concat(t.Free, t.Possible) {
		fmt.Fprintf(&text, "- %s, free until %s", one.Start.Format("Monday "+LocalTime), one.Until.Format("15:04"))
		for _, zone := range t.zones[1:] {
			fmt.Fprintf(&text, "; starts %s in %s", one.Start.In(zone).Format("Mon 15:04"), zone)
		}
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
