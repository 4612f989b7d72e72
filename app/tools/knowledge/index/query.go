package index

import (
	"slices"
	"strings"
)

// Query is what Search takes.
type Query struct {
	// Words are only ever words: no sign or word is an operator.
	Words string
	// Prefix says that the last word may be unfinished.
	Prefix bool
	// Vector is the embedding of the words by Model. Without it, or if the passages' vectors are another model's, words work alone.
	Vector []float32
	Model  string
	Filter Filter
	Limit  int
}

// Filter lets through a passage that has at least one key of each list. An empty list lets nothing through.
type Filter [][]string

const (
	// maxWords bounds the work of one query. Later words are ignored.
	maxWords = 128
	// A shorter beginning would match most passages.
	minPrefix = 2
	// A word being typed may have gone past its stem, as "terminati" has. The stem is taken to be half of it or more, and this long.
	minStem = 4
)

// word is a word of a query.
type word struct {
	typed string
	// terms holds, for each language, the terms that stand for the word.
	terms [len(languages)][]string
	// prefix, if any, matches every term that begins with it.
	prefix string
}

func (w word) matches(language int, term string) bool {
	return slices.Contains(w.terms[language], term) || w.prefix != "" && strings.HasPrefix(term, w.prefix)
}

// startsLike spares most words of a text their stemming, which keeps a word's first two letters, except as "dying" gives "die".
func (w word) startsLike(text string) bool {
	return text[0] == w.typed[0] && (len(text) < 2 || len(w.typed) < 2 || text[1] == w.typed[1] || text[1] == 'y' || w.typed[1] == 'y')
}

// words returns the distinct words that count.
func (q Query) words() []word {
	tokens := tokenize(q.Words)
	tongue, _ := languageOf(tokens)
	runs := joined(tokens[:min(len(tokens), 4*maxWords)])
	shouted := q.Words == strings.ToUpper(q.Words)
	isStop := func(t token) bool { return tongue.skips(t) || shouted && len(tokens) > 2 && tongue.stop[t.text] }
	onlyStops := !slices.ContainsFunc(tokens, func(t token) bool { return !isStop(t) })
	var words []word
	seen := map[string]bool{}
	for _, t := range slices.Backward(tokens[:min(len(tokens), 4*maxWords)]) {
		unfinished := q.Prefix && t.end == len(q.Words) && t.kind <= acronym && len(t.text) >= minPrefix
		stem := tongue.stem(t.text)
		if t.kind == character || seen[stem] || isStop(t) && !onlyStops {
			continue
		}
		seen[stem] = true
		w := word{typed: t.text}
		for i, l := range languages {
			w.terms[i] = []string{l.stem(t.text)}
			for _, run := range runs {
				if run.start <= t.start && t.end <= run.end {
					w.terms[i] = append(w.terms[i], l.stem(run.text))
				}
			}
			for n := max(minStem, (len(t.text)+1)/2); unfinished && n < len(t.text); n++ {
				if t.text[:n] != w.terms[i][0] {
					w.terms[i] = append(w.terms[i], t.text[:n])
				}
			}
		}
		if unfinished {
			w.prefix = t.text
		}
		words = append(words, w)
	}
	slices.Reverse(words)
	return words[:min(len(words), maxWords)]
}

// Range is bytes Start to End of a text.
type Range struct{ Start, End int }

// Highlight returns where a title, heading or text has the query's words. The ranges are in order and do not touch.
func (q Query) Highlight(text string) []Range {
	words, analysis := q.words(), stems{}
	var ranges []Range
	tokens := tokenize(text)
	if others := otherSpellings(tokens); others != nil {
		tokens = append(tokens, others...)
		slices.SortStableFunc(tokens, func(a, b token) int { return a.start - b.start })
	}
	for _, t := range tokens {
		found := false
		for i, l := range languages {
			found = found || slices.ContainsFunc(words, func(w word) bool { return w.startsLike(t.text) && w.matches(i, analysis.of(l, t.text)) })
		}
		switch last := len(ranges) - 1; {
		case !found:
		case last >= 0 && t.start <= ranges[last].End:
			ranges[last].End = max(ranges[last].End, t.end)
		default:
			ranges = append(ranges, Range{t.start, t.end})
		}
	}
	return ranges
}
