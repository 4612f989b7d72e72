// Package identifier finds personal identifiers in text, as people type them and as programs escape them.
//
// Check digits decide where there are any. What has an identifier's shape but could as well be an order number,
// a date or an amount is decided by the words before it, or by the heading of its column.
package identifier

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// Kind is a sort of identifier, or a set of sorts.
type Kind uint8

// The kinds.
const (
	CPF Kind = 1 << iota
	CNPJ
	Card
	Email
	Phone
	ICD

	All = ICD<<1 - 1
)

var names = []string{"cpf", "cnpj", "card", "email", "phone", "icd"}

// Named returns the set of the kinds with these names.
func Named(chosen ...string) (kinds Kind) {
	for i, name := range names {
		if slices.Contains(chosen, name) {
			kinds |= 1 << i
		}
	}
	return kinds
}

// Names lists the kinds in a set.
func (k Kind) Names() (chosen []string) {
	for i, name := range names {
		if k&(1<<i) != 0 {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

// Match is one identifier in a text.
type Match struct {
	Start, End int
	Kind       Kind
	// Unsure is set when the shape fits and the surroundings do not. It counts only for a value that is known from elsewhere.
	Unsure bool
	// Text is its spelling, without escapes and line breaks. It never needs escaping in JSON.
	Text string
}

// Key is the same for every spelling of one identifier, among those of its kind.
func (m Match) Key() string {
	if m.Kind == Email {
		return strings.ToLower(m.Text)
	}
	var room [24]byte
	key := room[:0]
	for _, b := range []byte(m.Text) {
		if isAlnum(b) && (b != '0' || len(key) > 0) {
			key = append(key, b|0x20) // lower case, which leaves a digit as it is
		}
	}
	if m.Kind == Phone && len(key) >= 12 && string(key[:2]) == brazil {
		key = key[2:]
	}
	return string(key)
}

// Is reports whether it is the same as an identifier in any spelling.
func (m Match) Is(other string) bool {
	return (m.Kind == Email) == strings.Contains(other, "@") && m.Key() == Match{Kind: m.Kind, Text: other}.Key()
}

// Finder finds identifiers of some kinds. It remembers the heading of the last table that it read,
// since a long one comes in pages.
type Finder struct {
	Kinds   Kind
	heading heading
}

// Find returns a text's identifiers in order. None overlaps another.
func (f *Finder) Find(text string) []Match {
	plain := unescape(text)
	found := f.scan(plain.text)
	plain.mapBack(found)
	if plain.percent { // which may have been none, as in LIKE '%52998224725%'
		found = merge(found, f.scan(text))
	}
	return found
}

type scanner struct {
	*Finder
	text string
	// headed is how much of the text has been searched for headings, and row is the last line that was split.
	headed int
	row    row
}

func (f *Finder) scan(text string) (found []Match) {
	before := f.heading
	for _, pass := range []struct {
		kinds Kind
		run   func(*scanner) []Match
	}{{Email, (*scanner).emails}, {CNPJ | ICD, (*scanner).codes}, {CPF | CNPJ | Card | Phone, (*scanner).numbers}} {
		if f.Kinds&pass.kinds != 0 {
			found = merge(found, pass.run(&scanner{Finder: &Finder{Kinds: f.Kinds, heading: before}, text: text}))
		}
	}
	// The next page may have numbers that this one lacks. A heading is at the top.
	(&scanner{Finder: f, text: text}).readHeadings(min(len(text), longestRow))
	return found
}

func (s *scanner) match(start, end int, kind Kind, sure bool) Match {
	return Match{Start: start, End: end, Kind: kind, Unsure: !sure, Text: strings.ReplaceAll(s.text[start:end], "\n", "")}
}

// add makes room for as many matches as the rest of the text would have at the rate so far.
func (s *scanner) add(found []Match, m Match) []Match {
	if n := len(found); n == cap(found) && n >= 8 {
		found = slices.Grow(found, n*(len(s.text)-m.End)/m.End+n/4)
	}
	return append(found, m)
}

// merge joins two ordered lists. Of two matches that overlap the sure one stays, or else the first list's.
func merge(first, second []Match) []Match {
	if len(first) == 0 {
		return second
	} else if len(second) == 0 {
		return first
	}
	all := make([]Match, 0, len(first)+len(second))
	for len(first) > 0 && len(second) > 0 {
		switch a, b := &first[0], &second[0]; {
		case a.End <= b.Start:
			all, first = append(all, *a), first[1:]
		case b.End <= a.Start:
			all, second = append(all, *b), second[1:]
		case a.Unsure && !b.Unsure:
			first = first[1:]
		default:
			second = second[1:]
		}
	}
	return append(append(all, first...), second...)
}

// at is the byte at an index, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if uint(i) >= uint(len(s.text)) { // a negative index wraps past the end
		return 0
	}
	return s.text[i]
}

// digitsFrom returns the next run of digits. It is empty at the end of the text.
func (s *scanner) digitsFrom(i int) (start, end int) {
	text := s.text
	for ; i+8 <= len(text); i += 8 {
		// Of eight bytes, those that are digits become less than ten, and then have no high bit after adding 118.
		const ones = 0x0101010101010101
		word := binary.LittleEndian.Uint64([]byte(text[i:i+8])) ^ '0'*ones
		if digits := ^(word&(0x7F*ones) + 118*ones | word) & (0x80 * ones); digits != 0 {
			i += bits.TrailingZeros64(digits) / 8
			break
		}
	}
	for i < len(text) && !isDigit(text[i]) {
		i++
	}
	for end = i; end < len(text) && isDigit(text[end]); {
		end++
	}
	return i, end
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isUpper(b byte) bool  { return b-'A' < 26 }
func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }
func isAlnum(b byte) bool  { return isDigit(b) || isLetter(b) }
