package calendar

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// Occasion is a holiday on one date.
type Occasion struct {
	Date   string `json:"date"`
	Name   string `json:"name"`
	Origin string `json:"origin" enum:"national,hub,site"`
	Worked bool   `json:"worked"`
}

// Days answers which dates are business days under one version of the calendar.
// A date is the year, month and day that a time shows in its own zone.
type Days struct {
	calendar *Calendar
	// off holds a *[367]bool for each year that was asked about, by day of the year.
	off sync.Map
}

// Days returns the calendar's business days.
func (c *Calendar) Days() *Days { return &Days{calendar: c} }

// Business reports whether a date is a working day, and no holiday that is taken.
func (d *Days) Business(date time.Time) bool {
	if !slices.Contains(d.calendar.Workdays, int(date.Weekday())) {
		return false
	}
	known, ok := d.off.Load(date.Year())
	if !ok {
		off := new([367]bool)
		for _, holiday := range d.Holidays(date.Year()) {
			if day, _ := time.Parse(time.DateOnly, holiday.Date); !holiday.Worked {
				off[day.YearDay()] = true
			}
		}
		known, _ = d.off.LoadOrStore(date.Year(), off)
	}
	return !known.(*[367]bool)[date.YearDay()]
}

// Between lists the business days from one date to another, both included. Dates here are midnights in UTC.
func (d *Days) Between(from, to time.Time) (days []time.Time) {
	for day := from; !day.After(to); day = day.Add(24 * time.Hour) {
		if d.Business(day) {
			days = append(days, day)
		}
	}
	return days
}

// After is the nth business day after a date. The 0th is the date itself or, if that is none, the next business day.
// A calendar with no business day for a year counts the day after that year as one.
func (d *Days) After(date time.Time, n int) time.Time {
	if n == 0 && d.Business(date) {
		return date
	}
	for range max(n, 1) {
		date = date.AddDate(0, 0, 1)
		for idle := 0; idle < 366 && !d.Business(date); idle++ {
			date = date.AddDate(0, 0, 1)
		}
	}
	return date
}

// Holidays lists a year's, by date. A site can work a national holiday or its own, but none that the hub adds.
func (d *Days) Holidays(year int) []Occasion {
	c, all := d.calendar, []Occasion{}
	add := func(day time.Time, name, origin string, worked []string) {
		if day.Year() == year && !day.IsZero() {
			date := day.Format(time.DateOnly)
			all = append(all, Occasion{date, name, origin, slices.ContainsFunc(worked, func(w string) bool {
				return w == date || w == day.Format(yearly) || w == name && origin == "national"
			})})
		}
	}
	worked := slices.Concat(c.Worked, c.Hub.Worked)
	for _, holiday := range national[c.Country] {
		// New Year's Day can be observed in the year before.
		for near := year - 1; near <= year+1; near++ {
			actual, observed := holiday.Calc(near)
			add(actual, holiday.Name, "national", worked)
			if !observed.Equal(actual) {
				add(observed, holiday.Name, "national", worked)
			}
		}
	}
	for _, holiday := range c.Hub.Holidays {
		add(holiday.in(year), holiday.Name, "hub", c.Hub.Worked)
	}
	for _, holiday := range c.Holidays {
		add(holiday.in(year), holiday.Name, "site", c.Worked)
	}
	slices.SortStableFunc(all, func(a, b Occasion) int { return cmp.Compare(a.Date, b.Date) })
	return all
}

// in is zero for 02-29 in a year that has none.
func (h Holiday) in(year int) time.Time {
	date := h.Date
	if len(date) == len(yearly) {
		date = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Format("2006-") + date
	}
	day, _ := time.Parse(time.DateOnly, date)
	return day
}
