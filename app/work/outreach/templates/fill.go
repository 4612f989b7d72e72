package templates

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/fault"
)

// longestValue keeps a variable from carrying a message of its own.
const longestValue = 500

var placeholder = regexp.MustCompile(`\{\{[\s\x{A0}]*([\p{L}\p{M}\d_]{1,64})[\s\x{A0}]*\}\}`)

func nameOf(found string) string { return norm.NFC.String(placeholder.FindStringSubmatch(found)[1]) }

// VariablesIn names a text's variables once each, in the order in which they first appear.
func VariablesIn(text string) []string {
	names := []string{}
	for _, found := range placeholder.FindAllString(text, -1) {
		if name := nameOf(found); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Variables names all that a template needs.
func (t Template) Variables() []string { return VariablesIn(t.Body + t.Subject + t.Reminder) }

// Accepts refuses values with which the template could not be written out.
func (t Template) Accepts(values map[string]string) error {
	needed := t.Variables()
	for _, name := range needed {
		if strings.TrimSpace(values[name]) == "" {
			return fault.Invalid("variables", "%s needs a value. The template has: %s", name, strings.Join(needed, ", "))
		}
		if utf8.RuneCountInString(values[name]) > longestValue {
			return fault.Invalid("variables", "%s can be at most %d characters long", name, longestValue)
		}
	}
	if len(values) > len(needed) {
		return fault.Invalid("variables", "the template has only these: %s", strings.Join(needed, ", "))
	}
	return nil
}

// Fill replaces variables in one pass, so that a value is never searched for more.
func Fill(text string, values map[string]string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string { return strings.TrimSpace(values[nameOf(found)]) })
}
