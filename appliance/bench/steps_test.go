package bench

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

const (
	tasks, steps = 64, 20
	rounds       = 5
)

var ledger = strings.Repeat("2027-01-04,Acme,1250.00\n", 8)

// instantModel asks for a read until a conversation holds enough results. It costs every side the same few microseconds.
type instantModel struct {
	*Server
	calls atomic.Int64
	first atomic.Pointer[[]byte]
	ended chan struct{}
}

func newInstantModel(b *testing.B) *instantModel {
	m := &instantModel{ended: make(chan struct{}, 10*tasks)}
	m.Server = Serve(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := make([]byte, r.ContentLength)
		io.ReadFull(r.Body, body)
		if r.URL.Path != "/api/chat" {
			io.WriteString(w, `{}`)
			return
		}
		m.calls.Add(1)
		m.first.CompareAndSwap(nil, &body)
		message := `"content":"Done."`
		if done := bytes.Count(body, []byte(`"tool"`)); done < steps {
			message = fmt.Sprintf(`"content":"","tool_calls":[{"function":{"name":"read_file","arguments":{"name":"ledger.txt","offset":%d}}}]`, done)
		} else {
			m.ended <- struct{}{}
		}
		fmt.Fprintf(w, `{"message":{"role":"assistant",%s},"done":true,"done_reason":"stop","prompt_eval_count":100,"eval_count":10}`+"\n", message)
	}))
	return m
}

func (m *instantModel) awaitAll() {
	for range tasks {
		<-m.ended
	}
}

// runTasks times the tasks from the first request to the API until the API says that all are done.
func runTasks(owner *Client, model *instantModel) float64 {
	owner.Must("PUT", "/api/models/default", Object{"concurrency": tasks, "urls": []string{model.URL}})
	started := time.Now()
	var assigning sync.WaitGroup
	for range tasks {
		assigning.Go(func() {
			owner.Assign("clerk", Object{"body": "Check the ledger.", "files": []Object{Attach("ledger.txt", ledger)}})
		})
	}
	assigning.Wait()
	model.awaitAll()
	for owner.Get("/api/tasks?status=running&limit=1").Get("items.#").Int() > 0 {
		time.Sleep(time.Millisecond)
	}
	seconds := time.Since(started).Seconds()
	require.Equal(owner.T, slices.Repeat([]string{"Done."}, tasks), Strings(owner.Get(fmt.Sprint("/api/tasks?limit=", tasks)).Get("items.#.result")))
	return seconds
}

func deskhand(b *testing.B, model *instantModel) float64 {
	process := Spawn(b, b.TempDir(), model.URL, "instant")
	defer process.End(syscall.SIGTERM)
	owner := process.Owner(b)
	owner.Staff()
	return runTasks(owner, model)
}

func peer(command ...string) func(*testing.B, *instantModel) float64 {
	return func(b *testing.B, model *instantModel) float64 {
		folder := b.TempDir()
		require.NoError(b, os.WriteFile(filepath.Join(folder, "request.json"), *model.first.Load(), 0o600))
		require.NoError(b, os.WriteFile(filepath.Join(folder, "ledger.txt"), []byte(ledger), 0o600))
		run := exec.Command(filepath.Join(os.Getenv("DESKHAND_CACHE"), "peers", command[0]), append(command[1:], model.URL, folder, strconv.Itoa(tasks))...)
		run.Stderr = os.Stderr
		output, err := run.Output()
		require.NoError(b, err)
		model.awaitAll()
		seconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
		require.NoError(b, err)
		return seconds
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func BenchmarkAgentSteps(b *testing.B) {
	sides := []struct {
		name   string
		target float64
		run    func(*testing.B, *instantModel) float64
		rates  []float64
	}{
		{name: "Deskhand", run: deskhand},
		{name: "DBOS Go", target: 2, run: peer("dbos")},
		{name: "LangGraph", target: 10, run: peer("python/bin/python", filepath.Join("peers", "langgraph_agent.py"))},
	}
	model := newInstantModel(b)
	for range rounds {
		for i := range sides {
			model.calls.Store(0)
			sides[i].rates = append(sides[i].rates, tasks*steps/sides[i].run(b, model))
			require.EqualValues(b, tasks*(steps+1), model.calls.Load(), "every side does the same work")
		}
	}
	fmt.Printf("\nRow 1. Agent steps per second: %d tasks of %d steps, fsync on, median of %d (lowest to highest)\n", tasks, steps, rounds)
	for _, side := range sides {
		fmt.Printf("  %-10s %6.0f (%.0f to %.0f)", side.name, median(side.rates), slices.Min(side.rates), slices.Max(side.rates))
		if ratio := median(sides[0].rates) / median(side.rates); side.target > 0 {
			fmt.Printf("  Deskhand is %.1f×; target %.0f×: %s", ratio, side.target, verdict(ratio >= side.target))
		}
		fmt.Println()
	}
}
