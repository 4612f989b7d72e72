package content

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"deskhand/app/core/fault"
)

const (
	fewestLetters = 3
	fewestDigits  = 8
	cpfDigits     = 11
	// longestGap is how much punctuation and space may stand between two letters of a name, as between two cells of a table.
	longestGap = 8
)

// Person recognises one person's identifiers, however they are spelled. It is safe for concurrent use.
type Person struct{ spellings []spelling }

// spelling is an identifier, folded. Punctuation counts only in an address, where it tells two people apart.
type spelling struct {
	text    []byte
	address bool
}

// NewPerson takes CPFs, e-mail addresses and names. It refuses one that is too short to mean somebody.
func NewPerson(identifiers ...string) (*Person, error) {
	p := &Person{}
	for _, identifier := range identifiers {
		folded := bytes.Trim(fold(nil, []byte(identifier)), ` <>"'.,;`)
		bare := slices.DeleteFunc(slices.Clone(folded), func(c byte) bool { return classOf(c) == other })
		numeric := !slices.ContainsFunc(bare, func(c byte) bool { return classOf(c) != digit })
		switch {
		case utf8.RuneCount(bare) < fewestLetters && len(bare) < 2*fewestLetters, numeric && len(bare) < fewestDigits:
			return nil, fault.Invalid("query", "is too short to name a person; give a CPF, an e-mail address or a full name")
		case bytes.IndexByte(folded, '@') > 0 && !bytes.ContainsAny(folded, " ,;"):
			p.spellings = append(p.spellings, spelling{folded, true})
		case bytes.IndexByte(folded, '@') > 0:
			return nil, fault.Invalid("query", "holds more than an e-mail address; give each identifier by itself")
		case numeric && len(bare) <= cpfDigits:
			// A spreadsheet drops the zeros that a CPF starts with.
			short := bytes.TrimLeft(bare, "0")
			for n := max(len(short), fewestDigits); n <= cpfDigits; n++ {
				p.spellings = append(p.spellings, spelling{text: append(bytes.Repeat([]byte("0"), n-len(short)), short...)})
			}
		default:
			p.spellings = append(p.spellings, spelling{text: bare})
		}
	}
	return p, nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// In reports whether a text mentions the person. It may be JSON, HTML or a URL.
func (p *Person) In(text []byte) bool { return p.in(text, 0) }

// InBytes is In for what is not text, where a short name would turn up by chance.
func (p *Person) InBytes(data []byte) bool { return p.in(data, fewestDigits) }

func (p *Person) in(text []byte, shortest int) bool {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = fold((*buffer)[:0], text)
	return slices.ContainsFunc(p.spellings, func(s spelling) bool { return len(s.text) >= shortest && s.in(*buffer) })
}

// InAny is In for strings.
func (p *Person) InAny(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return p.In([]byte(text)) })
}

// Without takes the lines that mention the person out of a text. If a name runs across lines, nothing is left.
func (p *Person) Without(text string) string {
	rest := strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return p.InAny(line) }), "\n")
	if p.InAny(rest) {
		return ""
	}
	return rest
}

func (s spelling) in(text []byte) bool {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], s.text[0])
		if next < 0 {
			return false
		}
		if at += next; !startsWord(text, at) {
			continue
		}
		if s.address && addressAt(text, at, s.text) || !s.address && follows(text[at+1:], s.text[1:], s.text[0]) {
			return true
		}
	}
}

func startsWord(text []byte, at int) bool {
	return at == 0 || classOf(text[at-1]) != classOf(text[at]) || at >= 2 && mayBeEscape(text[at-2:])
}

// mayBeEscape reports a backslash and a letter, which is a line break in JSON and the start of a name in a Windows path.
func mayBeEscape(text []byte) bool {
	return len(text) > 1 && text[0] == '\\' && (text[1] == 'n' || text[1] == 'r' || text[1] == 't')
}

// follows reports whether text goes on with the rest of a name, and ends a word there.
func follows(text, rest []byte, last byte) bool {
	for gap := 0; len(rest) > 0; text = text[1:] {
		switch {
		case len(text) == 0 || gap > longestGap:
			return false
		case text[0] == rest[0]:
			last, rest, gap = rest[0], rest[1:], 0
		case classOf(text[0]) != other:
			return false
		case mayBeEscape(text) && follows(text[2:], rest, last):
			return true
		case text[0] != ' ': // which fold leaves only singly
			gap++
		}
	}
	return len(text) == 0 || classOf(text[0]) != classOf(last)
}

// addressAt tells ana@example.com from maria.ana@example.com and from ana@example.com.br.
func addressAt(text []byte, at int, address []byte) bool {
	if !bytes.HasPrefix(text[at:], address) {
		return false
	}
	word := func(i int) bool { return i >= 0 && i < len(text) && classOf(text[i]) != other }
	among := func(i int, marks string) bool {
		return i >= 0 && i < len(text) && bytes.ContainsAny(text[i:i+1], marks)
	}
	end := at + len(address)
	longerBefore := word(at-1) && (at < 2 || !mayBeEscape(text[at-2:])) || among(at-1, "._-") && word(at-2)
	longerAfter := word(end) || among(end, ".-") && word(end+1)
	return !longerBefore && !longerAfter
}
