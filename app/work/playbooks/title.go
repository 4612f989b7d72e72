package playbooks

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
)

// placeholder takes double braces too, which is how a standing task spells its variables.
var placeholder = regexp.MustCompile(`\{+([^{}]*)\}+`)

// partOf gives what a placeholder stands for, or nothing.
func partOf(anchor time.Time, found string) string {
	before := anchor.AddDate(0, 0, -anchor.Day())
	switch config.Fold(strings.Trim(found, "{} ")) {
	case "date", "data":
		return anchor.Format(time.DateOnly)
	case "day", "dia":
		return anchor.Format("02")
	case "month", "mes":
		return anchor.Format("01")
	case "year", "ano":
		return anchor.Format("2006")
	case "previous_month", "mes_anterior":
		return before.Format("01")
	case "previous_month_year", "ano_mes_anterior":
		return before.Format("2006")
	}
	return ""
}

func checkRunTitle(title string) error {
	for _, found := range placeholder.FindAllString(title, -1) {
		if partOf(time.Time{}, found) == "" {
			return fault.Invalid("run_title", "%s stands for nothing; use {date}, {day}, {month}, {year}, {previous_month} or {previous_month_year}", found)
		}
	}
	return nil
}

// fillTitle leaves other braces as they were typed.
func fillTitle(title string, anchor time.Time) string {
	return placeholder.ReplaceAllStringFunc(title, func(found string) string { return cmp.Or(partOf(anchor, found), found) })
}
