package api

import (
	"context"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/schedule"
)

const (
	previewed   = 5
	longestSpan = 200 // years
)

// Calendar serves the business calendar, and the preview of a schedule.
type Calendar struct {
	Calendar *calendar.Settings
	Ticker   *schedule.Ticker
}

// Moments is when a schedule fires next.
type Moments struct {
	Moments  []time.Time `json:"moments"`
	Timezone string      `json:"timezone"`
}

// BusinessDays is the business days of a period.
type BusinessDays struct {
	Days []string `json:"days"`
}

// Register adds the routes.
func (c Calendar) Register(a *API) {
	Single(a, "/api/calendar", "the business calendar", c.Calendar.Set)
	Handle(a, Route{Pattern: "GET /api/calendar/days", Summary: "List the business days of a period"}, c.days)
	Handle(a, Route{Pattern: "GET /api/calendar/holidays", Summary: "List the holidays of a year"}, c.holidays)
	Handle(a, Route{Pattern: "POST /api/schedules/preview", Summary: "Show the next five moments of a schedule"}, c.preview)
	Countries(a)
}

// Countries adds the one route of the calendar that a hub has too.
func Countries(a *API) {
	Handle(a, Route{Pattern: "GET /api/calendar/countries", Summary: "List the countries whose holidays are built in"},
		func(context.Context, *people.Member, *None) (*Body[Page[calendar.Country]], error) {
			return Answer(Page[calendar.Country]{Items: calendar.Choices()}, nil)
		})
}

func (c Calendar) days(_ context.Context, _ *people.Member, in *struct {
	From string `query:"from" required:"true" doc:"YYYY-MM-DD"`
	To   string `query:"to" required:"true" doc:"YYYY-MM-DD, included, and at most 200 years later"`
}) (*Body[BusinessDays], error) {
	from, err := time.Parse(time.DateOnly, in.From)
	if err != nil {
		return nil, fault.Invalid("from", "expected a date such as 2027-01-01")
	}
	to, err := time.Parse(time.DateOnly, in.To)
	if err != nil || to.Before(from) || to.After(from.AddDate(longestSpan, 0, 0)) {
		return nil, fault.Invalid("to", "expected a date such as 2027-12-31, from the first day to %d years later", longestSpan)
	}
	var answer BusinessDays
	for _, day := range c.Calendar.Days().Between(from, to) {
		answer.Days = append(answer.Days, day.Format(time.DateOnly))
	}
	return Answer(answer, nil)
}

func (c Calendar) holidays(_ context.Context, _ *people.Member, in *struct {
	Year int `query:"year" required:"true" minimum:"1900" maximum:"9999"`
}) (*Body[Page[calendar.Occasion]], error) {
	return Answer(Page[calendar.Occasion]{Items: c.Calendar.Days().Holidays(in.Year)}, nil)
}

// Preview asks when a schedule would fire.
type Preview struct {
	schedule.Spec
	From    time.Time `json:"from" required:"false" doc:"The moments come after it. Left out, it is now"`
	Closest int       `json:"closest_minutes" required:"false" minimum:"0" maximum:"1440" doc:"Refuses moments that are nearer together. It is never less than 5"`
}

func (c Calendar) preview(_ context.Context, _ *people.Member, in *Body[Preview]) (*Body[Moments], error) {
	if in.Body.From.Year() > 9000 {
		return nil, fault.Invalid("from", "is too far ahead")
	}
	s, err := c.Ticker.Check(&in.Body.Spec, max(schedule.Closest, time.Duration(in.Body.Closest)*time.Minute))
	if err != nil {
		return nil, err
	}
	moments, err := c.Ticker.Upcoming(s, in.Body.From, previewed)
	return Answer(Moments{moments, in.Body.Timezone}, err)
}
