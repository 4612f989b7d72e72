package booking

import (
	"slices"
	"time"
)

// Hours are when somebody works, by the clock of their zone.
type Hours struct {
	Zone *time.Location
	// Works tells a working day by the date that a time shows.
	Works func(time.Time) bool
	// Opens and Closes are minutes after midnight. Hours that close before they open run through the night.
	Opens, Closes int
}

// Minutes reads a time of day that starts with HH:MM.
func Minutes(clock string) int {
	if len(clock) < len("15:04") {
		return 0
	}
	return int(clock[0]-'0')*600 + int(clock[1]-'0')*60 + int(clock[3]-'0')*10 + int(clock[4]-'0')
}

// OnWeekdays is the Works of a week with no holidays.
func OnWeekdays(days []int) func(time.Time) bool {
	return func(t time.Time) bool { return slices.Contains(days, int(t.Weekday())) }
}

// shift is the working time that begins on a date, which is a midnight in UTC. It is empty on a day off.
func (h Hours) shift(date time.Time) Span {
	if !h.Works(date) {
		return Span{}
	}
	closes := h.Closes
	if closes <= h.Opens {
		closes += 24 * 60
	}
	year, month, day := date.Date()
	return Span{time.Date(year, month, day, 0, h.Opens, 0, 0, h.Zone), time.Date(year, month, day, 0, closes, 0, 0, h.Zone)}
}

// shifts lists the working time that overlaps a span.
func (h Hours) shifts(within Span) (all []Span) {
	const day = 24 * time.Hour
	for date := within.Start.UTC().Truncate(day).Add(-2 * day); date.Before(within.End.Add(day)); date = date.Add(day) {
		if shift := h.shift(date); shift.Overlaps(within) {
			all = append(all, shift)
		}
	}
	return all
}

// Free lists, in order, the stretches of at least a length that lie in everyone's hours and in nobody's busy time.
// They begin on a quarter of an hour.
func Free(within Span, length time.Duration, hours []Hours, busy []Span) (free []Span) {
	open := []Span{within}
	for _, h := range hours {
		open = common(open, h.shifts(within))
	}
	for _, span := range common(open, gaps(within, busy)) {
		if span.Start = span.Start.Add(15*time.Minute - 1).Truncate(15 * time.Minute); span.End.Sub(span.Start) >= length {
			free = append(free, span)
		}
	}
	return free
}

func gaps(within Span, busy []Span) (free []Span) {
	from := within.Start
	for _, span := range slices.SortedFunc(slices.Values(busy), func(a, b Span) int { return a.Start.Compare(b.Start) }) {
		if !span.End.After(span.Start) {
			continue
		}
		if span.Start.After(from) {
			free = append(free, Span{from, span.Start})
		}
		from = later(from, span.End)
	}
	return append(free, Span{from, later(from, within.End)})
}

// common intersects two ordered lists.
func common(a, b []Span) (both []Span) {
	for len(a) > 0 && len(b) > 0 {
		if b[0].End.Before(a[0].End) {
			a, b = b, a
		}
		if a[0].Overlaps(b[0]) {
			both = append(both, Span{later(a[0].Start, b[0].Start), a[0].End})
		}
		a = a[1:]
	}
	return both
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
