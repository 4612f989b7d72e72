package text

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	want := strings.Repeat("plain line\n", 200) + "Rescisão: 1.200 €\n\nFim\n"
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			data, err := saved.NewEncoder().Bytes([]byte(strings.ReplaceAll(want, "\n", lineEnd)))
			require.NoError(t, err)
			got, err := Decode(data)
			require.NoError(t, err, name)
			assert.Equal(t, want, got, name)
		}
	}
	got, err := Decode(norm.NFD.Bytes([]byte(want)))
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestShortUTF16ThatResemblesUTF8(t *testing.T) {
	got, err := Decode([]byte("\xFF\xFE\xC4\x89\xC5\x89"))
	require.NoError(t, err)
	assert.Equal(t, "规觅", got)
}

func TestRefusals(t *testing.T) {
	for data, want := range map[string]error{
		"a\x00b": ErrBinary, "\x89PNG\r\n\x1a\n\x00": ErrBinary, "%PDF-1.7\n": ErrBinary,
		"ação é São Jo\xe3o": errMixed, "\uFEFFJo\xe3o": errMixed, "\x81\x8d": errMixed,
	} {
		_, err := Decode([]byte(data))
		assert.Equal(t, want, err, "%q", data)
	}
}

func BenchmarkDecode(b *testing.B) {
	for name, line := range map[string]string{
		"ASCII": "1042,Lisbon,2027-01-02,1111.11,paid in full\n", "accents": "1042,São Paulo,2027-01-02,1111.11,rescisão\n",
		"CRLF": "1042,São Paulo,2027-01-02,1111.11,rescisão\r\n", "Windows-1252": "1042,S\xe3o Paulo,2027-01-02,1111.11,rescis\xe3o\r\n",
	} {
		b.Run(name, func(b *testing.B) {
			data := bytes.Repeat([]byte(line), 64<<20/len(line))
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				_, err := Decode(data)
				require.NoError(b, err)
			}
		})
	}
}

func TestHeadSplitsNoIdentifier(t *testing.T) {
	const line = "Ana, ana.lima@example.org or +55 (11) 98765-4321 has 4111 1111 1111 1111 and 529.982.247-25 too"
	for limit := len("Ana,"); limit < len(line); limit++ {
		assert.Regexp(t, `(,| or|org|4321|has|1111 1111 1111|and|-25) ?$`, Head(line, limit))
	}
	assert.Len(t, Head(strings.Repeat("é", 200), 101), 100)
}
