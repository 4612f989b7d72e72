package bench

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// BenchmarkSubjectRequest finds and erases a person who is in 100 of 100,000 tasks, while another client keeps writing.
func BenchmarkSubjectRequest(b *testing.B) {
	s := Start(b, Say("The invoice was checked against the order, and the totals agree."))
	second := s.Add("second", "admin")
	s.Await(s.Assign("clerk", Object{"body": "Check the invoice of Maria Conceição, CPF 529.982.247-25, against its order."}), "done")
	for _, copies := range []string{
		`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
		INSERT INTO tasks (id, status, employee, requester, team, salt, entries, updated, usage, state)
		SELECT i, status, employee, requester, team, salt, entries, updated, usage, state FROM n, tasks WHERE id = 1`,
		`INSERT INTO journal SELECT t.id, seq, iif(t.id % 1000 = 0, replace(entry, 'Maria', 'Joana'), entry) FROM tasks t, journal WHERE task = 1 AND t.id > 1`,
	} {
		require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error { return tx.Exec(copies) }))
	}
	var slowest time.Duration
	timed := func(unit, path string, c *Client, body Object, status string) {
		started, over := time.Now(), make(chan struct{})
		go func() {
			defer close(over)
			c.Must(http.MethodPost, path, body)
			Until(b, func() bool { return s.Get("/api/subject-requests/1").Get("status").Str == status }, func() string { return status })
		}()
		for tick := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-over:
				b.ReportMetric(time.Since(started).Seconds(), unit)
				return
			case <-tick:
				writing := time.Now()
				s.Must(http.MethodPut, "/api/tasks/1/legal-hold", Object{"legal_hold": false})
				slowest = max(slowest, time.Since(writing))
			}
		}
	}
	timed("s/search", "/api/subject-requests", s.Client, Object{"query": "joana conceicao"}, "waiting")
	timed("s/erasure", "/api/subject-requests/1/erase", second, Object{"approve": true}, "erased")
	require.EqualValues(b, 100, s.Get("/api/subject-requests/1").Get("counts.erased").Int())
	b.ReportMetric(float64(slowest.Milliseconds()), "ms/slowest-write")
}
