package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// fillPlaybook makes a chain of steps and one run of it that is done, and copies that run and its items.
func fillPlaybook(b *testing.B, steps, runs int) *Client {
	s, chain := Start(b), []Object{}
	for i := range steps {
		chain = append(chain, Object{"key": fmt.Sprint(i), "owner": "team", "deadline": "start+3"})
		if i > 0 {
			chain[i]["depends_on"], chain[i]["deadline"] = []string{fmt.Sprint(i - 1)}, fmt.Sprint(i-1, "+1")
		}
	}
	s.Must("PUT", "/api/playbooks/close", Object{"team": "finance", "steps": chain})
	s.Must("POST", "/api/playbooks/close/runs", nil)
	for i := range steps {
		s.Must("POST", fmt.Sprint("/api/work-items/", i+1), Object{"action": "done", "result": "Done."})
	}
	const copies = `WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?) `
	require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error {
		require.NoError(b, tx.Exec(copies+`INSERT INTO playbook_runs (playbook, team, status, run, steps) SELECT playbook, team, status, run, steps FROM playbook_runs, n`, runs))
		return tx.Exec(copies+`INSERT INTO work_items (origin, status, turn, team, terms, progress) SELECT 'playbook/' || i, status, turn, team, terms, progress FROM work_items, n`, runs)
	}))
	return s.Client
}

// BenchmarkPlaybooks times an eight-step playbook's routes at 500 and at 5,000 runs, turn and turn about, and one of 100 steps.
func BenchmarkPlaybooks(b *testing.B) {
	sites, times := []*Client{fillPlaybook(b, 8, 500), fillPlaybook(b, 8, 5_000), fillPlaybook(b, 100, 50)}, map[string][3][]float64{}
	for range 41 {
		for i, c := range sites {
			timed := func(name, method, path string, body any) Response {
				began, all := time.Now(), times[name]
				answer := c.Must(method, path, body)
				all[i] = append(all[i], time.Since(began).Seconds()*1000)
				times[name] = all
				return answer
			}
			run := timed("open", "POST", "/api/playbooks/close/runs", nil)
			timed("step", "POST", "/api/work-items/"+run.Get("steps.0.item").Str, Object{"action": "done"})
			timed("board", "GET", "/api/playbook-runs/1", nil)
			timed("runs", "GET", "/api/playbooks/close/runs", nil)
			timed("open-runs", "GET", "/api/playbook-runs", nil)
			timed("lateness", "GET", "/api/playbooks/close/lateness", nil)
		}
	}
	for name, all := range times {
		b.ReportMetric(median(all[1]), name+"-ms")
		b.ReportMetric(median(all[1])/median(all[0]), name+"-growth")
		b.ReportMetric(median(all[2]), name+"-100-steps-ms")
	}
}
