package promise

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// mention is a day that a sentence names. A bare one is only digits, and could as well be a fraction.
type mention struct {
	start, end int
	day        time.Time
	bare       bool
}

const (
	monthNames = `(jan(?:uary|eiro)?|feb(?:ruary)?|fev(?:ereiro)?|mar(?:ch|co)?|apr(?:il)?|abr(?:il)?|may|maio?|jun(?:e|ho)?|jul(?:y|ho)?|` +
		`aug(?:ust)?|ago(?:sto)?|sep(?:t|tember)?|set(?:embro)?|oct(?:ober)?|out(?:ubro)?|nov(?:ember|embro)?|dec(?:ember)?|dez(?:embro)?)`
	ordinal = `(\d\d?)(?:st|nd|rd|th|o|º)?`
	// recent is how many months back a date with no year is taken to have passed, and not to be next year's.
	recent = 4
)

var (
	months   = []string{"jan", "feb fev", "mar", "apr abr", "may mai", "jun", "jul", "aug ago", "sep set", "oct out", "nov", "dec dez"}
	weekdays = []string{"sun dom", "mon seg", "tue ter", "wed qua", "thu qui", "fri sex", "sat sab"}
	counts   = []string{"", "a one um uma", "two dois duas", "three tres", "four quatro", "five cinco", "", "seven sete", "", "", "ten dez"}
)

// form is one way of naming a day. Its day is zero where the words turn out to name none.
type form struct {
	pattern *regexp.Regexp
	day     func(r Reader, parts []string) time.Time
	bare    bool
}

// forms has the more exact first, since a later one cannot take the same words.
var forms = []form{
	{regexp.MustCompile(`\b(\d{4})-(\d\d)-(\d\d)\b`), func(r Reader, p []string) time.Time { return r.date(p[1], number(p[2]), p[3]) }, false},
	{regexp.MustCompile(`\b(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)\b`), Reader.digits, true},
	{regexp.MustCompile(`\b(\d\d?)/(\d\d?)\b()`), Reader.digits, true},
	{regexp.MustCompile(`\b` + ordinal + `(?: of | de |[ /])` + monthNames + `\b(?:(?:,| de)? (\d{4})\b)?`), func(r Reader, p []string) time.Time {
		return r.date(p[3], place(months, p[2][:3])+1, p[1])
	}, false},
	{regexp.MustCompile(`\b` + monthNames + ` ` + ordinal + `\b(?:,? (\d{4})\b)?`), func(r Reader, p []string) time.Time {
		return r.date(p[3], place(months, p[1][:3])+1, p[2])
	}, false},
	{regexp.MustCompile(`\bdia (\d\d?)\b|\bthe (\d\d?)(?:st|nd|rd|th)(?:\s*[.,;!]|$| (?:at|and|of (next) month|of this month)\b)`), Reader.ofMonth, false},
	{regexp.MustCompile(`\b(?:in|within|em(?: ate)?|dentro de|daqui a) (\w+) (business |working )?(days?|dias?|weeks?|semanas?)( uteis| util)?\b`), Reader.after, false},
	{regexp.MustCompile(`\b(next |proxim[ao] )?((?:sun|mon|tues|wednes|thurs|fri|satur)day|domingo|segunda|terca|quarta|quinta|sexta|sabado)\b(?:[- ]feira)?` +
		`(?: (?:of |da )?(next week|proxima semana|semana que vem)| (via|parcela|vez|etapa|quinzena|semana|parte|nota))?`), Reader.weekday, false},
	{regexp.MustCompile(`\b(?:end of (?:the |this )?month|month[- ]end|(?:fim|final) d(?:o|este|esse) mes)\b`), func(r Reader, _ []string) time.Time {
		return r.Today.AddDate(0, 0, 1-r.Today.Day()).AddDate(0, 1, -1)
	}, false},
	{regexp.MustCompile(`\b(?:(?:end of )?next week|proxima semana|semana que vem)\b`), func(r Reader, _ []string) time.Time { return r.inWeek(1, time.Friday) }, false},
	{regexp.MustCompile(`\b(?:end of (?:the |this )?week|this week|(?:fim|final) d(?:a|esta) semana|n?es[ts]a semana)\b`), func(r Reader, _ []string) time.Time {
		return r.inWeek(0, time.Friday)
	}, false},
	{regexp.MustCompile(`\b(?:(day after tomorrow|depois de amanha)|(tomorrow|amanha)|today|tonight|hoje)\b`), func(r Reader, p []string) time.Time {
		return r.Today.AddDate(0, 0, 2*min(len(p[1]), 1)+min(len(p[2]), 1))
	}, false},
}

// dates lists the days that a sentence in plain small letters names. Of "Friday, 20/10" it takes the date.
func (r Reader) dates(sentence string) (found []mention) {
	const gap = len(", dia ")
	for _, f := range forms {
		for _, at := range f.pattern.FindAllStringSubmatchIndex(sentence, -1) {
			parts := make([]string, len(at)/2)
			for i := range parts {
				parts[i] = sentence[max(at[2*i], 0):max(at[2*i+1], 0)]
			}
			next := mention{at[0], at[1], f.day(r, parts), f.bare}
			i := slices.IndexFunc(found, func(m mention) bool {
				return next.start < m.end && (next.end > m.start || m.start-next.end <= gap && strings.Trim(sentence[next.end:m.start], ", (diathe") == "")
			})
			if i < 0 {
				found = append(found, next)
			} else if next.start < found[i].start {
				found[i].start, found[i].bare = next.start, false
			}
		}
	}
	slices.SortFunc(found, func(a, b mention) int { return a.start - b.start })
	return found
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // zero for none
	return n
}

func place(names []string, name string) int {
	return slices.IndexFunc(names, func(all string) bool { return slices.Contains(strings.Fields(all), name) })
}

// date is zero for a day that no calendar has.
func (r Reader) date(year string, month int, day string) time.Time {
	date := time.Date(cmp.Or(number(year), r.Today.Year()), time.Month(month), number(day), 0, 0, 0, 0, time.UTC)
	switch {
	case len(year) == 2:
		date = date.AddDate(2000, 0, 0)
	case year != "":
	case date.Before(r.Today.AddDate(0, -recent, 0)):
		date = date.AddDate(1, 0, 0)
	case !date.Before(r.Today.AddDate(1, -recent, 0)):
		date = date.AddDate(-1, 0, 0)
	}
	if date.Day() != number(day) || int(date.Month()) != month {
		return time.Time{}
	}
	return date
}

func (r Reader) digits(p []string) time.Time {
	dayFirst, monthFirst := r.date(p[3], number(p[2]), p[1]), r.date(p[3], number(p[1]), p[2])
	nearer := !monthFirst.Before(r.Today) && (monthFirst.Before(dayFirst) || dayFirst.Before(r.Today))
	if dayFirst.IsZero() || !monthFirst.IsZero() && (r.Order == MonthFirst || r.Order == Either && nearer) {
		return monthFirst
	}
	return dayFirst
}

func (r Reader) ofMonth(p []string) time.Time {
	day, month := p[1]+p[2], r.Today.AddDate(0, 0, 1-r.Today.Day())
	if number(day) < r.Today.Day() || p[3] != "" {
		month = month.AddDate(0, 1, 0)
	}
	return r.date(strconv.Itoa(month.Year()), int(month.Month()), day)
}

func (r Reader) after(p []string) time.Time {
	const year = 366
	n, day := cmp.Or(number(p[1]), place(counts, p[1])), r.Today
	switch {
	case n < 1 || n > year:
		return time.Time{}
	case p[3][0] != 'd':
		return day.AddDate(0, 0, 7*n)
	}
	for tries := 0; n > 0 && tries <= year; tries++ {
		if day = day.AddDate(0, 0, 1); p[2]+p[4] == "" || r.Business(day) {
			n--
		}
	}
	return day
}

func (r Reader) weekday(p []string) time.Time {
	wanted := time.Weekday(place(weekdays, p[2][:3]))
	ahead := int(wanted-r.Today.Weekday()+7) % 7
	switch {
	case p[4] != "": // an ordinal number, as in segunda via
		return time.Time{}
	case p[3] != "":
		return r.inWeek(1, wanted)
	case p[1] != "" && ahead == 0:
		ahead = 7
	}
	return r.Today.AddDate(0, 0, ahead)
}

// inWeek counts weeks that start on Monday.
func (r Reader) inWeek(weeksAhead int, day time.Weekday) time.Time {
	return r.Today.AddDate(0, 0, 7*weeksAhead+int(day+6)%7-int(r.Today.Weekday()+6)%7)
}
