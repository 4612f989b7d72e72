// Package text turns a file's bytes into text.
package text

import (
	"bytes"
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// ErrBinary is returned for a file that is not text.
var ErrBinary = errors.New("is not a text file; save it as plain text (UTF-8) and attach that")

var errMixed = errors.New("mixes UTF-8 with another encoding, or is in one that cannot be read; save it as UTF-8 and attach that")

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode reads UTF-8, UTF-16 with a byte order mark, and Windows-1252, judging by the whole file.
// Line ends become \n and accents are composed, so the same text gives the same string however it was saved.
func Decode(data []byte) (string, error) {
	unmarked := unicode.UTF8
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252
		if isMostlyUTF8(data) {
			return "", errMixed
		}
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 || http.DetectContentType(data) == "application/pdf" {
		return "", ErrBinary
	}
	if unmarked == charmap.Windows1252 && bytes.ContainsRune(decoded, utf8.RuneError) {
		return "", errMixed
	}
	return lineEnds.Replace(norm.NFC.String(string(decoded))), nil
}

// isMostlyUTF8 compares the accented characters that are valid UTF-8 with the bytes that are not.
func isMostlyUTF8(data []byte) bool {
	valid := bytes.ToValidUTF8(data, nil)
	return len(valid)-utf8.RuneCount(valid) >= len(data)-len(valid)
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
