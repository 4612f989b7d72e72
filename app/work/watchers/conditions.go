package watchers

import (
	"cmp"
	"fmt"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
)

func (c Condition) check() error {
	_, isNumber := parseNumber(c.Value)
	switch {
	case c.Kind == "threshold" && c.Operator == "":
		return fault.Invalid("condition.operator", "is required")
	case c.Kind == "threshold" && !isNumber:
		return fault.Invalid("condition.value", "expected a decimal with a point and no separators, such as 1234.5")
	case c.Kind == "contains" && plain(c.Phrase) == "":
		return fault.Invalid("condition.phrase", "give some words to look for")
	}
	return nil
}

var emphasis = strings.NewReplacer("*", "", "_", "", "`", "", `\`, "", "’", "'")

// plain takes out case, accents, line breaks and Markdown's emphasis, none of which a reader of the page would type.
func plain(text string) string {
	return strings.Join(strings.Fields(emphasis.Replace(config.Fold(text))), " ")
}

// holds judges a threshold or a phrase, and says what was seen.
func (c Condition) holds(seen sight) (bool, string, error) {
	if c.Kind == "contains" {
		phrase := plain(c.Phrase)
		if !strings.Contains(plain(seen.text), phrase) {
			return false, "", nil
		}
		var lines strings.Builder
		for line := range strings.Lines(seen.text) {
			if strings.Contains(plain(line), phrase) {
				lines.WriteString(line)
			}
		}
		return true, cmp.Or(strings.TrimSpace(lines.String()), seen.text), nil
	}
	figure := cmp.Or(seen.figure, seen.text)
	number, ok := parseNumber(figure)
	if !ok {
		return false, "", fault.Conflict("What it saw is not a plain number such as 1234.5, so no threshold applies to it.")
	}
	limit, _ := parseNumber(c.Value) // checked when it was saved
	order := number.Cmp(limit)
	crossed := map[string]bool{">": order > 0, ">=": order >= 0, "<": order < 0, "<=": order <= 0, "==": order == 0, "!=": order != 0}[c.Operator]
	said := fmt.Sprintf("%s %s %s", figure, c.Operator, c.Value)
	if seen.figure != "" {
		said += "\n\n" + seen.text
	}
	return crossed, strings.TrimSpace(said), nil
}

// difference is a unified diff without its header.
func difference(before, after string) string {
	lines := func(text string) string {
		if text == "" {
			return ""
		}
		return text + "\n"
	}
	_, hunks, _ := strings.Cut(udiff.Unified("a", "b", lines(before), lines(after)), "+++ b\n")
	return strings.TrimSuffix(hunks, "\n")
}
