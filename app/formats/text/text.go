// Package text turns a file's bytes into text.
package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// ErrBinary is returned for a file that is not text.
var ErrBinary = errors.New("is not a text file; save it as plain text (UTF-8) and attach that")

var errMixed = errors.New("mixes UTF-8 with another encoding, or is in one that cannot be read; save it as UTF-8 and attach that")

// Decode reads UTF-8, UTF-16 with a byte order mark, and Windows-1252, judging by the whole file.
// Line ends become \n and accents are composed, so the same text gives the same string however it was saved.
func Decode(data []byte) (string, error) {
	decoded, err := toUTF8(data)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(decoded, 0) >= 0 || bytes.HasPrefix(decoded, []byte("%PDF-")) {
		return "", ErrBinary
	}
	var out strings.Builder
	out.Grow(len(decoded))
	for {
		line, rest, found := bytes.Cut(decoded, []byte("\r"))
		out.Write(line)
		if !found {
			return compose(out.String()), nil
		}
		if decoded = rest; !bytes.HasPrefix(rest, []byte("\n")) {
			out.WriteByte('\n')
		}
	}
}

func toUTF8(data []byte) ([]byte, error) {
	unmarked, marked := bytes.CutPrefix(data, []byte("\uFEFF"))
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	case utf8.Valid(unmarked):
		return unmarked, nil
	case bytes.IndexByte(data, 0) >= 0:
		return nil, ErrBinary
	case marked || isMostlyUTF8(data):
		return nil, errMixed
	}
	decoded, err := charmap.Windows1252.NewDecoder().Bytes(data)
	if err != nil || bytes.Contains(decoded, []byte("\uFFFD")) {
		return nil, errMixed
	}
	return decoded, nil
}

// isMostlyUTF8 compares the accented characters that are valid UTF-8 with the bytes that are not.
func isMostlyUTF8(data []byte) bool {
	balance := 0
	for i, b := range data {
		if b < utf8.RuneSelf {
			continue
		}
		// Every high byte counts against UTF-8, and a valid character takes back its own.
		balance--
		if _, size := utf8.DecodeRune(data[i:]); size > 1 {
			balance += 2*size - 1
		}
	}
	return balance >= 0
}

// compose spares most text the normaliser, which is slow on accents. Nothing below U+0300 ever changes by itself.
func compose(s string) string {
	const firstByteOfU0300, highBits = 0xCC, 0x8080808080808080
	for i := 0; i < len(s); i++ {
		for i+8 < len(s) && binary.LittleEndian.Uint64([]byte(s[i:i+8]))&highBits == 0 {
			i += 8
		}
		if s[i] >= firstByteOfU0300 && !norm.NFC.PropertiesString(s[i:]).BoundaryAfter() {
			return norm.NFC.String(s)
		}
	}
	return s
}

// Prefix returns at most limit bytes of s, without splitting a character.
func Prefix(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// longestWord bounds how far Head goes back.
const longestWord = 80

// Head is [Prefix] without splitting a word, an address or a number in groups. What is cut for a model is cut with it,
// since half of an identifier would be neither usable nor masked.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	inNumber := func(b byte) bool { return strings.IndexByte("0123456789().-/+ ", b) >= 0 || b >= utf8.RuneSelf }
	for cut := limit; cut > 0 && cut > limit-longestWord; cut-- {
		if last := s[cut-1]; strings.IndexByte("\n\t,;|\"", last) >= 0 || last == ' ' && (cut == 1 || !inNumber(s[cut-2]) || !inNumber(s[cut])) {
			return s[:cut]
		}
	}
	if space := strings.LastIndexByte(s[:max(limit, 0)], ' '); space >= 0 && space > limit-longestWord { // in a long run of numbers
		return s[:space+1]
	}
	return Prefix(s, limit)
}
