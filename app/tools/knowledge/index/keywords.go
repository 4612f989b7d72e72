package index

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// BM25's usual constants.
const k1, b = 1.2, 0.75

// guessWeight is what a term counts for that only may be the word being typed.
const guessWeight = 0.7

// tally is how one passage fares by its words.
type tally struct {
	// score is BM25, and coverage the weight of the words that the passage has at all. Both are shares of the weight of all words.
	score, coverage float32
	// best is what the last word that the passage has gave, and word is its place in the query, from 1.
	best float32
	word uint8
	// repeats gathers the bits of one term's count.
	repeats uint8
}

var spareTallies = sync.Pool{New: func() any { return new([]tally) }}

// blankTallies has a tally for every passage of every part, until done is called.
func blankTallies(parts []part) (tallies [][]tally, done func()) {
	total, all := 0, spareTallies.Get().(*[]tally)
	for _, p := range parts {
		total += len(p.ids)
	}
	*all = slices.Grow((*all)[:0], total)[:total]
	clear(*all)
	rest := *all
	for _, p := range parts {
		tallies, rest = append(tallies, rest[:len(p.ids)]), rest[len(p.ids):]
	}
	return tallies, func() { spareTallies.Put(all) }
}

// match is a term that stands for a word, in one language of one part.
type match struct {
	part   int
	terms  *dictionary
	term   string
	weight float32
	// allowed are the allowed passages that have it.
	allowed *roaring.Bitmap
}

// tallyWords scores the allowed passages, one word after another.
func tallyWords(ctx context.Context, parts []part, words []word, tallies [][]tally) error {
	var count, length float64
	matches, having := make([][]match, len(words)), make([]float64, len(words))
	for i, p := range parts {
		count, length = count+float64(p.passages.GetCardinality()), length+p.length
		found := make([][]*roaring.Bitmap, len(words))
		for l, language := range languages {
			terms, err := openDictionary(p.segment, language.name)
			for w := 0; w < len(words) && err == nil; w++ {
				err = words[w].eachTerm(terms, l, func(term string, weight float32, passages *roaring.Bitmap) {
					found[w] = append(found[w], passages)
					matches[w] = append(matches[w], match{i, terms, term, weight, roaring.And(passages, p.allowed)})
				})
			}
			if err != nil {
				return err
			}
		}
		for w := range words {
			having[w] += float64(countAny(found[w]))
		}
	}
	rarity := func(w int) float32 { n := min(having[w], count); return float32(math.Log(1 + (count-n+0.5)/(n+0.5))) }
	var total float32
	for w := range words {
		total += rarity(w)
	}
	for w := range words {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, m := range matches[w] {
			if err := m.score(tallies[m.part], parts[m.part].lengths, float32(length/count), rarity(w)/total, uint8(w+1)); err != nil {
				return err
			}
		}
	}
	return nil
}

// countAny counts a passage once, though it has the word in two languages.
func countAny(sets []*roaring.Bitmap) uint64 {
	switch len(sets) {
	case 1:
		return sets[0].GetCardinality()
	case 2:
		return sets[0].OrCardinality(sets[1])
	}
	return roaring.FastOr(sets...).GetCardinality()
}

func (m match) score(tallies []tally, lengths []float32, usualLength, weight float32, word uint8) error {
	if m.allowed.IsEmpty() {
		return nil
	}
	for bit := range countBits {
		passages, err := m.terms.passages(bitTerm(bit, m.term))
		if err != nil {
			return err
		}
		if passages != nil {
			for number := range roaring.And(passages, m.allowed).Iterate {
				tallies[number].repeats |= 1 << bit
			}
		}
	}
	perLength := k1 * b / usualLength
	for number := range m.allowed.Iterate {
		t := &tallies[number]
		if t.word != word {
			t.word, t.best, t.coverage = word, 0, t.coverage+weight
		}
		times := float32(t.repeats + 1)
		t.repeats = 0
		// Of several terms for one word, only the best counts.
		if score := weight * m.weight * times / (times + k1*(1-b) + perLength*lengths[number]); score > t.best {
			t.score, t.best = t.score-t.best+score, score
		}
	}
	return nil
}

// eachTerm gives the terms that stand for the word, with their passages.
func (w word) eachTerm(d *dictionary, language int, use func(term string, weight float32, passages *roaring.Bitmap)) error {
	terms := slices.Clip(w.terms[language])
	if w.prefix != "" {
		// No byte of UTF-8 is 0xff.
		for entries := d.AutomatonIterator(nil, []byte(w.prefix), []byte(w.prefix+"\xff")); ; {
			entry, err := entries.Next()
			if err != nil {
				return err
			}
			if entry == nil {
				break
			}
			if entry.Term != terms[0] {
				terms = append(terms, entry.Term)
			}
		}
	}
	weight := float32(1)
	for _, term := range terms {
		passages, err := d.passages(term)
		if err != nil {
			return err
		}
		if passages != nil {
			use(term, weight, passages)
		}
		weight = guessWeight
	}
	return nil
}

// dictionary is the terms of one field of one segment.
type dictionary struct {
	segment.TermDictionary
	iterator segment.PostingsIterator
}

func openDictionary(s segment.Segment, field string) (*dictionary, error) {
	terms, err := s.Dictionary(field)
	return &dictionary{TermDictionary: terms}, err
}

// passages returns those that have a term, or nil. The bitmap is the segment's own memory, and must not be changed.
func (d *dictionary) passages(term string) (*roaring.Bitmap, error) {
	list, err := d.PostingsList([]byte(term), nil, nil)
	if err != nil || list.Count() == 0 {
		return nil, err
	}
	d.iterator = list.Iterator(false, false, false, d.iterator)
	found := d.iterator.(segment.OptimizablePostingsIterator)
	if only, ok := found.DocNum1Hit(); ok {
		return roaring.BitmapOf(uint32(only)), nil //nolint:gosec // Bleve's numbers have 32 bits
	}
	return found.ActualBitmap(), nil
}
