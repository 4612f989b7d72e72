package dlp

import (
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"deskhand/app/formats/identifier"
)

// series names each kind's tokens. The last is for text that only looks like a token that is in use.
var series = func() (names []string) {
	for _, kind := range identifier.All.Names() {
		names = append(names, strings.ToUpper(kind))
	}
	return append(names, "TEXT")
}()

var lookalikes = len(series) - 1

func seriesOf(kind identifier.Kind) int { return bits.TrailingZeros8(uint8(kind)) }

// token is what [CPF_1] names.
type token struct{ series, number int }

func (t token) appendTo(out []byte) []byte {
	out = append(append(append(out, '['), series[t.series]...), '_')
	return append(strconv.AppendInt(out, int64(t.number), 10), ']')
}

// written is a token in a text.
type written struct {
	token
	start, end int
	// bare is set when it lacks its brackets.
	bare bool
}

// tokensIn also reads the spellings that models fall into: without brackets, or escaped for Markdown.
func tokensIn(text string) iter.Seq[written] {
	return func(yield func(written) bool) {
		for at := 0; ; {
			next := strings.IndexByte(text[at:], '_')
			if next < 0 {
				return
			}
			at += next + 1
			if w, ok := tokenAround(text, at-1); ok && !yield(w) {
				return
			}
		}
	}
}

func tokenAround(text string, underscore int) (w written, ok bool) {
	const mostDigits = 9
	for w.end = underscore + 1; w.end < len(text) && w.end <= underscore+mostDigits && text[w.end]-'0' < 10; w.end++ {
		w.number = w.number*10 + int(text[w.end]-'0')
	}
	if w.number == 0 || text[underscore+1] == '0' {
		return w, false
	}
	before, after := strings.TrimSuffix(text[:underscore], `\`), text[w.end:]
	if w.series = slices.IndexFunc(series, func(name string) bool { return strings.HasSuffix(before, name) }); w.series < 0 {
		return w, false
	}
	w.start = len(before) - len(series[w.series])
	before = text[:w.start]
	for _, pair := range [...][2]string{{`\[`, `\]`}, {"[", "]"}} {
		if strings.HasSuffix(before, pair[0]) && strings.HasPrefix(after, pair[1]) {
			w.start, w.end = w.start-len(pair[0]), w.end+len(pair[1])
			return w, true
		}
	}
	w.bare = true
	return w, (before == "" || !inName(before[len(before)-1])) && (after == "" || !inName(after[0]))
}

func inName(b byte) bool { return b == '_' || b-'0' < 10 || (b|0x20)-'a' < 26 }

// withoutOpenToken holds back the end of a draft while more of the stream could make a token of it.
func withoutOpenToken(draft string) string {
	const longest = len(`\[EMAIL\_123456789\`)
	start := len(draft)
	for start > 0 && start > len(draft)-longest && (inName(draft[start-1]) || draft[start-1] == '\\') {
		start--
	}
	name, number, _ := strings.Cut(strings.ReplaceAll(draft[start:], `\`, ""), "_")
	if strings.Trim(number, "0123456789") != "" || !slices.ContainsFunc(series, func(s string) bool { return strings.HasPrefix(s, name) }) {
		return draft
	}
	return strings.TrimSuffix(strings.TrimSuffix(draft[:start], "["), `\`)
}
