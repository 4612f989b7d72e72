package identifier

import (
	"html"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plainText is a text without the escapes of JSON, Markdown, URLs and HTML, and with plain spaces, dashes and digits.
type plainText struct {
	text string
	// percent is set when the two digits of an escape could as well begin a number.
	percent bool
	shifts  []shift
}

// shift is where a replacement ends, in each of the two texts.
type shift struct{ plain, raw int }

// mayEscape marks the bytes that begin an escape, or a character that stands for a plain one.
var mayEscape = [256]bool{'\\': true, '%': true, '&': true, 0xC2: true, 0xE2: true, 0xEF: true}

const dropped = -1

func unescape(raw string) (p plainText) {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(raw); i++ {
		if !mayEscape[raw[i]] {
			continue
		}
		r, size := decode(raw[i:])
		if size == 0 || raw[i] >= utf8.RuneSelf && plainOf(r) == r {
			continue
		}
		if copied == 0 {
			out.Grow(len(raw))
			p.shifts = make([]shift, 0, len(raw)/16)
		}
		if out.WriteString(raw[copied:i]); plainOf(r) != dropped {
			out.WriteRune(plainOf(r))
		}
		copied = i + size
		p.percent = p.percent || raw[i] == '%' && copied < len(raw) && isDigit(raw[i+2]) && strings.IndexByte("0123456789.- ", raw[copied]) >= 0
		p.shifts, i = append(p.shifts, shift{out.Len(), copied}), copied-1
	}
	if p.text = raw; copied > 0 {
		out.WriteString(raw[copied:])
		p.text = out.String()
	}
	return p
}

// decode reads the character that a text begins with. Its size is 0 for what only looks like an escape.
func decode(s string) (r rune, size int) {
	switch {
	case s[0] >= utf8.RuneSelf:
		return utf8.DecodeRuneInString(s)
	case len(s) < 2:
	case s[0] == '&':
		size = strings.IndexByte(s[:min(len(s), 10)], ';') + 1
		return only(html.UnescapeString(s[:size]), size)
	case s[0] == '%' && len(s) >= 3:
		lead, err := strconv.ParseUint(s[1:3], 16, 8)
		if size = 3 * (1 + int(lead/0xC0) + int(lead/0xE0)); err == nil && size <= len(s) {
			if lead < utf8.RuneSelf {
				return rune(lead), size
			}
			decoded, _ := url.PathUnescape(s[:size]) // empty after an error
			return only(decoded, size)
		}
	case s[0] == '\\' && strings.IndexByte(`/."'-_+()@`, s[1]) >= 0:
		return rune(s[1]), 2
	case s[0] == '\\' && strings.IndexByte(`\nrtux`, s[1]) >= 0:
		if r, _, rest, err := strconv.UnquoteChar(s, 0); err == nil {
			return r, len(s) - len(rest)
		}
	}
	return 0, 0
}

func only(decoded string, size int) (rune, int) {
	if r, length := utf8.DecodeRuneInString(decoded); length == len(decoded) && r != utf8.RuneError {
		return r, size
	}
	return 0, 0
}

func plainOf(r rune) rune {
	switch {
	case r < '\u00a0' || r > '\u00ad' && r < 0x600:
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case unicode.Is(unicode.Zs, r):
		return ' '
	case unicode.Is(unicode.Pd, r) || r == '−':
		return '-'
	case unicode.Is(unicode.Cf, r):
		return dropped
	}
	return r
}

// mapBack moves matches to where they are in the raw text.
func (p *plainText) mapBack(found []Match) {
	ahead, by := p.shifts, 0
	rawAt := func(at int) int {
		for ; len(ahead) > 0 && ahead[0].plain <= at; ahead = ahead[1:] {
			by = ahead[0].raw - ahead[0].plain
		}
		return at + by
	}
	for i := range found {
		found[i].Start, found[i].End = rawAt(found[i].Start), rawAt(found[i].End)
	}
}
