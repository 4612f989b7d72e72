package config

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const slugLength = 60

var (
	accents    = regexp.MustCompile(`\p{Mn}`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// Fold takes case and accents out of a name.
func Fold(name string) string {
	return accents.ReplaceAllString(norm.NFD.String(strings.ToLower(name)), "")
}

// Slug makes a key of a name. A name with no Latin letter or digit gets the fallback.
func Slug(name, fallback string) string {
	slug := separators.ReplaceAllString(Fold(name), "-")
	return cmp.Or(strings.Trim(slug[:min(len(slug), slugLength)], "-"), fallback)
}
