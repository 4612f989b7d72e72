package text

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding is how a file's text was saved.
type Encoding struct{ encoding.Encoding }

// AsSaved is [Decode] for text that will be written back: line ends and accents stay as they are.
func AsSaved(data []byte) (string, Encoding, error) {
	decoded, err := toUTF8(data)
	if err != nil {
		return "", Encoding{}, err
	}
	saved := Encoding{charmap.Windows1252}
	switch {
	case bytes.IndexByte(decoded, 0) >= 0:
		return "", saved, ErrBinary
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		saved.Encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		saved.Encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		return string(decoded), Encoding{unicode.UTF8BOM}, nil
	case utf8.Valid(data):
		return string(decoded), Encoding{encoding.Nop}, nil
	}
	if again, err := saved.Encode(string(decoded)); err != nil || !bytes.Equal(again, data) {
		return "", saved, errors.New("holds characters that could not be written back as they are; save it as UTF-8 and attach that")
	}
	return string(decoded), saved, nil
}

// Encode gives the bytes of a text. It refuses a character that the encoding does not have.
func (e Encoding) Encode(s string) ([]byte, error) {
	data, err := e.NewEncoder().Bytes([]byte(s))
	if err == nil {
		return data, nil
	}
	at := max(0, strings.IndexFunc(s, func(r rune) bool { _, has := charmap.Windows1252.EncodeRune(r); return !has }))
	missing, _ := utf8.DecodeRuneInString(s[at:])
	return nil, fmt.Errorf("is saved as Windows-1252, which has no %q; use another character, or save it as UTF-8 and attach that", missing)
}
