package bench

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

func medianMillis(work func()) float64 {
	var times []float64
	for range rounds {
		started := time.Now()
		work()
		times = append(times, time.Since(started).Seconds()*1000)
	}
	return median(times)
}

// BenchmarkEvidenceAndExport times a short and a long task's packs, and the downloads, as the log grows tenfold.
func BenchmarkEvidenceAndExport(b *testing.B) {
	s := Start(b, Call("pay", `{"amount":"100"}`), Say("Paid."))
	s.Tool("pay", "write_internal")
	s.Tool("look", "read")
	short := s.Assign("clerk", Object{"body": "Pay.", "files": []Object{Attach("ledger.txt", ledger)}})
	s.Decide(s.Decision(short), "approve")
	s.Await(short, "done")
	s.Model.Script(func(turn *Turn) {
		if n := len(s.Model.Turns()); n < 240 {
			Call("look", fmt.Sprintf(`{"page":%d}`, n))(turn)
			return
		}
		Say("Done.")(turn)
	})
	scan := make([]byte, 20<<20)
	rand.Read(scan)
	long := s.Assign("clerk", Object{"body": "Look.", "limits": Object{"actions": 250}, "files": []Object{Attach("scan.bin", string(scan))}})
	s.Await(long, "done")
	log, err := audit.Open(s.Inner.DB, s.Home.Keys(), time.Now)
	require.NoError(b, err)
	size, pack := 0, filepath.Join(b.TempDir(), "pack.zip")
	for _, entries := range []int{100_000, 1_000_000} {
		require.NoError(b, s.Inner.DB.Write(func(tx *store.Tx) (err error) {
			for ; size < entries && err == nil; size++ {
				err = log.Append(tx, audit.Entry{Actor: s.ID, Action: "task.turn", Subject: fmt.Sprint("task/", 3+size/10), Digest: audit.Digest("", nil)})
			}
			return err
		}))
		fmt.Printf("\nWith %d audit entries, in ms, median of %d\n", entries, rounds)
		for _, task := range []string{short, long} {
			var made string
			export := medianMillis(func() { made = s.Get(task + "/evidence").Body })
			require.NoError(b, os.WriteFile(pack, []byte(made), 0o600))
			verify := medianMillis(func() {
				require.NoError(b, Command(b, "audit", "verify", pack, "--site-key", filepath.Join(string(s.Home.Keys()), "audit.pub")).Run())
			})
			fmt.Printf("  a pack of %d journal entries, %d KB: export %.0f, verify %.0f\n", s.Get(task+"/events").Get("items.#").Int(), len(made)>>10, export, verify)
		}
		for _, query := range []string{"format=csv", "format=jsonl", "to=2000-01-01"} {
			fmt.Printf("  download %s: %.0f\n", query, medianMillis(func() { s.Get("/api/audit/export?" + query) }))
		}
	}
}
