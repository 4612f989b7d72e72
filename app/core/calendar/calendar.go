// Package calendar is the site's business calendar: its working days and hours, and its holidays.
package calendar

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
)

// Week is the part of a calendar of which only one can hold: the hub's where it sets one, else the site's.
type Week struct {
	Country  string `json:"country" required:"false" maxLength:"6" doc:"Whose national holidays count, as an ISO 3166 code such as BR. Empty is none"`
	Timezone string `json:"timezone" required:"false" maxLength:"64" doc:"Of the working hours, and of a schedule that names none. Empty is the site's"`
	Workdays []int  `json:"workdays" required:"false" maxItems:"7" doc:"From 0 for Sunday to 6 for Saturday"`
	Opens    string `json:"opens" required:"false" maxLength:"5" doc:"HH:MM"`
	Closes   string `json:"closes" required:"false" maxLength:"5" doc:"HH:MM"`
}

// Holiday is a day off that is not national.
type Holiday struct {
	Date string `json:"date" maxLength:"10" doc:"YYYY-MM-DD, or MM-DD for every year"`
	Name string `json:"name" required:"false" maxLength:"120"`
}

// Rules are one party's share of the calendar: a hub's, or the site's.
type Rules struct {
	Week
	Holidays []Holiday `json:"holidays" required:"false" maxItems:"1000"`
	Worked   []string  `json:"worked" required:"false" maxItems:"1000" doc:"Holidays that are worked: a national one's name, YYYY-MM-DD, or MM-DD for every year"`
}

// Calendar is the week in force, with the site's own holidays.
type Calendar struct {
	config.Meta
	Rules
	Hub Rules `json:"hub" readOnly:"true" doc:"What the hub's policies set. Its holidays count beside the site's"`
	Own Week  `json:"own" readOnly:"true" doc:"What the site chose itself, which it goes back to when the hub sets nothing"`
}

// Settings holds the one [Calendar].
type Settings struct {
	*config.Set[Calendar]
	site *site.Settings
	days atomic.Pointer[Days]
}

// Load binds the calendar, reports it to a hub, and takes a hub's.
func Load(base config.Base, settings *site.Settings) (*Settings, error) {
	set, err := config.Bind(base, config.Kind[Calendar]{
		Collection: Kind, Noun: Kind, Defaults: defaults, Check: check,
		Summary: func(c *Calendar) string {
			return fmt.Sprintf("country=%s workdays=%v holidays=%d worked=%d", c.Country, c.Workdays, len(c.Holidays), len(c.Worked))
		},
	})
	if err != nil {
		return nil, err
	}
	share(base.Kinds, set)
	return &Settings{Set: set, site: settings}, nil
}

// Days returns the business days as they are now.
func (s *Settings) Days() *Days {
	days := s.days.Load()
	if present := s.Only(); days == nil || days.calendar != present {
		days = present.Days()
		s.days.Store(days)
	}
	return days
}

// Timezone is the calendar's, or else the site's.
func (s *Settings) Timezone() string { return cmp.Or(s.Only().Timezone, s.site.Only().Timezone) }

func usual() Week { return Week{Workdays: []int{1, 2, 3, 4, 5}, Opens: "09:00", Closes: "18:00"} }

func defaults(c *Calendar) { c.Week = c.over(usual()) }

func check(c config.Change[Calendar]) error {
	if people.IsSystem(c.Actor) {
		return nil // a policy is being applied
	}
	if err := c.New.tidy(c.Old.Worked); err != nil {
		return err
	}
	return keepToHub(c.Old, c.New)
}
