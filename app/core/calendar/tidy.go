package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rickar/cal/v2"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/site"
)

const (
	yearly    = "01-02"
	timeOfDay = "15:04"
)

func isDate(text string) bool {
	_, once := time.Parse(time.DateOnly, text)
	_, everyYear := time.Parse(yearly, text)
	return once == nil || everyYear == nil
}

func (w *Week) tidy() error {
	w.Country, w.Timezone = strings.ToUpper(strings.TrimSpace(w.Country)), strings.TrimSpace(w.Timezone)
	if w.Country != "" && national[w.Country] == nil {
		return fault.Invalid("country", "has no holidays built in; leave it empty and add them, or use one of %s", strings.Join(Countries(), ", "))
	}
	if _, err := site.Zone(w.Timezone); err != nil {
		return err
	}
	for i, day := range w.Workdays {
		if day < 0 || day > 7 {
			return fault.Invalid("workdays", "expected 0 for Sunday to 6 for Saturday")
		}
		w.Workdays[i] = day % 7 // as in cron, 7 is Sunday too
	}
	w.Workdays = slices.Compact(slices.Sorted(slices.Values(w.Workdays)))
	if w.Opens+w.Closes == "" {
		return nil
	}
	opens, err := time.Parse(timeOfDay, w.Opens)
	if err != nil {
		return fault.Invalid("opens", "expected a time such as 09:00")
	}
	closes, err := time.Parse(timeOfDay, w.Closes)
	if err != nil || !closes.After(opens) {
		return fault.Invalid("closes", "expected a time such as 18:00, later than the opening")
	}
	w.Opens, w.Closes = opens.Format(timeOfDay), closes.Format(timeOfDay)
	return nil
}

// tidy lets the worked holidays in kept pass, which a change of country would otherwise have to clear first.
func (r *Rules) tidy(kept []string) error {
	if err := r.Week.tidy(); err != nil {
		return err
	}
	for i, holiday := range r.Holidays {
		r.Holidays[i] = Holiday{strings.TrimSpace(holiday.Date), strings.TrimSpace(holiday.Name)}
		if !isDate(r.Holidays[i].Date) {
			return fault.Invalid(fmt.Sprintf("holidays[%d].date", i), "expected a date such as 2027-01-25, or 01-25 for every year")
		}
	}
	for i, worked := range r.Worked {
		worked = strings.TrimSpace(worked)
		field := fmt.Sprintf("worked[%d]", i)
		named := slices.IndexFunc(national[r.Country], func(h *cal.Holiday) bool { return config.Fold(h.Name) == config.Fold(worked) })
		switch {
		case named >= 0:
			worked = national[r.Country][named].Name
		case !isDate(worked) && !slices.Contains(kept, worked):
			return fault.Invalid(field, "expected the name of one of the country's holidays, a date such as 2027-11-15, or 11-15 for every year")
		case slices.ContainsFunc(r.Holidays, func(h Holiday) bool { return h.Date == worked }):
			return fault.Invalid(field, "%s is also listed as a holiday", worked)
		}
		r.Worked[i] = worked
	}
	r.sort()
	return nil
}

// sort keeps the first name of a date that is listed twice.
func (r *Rules) sort() {
	slices.SortStableFunc(r.Holidays, func(a, b Holiday) int { return cmp.Compare(a.Date, b.Date) })
	r.Holidays = slices.CompactFunc(r.Holidays, func(a, b Holiday) bool { return a.Date == b.Date })
	r.Worked = slices.Compact(slices.Sorted(slices.Values(r.Worked)))
}
