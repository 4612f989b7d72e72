package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	. "deskhand/appliance/harness"
)

// pause is the time between two tasks, in which the site has a kernel made ready. A real model's first turn takes longer.
const pause = 2 * time.Second

type analyst struct {
	*Client
	*Driver
}

func newAnalyst(b *testing.B) analyst {
	model := NewModel(b, nil)
	process := Spawn(b, b.TempDir(), model.URL, "scripted")
	b.Cleanup(func() { process.End(syscall.SIGTERM) })
	owner := process.Owner(b)
	owner.Staff()
	return analyst{owner, Drive(model)}
}

// dataPeer runs one of the peer's jobs, which times itself, and returns its seconds and its answer.
func dataPeer(b *testing.B, arguments ...string) (float64, string) {
	run := exec.Command(filepath.Join(os.Getenv("DESKHAND_CACHE"), "peers", "python", "bin", "python"), append([]string{filepath.Join("peers", "data.py")}, arguments...)...)
	output, err := run.Output()
	require.NoError(b, err)
	took, answer, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	seconds, err := strconv.ParseFloat(took, 64)
	require.NoError(b, err)
	return seconds, answer
}

func BenchmarkFirstCell(b *testing.B) {
	const cell = "import duckdb, pandas as pd\ndf = pd.DataFrame({'k': ['a', 'b', 'a'], 'v': [1, 2, 39]})\nprint(duckdb.sql('SELECT sum(v) FROM df').fetchall()[0][0])"
	a := newAnalyst(b)
	var ours, theirs []float64
	for range rounds + 1 {
		started := time.Now()
		require.Equal(b, []string{"42"}, a.Results(a.Assign("clerk", Object{"body": a.Plan(Python(cell))})))
		ours = append(ours, time.Since(started).Seconds())
		time.Sleep(pause)
		seconds, answer := dataPeer(b, "cell", cell)
		require.Equal(b, "42", answer)
		theirs = append(theirs, seconds)
	}
	ratio := median(theirs[1:]) / median(ours[1:])
	fmt.Printf("\nRow 6. A task's first cell with pandas and DuckDB, median of %d; ours is the whole task, through the API\n", rounds)
	fmt.Printf("  Deskhand  %5.0f ms (%.0f ms with no kernel ready)\n", 1000*median(ours[1:]), 1000*ours[0])
	fmt.Printf("  ipykernel %5.0f ms  Deskhand is %.1f×; target 10×: %s\n", 1000*median(theirs[1:]), ratio, verdict(ratio >= 10))
}

func orders(rows int, each func(cells []any)) {
	random := rand.New(rand.NewPCG(1, 2))
	regions := []string{"North", "South", "East", "West", "São Paulo"}
	each([]any{"id", "day", "region", "customer", "product", "units", "amount"})
	for id := range rows {
		each([]any{id + 1, time.Date(2026, 1, 1+random.IntN(700), 0, 0, 0, 0, time.UTC), regions[random.IntN(len(regions))],
			fmt.Sprintf("Customer %d", random.IntN(20_000)), fmt.Sprintf("SKU-%04d", random.IntN(3000)), 1 + random.IntN(50), float64(random.IntN(1_000_000)) / 100})
	}
}

func ordersCSV(rows int) []byte {
	var out []byte
	orders(rows, func(cells []any) {
		if day, ok := cells[1].(time.Time); ok {
			cells[1] = day.Format(time.DateOnly)
		}
		out = fmt.Appendf(out, "%v,%v,%v,%v,%v,%v,%v\n", cells...)
	})
	return out
}

func ordersWorkbook(b *testing.B, rows int) []byte {
	book, row := excelize.NewFile(), 0
	orders(rows, func(cells []any) {
		row++
		require.NoError(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &cells))
	})
	out, err := book.WriteToBuffer()
	require.NoError(b, err)
	return out.Bytes()
}

func BenchmarkLoading(b *testing.B) {
	const query = "SELECT count(*) || ' ' || sum(units) AS answer FROM orders"
	a := newAnalyst(b)
	a.Results(a.Assign("clerk", Object{"body": a.Plan(SQL("SELECT 1"))}))
	fmt.Printf("\nLoading a file and answering one query, median of %d; ours is the whole first query_data call\n", rounds)
	for _, c := range []struct {
		about, name string
		data        []byte
		peers       []string
		hasTarget   bool
	}{
		{"CSV, 1,000,000 rows", "orders.csv", ordersCSV(1_000_000), []string{"duckdb"}, true},
		{"CSV, 100,000 rows", "orders.csv", ordersCSV(100_000), []string{"duckdb"}, false},
		{"XLSX, 100,000 rows", "orders.xlsx", ordersWorkbook(b, 100_000), []string{"fastexcel", "calamine"}, true},
		{"XLSX, 10,000 rows", "orders.xlsx", ordersWorkbook(b, 10_000), []string{"fastexcel", "calamine"}, false},
	} {
		path, times := filepath.Join(b.TempDir(), c.name), map[string][]float64{}
		require.NoError(b, os.WriteFile(path, c.data, 0o600))
		for range rounds {
			task := a.Assign("clerk", Object{"body": a.Plan(SQL(query)), "files": []Object{Attach(c.name, string(c.data))}})
			time.Sleep(pause) // asking how it is going would take a share of the cores
			result := a.Results(task)[0]
			millis, _ := strconv.ParseFloat(a.Events(task, "result", "usage.milliseconds")[0], 64)
			times["ours"] = append(times["ours"], millis/1000)
			for _, name := range c.peers {
				seconds, answer := dataPeer(b, name, path, query)
				require.Contains(b, result, "| "+answer+" |")
				times[name] = append(times[name], seconds)
			}
		}
		fmt.Printf("  %s (%.0f MB): Deskhand %.0f ms\n", c.about, float64(len(c.data))/1e6, 1000*median(times["ours"]))
		for _, name := range c.peers {
			ratio := median(times["ours"]) / median(times[name])
			fmt.Printf("    %-10s %5.0f ms  Deskhand takes %.2f× its time", name, 1000*median(times[name]), ratio)
			if c.hasTarget {
				fmt.Printf("; target at most 2×: %s", verdict(ratio <= 2))
			}
			fmt.Println()
		}
	}
}
