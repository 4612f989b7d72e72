package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/calendar"
)

// zones has shifts of half an hour and of two, at midnight, backwards in summer, and none at all.
var zones = []string{
	"America/New_York", "America/Sao_Paulo", "America/Santiago", "America/Havana", "America/St_Johns", "America/Nuuk", "Europe/London", "Europe/Dublin",
	"Africa/Casablanca", "Africa/Cairo", "Asia/Beirut", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Apia", "Pacific/Kiritimati",
	"Antarctica/Troll", "Atlantic/Azores", "UTC",
}

var brazil = (&calendar.Calendar{Rules: calendar.Rules{Week: calendar.Week{Country: "BR", Workdays: []int{1, 2, 3, 4, 5}}}}).Days()

func parsed(t *testing.T, spec Spec) Schedule {
	s, err := Parse(spec)
	require.NoError(t, err)
	return s
}

func moments(s Schedule, after, until time.Time) (all []int64) {
	for at := s.Next(after, brazil); !at.IsZero() && !at.After(until); at = s.Next(at, brazil) {
		all = append(all, at.Unix())
	}
	return all
}

// nearAShift is a little before one of the zone's changes, from 2010 to 2060.
func nearAShift(random *rand.Rand, zone *time.Location) time.Time {
	start := time.Date(2010+random.IntN(50), time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, zone)
	if _, end := start.ZoneBounds(); end.After(start) {
		start = end
	}
	return start.Add(-30 * time.Hour).Truncate(time.Minute)
}

// The expected moments come from watching a wall clock minute by minute, and firing when it first reaches or passes a time.
func TestATimeOfDayFiresOnceInEveryZone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		hour, minute := []int{0, 1, 2, 3, 23, random.IntN(24)}[random.IntN(6)], 15*random.IntN(4)
		spec, business := Spec{fmt.Sprintf("%d %d * * *", minute, hour), zones[random.IntN(len(zones))]}, random.IntN(4) == 0
		if business {
			spec.Schedule = fmt.Sprintf("@bdaily %d:%02d", hour, minute)
		}
		s := parsed(t, spec)
		from := nearAShift(random, s.zone)
		until, reached := from.Add(3*day), reading(from)
		var want []int64
		for at := from; !at.After(until); at = at.Add(time.Minute) {
			for wall := reading(at); reached.Before(wall); {
				reached = reached.Add(time.Minute)
				if reached.Hour() == hour && reached.Minute() == minute && (!business || brazil.Business(reached)) {
					want = append(want, at.Unix())
				}
			}
		}
		want = slices.Compact(want) // a zone that skips a whole day passes two at once
		require.Equal(t, want, moments(s, from, until), "%v from %v", spec, from)

		// Asking from any time in between, the repeated hour included, gives the same moments.
		between := from.Add(30*time.Hour + time.Duration(random.IntN(4*3600)-2*3600)*time.Second)
		later := slices.DeleteFunc(want, func(at int64) bool { return at <= between.Unix() })
		require.Equal(t, fmt.Sprint(later), fmt.Sprint(moments(s, between, until)), "%v from %v", spec, between)
	}
}

func TestAnIntervalNeitherPausesNorBunchesInAnyZone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		step := []int{5, 15}[random.IntN(2)]
		spec := Spec{fmt.Sprintf("*/%d * * * *", step), zones[random.IntN(len(zones))]}
		s := parsed(t, spec)
		from := nearAShift(random, s.zone)
		all := moments(s, from, from.Add(2*day))
		require.Len(t, all, 2*24*60/step, "%v from %v", spec, from)
		for i := 1; i < len(all); i++ {
			require.Equal(t, int64(60*step), all[i]-all[i-1], "%v from %v", spec, from)
		}
	}
}

func TestAMonthlyScheduleFiresOnceInEveryMonth(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		hour := random.IntN(23)
		spec := Spec{[]string{
			fmt.Sprintf("0 %d L * *", hour), fmt.Sprintf("0 %d * * %d#%d", hour, random.IntN(7), 1+random.IntN(4)), fmt.Sprintf("0 %d * * %d#L", hour, random.IntN(7)),
			fmt.Sprintf("@bd %d %d:00", 1+random.IntN(31), hour), fmt.Sprintf("@bd -%d %d:00", 1+random.IntN(31), hour),
		}[random.IntN(5)], zones[random.IntN(len(zones))]}
		s := parsed(t, spec)
		year := 2027 + random.IntN(60)
		for i, at := range s.Upcoming(time.Date(year-1, 12, 31, 23, 59, 0, 0, s.zone), brazil, 24) {
			require.Equal(t, 12*year+i, 12*at.Year()+int(at.Month())-1, "%v at %v", spec, at)
		}
	}
}
