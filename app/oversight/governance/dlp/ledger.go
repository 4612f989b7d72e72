package dlp

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/app/formats/identifier"
)

// Ledger gives one conversation's identifiers their tokens. The same texts in the same order get the same tokens.
type Ledger struct {
	finder identifier.Finder
	books  []book
	// taken is the tokens that stood in a text before they meant anything, and so never will.
	taken map[token]bool
	// plain is the tokens that a text has used as a word, such as a column named EMAIL_1.
	plain map[token]bool
}

// book is one series of tokens.
type book struct {
	numbers map[string]int
	// values is by number, from 1. That of a taken number is empty.
	values []value
}

// value is one identifier. People get it as it was first written, and tools as it was last read, which is how a system knows it.
type value struct{ first, last string }

// NewLedger returns a ledger that masks some kinds.
func NewLedger(kinds identifier.Kind) *Ledger {
	return &Ledger{finder: identifier.Finder{Kinds: kinds}, books: make([]book, len(series)), taken: map[token]bool{}, plain: map[token]bool{}}
}

// span is a part of a text, and the token that goes in its place.
type span struct {
	start, end int
	token
}

// Mask returns a text with tokens in place of its identifiers.
func (l *Ledger) Mask(text string) string { return l.mask(text, false) }

// MaskOwn is Mask for what the model itself wrote. Values stand there wherever it put their tokens, even inside a word.
func (l *Ledger) MaskOwn(text string) string { return l.mask(text, true) }

func (l *Ledger) mask(text string, own bool) string {
	spans := l.disarm(text, own)
	if own {
		spans = append(spans, l.restoredIn(text)...)
	}
	found, apart := l.finder.Find(text), len(spans)
	spans = slices.Grow(spans, l.makeRoom(found))
	for _, m := range found {
		if !m.Unsure && (!own || !overlaps(spans[:apart], m)) {
			t := l.tokenFor(seriesOf(m.Kind), m.Key(), m.Text)
			if spans = append(spans, span{m.Start, m.End, t}); !own {
				l.valueOf(t).last = m.Text
			}
		}
	}
	sure := len(spans)
	for _, m := range found {
		if s := seriesOf(m.Kind); m.Unsure && len(l.books[s].values) > 0 {
			if number := l.books[s].numbers[m.Key()]; number > 0 {
				spans = append(spans, span{m.Start, m.End, token{s, number}})
			}
		}
	}
	if apart > 0 || len(spans) > sure {
		slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	}
	return replace(text, spans)
}

// makeRoom spares the books from growing step by step, and counts the matches that are sure.
func (l *Ledger) makeRoom(found []identifier.Match) (sure int) {
	var counts [8]int
	for i := range found {
		if !found[i].Unsure {
			counts[seriesOf(found[i].Kind)]++
			sure++
		}
	}
	for s := range l.books {
		if b := &l.books[s]; len(b.values) == 0 && counts[s] > 0 {
			b.numbers, b.values = make(map[string]int, counts[s]), make([]value, 0, counts[s])
		}
	}
	return sure
}

// overlaps reports whether a match is no more than part of, or runs across, values that are already accounted for.
func overlaps(spans []span, m identifier.Match) bool {
	return slices.ContainsFunc(spans, func(s span) bool {
		return s.start < m.End && m.Start < s.end && (s.start < m.Start || s.end > m.End || s.end-s.start == m.End-m.Start)
	})
}

func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	copied, room := 0, make([]byte, 0, 32)
	for _, s := range spans {
		if s.start >= copied {
			out.WriteString(text[copied:s.start])
			out.Write(s.appendTo(room))
			copied = s.end
		}
	}
	out.WriteString(text[copied:])
	return out.String()
}

func (l *Ledger) tokenFor(series int, key, spelling string) token {
	b := &l.books[series]
	if number := b.numbers[key]; number > 0 {
		return token{series, number}
	}
	for len(l.taken) > 0 && l.taken[token{series, len(b.values) + 1}] {
		b.values = append(b.values, value{})
	}
	if b.numbers == nil {
		b.numbers = map[string]int{}
	}
	b.values = append(b.values, value{spelling, spelling})
	b.numbers[key] = len(b.values)
	return token{series, len(b.values)}
}

// valueOf is nil for a token that means nothing here.
func (l *Ledger) valueOf(t token) *value {
	if values := l.books[t.series].values; t.number <= len(values) && values[t.number-1].first != "" {
		return &values[t.number-1]
	}
	return nil
}

// disarm sees to it that a token which somebody typed, or copied from another task, is restored only to itself.
func (l *Ledger) disarm(text string, own bool) (spans []span) {
	var inUse []written
	for w := range tokensIn(text) {
		switch {
		case w.bare:
			l.plain[w.token] = l.plain[w.token] || !own
		case l.valueOf(w.token) == nil:
			l.taken[w.token] = true
		default:
			inUse = append(inUse, w)
		}
	}
	for _, w := range inUse {
		typed := string(w.appendTo(nil))
		spans = append(spans, span{w.start, w.end, l.tokenFor(lookalikes, typed, typed)})
	}
	return spans
}

func (l *Ledger) restoredIn(text string) (spans []span) {
	for s, b := range l.books[:lookalikes] {
		for i, v := range b.values {
			for _, spelling := range slices.Compact([]string{v.first, v.last}) {
				for from := 0; spelling != "" && strings.Contains(text[from:], spelling); {
					start := from + strings.Index(text[from:], spelling)
					from = start + len(spelling)
					spans = append(spans, span{start, from, token{s, i + 1}})
				}
			}
		}
	}
	return spans
}

// Restore puts the values back in a text for people.
func (l *Ledger) Restore(text string) string { return l.restore(text, false) }

// restore takes a bare token in an argument only when it is the whole of it, since code may have a variable of that name.
func (l *Ledger) restore(text string, argument bool) string {
	var out strings.Builder
	copied := 0
	for w := range tokensIn(text) {
		v := l.valueOf(w.token)
		if v == nil || w.start < copied || w.bare && (l.plain[w.token] || argument && w.end-w.start < len(text)) {
			continue
		}
		if out.WriteString(text[copied:w.start]); argument {
			out.WriteString(v.last)
		} else {
			out.WriteString(v.first)
		}
		copied = w.end
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
