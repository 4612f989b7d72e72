package identifier

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestLocalPart = 128
	longestDomain    = 255
	// firstOtherScript is past Latin, Greek and Cyrillic. Scripts that leave no space around an address come after it.
	firstOtherScript = 0x530
)

func (s *scanner) emails() (found []Match) {
	for from := 0; ; {
		at := strings.IndexByte(s.text[from:], '@')
		if at < 0 {
			return found
		}
		at += from
		start, end := s.localPart(max(from, at-longestLocalPart), at), s.domain(at+1)
		// logo@2x.png is a picture.
		if from = at + 1; start < at && end > from && (!isDigit(s.at(from)) || !strings.HasPrefix(s.text[from+1:], "x.")) {
			found, from = s.add(found, s.match(start, end, Email, true)), end
		}
	}
}

func isWordy(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlnum(byte(r)) //nolint:gosec // ASCII
	}
	return r < firstOtherScript && r > 'º' && unicode.In(r, unicode.Letter, unicode.Mark)
}

// localPart leaves out what quotes or stresses an address, and keeps the apostrophe of O'Brien and D'Ávila.
func (s *scanner) localPart(limit, at int) (start int) {
	start = at
	for i := at; i > limit; {
		r, size := utf8.DecodeLastRuneInString(s.text[:i])
		switch i -= size; {
		case isWordy(r):
			start = i
		case r == '_' || r == '-' || r == '+' || r == '.' && s.at(i+1) != '.':
		case r == '\'' && strings.IndexByte("oOdD", s.at(i-1)) >= 0 && !isLetter(s.at(i-2)):
		default:
			return start
		}
	}
	return start
}

// domain ends after the last label, other than the first, that could be a top-level one.
func (s *scanner) domain(start int) (end int) {
	label, letters := start, true
	for i := start; i < start+longestDomain; {
		r, size := utf8.DecodeRuneInString(s.text[i:])
		if !isWordy(r) || r <= '9' {
			if letters && label > start && i-label >= 2 {
				end = i
			}
			switch letters = false; {
			case r == '.' && i > label:
				label, letters = i+1, true
			case r != '-' && !isWordy(r):
				return end
			}
		}
		i += size
	}
	return end
}
