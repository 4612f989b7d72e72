package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func businessDays(s *Site, from, to string) string {
	days := strings.Join(Strings(s.Get("/api/calendar/days?from="+from+"&to="+to).Get("days")), " ")
	return strings.ReplaceAll(days, from[:8], "")
}

func TestThePreviewOfASchedule(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(put, "/api/calendar", Object{"country": "BR", "timezone": "America/Sao_Paulo"})
	preview := func(schedule, timezone, from string) Response {
		return s.Do(post, "/api/schedules/preview", Object{"schedule": schedule, "timezone": timezone, "from": from + "T00:00:00Z"})
	}
	for _, c := range [][4]string{
		{"30 2 * * *", "America/New_York", "2027-03-13", "03-13T02:30:00-05:00 03-14T03:00:00-04:00 03-15T02:30:00-04:00"},
		{"30 1 * * *", "America/New_York", "2027-11-07", "11-07T01:30:00-04:00 11-08T01:30:00-05:00"},
		{"@bd 1 09:00", "", "2027-01-01", "01-04T09:00:00-03:00 02-01T09:00:00-03:00 03-01T09:00:00-03:00 04-01T09:00:00-03:00 05-03T09:00:00-03:00"},
		{"@bd -1 17:00", "UTC", "2027-01-01", "01-29T17:00:00Z 02-26T17:00:00Z"},
		{" @BDaily  8:30 ", "UTC", "2027-02-05", "02-05T08:30:00Z 02-10T08:30:00Z"},
		{"0 9 L * *", "UTC", "2027-02-01", "02-28T09:00:00Z 03-31T09:00:00Z"},
		{"0 9 * * FRI#L", "UTC", "2027-01-01", "01-29T09:00:00Z 02-26T09:00:00Z"},
		{"0 9 * * 2#2", "UTC", "2027-01-01", "01-12T09:00:00Z 02-09T09:00:00Z"},
		{"0 9 13 * 7", "UTC", "2027-01-09", "01-10T09:00:00Z 01-13T09:00:00Z"},
		{"0 9 29 2 *", "UTC", "2027-01-01", "2028-02-29T09:00:00Z 2032-02-29T09:00:00Z"},
		{"0,58 0,23 * * 1", "UTC", "2027-01-01", "01-04T00:00:00Z 01-04T00:58:00Z"},
		{"@daily", "UTC", "2027-01-01", "01-02T00:00:00Z"},
	} {
		moments := Strings(preview(c[0], c[1], c[2]).Get("moments"))
		got := strings.ReplaceAll(strings.Join(moments, " "), "2027-", "")
		assert.True(t, len(moments) == 5 && strings.HasPrefix(got, c[3]), "%s gave %s", c[0], got)
	}
	assert.Equal(t, `["2027-03-01T09:00:00-03:00"]`, preview("@once 2027-03-01 09:00", "", "2027-01-01").Get("moments").Raw)
	for schedule, cause := range map[string]string{
		"": "required", "* * * * *": "at least 5 minutes", "*/7 * * * *": "4 min apart", "0,58 0,23 * * *": "2 min apart", "0 9 30 2 *": "no moment",
		"@once 2020-01-01 09:00": "no moment", "0 9 * *": "five fields", "0 0 9 * * *": "five fields", "61 9 * * *": "not valid cron", "@every 1h": "five fields",
		"TZ=UTC 0 9 * *": "five fields", "@bd 0 09:00": "@bd 1 09:00", "@bd 1 25:00": "@bd 1 09:00", "@bdaily": "@bdaily 08:30", "@once tomorrow": "@once 2027",
	} {
		answer := preview(schedule, "UTC", "2027-01-01")
		assert.Equal(t, 400, answer.Status, schedule)
		assert.Contains(t, answer.Get("data.schedule.message").Str, cause, schedule)
	}
	assert.Contains(t, preview("0 9 * * *", "Mars/Olympus", "2027-01-01").Get("data.timezone.message").Str, "not a time zone")
}

func TestTheCalendarsBusinessDays(t *testing.T) {
	t.Parallel()
	s := Start(t)
	assert.Equal(t, "05 08 09 10", businessDays(s, "2027-02-05", "2027-02-10"))
	s.Must(put, "/api/calendar", Object{"country": "br"})
	assert.Equal(t, "05 10", businessDays(s, "2027-02-05", "2027-02-10"), "Carnival")
	assert.Equal(t, "25 29", businessDays(s, "2027-03-25", "2027-03-29"), "Good Friday")
	assert.Equal(t, "26 28", businessDays(s, "2027-05-26", "2027-05-28"), "Corpus Christi")
	assert.Equal(t, []string{"20", ""}, []string{businessDays(s, "2023-11-20", "2023-11-20"), businessDays(s, "2024-11-20", "2024-11-20")})

	s.Must(put, "/api/calendar", Object{
		"workdays": []int{1, 2, 3, 4, 5, 6}, "worked": []string{"carnaval", "2028-02-10"},
		"holidays": []Object{{"date": "02-10", "name": "Town day"}, {"date": "2027-02-05"}, {"date": "02-29"}},
	})
	s.Restart()
	assert.Equal(t, "06 08 09", businessDays(s, "2027-02-05", "2027-02-10"))
	assert.Equal(t, "10", businessDays(s, "2028-02-10", "2028-02-10"))
	assert.Equal(t, "28", businessDays(s, "2028-02-28", "2028-02-29"))
	assert.Equal(t, `["Carnaval","national",true]`, s.Get("/api/calendar/holidays?year=2027").Get(`items.#(date=="2027-02-09").[name,origin,worked]`).Raw)
	assert.Contains(t, policyAudit(s, "calendar.changed")[0], "fields=holidays,own,workdays,worked")
	s.Must(put, "/api/calendar", Object{"country": "US"})
	assert.Equal(t, "30", businessDays(s, "2027-12-30", "2027-12-31"), "New Year's Day 2028 is observed in 2027")

	for field, change := range map[string]Object{
		"country": {"country": "XX"}, "timezone": {"timezone": "Local"}, "workdays": {"workdays": []int{8}}, "closes": {"closes": "08:00"}, "opens": {"opens": "9h"},
		"holidays[0].date": {"holidays": []Object{{"date": "25/01"}}}, "worked[0]": {"worked": []string{"Natal"}},
	} {
		assert.True(t, strings.HasPrefix(s.Do(put, "/api/calendar", change).Get("message").Str, field+":"), field)
	}
	for _, query := range []string{"", "from=2027-02-30&to=2027-03-01", "from=2027-02-02&to=2027-02-01", "from=0001-01-01&to=9999-01-01"} {
		refused(t, 400, s.Do("GET", "/api/calendar/days?"+query, nil))
	}
}

func TestAHubSetsTheCalendarAndASiteAddsItsOwnHolidays(t *testing.T) {
	hub, s := linked(t)
	s.Must(put, "/api/calendar", Object{"country": "PT", "opens": "08:00", "holidays": []Object{{"date": "02-11", "name": "Ours"}}})
	refused(t, 400, hub.Do(put, hubPolicies+"days", Object{"content": Object{"calendar": Object{"country": "XX"}}}))
	publishPolicy(hub, "days", Object{"calendar": Object{"country": "BR", "holidays": []Object{{"date": "2027-02-12", "name": "Theirs"}}}})
	assert.Equal(t, `["current",["08:00","Ours"]]`, followPolicy(hub, s).Get("[rollout.state,drift.#.after]").Raw, "the hub sees what the site added")
	assert.Equal(t, "10 15", businessDays(s, "2027-02-08", "2027-02-15"))

	refused(t, 403, s.Do(put, "/api/calendar", Object{"country": "PT"}))
	s.Must(put, "/api/calendar", Object{"closes": "17:00", "worked": []string{"2027-02-12"}, "hub": Object{}, "holidays": []Object{{"date": "02-15"}}})
	assert.Equal(t, "10 11", businessDays(s, "2027-02-08", "2027-02-15"), "the hub's holiday stands")

	hub.Must(del, hubPolicies+"days", nil)
	followPolicy(hub, s)
	assert.Equal(t, `["PT","08:00","17:00"]`, s.Get("/api/calendar").Get("[country,opens,closes]").Raw)
	assert.Equal(t, "08 09 10 11 12", businessDays(s, "2027-02-08", "2027-02-15"))
}
