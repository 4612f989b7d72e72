package schedule

import (
	"strconv"
	"strings"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/fault"
)

const (
	day = 24 * time.Hour
	// searchYears reaches the next 29 February, or a fifth Monday in one.
	searchYears = 40
)

func invalid(format string, args ...any) error { return fault.Invalid("schedule", format, args...) }

func parseRule(words []string) (rule, error) {
	if len(words) == 0 {
		return nil, invalid("is required")
	}
	rest := strings.Join(words[1:], " ")
	switch strings.ToLower(words[0]) {
	case "@once":
		at, err := time.Parse("2006-01-02 15:04", strings.Replace(rest, "T", " ", 1))
		if err != nil {
			return nil, invalid("expected a date and a time, as in @once 2027-03-01 09:00")
		}
		return once{at}, nil
	case "@bdaily":
		at, ok := parseTime(rest)
		if !ok {
			return nil, invalid("expected a time, as in @bdaily 08:30")
		}
		return businessDaily{at}, nil
	case "@bd":
		number, clock, _ := strings.Cut(rest, " ")
		n, _ := strconv.Atoi(number)
		at, ok := parseTime(clock)
		if !ok || n == 0 || n < -31 || n > 31 {
			return nil, invalid("expected a business day from 1 to 31, or from -1 for the last, and a time, as in @bd 1 09:00")
		}
		return businessMonthly{n, at}, nil
	}
	return parseCron(words)
}

func parseTime(text string) (time.Duration, bool) {
	at, err := time.Parse("15:04", text)
	return time.Duration(at.Hour())*time.Hour + time.Duration(at.Minute())*time.Minute, err == nil
}

type once struct{ at time.Time }

func (o once) next(after time.Time, _ *calendar.Days) time.Time {
	if o.at.After(after) {
		return o.at
	}
	return time.Time{}
}

type businessDaily struct{ at time.Duration }

func (b businessDaily) next(after time.Time, days *calendar.Days) time.Time {
	for i := range searchYears * 366 {
		if wall := after.Truncate(day).Add(time.Duration(i)*day + b.at); wall.After(after) && days.Business(wall) {
			return wall
		}
	}
	return time.Time{}
}

// businessMonthly counts from the month's end when n is negative.
// A month with too few business days takes the nearest that it has, since monthly work must not drop out.
type businessMonthly struct {
	n  int
	at time.Duration
}

func monthAfter(wall time.Time, months int) time.Time {
	return time.Date(wall.Year(), wall.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC)
}

func (b businessMonthly) next(after time.Time, days *calendar.Days) time.Time {
	for i := range searchYears * 12 {
		month := days.Between(monthAfter(after, i), monthAfter(after, i+1).Add(-day))
		if len(month) == 0 {
			continue
		}
		index := min(b.n, len(month)) - 1
		if b.n < 0 {
			index = max(len(month)+b.n, 0)
		}
		if wall := month[index].Add(b.at); wall.After(after) {
			return wall
		}
	}
	return time.Time{}
}
