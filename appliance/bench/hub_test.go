package bench

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
	"deskhand/sync/bundle"
)

// spent is how long work takes, by the clock and by this process's CPU, which a busy machine disturbs less.
func spent(work func()) (wall, cpu float64) {
	used := func() float64 {
		var usage syscall.Rusage
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	runtime.GC()
	began, before := time.Now(), used()
	work()
	return time.Since(began).Seconds(), used() - before
}

func simulatedFleet(b *testing.B, hub *Site, first, sites int, entries int64) (fleet []*Simulated) {
	for i := range sites {
		name := fmt.Sprint("Site ", first+i)
		s := Simulate(b, name, hub.SiteToken(name))
		s.Work(entries)
		fleet = append(fleet, s)
	}
	return fleet
}

// sendAll has every site send its frames in turn, and all sites at once.
func sendAll(b *testing.B, hub *Site, fleet []*Simulated, frames [][][]byte) {
	var sending errgroup.Group
	for i, s := range fleet {
		sending.Go(func() (err error) {
			var receipt bundle.Receipt
			for _, frame := range frames[i] {
				if receipt, err = s.Send(hub.URL, frame); err != nil {
					return err
				}
			}
			if receipt.N != s.Size() {
				return fmt.Errorf("%s has a receipt for %d of %d entries", s.Name, receipt.N, s.Size())
			}
			return nil
		})
	}
	require.NoError(b, sending.Wait())
}

// framesOf cuts the logs up as enrolled sites do, and counts the bytes.
func framesOf(b *testing.B, hub *Site, fleet []*Simulated, perFrame int64) (frames [][][]byte, size int) {
	frames = make([][][]byte, len(fleet))
	for i, s := range fleet {
		names := map[string]string{}
		for j, id := range append(s.Members[:len(s.Members):len(s.Members)], s.Employees...) {
			names[id] = fmt.Sprintf("%s %d of %s.", []string{"Member", "Clerk"}[j/len(s.Members)], j, s.Name)
		}
		_, err := s.Send(hub.URL, s.Report(bundle.Names, names))
		require.NoError(b, err)
		s.Secret = ""
		for from := int64(0); from < s.Size(); from += perFrame {
			frame := s.Frame(from, min(from+perFrame, s.Size()))
			frames[i], size = append(frames[i], frame), size+len(frame)
		}
	}
	return frames, size
}

// bareInsert stores the same rows, already parsed, with no index but the key. It syncs each commit, and commits once for each frame.
func bareInsert(b *testing.B, fleet []*Simulated, perFrame, perStatement int) (wall, cpu float64) {
	const width = 7
	file, err := store.Connect(filepath.Join(b.TempDir(), "bare.db"))
	require.NoError(b, err)
	defer file.Close()
	db := file.DB()
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`PRAGMA secure_delete = OFF; CREATE TABLE entries (branch BIGINT NOT NULL, position BIGINT NOT NULL, at BIGINT NOT NULL,
		actor TEXT NOT NULL, action TEXT NOT NULL, subject TEXT NOT NULL, leaf TEXT NOT NULL, PRIMARY KEY (branch, position)) WITHOUT ROWID`)
	require.NoError(b, err)
	var values []any
	for i, s := range fleet {
		for _, leaf := range s.Leaves {
			var e audit.Entry
			require.NoError(b, json.Unmarshal(leaf, &e))
			values = append(values, int64(i), e.Position, e.At.UnixMilli(), e.Actor, e.Action, e.Subject, string(leaf))
		}
	}
	insert, err := db.Prepare(`INSERT INTO entries VALUES (?,?,?,?,?,?,?)` + strings.Repeat(`,(?,?,?,?,?,?,?)`, perStatement-1))
	require.NoError(b, err)
	defer insert.Close()
	return spent(func() {
		for len(values) > 0 {
			tx, err := db.Begin()
			require.NoError(b, err)
			statement := tx.Stmt(insert)
			for range perFrame / perStatement {
				if _, err := statement.Exec(values[:perStatement*width]...); err != nil {
					b.Fatal(err)
				}
				values = values[perStatement*width:]
			}
			require.NoError(b, tx.Commit())
		}
	})
}

// BenchmarkHubIngest sends frames that are already sealed over HTTP. The hub's time includes the sites' checking of its receipts.
// Bytes are those of the frames, without HTTP and TLS.
func BenchmarkHubIngest(b *testing.B) {
	for _, load := range []struct {
		name                     string
		sites, entries, perFrame int
	}{{"backlog", 4, 50_000, bundle.MaxEntries}, {"batches", 100, 500, 100}, {"trickle", 100, 100, 5}} {
		b.Run(load.name, func(b *testing.B) {
			hub := StartHub(b, "")
			fleet, total := simulatedFleet(b, hub, 0, load.sites, int64(load.entries)), float64(load.sites*load.entries)
			frames, size := framesOf(b, hub, fleet, int64(load.perFrame))
			wall, cpu := spent(func() { sendAll(b, hub, fleet, frames) })
			bareWall, bareCPU := bareInsert(b, fleet, load.perFrame, 1)
			for _, perStatement := range []int{5, 20, 50} {
				if load.perFrame%perStatement == 0 {
					w, c := bareInsert(b, fleet, load.perFrame, perStatement)
					bareWall, bareCPU = min(bareWall, w), min(bareCPU, c)
				}
			}
			b.Logf("Row 8, %d entries a frame: %.0f entries/s against a bare %.0f, %.2f of its rate (%s); by CPU time %.0f against %.0f, %.2f; %.0f bytes an entry (%s)",
				load.perFrame, total/wall, total/bareWall, bareWall/wall, verdict(bareWall/wall >= 0.5), total/cpu, total/bareCPU, bareCPU/cpu, float64(size)/total, verdict(float64(size)/total <= 100))
		})
	}
}

// BenchmarkHubPages times what people ask of a hub with 1,000 sites, which hold 230 names and 2,000 entries each.
func BenchmarkHubPages(b *testing.B) {
	const sites, entries, atOnce = 1000, 2000, 50
	for _, database := range []string{"sqlite", "postgresql"} {
		b.Run(database, func(b *testing.B) {
			address := ""
			if database == "postgresql" {
				address = StartPostgres(b).Database(b)
			}
			hub := StartHub(b, address)
			var member string
			var filling float64
			for first := 0; first < sites; first += atOnce {
				fleet := simulatedFleet(b, hub, first, atOnce, entries)
				for i, s := range fleet {
					s.At = s.At.Add(time.Duration(first+i) * time.Second)
					if member = s.Members[0]; i == 0 {
						s.Append(audit.Entry{Actor: member, Action: "floor.changed", Subject: "floor", At: s.At.Add(-time.Hour)})
					}
				}
				frames, _ := framesOf(b, hub, fleet, bundle.MaxEntries)
				wall, _ := spent(func() { sendAll(b, hub, fleet, frames) })
				filling += wall
			}
			report := fmt.Sprintf("filled at %.0f entries/s; ms by the clock, and of this process's CPU", sites*entries/filling)
			for _, path := range []string{
				"sites", "sites/Site%20500", "usage?from=2026-01-01", "usage?from=2026-01-01&site=Site+500", "audit?", "audit?site=Site+500",
				"audit?who=clerk", "audit?who=member+7+of", "audit?who=clerk+210+of+site+500.", "audit?who=" + member, "audit?who=nobody",
				"audit?action=task.", "audit?action=task.decided", "audit?action=floor", "audit?action=nothing",
				"audit?subject=task/12", "audit?subject=floor", "audit?subject=nothing", "audit?site=Site+500&subject=task/12",
				"audit?to=2026-03-02T05:00:00Z", "audit?to=2026-03-02T05:00:00Z&action=task.decided&who=member",
			} {
				var walls, cpus []float64
				for range 3 {
					wall, cpu := spent(func() { hub.Get("/api/hub/" + path) })
					walls, cpus = append(walls, wall*1000), append(cpus, cpu*1000)
				}
				report += fmt.Sprintf("\n%7.1f %7.1f  %s", median(walls), median(cpus), path)
			}
			fmt.Println(report) // a benchmark's log is cut at ten lines
		})
	}
}
