package bench

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

const storedTasks = 100_000

// fill runs one real task with an approval, and copies its rows until the site holds storedTasks. A tenth of them wait for a person.
func fill(b *testing.B) (s *Site, outsider *Client) {
	s = Start(b, Call("pay", `{"amount":"100"}`), Say("Paid."))
	s.Tool("pay", "write_internal")
	done, waiting := s.Assign("clerk", Object{"body": "Pay."}), s.Assign("clerk", Object{"body": "Pay."})
	s.Decide(s.Decision(done), "approve")
	s.Await(done, "done")
	s.Decision(waiting)
	log, err := audit.Open(s.Inner.DB, s.Home.Keys(), time.Now)
	require.NoError(b, err)
	require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) error {
		copies := fmt.Sprintf(`WITH RECURSIVE n(copy) AS (SELECT 3 UNION ALL SELECT copy + 1 FROM n WHERE copy < %d),
			c(copy, original) AS (SELECT copy, 1 + (copy %% 10 = 0) FROM n) `, storedTasks)
		for _, insert := range []string{
			`INSERT INTO tasks (id, status, reason, employee, requester, team, salt, entries, updated, usage, state)
				SELECT copy, status, reason, employee, requester, team, salt, entries, updated, usage, state FROM c JOIN tasks ON id = original`,
			`INSERT INTO journal SELECT copy, seq, entry FROM c JOIN journal ON task = original`,
			`INSERT INTO milestones (employee, task, seq) SELECT employee, copy, seq FROM c JOIN milestones ON task = original`,
			`INSERT INTO task_audience SELECT principal, copy FROM c JOIN task_audience ON task = original`,
			`INSERT INTO decisions (task, kind, status, only_for, card) SELECT copy, kind, status, only_for, card FROM c JOIN decisions ON task = original`,
		} {
			require.NoError(b, tx.Exec(copies+insert))
		}
		for i := range 10 * storedTasks {
			require.NoError(b, log.Append(tx, audit.Entry{Action: "task.turn", Subject: fmt.Sprint("task/", i/10), Digest: audit.Digest("", nil)}))
		}
		return nil
	}))
	return s, s.Add("outsider", "member")
}

func residentMB(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(regexp.MustCompile(`VmRSS:\s+(\d+)`).FindStringSubmatch(string(status))[1], 64)
	require.NoError(b, err)
	return kilobytes / 1024
}

func BenchmarkIdle(b *testing.B) {
	s, outsider := fill(b)
	admin := s.Add("admin", "admin")
	s.Stop()
	var starts, memory []float64
	var process *Process
	for range rounds {
		if process != nil {
			process.End(syscall.SIGTERM)
		}
		started := time.Now()
		process = Spawn(b, string(s.Home), s.Model.URL, "scripted")
		s.URL, outsider.URL, admin.URL = process.URL, process.URL, process.URL
		s.Get("/api/tasks")
		starts = append(starts, time.Since(started).Seconds())
		time.Sleep(3 * time.Second)
		memory = append(memory, residentMB(b, process.Process.Pid))
	}
	fmt.Printf("\nRow 9. With %d tasks and %d audit entries stored, median of %d\n", storedTasks, 10*storedTasks, rounds)
	fmt.Printf("  idle memory  %5.0f MB  target 100 MB: %s\n", median(memory), verdict(median(memory) <= 100))
	fmt.Printf("  start time   %5.2f s   target 1 s: %s\n", median(starts), verdict(median(starts) <= 1))

	fmt.Println("\nA page of results on that site, in ms: for the owner, who asked for all of it; another admin; a member who sees none of it")
	for _, path := range []string{
		"/api/tasks", "/api/tasks?status=waiting_human", "/api/tasks?employee=clerk&status=done", "/api/employees", "/api/employees/clerk/activity", "/api/chats",
		"/api/decisions?mine=true", "/api/decisions?mine=true&employee=clerk", "/api/decisions", "/api/audit",
	} {
		fmt.Printf("  %-42s", path)
		for _, client := range []*Client{s.Client, admin, outsider} {
			var times []float64
			for range rounds {
				started := time.Now()
				client.Do("GET", path, nil)
				times = append(times, time.Since(started).Seconds()*1000)
			}
			fmt.Printf(" %7.1f", median(times))
		}
		fmt.Println()
	}
	started := time.Now()
	require.NoError(b, Command(b, "audit", "verify", "--home", string(s.Home)).Run())
	fmt.Printf("  audit verify: %.1f s\n", time.Since(started).Seconds())
}
