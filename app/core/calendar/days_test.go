package calendar

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAfterCountsOnlyBusinessDays(t *testing.T) {
	days := (&Calendar{Rules: Rules{Week: Week{Country: "BR", Workdays: usual().Workdays}}}).Days()
	// Carnival is on Monday 8 and Tuesday 9 February 2027.
	for _, c := range []struct{ from, n, want int }{{5, 0, 5}, {5, 1, 10}, {4, 3, 11}, {6, 0, 10}, {6, 1, 10}, {6, 2, 11}} {
		assert.Equal(t, c.want, days.After(time.Date(2027, 2, c.from, 0, 0, 0, 0, time.UTC), c.n).Day(), "%v", c)
	}
}
