package booking_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/app/connectors/booking"
)

func office(zone string) Hours {
	return Hours{Zone: Zone(zone), Works: OnWeekdays([]int{1, 2, 3, 4, 5}), Opens: Minutes("09:00"), Closes: Minutes("18:00:00.000")}
}

func TestSharedHoursFollowEachZonesSummerTime(t *testing.T) {
	t.Parallel()
	// New York moves its clocks on Sunday 10 March 2030, and Berlin three weeks later.
	free := Free(hours(4*24, 8*24), time.Hour, []Hours{office("America/New_York"), office("Europe/Berlin")}, []Span{hours(4*24+14, 4*24+14.1)})
	assert.Equal(t, []Span{hours(4*24+14.25, 4*24+17), hours(7*24+13, 7*24+17)}, inUTC(free))
}

func TestFreeTimeIsExactlyWhatAClockWouldFind(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	zones := []Hours{office("America/Sao_Paulo"), office("Asia/Kathmandu"), office("Pacific/Kiritimati"), office("America/New_York"), office("Pacific/Pago_Pago")}
	for range 200 {
		var all []Hours
		for range 1 + random.IntN(2) {
			h := zones[random.IntN(len(zones))]
			h.Opens, h.Closes = (4+random.IntN(16))*60, (4+random.IntN(16))*60
			all = append(all, h)
		}
		var busy []Span
		for range random.IntN(20) {
			from := float64(random.IntN(4*24*10)) / 4
			busy = append(busy, hours(from, from+float64(1+random.IntN(20))/4))
		}
		free := Free(hours(24, 9*24), 15*time.Minute, all, busy)
		for at := 0.0; at < 10*24; at += 0.25 {
			quarter := hours(at, at+0.25)
			off := func(h Hours) bool {
				local := quarter.Start.In(h.Zone)
				minute := local.Hour()*60 + local.Minute()
				if h.Opens < h.Closes {
					return !h.Works(local) || minute < h.Opens || minute >= h.Closes
				}
				return (!h.Works(local) || minute < h.Opens) && (!h.Works(local.AddDate(0, 0, -1)) || minute >= h.Closes)
			}
			want := at >= 24 && at < 9*24 && !slices.ContainsFunc(all, off) && !slices.ContainsFunc(busy, quarter.Overlaps)
			if want != slices.ContainsFunc(free, quarter.Overlaps) {
				require.FailNow(t, "wrong", "%v should be free: %t; hours %v", quarter.Start, want, all)
			}
		}
	}
}
