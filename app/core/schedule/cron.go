package schedule

import (
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"deskhand/app/core/calendar"
)

const allHours = 1<<24 - 1

// A day of the month and a weekday together mean either, as in every crontab.
var cronParser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor |
	cron.DowNth | cron.DowLast | cron.DomL | cron.DowOrDom | cron.StepWildcard | cron.DSTSkip).WithMaxSearchYears(searchYears)

type cronRule struct{ spec cron.SpecSchedule }

func parseCron(words []string) (rule, error) {
	text := strings.Join(words, " ")
	named := len(words) == 1 && text[0] == '@'
	if !named && len(words) != 5 || strings.Contains(text, "=") {
		return nil, invalid("expected the five fields of cron (minute, hour, day, month, weekday), @bd N HH:MM, @bdaily HH:MM or @once YYYY-MM-DD HH:MM")
	}
	parsed, err := cronParser.Parse(text)
	spec, ok := parsed.(*cron.SpecSchedule)
	if err != nil || !ok {
		return nil, invalid("is not valid cron: %v", err)
	}
	spec.Location = time.UTC
	return cronRule{*spec}, nil
}

func (c cronRule) next(after time.Time, _ *calendar.Days) time.Time { return c.spec.Next(after) }

func (c cronRule) everyHour() bool { return c.spec.Hour&allHours == allHours }

func (c cronRule) in(zone *time.Location) *cron.SpecSchedule {
	c.spec.Location = zone
	return &c.spec
}

// closest is the least time between two readings, or a day if that is less.
func (c cronRule) closest() time.Duration {
	first := c.spec.Next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Add(-time.Second))
	least, last := day, first
	for at := c.spec.Next(first); !at.IsZero() && at.Truncate(day).Equal(first.Truncate(day)); at = c.spec.Next(at) {
		least, last = min(least, at.Sub(last)), at
	}
	// Every day has the same times, so what is left is the step over midnight, if two days ever follow each other.
	overnight := first.Add(day).Sub(last)
	for i := 0; i < 400 && overnight < least && !first.IsZero(); i++ {
		following := c.spec.Next(first.Truncate(day).Add(day - time.Second))
		if following.Sub(first) == day {
			return overnight
		}
		first = following
	}
	return least
}
