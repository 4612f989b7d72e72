package letter

import (
	"regexp"
	"strings"
)

var (
	// attribution may be wrapped, and always holds a date or an address.
	attribution = regexp.MustCompile(`(?im)^(?:on|em|el|le|am)\s[^\n]*[\d@][^\n]*(?:\n[^\n>][^\n]*){0,2}?\s(?:wrote|escreveu|escribió|a écrit|schrieb[^\n:]*)\s?:[ \t]*$`)
	// history starts an earlier message that is copied without marks, as Outlook does.
	history = regexp.MustCompile(`(?im)^-{2,} ?(?:original message|mensagem original|mensaje original) ?-{2,}|` +
		`^(?:[_-]{10,}\s*)?\*{0,2}(?:from|de|von) ?:\*{0,2} [^\n]+\n+\*{0,2}(?:sent|date|enviad[oa](?: em| el)?|data|fecha|gesendet|envoyé) ?:`)
	blankLines = regexp.MustCompile(`\n{3,}`)
	marks      = regexp.MustCompile(`(?m)^[> ]+`)
	heading    = regexp.MustCompile(`(?i)^\W*(?:(?:from|de|sent|date|data|enviad[oa](?: em)?|to|para|cc|reply-to|subject|assunto)\W*:|original message|mensagem original)`)
	layout     = regexp.MustCompile(`[^\p{L}\p{N}]+`)
)

// Fold parts a reply into what its writer typed and what it quotes. Answers between quoted lines stay.
func Fold(body string) (typed, quoted string) {
	rest := ""
	if at := history.FindStringIndex(body); at != nil {
		body, rest = body[:at[0]], body[at[0]:]
	}
	var own, others strings.Builder
	if at := attributionIn(body); at != nil {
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

// attributionIn takes the fewest lines, since the writer's own last line can start as an attribution does.
func attributionIn(body string) []int {
	at := attribution.FindStringIndex(body)
	if at == nil {
		return nil
	}
	_, later, _ := strings.Cut(body[at[0]:at[1]], "\n")
	if shorter := attributionIn(later); shorter != nil {
		at[0] = at[1] - len(later) + shorter[0]
	}
	return at
}

// Repeats reports whether quoted text holds only earlier texts, however wrapped, and the lines that mail programs put above them.
func Repeats(quoted string, earlier []string) bool {
	known := layout.ReplaceAllString(strings.Join(earlier, ""), "")
	for line := range strings.Lines(attribution.ReplaceAllString(marks.ReplaceAllString(quoted, ""), "")) {
		if !heading.MatchString(line) && !strings.Contains(known, layout.ReplaceAllString(line, "")) {
			return false
		}
	}
	return true
}
