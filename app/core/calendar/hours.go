package calendar

import (
	"time"

	"deskhand/app/core/site"
)

// farthest bounds the search in a calendar whose every day is a holiday.
const farthest = 100 * 366

// AfterWorking is the moment by which so much working time has passed since another.
func (s *Settings) AfterWorking(from time.Time, work time.Duration) time.Time {
	zone, err := site.Zone(s.Timezone())
	if err != nil {
		zone = time.UTC // a zone is checked when it is saved
	}
	return s.Days().afterWorking(from.In(zone), work)
}

func (d *Days) afterWorking(from time.Time, work time.Duration) time.Time {
	on := func(offset int, clock string) time.Time {
		at, _ := time.Parse(timeOfDay, clock) // checked when it was saved
		return time.Date(from.Year(), from.Month(), from.Day()+offset, at.Hour(), at.Minute(), 0, 0, from.Location())
	}
	for offset := range farthest {
		if !d.Business(on(offset, "12:00")) {
			continue
		}
		opens := on(offset, d.calendar.Opens)
		if opens.Before(from) {
			opens = from
		}
		room := max(on(offset, d.calendar.Closes).Sub(opens), 0)
		if room >= work {
			return opens.Add(work)
		}
		work -= room
	}
	return on(farthest, d.calendar.Closes)
}
