package content

import (
	"bytes"
	"encoding/hex"
	"html"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type class byte

const (
	other class = iota
	digit
	letter
)

func classOf(c byte) class {
	switch {
	case 'a' <= c && c <= 'z' || c >= utf8.RuneSelf:
		return letter
	case '0' <= c && c <= '9':
		return digit
	}
	return other
}

// plain maps the bytes that stand for themselves, or for a small letter. The others are 0.
var plain = func() (table [256]byte) {
	for c := byte('!'); c <= '~'; c++ {
		table[c] = byte(unicode.ToLower(rune(c)))
	}
	table['\\'], table['%'], table['&'] = 0, 0, 0
	return table
}()

// fold appends text without case, accents, escapes and runs of space.
func fold(to, text []byte) []byte {
	for i := 0; i < len(text); {
		c := text[i]
		if plain[c] != 0 {
			to = append(to, plain[c])
			i++
			continue
		}
		r, size := rune(c), 1
		switch {
		case c == '\\':
			r, size = backslashed(text[i:])
		case c == '%':
			r, size = percentEncoded(text[i:])
		case c >= utf8.RuneSelf:
			if r, size = utf8.DecodeRune(text[i:]); size == 1 {
				r = rune(c) // Latin-1
			}
		}
		if r == '&' { // which JSON may itself have escaped
			var more int
			r, more = entity(text[i+size:])
			size += more
		}
		to = appendFolded(to, r)
		i += size
	}
	return to
}

// unaccented has the letters that Unicode does not take apart.
var unaccented = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'đ': "d", 'ð': "d", 'ł': "l", 'ı': "i", 'ς': "σ"}

func appendFolded(to []byte, r rune) []byte {
	switch {
	case r == 0: // half of a UTF-16 unit
		return to
	case r > ' ' && r <= '~':
		return append(to, byte(unicode.ToLower(r))) //nolint:gosec // it is ASCII
	case r <= ' ':
		return appendSpace(to)
	}
	var encoded [utf8.UTFMax]byte
	parts := encoded[:utf8.EncodeRune(encoded[:], r)]
	if apart := norm.NFKD.Properties(parts).Decomposition(); apart != nil {
		parts = apart
	}
	for _, part := range string(parts) {
		switch part = unicode.ToLower(part); {
		case part < utf8.RuneSelf && part != r:
			to = appendFolded(to, part)
		case unicode.In(part, unicode.Mn, unicode.Cf):
		case unaccented[part] != "":
			to = append(to, unaccented[part]...)
		case unicode.In(part, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai): // which put no space between words
			to = appendSpace(utf8.AppendRune(appendSpace(to), part))
		case unicode.IsLetter(part) || unicode.IsDigit(part):
			to = utf8.AppendRune(to, part)
		default:
			to = appendSpace(to)
		}
	}
	return to
}

func appendSpace(to []byte) []byte {
	if len(to) > 0 && to[len(to)-1] == ' ' {
		return to
	}
	return append(to, ' ')
}

// backslashed reads an escape of JSON, however often that was itself escaped.
func backslashed(text []byte) (r rune, size int) {
	rest := bytes.TrimLeft(text, `\`)
	size = len(text) - len(rest)
	var unit [2]byte
	if len(rest) >= 5 && rest[0] == 'u' {
		if _, err := hex.Decode(unit[:], rest[1:5]); err == nil {
			r, size = rune(unit[0])<<8|rune(unit[1]), size+5
			if r >= 0xd800 && r < 0xdc00 && bytes.HasPrefix(text[size:], []byte(`\ud`)) {
				low, more := backslashed(text[size:min(size+6, len(text))])
				return utf16.DecodeRune(r, low), size + more
			}
			return r, size
		}
	}
	// Before a small letter, \n may also be the start of a word. That is left for the search to try both ways.
	if mayBeEscape(text[size-1:]) && (len(rest) == 1 || rest[1] < 'a' || rest[1] > 'z') {
		return ' ', size + 1
	}
	return '\\', size
}

// percentEncoded reads a character of a URL. No URL encodes a plain letter or digit, so such a percent sign is only that.
func percentEncoded(text []byte) (r rune, size int) {
	var decoded [utf8.UTFMax]byte
	for n := 0; n < len(decoded) && len(text) >= 3*n+3 && text[3*n] == '%'; n++ {
		if _, err := hex.Decode(decoded[n:], text[3*n+1:3*n+3]); err != nil {
			break
		}
		if r, _ := utf8.DecodeRune(decoded[:n+1]); r != utf8.RuneError && (n > 0 || classOf(plain[r]) == other) {
			return r, 3*n + 3
		}
	}
	return '%', 1
}

// entity reads what follows an ampersand in HTML.
func entity(text []byte) (r rune, size int) {
	const longest = 10
	if end := bytes.IndexByte(text[:min(len(text), longest)], ';'); end > 1 {
		unescaped := html.UnescapeString("&" + string(text[:end+1]))
		if r, size := utf8.DecodeRuneInString(unescaped); size == len(unescaped) {
			return r, end + 1
		}
	}
	return '&', 0
}
