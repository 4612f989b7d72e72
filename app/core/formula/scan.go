package formula

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	end tokenKind = iota
	numeral
	quoted
	word
	symbol
)

type token struct {
	kind   tokenKind
	text   string
	column int
}

// The groups of tokenPattern are in the order of the token kinds.
var (
	tokenPattern = regexp.MustCompile(`^(?:((?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?)` +
		`|("(?:[^"\\]|\\["'\\nt])*"|'(?:[^'\\]|\\["'\\nt])*')` +
		`|([\pL_][\pL\pN_]*)` +
		`|(\*\*|[<>=!]=|[*<>]))`)
	unescape = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\`, `\n`, "\n", `\t`, "\t")
)

func scan(source string) ([]token, error) {
	var tokens []token
	for rest, counted, column := source, 0, 1; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		column += utf8.RuneCountInString(source[counted : len(source)-len(rest)])
		counted = len(source) - len(rest)
		if rest == "" {
			return append(tokens, token{kind: end, column: column}), nil
		}
		if strings.IndexByte("-+/()[],", rest[0]) >= 0 { // the pattern takes longer the more text is left
			tokens, rest = append(tokens, token{symbol, rest[:1], column}), rest[1:]
			continue
		}
		match := tokenPattern.FindStringSubmatch(rest)
		if match == nil {
			return nil, &Error{Message: describeStray(rest), Column: column, Length: 1}
		}
		kind := numeral
		for match[kind] == "" {
			kind++
		}
		tokens = append(tokens, token{kind, match[0], column})
		rest = rest[len(match[0]):]
	}
}

func describeStray(rest string) string {
	switch first, _ := utf8.DecodeRuneInString(rest); first {
	case '=':
		return "write == to compare, not ="
	case '"', '\'':
		return "a text is not closed, or has an unknown escape,"
	case '“', '”', '‘', '’':
		return "use straight quotes, not curly ones,"
	case '%':
		return "write pct(x, 15) or 0.15, not %,"
	case '^':
		return "write ** for a power, not ^,"
	case ';':
		return "separate values with a comma, not ;,"
	default:
		return fmt.Sprintf("unexpected %q", first)
	}
}
