package bench

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// BenchmarkTimersAtRest measures the real binary, while 10,000 watchers each wait on a schedule.
func BenchmarkTimersAtRest(b *testing.B) {
	const members, each, rest = 20, 500, time.Minute
	s := Start(b)
	for i := range members {
		member := s.Add(fmt.Sprint("member", i), "member")
		for n := range each {
			member.Must(http.MethodPost, "/api/watchers", Object{
				"name": "Open tasks", "source": Object{"kind": "number", "number": "open_tasks"},
				"schedule": fmt.Sprintf("%d 9 %d %d *", n%60, 1+n%28, s.Now().AddDate(0, 6, 0).Month()),
			})
		}
	}
	timers, err := store.Value[int](s.Inner.DB, `SELECT count(*) FROM timers`)
	require.NoError(b, err)
	require.GreaterOrEqual(b, timers, members*each)
	s.Stop()

	process := Spawn(b, string(s.Home), s.Model.URL, "scripted")
	used := func() float64 {
		proc, err := procfs.NewProc(process.Process.Pid)
		require.NoError(b, err)
		stat, err := proc.Stat()
		require.NoError(b, err)
		return stat.CPUTime()
	}
	time.Sleep(10 * time.Second)
	before := used()
	time.Sleep(rest)
	share := 100 * (used() - before) / rest.Seconds()
	fmt.Printf("\nAt rest with %d timers: %.2f%% of a core, target 1%%: %s; %.0f MB\n", timers, share, verdict(share < 1), residentMB(b, process.Process.Pid))

	owner := process.Owner(b)
	owner.Must(http.MethodPut, "/api/calendar", Object{"country": "BR"})
	for _, call := range []struct {
		method, path string
		body         any
	}{
		{http.MethodPost, "/api/schedules/preview", Object{"schedule": "@bd -1 17:00"}},
		{http.MethodPost, "/api/schedules/preview", Object{"schedule": "*/5 * * * *"}},
		{http.MethodGet, "/api/calendar/days?from=2001-01-01&to=2099-12-31", nil},
		{http.MethodGet, "/api/watchers", nil},
	} {
		const repeats = 200
		before := used()
		for range repeats {
			owner.Must(call.method, call.path, call.body)
		}
		fmt.Printf("  %s %v: %.2f ms of CPU\n", call.path, call.body, 1000*(used()-before)/repeats)
	}
}
