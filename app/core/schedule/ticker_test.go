package schedule

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/calendar"
	"deskhand/app/core/store"
)

func utc(text string) time.Time {
	at, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		panic(err)
	}
	return at
}

func (r *rig) visit(times ...string) {
	for _, at := range times {
		r.goTo(utc(at))
	}
}

// fired lists one schedule's due moments in UTC, each with how many were missed before it.
func (r *rig) fired(key string) (all []string) {
	for _, tick := range r.ticks()[key] {
		all = append(all, fmt.Sprintf("%s +%d", time.Unix(tick[len(tick)-1], 0).UTC().Format("2006-01-02 15:04"), len(tick)-1))
	}
	return all
}

func TestNewYorksSkippedAndRepeatedTimesFireOnce(t *testing.T) {
	r := newRig(t)
	r.set(Spec{"30 2 14 3 *", "America/New_York"}, Spec{"30 1 7 11 *", "America/New_York"})
	r.visit("2027-03-14 06:59")
	assert.Empty(t, r.fired("0"))
	r.visit("2027-03-14 07:00", "2027-03-14 07:30", "2027-11-07 05:30", "2027-11-07 06:00", "2027-11-07 06:30", "2027-11-07 07:30")
	assert.Equal(t, []string{"2027-03-14 07:00 +0"}, r.fired("0"), "03:00 there")
	assert.Equal(t, []string{"2027-11-07 05:30 +0"}, r.fired("1"), "the first 01:30 there")
}

func TestDowntimeGivesOneCatchUpAndAWrongClockRepeatsNothing(t *testing.T) {
	r := newRig(t)
	r.set(Spec{"0 9 * * *", "UTC"}, Spec{"*/5 * * * *", "UTC"})
	r.visit("2027-01-01 08:59", "2027-01-01 09:01", "2027-01-04 09:01")
	assert.Equal(t, []string{"2027-01-01 09:00 +0", "2027-01-04 09:00 +2"}, r.fired("0"))
	assert.Equal(t, "2027-01-04 09:00 +863", r.fired("1")[2])
	require.NoError(t, r.db.Write(func(tx *store.Tx) error { return r.Clear(tx, "test", "1") }))

	r.visit("2027-01-04 08:00", "2027-01-04 09:00") // a small step back
	r.visit("2027-01-20 10:00", "2027-01-04 10:00") // a wrong date, and its correction
	r.visit("2027-01-05 09:00", "2027-01-19 09:00", "2027-01-20 09:00", "2027-01-21 09:00")
	assert.Equal(t, []string{"2027-01-20 09:00 +15", "2027-01-05 09:00 +0", "2027-01-19 09:00 +13", "2027-01-21 09:00 +0"}, r.fired("0")[2:])
	assert.Len(t, r.fired("1"), 3)
}

func TestTheCalendarMovesBusinessDaySchedules(t *testing.T) {
	r := newRig(t)
	r.set(Spec{"@bd 1 09:00", "UTC"}, Spec{"@bd 4 09:00", "UTC"}, Spec{"@bdaily 09:00", "UTC"})
	holidays := func(dates ...string) {
		r.changeCalendar(func(c *calendar.Calendar) {
			c.Holidays = nil
			for _, date := range dates {
				c.Holidays = append(c.Holidays, calendar.Holiday{Date: date})
			}
		})
	}
	holidays("2027-01-04", "2027-01-06", "2027-01-07")
	r.visit("2027-01-04 09:00", "2027-01-05 09:00")
	holidays("2027-01-04", "2027-01-05", "2027-01-06", "2027-01-07") // January's first business day is now the 8th
	r.visit("2027-01-07 12:00")
	holidays() // and its fourth was this morning
	r.visit("2027-01-07 12:01", "2027-01-08 09:00")
	assert.Equal(t, []string{"2027-01-05 09:00 +0"}, r.fired("0"), "once a month")
	assert.Equal(t, []string{"2027-01-07 09:00 +0"}, r.fired("1"), "and no month drops out")
	assert.Equal(t, []string{"2027-01-05 09:00 +0", "2027-01-08 09:00 +0"}, r.fired("2"))
}
