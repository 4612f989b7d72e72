package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// fillProject copies one real task, with its cost and events, within one project and one day.
func fillProject(b *testing.B, tasks int) *Client {
	s := Start(b)
	s.Must("PUT", "/api/models/default", Object{"prices": Object{"input": "1"}})
	s.Must("PUT", "/api/projects/push", Object{})
	s.Await(s.Assign("clerk", Object{"body": "Work.", "project": "push"}), "done")
	require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error {
		require.NoError(b, tx.Exec(fmt.Sprintf(`WITH RECURSIVE n(copy) AS (SELECT 2 UNION ALL SELECT copy + 1 FROM n WHERE copy < %d)
			INSERT INTO tasks (id, status, employee, requester, team, salt, entries, updated, usage, project, state)
			SELECT copy, status, employee, requester, team, salt, entries, updated, usage, project, state FROM n JOIN tasks t ON t.id = 1`, tasks)))
		return tx.Exec(`INSERT INTO project_events SELECT e.project, at, t.id, kind, member FROM project_events e JOIN tasks t ON t.id > 1`)
	}))
	return s.Client
}

// BenchmarkSupervision times the panel of a project with 1,000 and with 10,000 tasks in the period, turn and turn about.
func BenchmarkSupervision(b *testing.B) {
	times, sites := map[int][]float64{}, map[int]*Client{1_000: fillProject(b, 1_000), 10_000: fillProject(b, 10_000)}
	for range 11 {
		for tasks, c := range sites {
			began := time.Now()
			require.Equal(b, int64(tasks), c.Get("/api/projects/push/supervision").Get("delivered").Int())
			times[tasks] = append(times[tasks], time.Since(began).Seconds()*1000)
		}
	}
	b.ReportMetric(median(times[10_000]), "panel-ms")
	b.ReportMetric(median(times[10_000])/median(times[1_000]), "panel-growth")
}
