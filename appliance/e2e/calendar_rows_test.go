package e2e

import . "deskhand/appliance/harness"

func calendarRows() []row {
	return []row{
		{route: "GET /api/calendar", may: members},
		{route: "PUT /api/calendar", may: admins, body: Object{}},
		{route: "GET /api/calendar/days", may: members, at: "?from=2027-01-01&to=2027-01-31"},
		{route: "GET /api/calendar/holidays", may: members, at: "?year=2027"},
		{route: "POST /api/schedules/preview", may: members, body: Object{"schedule": "@bd 1 09:00"}},
	}
}

func countryRows() []row { return []row{{route: "GET /api/calendar/countries", may: members}} }
