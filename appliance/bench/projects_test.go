package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// fillProjects copies one real task into 50 confidential projects of the same member, in turn.
func fillProjects(b *testing.B, tasks int) (owner, member *Client) {
	s := Start(b)
	member = s.Add("member", "operator")
	for i := range 50 {
		member.Must("PUT", fmt.Sprint("/api/projects/p", i), Object{"confidential": true})
	}
	member.Await(member.Assign("clerk", Object{"body": "Work.", "project": "p0"}), "done")
	require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error {
		for _, insert := range []string{
			fmt.Sprintf(`WITH RECURSIVE n(copy) AS (SELECT 2 UNION ALL SELECT copy + 1 FROM n WHERE copy < %d)
				INSERT INTO tasks (id, status, employee, requester, team, salt, entries, updated, usage, project, state)
				SELECT copy, status, employee, requester, team, t.salt, entries, updated, usage, p.id, json_set(state, '$.project_id', p.id)
				FROM n JOIN tasks t ON t.id = 1 JOIN projects p ON p.slug = 'p' || (copy %% 50)`, tasks),
			`INSERT INTO task_audience SELECT 'member/' || requester, id FROM tasks WHERE id > 1 UNION ALL SELECT 'project/' || project, id FROM tasks WHERE id > 1`,
		} {
			require.NoError(b, tx.Exec(insert))
		}
		return nil
	}))
	return s.Client, member
}

// BenchmarkProjects times pages of 50 at 5,000 and at 50,000 tasks, turn and turn about, and opening a project of 1,000 tasks.
func BenchmarkProjects(b *testing.B) {
	smallOwner, small := fillProjects(b, 5_000)
	largeOwner, large := fillProjects(b, 50_000)
	millis := func(c *Client, method, path string, body any) float64 {
		began := time.Now()
		c.Must(method, path, body)
		return time.Since(began).Seconds() * 1000
	}
	compare := func(name, path string, small, large *Client) {
		var few, many []float64
		for range 41 {
			few, many = append(few, millis(small, "GET", path, nil)), append(many, millis(large, "GET", path, nil))
		}
		b.ReportMetric(median(many), name+"-ms")
		b.ReportMetric(median(many)/median(few), name+"-growth")
	}
	for name, path := range map[string]string{
		"tasks": "/api/tasks", "failed": "/api/tasks?status=failed", "board": "/api/tasks?status=done&employee=clerk", "one": "/api/tasks?project=p7", "projects": "/api/projects",
	} {
		compare(name, path, small, large)
	}
	compare("outsider", "/api/tasks", smallOwner, largeOwner)
	b.ReportMetric(millis(large, "PUT", "/api/projects/p7/governance", Object{"confidential": false}), "open-ms")
}
