// Package schedule says when recurring work is due, and fires each of those moments once.
package schedule

import (
	"cmp"
	"strings"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/site"
)

// Spec is a schedule as it is stored and sent. Features embed it. Its faults name the fields schedule and timezone.
type Spec struct {
	Schedule string `json:"schedule" required:"false" maxLength:"200" doc:"Five-field cron (with L for the last day, FRI#2 and FRI#L), @bd N HH:MM, @bdaily HH:MM or @once YYYY-MM-DD HH:MM"`
	Timezone string `json:"timezone" required:"false" maxLength:"64" doc:"IANA name. Left out, it is the business calendar's"`
}

// Schedule is a [Spec] that was understood.
type Schedule struct {
	zone *time.Location
	rule rule
}

// rule works on readings of a wall clock, which are written as times in UTC and so know no daylight saving.
type rule interface {
	// next is the first reading after this one, or zero.
	next(after time.Time, days *calendar.Days) time.Time
}

// Parse reads a schedule. Without a time zone it is in UTC.
func Parse(spec Spec) (Schedule, error) {
	zone, err := site.Zone(spec.Timezone)
	if err != nil {
		return Schedule{}, err
	}
	rule, err := parseRule(strings.Fields(spec.Schedule))
	return Schedule{zone, rule}, err
}

// Next returns the first moment after a time, in the schedule's zone, or zero when there is none.
//
// A time of day that daylight saving skips is due when the gap ends, and one that it repeats is due the first time.
// Only a schedule for every hour of the day follows the passing of time instead, so that it neither pauses nor bunches.
func (s Schedule) Next(after time.Time, days *calendar.Days) time.Time {
	if c, ok := s.rule.(cronRule); ok && c.everyHour() {
		return c.in(s.zone).Next(after.In(s.zone))
	}
	for wall := reading(after.In(s.zone)); ; {
		if wall = s.rule.next(wall, days); wall.IsZero() {
			return wall
		}
		if moment := s.when(wall); moment.After(after) {
			return moment
		}
	}
}

// Upcoming returns the next n moments, or as many as there are.
func (s Schedule) Upcoming(after time.Time, days *calendar.Days, n int) []time.Time {
	moments := []time.Time{}
	for range n {
		if after = s.Next(after, days); after.IsZero() {
			break
		}
		moments = append(moments, after)
	}
	return moments
}

func reading(t time.Time) time.Time { return t.UTC().Add(offset(t)) }

func offset(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// when is the first moment at which the zone's clocks show a reading or a later one. time.Date leaves that choice open.
func (s Schedule) when(wall time.Time) time.Time {
	byOldOffset := wall.Add(-offset(wall.Add(-24 * time.Hour).In(s.zone))).In(s.zone)
	moment := wall.Add(-offset(byOldOffset)).In(s.zone)
	if !reading(moment).Equal(wall) {
		moment, _ = byOldOffset.ZoneBounds()
	}
	return moment
}

// tidy gives a spec one spelling, and a time zone.
func (s Spec) tidy(timezone string) Spec {
	return Spec{strings.Join(strings.Fields(s.Schedule), " "), cmp.Or(strings.TrimSpace(s.Timezone), timezone)}
}
