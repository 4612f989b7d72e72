package index

import (
	"cmp"
	"context"
	"slices"
)

// Hit is a passage that was found.
type Hit struct {
	ID int64
	// Score orders the hits of one search. It is at most 1.
	Score float64
	// Answers judges that the passage is about what was asked. A question with no such hit is a gap.
	Answers bool
}

const (
	// meaningWeight is the share of a hybrid score that comes from the vectors.
	meaningWeight = 0.5
	// rescored is how many of the nearest codes, and how many of the best by words, have their vectors read.
	rescored = 200
	// minSimilarity is what a passage needs that has none of the query's words.
	minSimilarity = 0.3

	answeringCoverage, answeringSimilarity = 0.5, 0.6
)

// candidate is a passage on its way to being a hit.
type candidate struct {
	id         int64
	rank       float32
	tally      *tally
	similarity float32
}

// Search returns the best passages that pass the filter, best first. Any one of the words is enough to be found.
func (x *Index) Search(ctx context.Context, q Query) (hits []Hit, err error) {
	words := q.words()
	if q.Limit <= 0 || len(words) == 0 {
		return nil, nil
	}
	err = x.view(q.Filter, func(parts []part) error {
		tallies, done := blankTallies(parts)
		defer done()
		err := tallyWords(ctx, parts, words, tallies)
		if err != nil {
			return err
		}
		best := top{limit: q.Limit}
		if len(q.Vector) > 0 {
			best.limit = max(q.Limit, rescored)
		}
		for i, p := range parts {
			for number := range tallies[i] {
				if t := &tallies[i][number]; t.score > 0 && (!best.full || t.score >= best.floor) {
					best.offer(candidate{id: p.ids[number], rank: t.score, tally: t})
				}
			}
		}
		found := best.sorted()
		if len(q.Vector) > 0 {
			if found, err = x.vectors.blend(q, parts, tallies, found); err != nil {
				return err
			}
		}
		for _, c := range found[:min(len(found), q.Limit)] {
			hits = append(hits, Hit{ID: c.id, Score: float64(c.rank), Answers: c.answers()})
		}
		return nil
	})
	return hits, err
}

func (c candidate) answers() bool {
	return c.tally.coverage >= answeringCoverage || c.similarity >= answeringSimilarity
}

// top keeps the best candidates. Of equals, the lower id wins, so that a search does not depend on how the index was built.
type top struct {
	limit int
	kept  []candidate
	// floor is the rank below which nothing more is needed, once limit candidates have been seen.
	floor float32
	full  bool
}

func (t *top) offer(c candidate) {
	if t.full && c.rank < t.floor {
		return
	}
	if t.kept = append(t.kept, c); len(t.kept)/2 >= t.limit {
		t.floor, t.full = t.sorted()[t.limit-1].rank, true
	}
}

func (t *top) sorted() []candidate {
	slices.SortFunc(t.kept, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(a.id, b.id)) })
	t.kept = t.kept[:min(len(t.kept), t.limit)]
	return t.kept
}
