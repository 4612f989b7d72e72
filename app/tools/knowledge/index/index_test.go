package index_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	zap "github.com/blevesearch/zapx/v17"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/tools/knowledge/index"
)

func open(t *testing.T, dir string) *index.Index {
	x, err := index.Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, x.Close()) })
	return x
}

// fill gives the texts the ids from 1 on.
func fill(t *testing.T, x *index.Index, texts ...string) *index.Index {
	batch := index.Batch{Cursor: 7}
	for i, text := range texts {
		batch.Put = append(batch.Put, index.Entry{ID: int64(i + 1), Text: text})
	}
	require.NoError(t, x.Apply(batch))
	return x
}

func find(t *testing.T, x *index.Index, q index.Query) (ids []int64) {
	if q.Limit == 0 {
		q.Limit = 1000
	}
	hits, err := x.Search(t.Context(), q)
	assert.NoError(t, err)
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

func filesOf(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			// Bleve may remove a file that it has merged.
			files[path], _ = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

func TestASearchFindsExactlyWhatTheFilterAllows(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(6, 6)), t.TempDir()
	some := func(prefix string, most, of int) (names []string) {
		for range random.IntN(most + 1) {
			names = append(names, fmt.Sprint(prefix, random.IntN(of)))
		}
		return names
	}
	x, stored, embedded := open(t, dir), map[int64]index.Entry{}, map[int64]bool{}
	for round := range int64(40) {
		batch := index.Batch{Cursor: round}
		for range random.IntN(20) {
			entry := index.Entry{ID: 1 + random.Int64N(80), Text: []string{"the ", "uma "}[random.IntN(2)] + strings.Join(some("w", 6, 9), " "), Keys: some("Key é ", 4, 6)}
			batch.Put, stored[entry.ID] = append(batch.Put, entry), entry
		}
		for range random.IntN(6) {
			id := 1 + random.Int64N(80)
			batch.Delete = append(batch.Delete, id)
			delete(stored, id)
			delete(embedded, id)
		}
		require.NoError(t, x.Apply(batch))
		for range 5 {
			id := 1 + random.Int64N(80)
			require.NoError(t, x.SetVectors("model", []int64{id}, [][]float32{{1, 2, random.Float32()}}))
			_, embedded[id] = stored[id]
		}
		switch random.IntN(8) {
		case 0:
			require.NoError(t, x.Purge(t.Context()))
		case 1:
			require.NoError(t, x.Close())
			x = open(t, dir)
			require.False(t, x.Fresh())
		}
		cursor, _ := x.Cursor()
		count, _ := x.Count()
		waiting, _ := x.Unembedded("model")
		require.Equal(t, []int{int(round), len(stored)}, []int{int(cursor), count})
		require.ElementsMatch(t, slices.DeleteFunc(slices.Collect(maps.Keys(stored)), func(id int64) bool { return embedded[id] }), waiting)

		for range 20 {
			words := append(some("w", 2, 9), "absent")
			q := index.Query{Words: strings.Join(words, " "), Model: "model", Vector: [][]float32{nil, {1, 2, 0.5}}[random.IntN(2)]}
			for range random.IntN(3) {
				q.Filter = append(q.Filter, some("Key é ", 4, 7))
			}
			var want []int64
			for id, entry := range stored {
				matches := q.Vector != nil && embedded[id] || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(entry.Text, word) })
				for _, keys := range q.Filter {
					matches = matches && slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(entry.Keys, key) })
				}
				if matches {
					want = append(want, id)
				}
			}
			all := find(t, x, q)
			require.ElementsMatch(t, want, all, "%+v", q)
			q.Limit = 3
			require.Equal(t, all[:min(3, len(all))], find(t, x, q), "a limit keeps the best")
		}
	}
}

func TestALostOrDamagedIndexStartsEmptyAndSaysSo(t *testing.T) {
	flip := func(content []byte) []byte { content[len(content)/2] ^= 1; return content }
	halve := func(content []byte) []byte { return content[:len(content)/2] }
	for name, damage := range map[string]struct {
		file   string
		change func([]byte) []byte
	}{
		"a bit of a segment":     {"*.zap", flip},
		"half of a segment":      {"*.zap", halve},
		"an empty segment":       {"*.zap", func([]byte) []byte { return nil }},
		"a lost segment":         {"*.zap", nil},
		"a lost root":            {"root.bolt", nil},
		"an empty root":          {"root.bolt", func([]byte) []byte { return nil }},
		"a root cut short":       {"root.bolt", func(content []byte) []byte { return content[:2*os.Getpagesize()] }},
		"a root of other things": {"root.bolt", func(content []byte) []byte { return bytes.Repeat([]byte("junk"), len(content)/4) }},
		"the pages of a root": {"root.bolt", func(content []byte) []byte {
			copy(content[2*os.Getpagesize():], bytes.Repeat([]byte("junk"), len(content)))
			return content
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			x := fill(t, open(t, dir), "holiday policy", "travel policy")
			require.True(t, x.Fresh())
			require.NoError(t, x.Close())
			paths, _ := filepath.Glob(filepath.Join(dir, "words", damage.file))
			require.NotEmpty(t, paths)
			for _, path := range paths {
				content, _ := os.ReadFile(path)
				if require.NoError(t, os.Remove(path)); damage.change != nil {
					require.NoError(t, os.WriteFile(path, damage.change(content), 0o600))
				}
			}
			x = open(t, dir)
			cursor, err := x.Cursor()
			require.NoError(t, err)
			assert.True(t, x.Fresh())
			assert.Zero(t, cursor)
			assert.Empty(t, find(t, x, index.Query{Words: "policy"}))
			assert.Len(t, find(t, fill(t, x, "holiday policy"), index.Query{Words: "policy"}), 1)
		})
	}
}

func TestVectorsThatAreDamagedOrAnotherModelsAreMadeAgain(t *testing.T) {
	dir := t.TempDir()
	x := fill(t, open(t, dir), "holiday", "travel", "pay")
	waiting := func(model string) []int64 {
		ids, err := x.Unembedded(model)
		require.NoError(t, err)
		return ids
	}
	require.NoError(t, x.SetVectors("old", []int64{1, 2, 3}, [][]float32{{1, 0}, {0, 1}, {-1, 0}}))
	byMeaning := index.Query{Words: "vacation", Vector: []float32{9, 1}, Model: "old"}
	assert.Equal(t, []int64{1}, find(t, x, byMeaning), "what is far in meaning is no hit")
	assert.Equal(t, []int64{3}, find(t, x, index.Query{Words: "pay", Vector: []float32{1, 0}, Model: "new"}))
	assert.Equal(t, []int64{3}, find(t, x, index.Query{Words: "pay", Vector: []float32{1, 0, 0}, Model: "old"}))

	require.NoError(t, x.Close())
	content := filesOf(t, dir)["vectors"]
	content[len(content)-1] ^= 1
	require.NoError(t, os.WriteFile(filepath.Join(dir, "vectors"), append(content, "torn"...), 0o600))
	x = open(t, dir)
	assert.Equal(t, []int64{3}, waiting("old"))
	assert.Equal(t, []int64{1}, find(t, x, byMeaning))

	assert.Equal(t, []int64{1, 2, 3}, waiting("new"))
	require.NoError(t, x.SetVectors("new", []int64{2}, [][]float32{{1, 0}}))
	assert.Equal(t, []int64{1, 3}, waiting("new"))
	assert.Empty(t, find(t, x, byMeaning))
}

func TestPurgeLeavesNoByteOfADeletedPassage(t *testing.T) {
	dir := t.TempDir()
	x := open(t, dir)
	require.NoError(t, x.Apply(index.Batch{Put: []index.Entry{
		{ID: 1, Title: "qzxjvkwq", Text: "a policy", Keys: []string{"pfgymbtp"}}, {ID: 2, Text: "holiday policy"},
	}}))
	vector := slices.Repeat([]float32{1}, 16)
	require.NoError(t, x.SetVectors("model", []int64{1}, [][]float32{vector}))
	traces := func() (found []string) {
		for path, content := range filesOf(t, dir) {
			if bytes.Contains(content, bytes.Repeat([]byte{127}, 16)) {
				found = append(found, "vector")
			}
			if filepath.Ext(path) == ".zap" {
				found = append(found, termsOf(t, content)...)
			}
		}
		return found
	}
	require.Subset(t, traces(), []string{"qzxjvkwq", "pfgymbtp", "vector"})

	require.NoError(t, x.Apply(index.Batch{Delete: []int64{1}, Cursor: 9}))
	require.NoError(t, x.SetVectors("model", []int64{1}, [][]float32{vector}), "an embedding that was under way")
	require.NoError(t, x.Purge(t.Context()))
	assert.Equal(t, []string{"holiday", "polici", " ", "holiday", "policy"}, traces())
	assert.Equal(t, []int64{2}, find(t, x, index.Query{Words: "qzxjvkwq policy"}))

	require.NoError(t, x.Apply(index.Batch{Delete: []int64{2}, Cursor: 9}))
	require.NoError(t, x.Purge(t.Context()))
	assert.Empty(t, traces())
	cursor, err := x.Cursor()
	require.NoError(t, err)
	assert.EqualValues(t, 9, cursor)
}

// termsOf reads the words and keys in a segment's file, which no search of its bytes would show.
func termsOf(t *testing.T, content []byte) (terms []string) {
	path := filepath.Join(t.TempDir(), "copy.zap")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	segment, err := new(zap.ZapPlugin).Open(path)
	require.NoError(t, err)
	defer segment.Close()
	for _, field := range slices.DeleteFunc(slices.Clone(segment.Fields()), func(field string) bool { return field == "_id" }) {
		dictionary, err := segment.Dictionary(field)
		require.NoError(t, err)
		entries := dictionary.AutomatonIterator(nil, nil, nil)
		for entry, _ := entries.Next(); entry != nil; entry, _ = entries.Next() {
			terms = append(terms, entry.Term)
		}
	}
	return terms
}

func TestSearchesGoOnWhileTheIndexIsWrittenAndPurged(t *testing.T) {
	x := fill(t, open(t, t.TempDir()), "steady")
	var searching sync.WaitGroup
	done := make(chan struct{})
	for range 2 {
		searching.Go(func() {
			for assert.Equal(t, []int64{1}, find(t, x, index.Query{Words: "steady", Model: "model", Vector: []float32{-1, 0}})) {
				select {
				case <-done:
					return
				default:
					runtime.Gosched()
				}
			}
		})
	}
	for id := int64(2); id < 12; id++ {
		assert.NoError(t, x.Apply(index.Batch{Put: []index.Entry{{ID: id, Text: "passing"}, {ID: id + 100, Text: "passing"}}, Delete: []int64{id + 99}}))
		assert.NoError(t, x.SetVectors("model", []int64{id}, [][]float32{{1, 0}}))
		assert.NoError(t, x.Purge(t.Context()))
	}
	close(done)
	searching.Wait()
	require.NoError(t, x.Close())
	_, err := x.Search(t.Context(), index.Query{Words: "steady", Limit: 1})
	assert.ErrorIs(t, err, index.ErrClosed)
}
