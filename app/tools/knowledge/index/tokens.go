package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	plainWord kind = iota
	// acronym is a word in capitals, such as IT or WHO, which is never a stop word.
	acronym
	// Chinese, Japanese and Korean have no spaces to go by, so each character is a token, and so is each pair.
	// A query uses the pairs, and a character only where it stands alone.
	loneCharacter
	character
	pair
)

// token is a word in lower case and without accents, and the bytes of the text that it came from.
type token struct {
	text       string
	start, end int
	kind       kind
	// glue is the one sign that stands between it and the word before, as in e-mail and acme.com.
	glue byte
}

// maxWord keeps encoded data and the like from filling the dictionary. The rest of a longer word is ignored.
const maxWord = 64

// spelled are the letters whose accent Unicode does not take apart.
var spelled = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'đ': "d", 'ł': "l", 'ı': "i", 'ς': "σ"}

type tokenizer struct {
	source          string
	tokens          []token
	word            []byte
	start, end      int
	capitals, small int
}

func tokenize(text string) []token {
	t := tokenizer{source: text, tokens: make([]token, 0, len(text)/6+1), word: make([]byte, 0, maxWord+utf8.UTFMax)}
	for start := 0; start < len(text); {
		end := start + 1
		if text[start] < utf8.RuneSelf && (end == len(text) || text[end] < utf8.RuneSelf) {
			t.take(rune(text[start]), start, end)
		} else {
			// A letter is taken with its marks, so that it is the same whether they are composed or not.
			end = start + max(1, norm.NFKC.NextBoundaryInString(text[start:], true))
			t.takeComposed(text[start:end], start, end)
		}
		start = end
	}
	t.endWord()
	return t.tokens
}

func (t *tokenizer) takeComposed(letter string, start, end int) {
	// As compatible forms these are letters, which would join the name before them.
	if letter == "™" || letter == "℠" {
		letter = " "
	}
	for _, r := range norm.NFKC.String(letter) {
		if r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)) {
			t.takeCharacter(string(r), start, end)
			continue
		}
		for _, part := range norm.NFD.String(string(r)) {
			t.take(part, start, end)
		}
	}
}

func (t *tokenizer) take(r rune, start, end int) {
	switch {
	case 'a' <= r && r <= 'z':
		t.small++
	case r >= utf8.RuneSelf && r != '\u200b' && unicode.In(r, unicode.Inherited, unicode.Cf):
		// Accents, soft hyphens and joiners neither count nor end a word.
		t.end = end
		return
	case unicode.IsUpper(r):
		t.capitals++
		r = unicode.ToLower(r)
	case !unicode.IsLetter(r) && !unicode.IsNumber(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)):
		t.endWord()
		return
	}
	if len(t.word) == 0 {
		t.start = start
	}
	t.end = end
	switch {
	case len(t.word) >= maxWord:
	case r >= utf8.RuneSelf && spelled[r] != "":
		t.word = append(t.word, spelled[r]...)
	default:
		t.word = utf8.AppendRune(t.word, r)
	}
}

func (t *tokenizer) endWord() {
	if len(t.word) == 0 {
		return
	}
	word := token{text: t.source[t.start:t.end], start: t.start, end: t.end}
	if word.text != string(t.word) {
		word.text = string(t.word)
	}
	if t.capitals > 1 && t.small == 0 {
		word.kind = acronym
	}
	if n := len(t.tokens); n > 0 && t.tokens[n-1].kind <= acronym && t.tokens[n-1].end == t.start-1 && t.source[t.start-1] > ' ' {
		word.glue = t.source[t.start-1]
	}
	t.tokens, t.word, t.capitals, t.small = append(t.tokens, word), t.word[:0], 0, 0
}

func (t *tokenizer) takeCharacter(text string, start, end int) {
	t.endWord()
	next := token{text: text, start: start, end: end, kind: loneCharacter}
	if n := len(t.tokens); n > 0 && t.tokens[n-1].kind >= loneCharacter {
		// Such text wraps in the middle of a word.
		if last := &t.tokens[n-1]; last.end >= start || strings.TrimPrefix(t.source[last.end:start], "\r") == "\n" {
			last.kind, next.kind = character, character
			t.tokens = append(t.tokens, token{text: last.text + text, start: last.start, end: end, kind: pair})
		}
	}
	t.tokens = append(t.tokens, next)
}
