package caldav

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"

	"deskhand/app/connectors/booking"
)

const (
	dateOnly  = "20060102"
	localTime = "20060102T150405"
	utcTime   = localTime + "Z"
	// mostRepeats is more than an hourly event has in ten years.
	mostRepeats = 100_000
)

var errUnsupported = errors.New("unsupported")

func value(c *ical.Component, name string) string {
	if p := c.Props.Get(name); p != nil {
		return p.Value
	}
	return ""
}

func addressOf(p ical.Prop) string { return strings.TrimPrefix(strings.ToLower(p.Value), "mailto:") }

func attendeesOf(object *ical.Calendar) (all []string) {
	for _, event := range object.Events() {
		for _, p := range event.Props.Values(ical.PropAttendee) {
			all = append(all, addressOf(p))
		}
	}
	return all
}

// blocks reports whether an event takes a person's time.
func blocks(event *ical.Component, person string) bool {
	declined := func(p ical.Prop) bool {
		return addressOf(p) == person && strings.EqualFold(p.Params.Get(ical.ParamParticipationStatus), "DECLINED")
	}
	return !strings.EqualFold(value(event, ical.PropStatus), "CANCELLED") && !strings.EqualFold(value(event, ical.PropTransparency), "TRANSPARENT") &&
		!slices.ContainsFunc(event.Props.Values(ical.PropAttendee), declined)
}

// occupied lists the times that one object, an event with its repeats and their exceptions, takes of a person.
// Whatever it cannot be sure of is an error.
func occupied(object *ical.Calendar, person string, zone *time.Location, within booking.Span) (spans []booking.Span, err error) {
	r := &reading{zone: zone}
	var replaced []time.Time
	for _, event := range object.Events() {
		if id := event.Props.Get(ical.PropRecurrenceID); id != nil && id.Params.Get(ical.ParamRange) != "" {
			return nil, errUnsupported
		}
		replaced = append(replaced, r.times(event.Component, ical.PropRecurrenceID)...)
	}
	for _, event := range object.Events() {
		if !blocks(event.Component, person) {
			continue
		}
		starts := r.times(event.Component, ical.PropDateTimeStart)
		if len(starts) != 1 {
			return nil, errUnsupported
		}
		end := r.ending(event.Component, starts[0])
		if event.Props.Get(ical.PropRecurrenceID) == nil {
			skipped := slices.Concat(replaced, r.times(event.Component, ical.PropExceptionDates))
			starts = slices.Concat(starts, r.repeats(event.Component, starts[0], within.End), r.times(event.Component, ical.PropRecurrenceDates))
			starts = slices.DeleteFunc(starts, func(start time.Time) bool { return slices.ContainsFunc(skipped, start.Equal) })
		}
		for _, start := range starts {
			if span := (booking.Span{Start: start, End: end(start)}); span.Overlaps(within) {
				spans = append(spans, span)
			}
		}
	}
	return spans, r.err
}

// reading gathers the errors of one object.
type reading struct {
	zone *time.Location
	err  error
}

func (r *reading) note(err error) { r.err = errors.Join(r.err, err) }

// times reads every date or time that the properties of a name list.
func (r *reading) times(event *ical.Component, name string) (all []time.Time) {
	for _, p := range event.Props.Values(name) {
		for text := range strings.SplitSeq(p.Value, ",") {
			layout, zone := localTime, r.zone
			switch id := p.Params.Get(ical.ParamTimezoneID); {
			case len(text) == len(dateOnly):
				layout = dateOnly
			case len(text) == len(utcTime):
				layout, zone = utcTime, time.UTC
			case id != "":
				zone = booking.Zone(id)
			}
			if zone == nil {
				r.note(errUnsupported)
				return nil
			}
			t, err := time.ParseInLocation(layout, text, zone)
			r.note(err)
			all = append(all, t)
		}
	}
	return all
}

// ending gives each repeat's end. Whole days are counted by the calendar, since some have 23 or 25 hours.
func (r *reading) ending(event *ical.Component, first time.Time) func(start time.Time) time.Time {
	var length time.Duration
	if ends := r.times(event, ical.PropDateTimeEnd); len(ends) > 0 {
		length = ends[0].Sub(first)
	} else if p := event.Props.Get(ical.PropDuration); p != nil {
		var err error
		length, err = p.Duration()
		r.note(err)
	}
	if len(value(event, ical.PropDateTimeStart)) != len(dateOnly) {
		return func(start time.Time) time.Time { return start.Add(length) }
	}
	const day = 24 * time.Hour
	return func(start time.Time) time.Time { return start.AddDate(0, 0, max(1, int(length.Round(day)/day))) }
}

func (r *reading) repeats(event *ical.Component, first, until time.Time) (all []time.Time) {
	for _, p := range event.Props.Values(ical.PropRecurrenceRule) {
		options, err := rrule.StrToROptionInLocation(p.Value, first.Location())
		if err != nil {
			r.note(err)
			return nil
		}
		options.Dtstart = first
		if _, last, found := strings.Cut(p.Value+";", "UNTIL="); found && strings.Index(last, ";") == len(dateOnly) {
			options.Until = options.Until.AddDate(0, 0, 1).Add(-time.Second) // a date includes its whole day
		}
		if options.Until.IsZero() || options.Until.After(until) {
			options.Until = until
		}
		rule, err := rrule.NewRRule(*options)
		if err != nil {
			r.note(err)
			return nil
		}
		next := rule.Iterator()
		for start, ok := next(); ok; start, ok = next() {
			if len(all) == mostRepeats {
				r.note(errUnsupported)
				return nil
			}
			if !start.Equal(first) {
				all = append(all, start)
			}
		}
	}
	return all
}
