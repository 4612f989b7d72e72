package schedule

import (
	"cmp"
	"slices"
	"time"

	"deskhand/app/core/calendar"
)

const mostSpans = 8

// spans are the stretches of time in which a schedule has fired, in order, as Unix seconds with both ends included.
// One mark of the latest would not do: a clock that was wrongly set years ahead would silence the schedule for years.
type spans [][2]int64

// next is the schedule's first moment after a time that lies in none of them.
func (all spans) next(s Schedule, after time.Time, days *calendar.Days) time.Time {
	at := s.Next(after, days)
	for _, span := range all {
		if span[0] <= at.Unix() && at.Unix() <= span[1] {
			at = s.Next(time.Unix(span[1], 0), days)
		}
	}
	return at
}

// with adds a span. Past the limit, the two that are nearest become one.
func (all spans) with(from, to time.Time) spans {
	all = append(all, [2]int64{from.Unix(), to.Unix()})
	slices.SortFunc(all, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	gap := func(i int) int64 { return all[i+1][0] - all[i][1] }
	for len(all) > 1 {
		nearest := 0
		for i := range len(all) - 1 {
			if gap(i) < gap(nearest) {
				nearest = i
			}
		}
		if gap(nearest) > 0 && len(all) <= mostSpans {
			break
		}
		all[nearest][1] = max(all[nearest][1], all[nearest+1][1])
		all = slices.Delete(all, nearest+1, nearest+2)
	}
	return all
}
