package index

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
)

// Embeddable is the text of an entry to give to an embedding model.
func (e Entry) Embeddable() string {
	text := e.Text
	for _, above := range []string{e.Heading, e.Title} {
		if above != "" {
			text = above + "\n" + text
		}
	}
	return text
}

// Unembedded returns, in order, the ids of the passages that have no vector by the model.
func (x *Index) Unembedded(model string) ([]int64, error) {
	ids, err := x.ids()
	if err != nil {
		return nil, err
	}
	err = x.vectors.read(func(v *vectors) error {
		if v.model == model {
			ids = slices.DeleteFunc(ids, func(id int64) bool { _, ok := v.slots[id]; return ok })
		}
		return nil
	})
	return ids, err
}

// SetVectors gives passages their vectors, and skips those that are gone. The first vectors by another model, or of
// another length, drop all others. A crash may lose some, which Unembedded then lists again.
func (x *Index) SetVectors(model string, ids []int64, vectors [][]float32) error {
	if len(ids) != len(vectors) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }) {
		return fmt.Errorf("%d passages need as many vectors of one length", len(ids))
	}
	x.writing.Lock()
	defer x.writing.Unlock()
	return x.read(func(snapshot *scorch.IndexSnapshot) error {
		for i, id := range ids {
			found, err := snapshot.InternalID(name(id))
			if err == nil && found != nil {
				err = x.vectors.set(model, id, vectors[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// blend adds the passages nearest in meaning to those found by words, and ranks them all by both.
func (v *vectors) blend(q Query, parts []part, tallies [][]tally, byWords []candidate) (found []candidate, err error) {
	found = byWords
	err = v.read(func(v *vectors) error {
		if v.model != q.Model || v.length != len(q.Vector) {
			return nil
		}
		all := slices.Concat(byWords, v.nearest(q, parts, tallies))
		blended, seen := top{limit: q.Limit}, make(map[int64]bool, len(all))
		asked, record := unit(q.Vector), make([]byte, v.recordSize())
		for _, c := range all {
			if seen[c.id] {
				continue
			}
			seen[c.id] = true
			c.rank = c.tally.score
			// While a backlog is being embedded, a passage that still waits is ranked by its words.
			if slot, ok := v.slots[c.id]; ok {
				if c.similarity, ok = v.similarity(slot, asked, record); !ok {
					return nil // words work alone
				}
				c.rank = (1-meaningWeight)*c.tally.score + meaningWeight*c.similarity
			}
			if c.tally.score > 0 || c.similarity >= minSimilarity {
				blended.offer(c)
			}
		}
		found = blended.sorted()
		return nil
	})
	return found, err
}

// nearest compares the signs of the query's vector with those of every allowed passage.
func (v *vectors) nearest(q Query, parts []part, tallies [][]tally) []candidate {
	asked, best := signs(q.Vector), top{limit: max(q.Limit, rescored)}
	for i, p := range parts {
		for number := range roaring.Values(p.allowed) {
			slot, ok := v.slots[p.ids[number]]
			if !ok {
				continue
			}
			distance := 0
			for n, code := range v.code(slot) {
				distance += bits.OnesCount64(code ^ asked[n])
			}
			best.offer(candidate{id: p.ids[number], rank: -float32(distance), tally: &tallies[i][number]})
		}
	}
	return best.sorted()
}

func signs[T int8 | float32](vector []T) []uint64 {
	code := make([]uint64, (len(vector)+63)/64)
	for i, value := range vector {
		if value > 0 {
			code[i/64] |= 1 << (i % 64)
		}
	}
	return code
}

func unit(vector []float32) []float32 {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	scaled := make([]float32, len(vector))
	for i := 0; i < len(vector) && squares > 0; i++ {
		scaled[i] = float32(float64(vector[i]) / math.Sqrt(squares))
	}
	return scaled
}
