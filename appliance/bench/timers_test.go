package bench

import (
	"errors"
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
	const watchers, rest = 10_000, time.Minute
	s := Start(b)
	s.Must(http.MethodPost, "/api/watchers", Object{
		"name": "Open tasks", "source": Object{"kind": "number", "number": "open_tasks"}, "schedule": fmt.Sprintf("0 9 1 %d *", s.Now().AddDate(0, 6, 0).Month()),
	})
	require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error {
		copies := fmt.Sprintf(`WITH RECURSIVE n(copy) AS (SELECT 2 UNION ALL SELECT copy + 1 FROM n WHERE copy < %d) `, watchers)
		return errors.Join(
			tx.Exec(copies+`INSERT INTO watchers (id, creator, salt, watcher) SELECT copy, creator, salt, json_set(watcher, '$.id', '' || copy) FROM n, watchers`),
			tx.Exec(copies+`INSERT INTO schedules SELECT kind, copy, schedule, timezone, after, next, seen, spent FROM n, schedules`),
			tx.Exec(copies+`INSERT INTO timers (kind, key, due) SELECT kind, 'watcher/' || copy, due FROM n, timers WHERE key = 'watcher/1'`))
	}))
	timers, err := store.Value[int](s.Inner.DB, `SELECT count(*) FROM timers`)
	require.NoError(b, err)
	require.GreaterOrEqual(b, timers, watchers)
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
		const repeats = 100
		before := used()
		for range repeats {
			owner.Must(call.method, call.path, call.body)
		}
		fmt.Printf("  %s %v: %.2f ms of CPU\n", call.path, call.body, 1000*(used()-before)/repeats)
	}
}
