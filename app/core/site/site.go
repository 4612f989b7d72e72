// Package site holds the settings that apply to the whole site.
package site

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // an air-gapped box may have no zone files

	"golang.org/x/text/currency"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
)

// Locale is how the site writes times, dates and money.
type Locale struct {
	Language     string `json:"language" required:"false" enum:"en,pt-BR"`
	Timezone     string `json:"timezone" required:"false" maxLength:"64" doc:"IANA name, such as America/Sao_Paulo"`
	Currency     string `json:"currency" required:"false" maxLength:"3" doc:"ISO 4217 code"`
	DateFormat   string `json:"date_format" required:"false" enum:"YYYY-MM-DD,DD/MM/YYYY,MM/DD/YYYY,DD.MM.YYYY"`
	NumberFormat string `json:"number_format" required:"false" maxLength:"8" doc:"1,234.56 or 1.234,56 or 1 234,56"`
}

// Site is the site's settings.
type Site struct {
	config.Meta
	Locale
	Approvers     []string `json:"approvers" doc:"Ids of the members who decide when nobody closer can. Empty means the admins"`
	RemindHours   int      `json:"remind_hours" minimum:"1" maximum:"8760" doc:"When an open decision's approvers are reminded"`
	EscalateHours int      `json:"escalate_hours" minimum:"1" maximum:"8760" doc:"When an open decision also goes to managers and the site's approvers"`
	ExpireHours   int      `json:"expire_hours" minimum:"1" maximum:"8760" doc:"When an open decision counts as no"`
	Stopped       bool     `json:"stopped" doc:"Stop-all: while it is on, no employee does anything"`
}

// Settings holds the one [Site].
type Settings = config.Set[Site]

// Load binds the settings.
func Load(base config.Base) (*Settings, error) {
	return config.Bind(base, config.Kind[Site]{
		Collection: "site", Noun: "site", Defaults: defaults, Check: check,
		Export:  config.Exporting[Site]("language", "timezone", "currency", "date_format", "number_format", "remind_hours", "escalate_hours", "expire_hours", "stopped"),
		Summary: func(s *Site) string { return fmt.Sprintf("stopped=%t", s.Stopped) },
	})
}

// Location is the site's time zone.
func (l Locale) Location() *time.Location {
	location, _ := Zone(l.Timezone) // checked when it was saved
	return cmp.Or(location, time.UTC)
}

// Zone finds a time zone by its IANA name. Its fault names the field timezone.
func Zone(name string) (*time.Location, error) {
	if known, ok := locations.Load(name); ok {
		return known.(*time.Location), nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fault.Invalid("timezone", "is not a time zone; use a name such as Europe/London")
	}
	locations.Store(name, location)
	return location, nil
}

// locations spares each model call the parsing of a zone file.
var locations sync.Map

func defaults(s *Site) {
	s.Language = cmp.Or(s.Language, "en")
	s.Timezone = cmp.Or(strings.TrimSpace(s.Timezone), "UTC")
	s.Currency = cmp.Or(strings.ToUpper(s.Currency), "USD")
	s.DateFormat = cmp.Or(s.DateFormat, "YYYY-MM-DD")
	s.NumberFormat = cmp.Or(s.NumberFormat, "1,234.56")
	s.RemindHours = cmp.Or(s.RemindHours, 24)
	s.EscalateHours = cmp.Or(s.EscalateHours, 3*24)
	s.ExpireHours = cmp.Or(s.ExpireHours, 7*24)
}

func check(c config.Change[Site]) error {
	if _, err := Zone(c.New.Timezone); err != nil {
		return err
	}
	if _, err := currency.ParseISO(c.New.Currency); err != nil {
		return fault.Invalid("currency", "is not a currency; use a code such as EUR")
	}
	switch c.New.NumberFormat {
	case "1,234.56", "1.234,56", "1 234,56":
		return nil
	}
	return fault.Invalid("number_format", `expected "1,234.56", "1.234,56" or "1 234,56"`)
}
