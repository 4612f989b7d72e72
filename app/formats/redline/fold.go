package redline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// folded is a text without the differences that whoever quotes it cannot be held to:
// blank space, the shape of quotation marks and dashes, how accents are encoded, and invisible characters.
type folded struct {
	text string
	// from gives, for each byte of text and for its end, the position in the original.
	from []int32
	// listed is set where a comma parts values, and is in no number.
	listed bool
}

func plainer(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	case '‐', '‑', '–', '—':
		return '-'
	case '\u00AD', '\u200B', '\u200E', '\u200F', '\u2060', '\uFEFF':
		return -1
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	return r
}

func fold(s string) folded {
	out, from := make([]byte, 0, len(s)), make([]int32, 0, len(s)+1)
	var size int
	for i := 0; i < len(s); i += size {
		at := int32(i)
		if size = 1; s[i] > ' ' && s[i] < utf8.RuneSelf && (i+1 == len(s) || s[i+1] < utf8.RuneSelf) {
			out, from = append(out, s[i]), append(from, at)
			continue
		}
		size = max(norm.NFC.NextBoundaryInString(s[i:], true), 1)
		for _, r := range norm.NFC.String(s[i : i+size]) {
			if r = plainer(r); r < 0 || r == ' ' && len(out) > 0 && out[len(out)-1] == ' ' {
				continue
			}
			for out = utf8.AppendRune(out, r); len(from) < len(out); {
				from = append(from, at)
			}
		}
	}
	return folded{text: string(out), from: append(from, int32(len(s)))} //nolint:gosec // as above
}

// index is where a position of the original falls in the folded text.
func (f folded) index(position int) int {
	i, _ := slices.BinarySearch(f.from, int32(position)) //nolint:gosec // a text has at most maxText bytes
	return i
}

// inWord reports whether a position lies inside a word or a number, in a script that has spaces between those.
func inWord(s string, at int) bool {
	joins := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && (r < 0xE00 || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
	}
	inNumber := func(point int) bool {
		digit := func(i int) bool { return i >= 0 && i < len(s) && s[i] >= '0' && s[i] <= '9' }
		return digit(point-1) && digit(point+1) && (s[point] == '.' || s[point] == ',')
	}
	before, _ := utf8.DecodeLastRuneInString(s[:at])
	after, _ := utf8.DecodeRuneInString(s[at:])
	return joins(before) && joins(after) || inNumber(at) || inNumber(at-1)
}

// words cuts a text into words, stretches of blank space and single signs. With cells, each wall is a sign.
func words(s string, cells bool) (all []string) {
	start, blank := 0, false
	for i, r := range s {
		space := unicode.IsSpace(r) && (!cells || string(r) != wall)
		continues := blank && space || inWord(s, i)
		if blank = space; i > 0 && !continues {
			all, start = append(all, s[start:i]), i
		}
	}
	if s == "" {
		return nil
	}
	return append(all, s[start:])
}

// places lists where a folded passage stands as whole words, up to one more than most.
func (f folded) places(passage string, most int) (starts []int) {
	parts := func(at int) bool {
		return !inWord(f.text, at) || f.listed && (f.text[at-1] == ',' || f.text[at] == ',')
	}
	for at := 0; len(starts) <= most; {
		i := strings.Index(f.text[at:], passage)
		if i < 0 {
			break
		}
		if at += i; parts(at) && parts(at+len(passage)) {
			starts = append(starts, at)
		}
		at++
	}
	return starts
}
