package letter

import (
	"regexp"
	"strings"
)

var (
	// attribution may be wrapped, and always holds a date or an address.
	attribution = regexp.MustCompile(`(?im)^(?:on|em|el|le|am)\s[^\n]*[\d@][^\n]*(?:\n[^\n>]+){0,2}?\s(?:wrote|escreveu|escribió|a écrit|schrieb[^\n:]*)\s?:[ \t]*$`)
	// history starts an earlier message that is copied without marks, as Outlook does.
	history = regexp.MustCompile(`(?im)^-{2,} ?(?:original message|mensagem original|mensaje original) ?-{2,}|` +
		`^(?:[_-]{10,}\s*)?\*{0,2}(?:from|de|von) ?:\*{0,2} [^\n]+\n+\*{0,2}(?:sent|date|enviad[oa](?: em| el)?|data|fecha|gesendet|envoyé) ?:`)
	blankLines = regexp.MustCompile(`\n{3,}`)
)

// Fold parts a reply into what its writer typed and what it quotes. Answers between quoted lines stay.
func Fold(body string) (typed, quoted string) {
	rest := ""
	if at := history.FindStringIndex(body); at != nil {
		body, rest = body[:at[0]], body[at[0]:]
	}
	var own, others strings.Builder
	if at := attribution.FindStringIndex(body); at != nil {
		if after := body[at[1]:]; strings.HasPrefix(strings.TrimSpace(after), ">") {
			others.WriteString(body[at[0]:at[1]] + "\n")
			body = body[:at[0]] + after
		} else {
			body, rest = body[:at[0]], body[at[0]:]+rest
		}
	}
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, ">") {
			others.WriteString(line)
		} else {
			own.WriteString(line)
		}
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(own.String(), "\n\n")), strings.TrimSpace(others.String() + rest)
}
