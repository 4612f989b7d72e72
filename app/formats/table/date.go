package table

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// date is a cell that reads as a date, perhaps with a time.
type date struct {
	ways ways
	// days counts from 1970, for each reading.
	days  [2]int32
	clock time.Duration
	// zone is the offset from UTC as it was written, and offset its length.
	zone   string
	offset time.Duration
	// telling is set when the day and the month could have stood in either order.
	telling bool
	dotted  bool
}

var months = func() map[string]int {
	byName := map[string]int{"sept": 9}
	for i, portuguese := range strings.Fields("janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro") {
		for _, name := range []string{lower(time.Month(i + 1).String()), portuguese} {
			byName[name], byName[name[:3]] = i+1, i+1
		}
	}
	return byName
}()

var (
	dayFirstName   = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|º)?(?:[-/ ]|\. | de )(\pL+)\.?(?:[-/ ]|, | de )(\d{4}|\d\d)(.*)$`)
	monthFirstName = regexp.MustCompile(`^(\pL+)\.?[- ](\d\d?)(?:st|nd|rd|th)?(?:[- ]|, )(\d{4})(.*)$`)
)

// leading reads up to limit digits.
func leading(s string, limit int) (value, count int, rest string) {
	for ; count < min(len(s), limit) && isDigit(s[count]); count++ {
		value = value*10 + int(s[count]-'0')
	}
	return value, count, s[count:]
}

func readDate(cell string) (d date) {
	if len(cell) < 6 || len(cell) > 50 {
		return d
	}
	a, aDigits, rest := leading(cell, 4)
	if aDigits == 0 || len(rest) < 2 || !isDigit(rest[1]) {
		return readNamedDate(cell)
	}
	separator := rest[0]
	b, bDigits, rest := leading(rest[1:], 2)
	if separator != '-' && separator != '/' && separator != '.' || rest == "" || rest[0] != separator {
		return d
	}
	c, cDigits, rest := leading(rest[1:], 4)
	switch {
	case aDigits == 4 && cDigits <= 2:
		d.allow(either, a, b, c)
	case aDigits <= 2 && (cDigits == 4 || cDigits == 2 && (separator != '.' || aDigits+bDigits == 4)): // 1.2.10 is a version
		d.telling, d.dotted = true, separator == '.' && cDigits == 4
		d.allow(first, century(c), b, a)
		d.allow(second, century(c), a, b)
	}
	return d.at(rest)
}

func readNamedDate(cell string) (d date) {
	if !isDigit(cell[0]) && months[lower(cell[:3])] == 0 {
		return d
	}
	parts := dayFirstName.FindStringSubmatch(cell)
	if parts == nil {
		if parts = monthFirstName.FindStringSubmatch(cell); parts == nil {
			return d
		}
		parts[1], parts[2] = parts[2], parts[1]
	}
	day, _ := strconv.Atoi(parts[1]) // the pattern checked both
	year, _ := strconv.Atoi(parts[3])
	d.allow(either, century(year), months[lower(parts[2])], day)
	return d.at(parts[4])
}

// century reads a year of two digits as spreadsheets do.
func century(year int) int {
	switch {
	case year < 50:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}

const day = 24 * time.Hour

func (d *date) allow(w ways, year, month, dayOfMonth int) {
	t := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	if year < 1 || month < 1 || month > 12 || dayOfMonth < 1 || dayOfMonth > 28 && t.Day() != dayOfMonth {
		return
	}
	d.ways |= w
	for i := range d.days {
		if w&(first<<i) != 0 {
			d.days[i] = int32(t.Unix() / int64(day.Seconds())) //nolint:gosec // a year has four digits
		}
	}
}

// at adds what follows a date: nothing, or a time with perhaps a fraction, AM or PM, and an offset.
func (d date) at(s string) date {
	if s == "" || d.ways == 0 {
		return d
	}
	hour, _, rest := leading(strings.TrimLeft(s, "T, "), 2)
	if len(rest) < 3 || rest[0] != ':' || isDigit(s[0]) {
		return date{}
	}
	minute, _, rest := leading(rest[1:], 2)
	var seconds, fraction, places int
	if strings.HasPrefix(rest, ":") {
		if seconds, _, rest = leading(rest[1:], 2); strings.HasPrefix(rest, ".") {
			for fraction, places, rest = leading(rest[1:], 9); places < 9; places++ {
				fraction *= 10
			}
		}
	}
	switch rest = strings.TrimLeft(rest, " \u202f"); rest {
	case "":
	case "AM", "am":
		hour %= 12
	case "PM", "pm":
		hour = hour%12 + 12
	case "Z", "UTC":
		d.zone = "UTC"
	default:
		hours, digits, more := leading(rest[1:], 2)
		minutes, _, more := leading(strings.TrimPrefix(more, ":"), 2)
		if d.zone, d.offset = rest, time.Duration(hours*60+minutes)*time.Minute; rest[0] == '-' {
			d.offset = -d.offset
		}
		if digits != 2 || more != "" || rest[0] != '+' && rest[0] != '-' {
			return date{}
		}
	}
	if hour > 23 || minute > 59 || seconds > 59 {
		return date{}
	}
	d.clock = time.Duration(hour*3600+minute*60+seconds)*time.Second + time.Duration(fraction)
	return d
}

func (d date) spelled(way ways) string {
	return time.Unix(int64(d.days[way.index()])*int64(day.Seconds()), 0).UTC().Format("2 January 2006")
}
