package index

import (
	"context"
	"math"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/bits-and-blooms/bitset"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// BM25's usual constants.
const k1, b = 1.2, 0.75

// guessWeight is what a term counts for that only may be the word being typed.
const guessWeight = 0.7

// tally is how one passage fares by its words. Both figures are shares of the weight of all the query's words.
type tally struct {
	// score is BM25, and coverage the weight of the words that the passage has at all.
	score, coverage float32
	// word is the last word that the passage was seen to have, counted from 1, and best what it gave.
	word int32
	best float32
}

// termList is the postings of one term in one part.
type termList struct {
	segment.PostingsList
	part   int
	weight float32
}

// tallyWords scores the allowed passages, one word after another. It returns a tally for every passage of every part.
func tallyWords(ctx context.Context, parts []part, words []word) ([][]tally, error) {
	var stored, length, count float64
	tallies, allowed := make([][]tally, len(parts)), make([]*bitset.BitSet, len(parts))
	for i, p := range parts {
		stored, length = stored+float64(p.passages.GetCardinality()), length+p.length
		tallies[i], allowed[i] = make([]tally, len(p.ids)), p.allowed.ToBitSet()
	}
	count = stored
	perLength := float32(k1 * b * stored / length)

	lists, weights, total := make([][]termList, len(words)), make([]float32, len(words)), float32(0)
	for w, word := range words {
		var err error
		if lists[w], err = word.lists(parts); err != nil {
			return nil, err
		}
		var having float64
		for _, list := range lists[w] {
			having += float64(list.Count())
		}
		having = min(having, count)
		weights[w] = float32(math.Log(1 + (count-having+0.5)/(having+0.5)))
		total += weights[w]
	}
	var iterator segment.PostingsIterator
	for w := range words {
		weight, mark := weights[w]/total, int32(w+1)
		for _, list := range lists[w] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			lengths, tallies, allowed := parts[list.part].lengths, tallies[list.part], allowed[list.part]
			iterator = list.Iterator(true, false, false, iterator)
			err := each(iterator, func(p segment.Posting) {
				number := p.Number()
				if !allowed.Test(uint(number)) {
					return
				}
				t, times := &tallies[number], float32(p.Frequency())
				if t.word != mark {
					t.word, t.best, t.coverage = mark, 0, t.coverage+weight
				}
				// Of several terms for one word, only the best counts.
				if score := weight * list.weight * times / (times + k1*(1-b) + perLength*lengths[number]); score > t.best {
					t.score, t.best = t.score-t.best+score, score
				}
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return tallies, nil
}

// lists finds the postings of every term that stands for the word.
func (w word) lists(parts []part) ([]termList, error) {
	var lists []termList
	for i, p := range parts {
		for l, language := range languages {
			dictionary, err := p.segment.Dictionary(language.name)
			if err != nil {
				return nil, err
			}
			terms, err := w.termsIn(dictionary, l)
			if err != nil {
				return nil, err
			}
			for n, term := range terms {
				list, err := dictionary.PostingsList([]byte(term), (*roaring.Bitmap)(nil), nil)
				if err != nil {
					return nil, err
				}
				if list.Count() == 0 {
					continue
				}
				found := termList{list, i, guessWeight}
				if n == 0 {
					found.weight = 1
				}
				lists = append(lists, found)
			}
		}
	}
	return lists, nil
}

// termsIn returns the word's own stem first.
func (w word) termsIn(dictionary segment.TermDictionary, language int) ([]string, error) {
	terms := w.terms[language]
	if w.prefix == "" {
		return terms, nil
	}
	terms = terms[:len(terms):len(terms)]
	// No byte of UTF-8 is 0xff.
	entries := dictionary.AutomatonIterator(nil, []byte(w.prefix), []byte(w.prefix+"\xff"))
	for {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return terms, err
		}
		if entry.Term != terms[0] {
			terms = append(terms, strings.Clone(entry.Term))
		}
	}
}
