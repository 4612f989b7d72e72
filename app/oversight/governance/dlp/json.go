package dlp

import (
	"encoding/json/jsontext"
	"strings"
)

// mapJSON changes the strings, names and numbers of some JSON, and keeps every other byte. A number that changes becomes a string.
// From where it stops being JSON, it is changed as text.
func mapJSON(raw string, change func(string) string) string {
	var out []byte
	decoder, copied := jsontext.NewDecoder(strings.NewReader(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), 0
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			return string(out) + raw[copied:start] + change(raw[start:])
		}
		if token.Kind() != '"' && token.Kind() != '0' {
			continue
		}
		before, end := token.String(), int(decoder.InputOffset())
		if after := change(before); after != before {
			start = end - len(strings.TrimLeft(raw[start:end], ",: \t\r\n"))
			out, _ = jsontext.AppendQuote(append(out, raw[copied:start]...), after) // invalid bytes are replaced
			copied = end
		}
	}
}
