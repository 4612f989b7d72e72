package calendar

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWorkingTimeSkipsNightsWeekendsAndHolidays(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	days := (&Calendar{Rules: Rules{Week: usual(), Holidays: []Holiday{{Date: "2027-03-17"}}}}).Days()
	for _, c := range []struct {
		from  string
		hours float64
		want  string
	}{
		{"2027-03-09 10:00", 0.5, "2027-03-09 10:30"},
		{"2027-03-09 06:00", 9, "2027-03-09 18:00"},
		{"2027-03-09 17:00", 2, "2027-03-10 10:00"},
		{"2027-03-09 23:00", 1, "2027-03-10 10:00"},
		{"2027-03-12 16:00", 4, "2027-03-15 11:00"}, // over the weekend on which the clocks change
		{"2027-03-13 12:00", 1, "2027-03-15 10:00"},
		{"2027-03-16 12:00", 9, "2027-03-18 12:00"},
	} {
		from, err := time.ParseInLocation("2006-01-02 15:04", c.from, zone)
		require.NoError(t, err)
		assert.Equal(t, c.want, days.afterWorking(from, time.Duration(c.hours*float64(time.Hour))).Format("2006-01-02 15:04"), c.from)
	}
}
