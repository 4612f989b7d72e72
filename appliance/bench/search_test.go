package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/blevesearch/bleve/v2"
	_ "github.com/blevesearch/bleve/v2/analysis/analyzer/keyword"
	_ "github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"deskhand/app/tools/knowledge/index"
)

const (
	searchedPassages  = 100_000
	accessGroups      = 20
	searches          = 500
	passagesADocument = 20
	passagesAtOnce    = 1000
)

// asked is one search. The peers get its Words, which leave out the stop words as Deskhand does.
type asked struct {
	Text        string
	Words, Keys []string
}

// searchWork is the passages, and questions asked with one access group and with ten.
func searchWork(b *testing.B) (entries []index.Entry, work []asked) {
	text := readProse(b)
	for id := range int64(searchedPassages) {
		entry := index.Entry{ID: id + 1, Text: text.passage()}
		if id%passagesADocument == 0 {
			entry.Title, entry.Keys = text.phrase(), []string{fmt.Sprint("group", text.IntN(accessGroups))}
		} else {
			entry.Title, entry.Keys = entries[id-1].Title, entries[id-1].Keys
		}
		entries = append(entries, entry)
	}
	for len(work) < 2*searches {
		a := asked{Text: text.phrase()}
		for group := range 1 + len(work)/searches*9 {
			a.Keys = append(a.Keys, fmt.Sprint("group", group))
		}
		for _, r := range (index.Query{Words: a.Text}).Highlight(a.Text) {
			sign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) } // which a peer would take for a phrase
			a.Words = append(a.Words, strings.FieldsFunc(strings.ToLower(a.Text[r.Start:r.End]), sign)...)
		}
		if a.Words = slices.Compact(slices.Sorted(slices.Values(a.Words))); len(a.Words) > 0 {
			work = append(work, a)
		}
	}
	return entries, work
}

// timings holds, for each search, its milliseconds of CPU time and its number of hits.
type timings [][2]float64

func timeSearches(work []asked, search func(asked) int) (taken timings) {
	now := func() int64 {
		var clock unix.Timespec
		unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &clock)
		return clock.Nano()
	}
	for _, a := range work {
		before := now()
		hits := search(a)
		taken = append(taken, [2]float64{float64(now()-before) / float64(time.Millisecond), float64(hits)})
	}
	return taken
}

// percentiles are p50 and p99 with one group, and then with ten.
func (t timings) percentiles() (figures []float64, hits float64) {
	for half := range slices.Chunk(t, searches) {
		var times []float64
		for _, one := range half {
			times, hits = append(times, one[0]), hits+one[1]
		}
		slices.Sort(times)
		figures = append(figures, times[searches/2], times[searches*99/100])
	}
	return figures, hits / float64(len(t))
}

func (t timings) print(name string, fts5 timings) {
	figures, hits := t.percentiles()
	fmt.Printf("  %-22s %6.2f %6.2f %8.2f %6.2f %6.1f", name, figures[0], figures[1], figures[2], figures[3], hits)
	if fts5 != nil {
		theirs, _ := fts5.percentiles()
		for i := range theirs {
			theirs[i] /= figures[i]
		}
		fmt.Printf("   %.1f times FTS5, target 2: %s", theirs, verdict(slices.Min(theirs) >= 2))
	}
	fmt.Println()
}

func writeLines[T any](b *testing.B, path string, items []T) {
	file, err := os.Create(path)
	require.NoError(b, err)
	defer file.Close()
	for _, item := range items {
		require.NoError(b, json.NewEncoder(file).Encode(item))
	}
}

func searchPeer(b *testing.B, engine, folder string) (taken timings) {
	run := exec.Command(filepath.Join(os.Getenv("DESKHAND_CACHE"), "peers", "python", "bin", "python"), filepath.Join("peers", "search.py"), engine, folder)
	run.Stderr = os.Stderr
	output, err := run.Output()
	require.NoError(b, err)
	require.NoError(b, json.Unmarshal(output, &taken))
	return taken
}

// bareBleve keeps only what a search needs: no stored text, positions, doc values or field of all fields.
func bareBleve(b *testing.B, entries []index.Entry) (wall, cpu float64) {
	mapping := bleve.NewIndexMapping()
	for name, analyzer := range map[string]string{"Title": "en", "Text": "en", "Keys": "keyword"} {
		field := bleve.NewTextFieldMapping()
		field.Analyzer, field.Store, field.IncludeTermVectors, field.IncludeInAll, field.DocValues = analyzer, false, false, false, false
		mapping.DefaultMapping.AddFieldMappingsAt(name, field)
	}
	mapping.DefaultMapping.Dynamic = false
	bare, err := bleve.New(filepath.Join(b.TempDir(), "bare"), mapping)
	require.NoError(b, err)
	defer bare.Close()
	return spent(func() {
		for some := range slices.Chunk(entries, passagesAtOnce) {
			batch := bare.NewBatch()
			for _, entry := range some {
				require.NoError(b, batch.Index(fmt.Sprint(entry.ID), entry))
			}
			require.NoError(b, bare.Batch(batch))
		}
	})
}

// searchIndex measures the index alone.
func searchIndex(b *testing.B, entries []index.Entry, work []asked) (wall, cpu float64, taken timings) {
	folder := filepath.Join(b.TempDir(), "index")
	x, err := index.Open(folder)
	require.NoError(b, err)
	wall, cpu = spent(func() {
		for some := range slices.Chunk(entries, passagesAtOnce) {
			require.NoError(b, x.Apply(index.Batch{Put: some}))
		}
	})
	require.NoError(b, x.Close())
	x, err = index.Open(folder)
	require.NoError(b, err)
	defer x.Close()
	awaitRest()
	return wall, cpu, timeSearches(work, func(a asked) int {
		hits, err := x.Search(b.Context(), index.Query{Words: a.Text, Filter: index.Filter{a.Keys}, Limit: 10})
		require.NoError(b, err)
		return len(hits)
	})
}

// awaitRest waits until Bleve has finished merging, as the peers do.
func awaitRest() {
	for busy := 1.0; busy > 0.02; {
		_, busy = spent(func() { time.Sleep(time.Second) })
	}
}

func BenchmarkSearch(b *testing.B) {
	entries, work := searchWork(b)
	folder := b.TempDir()
	writeLines(b, filepath.Join(folder, "passages.jsonl"), entries)
	writeLines(b, filepath.Join(folder, "searches.jsonl"), work)
	fts5, tantivy := searchPeer(b, "fts5", folder), searchPeer(b, "tantivy", folder)
	bareWall, bareCPU := bareBleve(b, entries)
	indexWall, indexCPU, inIndex := searchIndex(b, entries, work)

	site := newLibrary(b)
	var siteWall, siteCPU float64
	chatAtRest := site.chatWhile(func() { time.Sleep(2 * time.Second) })
	chatBeside := site.chatWhile(func() { siteWall, siteCPU = spent(func() { site.upload(entries) }) })
	awaitRest()
	byAPI, typing := timeSearches(work, site.search("")), timeSearches(work, site.search("&typing=true&highlight=true"))

	fmt.Printf("\nRow 4. Keyword search of %d passages, in ms of CPU time: p50 and p99 with one access group, the same with ten, and hits\n", len(entries))
	fts5.print("SQLite FTS5", nil)
	tantivy.print("tantivy", nil)
	inIndex.print("Deskhand's index", fts5)
	byAPI.print("Deskhand's API", fts5)
	typing.print("as typed, with marks", nil)

	fmt.Printf("\nIngestion, in passages a second. Bare Bleve: %.0f, and %.0f by CPU time\n", searchedPassages/bareWall, searchedPassages/bareCPU)
	ingestion := func(name string, wall, cpu float64) {
		fmt.Printf("  %-22s %6.0f  %.2f of its rate, and %.2f by CPU time; target 0.5: %s\n", name, searchedPassages/wall, bareWall/wall, bareCPU/cpu, verdict(bareWall/wall >= 0.5))
	}
	ingestion("Deskhand's index", indexWall, indexCPU)
	ingestion("Deskhand's API", siteWall, siteCPU)
	fmt.Printf("  A one-turn task takes %.0f ms meanwhile, and %.0f ms at rest\n", chatBeside, chatAtRest)
	seconds, megabytes := site.rest(b)
	fmt.Printf("  That site answers its first search %.2f s after it starts, and then holds %.0f MB\n", seconds, megabytes)
}
