package table

import (
	"time"
)

// Readings are the two ways to read a number or a date: with a decimal point or the day first,
// and with a decimal comma or the month first. One that is impossible is empty.
type Readings [2]string

// ReadNumber spells a written number as a [Result] does, with the places that it was written with.
func ReadNumber(written string) (r Readings) {
	n := readNumber(written)
	if usual := n.ways & units[n.unit]; usual != 0 {
		n.ways = usual
	}
	for i := range r {
		if way := first << i; n.ways&way != 0 {
			exact := n.exact(way)
			r[i] = exact.StringFixed(-exact.Exponent())
		}
	}
	return r
}

// ReadDate spells a written date as a [Result] does.
func ReadDate(written string) (r Readings) {
	d := readDate(written)
	if d.dotted && d.ways == either {
		d.ways = first
	}
	for i := range r {
		if d.ways&(first<<i) != 0 {
			r[i] = time.Unix(int64(d.days[i])*int64(day.Seconds()), 0).UTC().Format(time.DateOnly)
		}
	}
	return r
}
