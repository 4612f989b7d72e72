package playbooks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
)

// start stands for a run's anchor in a deadline.
const start = "start"

// deadline is a number of business days from a step or, with none, from the start.
type deadline struct {
	from string
	days int
}

func (d deadline) String() string { return cmp.Or(d.from, start) + "+" + strconv.Itoa(d.days) }

var deadlineSpelling = regexp.MustCompile(`^(?:([^+]*?)\s*\+\s*)?(\d{1,3})$`)

func tidyDeadline(typed string) (string, error) {
	if typed = strings.ToLower(strings.TrimSpace(typed)); typed == "" {
		return "", nil
	}
	parts := deadlineSpelling.FindStringSubmatch(typed)
	if parts == nil {
		return "", fault.Invalid("deadline", "expected up to 999 business days from the start or from a step, as in start+3 or extract+2")
	}
	days, _ := strconv.Atoi(parts[2]) // the pattern checked it
	return deadline{parts[1], days}.String(), nil
}

// deadline is zero for a step that has none.
func (s *Step) deadline() (d deadline) {
	from, days, _ := strings.Cut(s.Deadline, "+")
	if d.days, _ = strconv.Atoi(days); from != start {
		d.from = from
	}
	return d
}

// clock reckons in business days, under one version of the calendar.
type clock struct {
	days   *calendar.Days
	zone   *time.Location
	closes time.Time
	now    time.Time
}

func (f feature) clock() clock {
	return f.clockOf(f.Calendar.Only(), f.Calendar.Days())
}

func (f feature) clockOf(c *calendar.Calendar, days *calendar.Days) clock {
	// Both were checked when they were saved.
	zone, _ := site.Zone(cmp.Or(c.Timezone, f.Site.Only().Timezone))
	closes, _ := time.Parse("15:04", c.Closes)
	return clock{days, zone, closes, f.Now().UTC()}
}

// date is the day that a moment falls on, as a midnight in UTC.
func (c clock) date(moment time.Time) time.Time {
	year, month, day := moment.In(c.zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// closing is the end of the nth business day after a date.
func (c clock) closing(date time.Time, n int) time.Time {
	year, month, day := c.days.After(date, n).Date()
	return time.Date(year, month, day, c.closes.Hour(), c.closes.Minute(), 0, 0, c.zone).UTC()
}

// since is closing for a moment, and never before it.
func (c clock) since(moment time.Time, n int) time.Time {
	if due := c.closing(c.date(moment), n); !due.Before(moment) {
		return due
	}
	return c.closing(c.date(moment), 1)
}

// lateDays counts the business days by which a step missed its deadline, or has missed it so far. Any lateness is at least one.
func (c clock) lateDays(s *runStep, closed time.Time) int {
	end := cmp.Or(s.Done, closed, c.now)
	if s.Due.IsZero() || s.Planned || !end.After(s.Due) {
		return 0
	}
	return max(1, len(c.days.Between(c.date(s.Due).AddDate(0, 0, 1), c.date(end))))
}

// plan works out the deadlines of the steps that are not done. One that counts from a step which is not done either
// is planned as if that step kept its own deadline or, being late, were done now.
func (c clock) plan(r *run) {
	anchor, _ := time.Parse(time.DateOnly, r.Anchor) // checked when the run opened
	for _, s := range r.inOrder() {
		if s.Deadline == "" || !s.Done.IsZero() {
			continue
		}
		d := s.deadline()
		from := r.step(d.from)
		switch s.Planned = from != nil && from.Done.IsZero(); {
		case from == nil:
			s.Due = c.closing(anchor, d.days)
		case !s.Planned:
			s.Due = slices.MaxFunc([]time.Time{c.since(from.Done, d.days), c.closing(anchor, d.days)}, time.Time.Compare) // it may be done before the anchor
		case from.Due.IsZero():
			s.Due = time.Time{}
		case from.Due.Before(c.now):
			s.Due = c.since(c.now, d.days)
		default:
			s.Due = c.since(from.Due, d.days)
		}
	}
}

// firmDue is the deadline that a step's owner is held to, if it has one yet.
func (s *runStep) firmDue() time.Time {
	if s.Planned {
		return time.Time{}
	}
	return s.Due
}

// followCalendar moves the deadlines of open runs with a new holiday.
func (f feature) followCalendar(c config.Change[calendar.Calendar]) error {
	runs, err := store.All(c.Tx, (*run).fields, selectRuns+`WHERE status = 'open'`)
	after := f.clockOf(c.New, c.New.Days())
	for i := 0; err == nil && i < len(runs); i++ {
		err = f.advance(c.Tx, &runs[i], after, nil)
	}
	return err
}
