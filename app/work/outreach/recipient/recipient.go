// Package recipient tells an address that a member gave from one that only something which the employee read could have.
package recipient

import (
	"slices"
	"strings"

	"deskhand/app/core/people"
	"deskhand/app/core/task"
	"deskhand/app/formats/identifier"
)

// Named reports whether a member wrote an address or a number to a task.
// What another employee wrote does not count, nor what came with a queue's item, a webhook or a letter.
func Named(j *task.Journal, address string) bool {
	return slices.ContainsFunc(j.Entries, func(entry task.Entry) bool {
		return entry.Instructs() && entry.From == 0 && !people.IsAccount(entry.Actor) && In(entry.Text, address)
	})
}

// In reports whether words hold an address or a number, in any spelling.
func In(words, address string) bool {
	found := (&identifier.Finder{Kinds: identifier.Email | identifier.Phone}).Find(words)
	return slices.ContainsFunc(found, func(m identifier.Match) bool { return m.Is(address) && abroad(m.Text) == abroad(address) })
}

// abroad keeps (31) 98765-4321, which is read as Brazil's, apart from the same digits after a plus.
func abroad(number string) bool {
	_, digits, plus := strings.Cut(number, "+")
	return plus && !strings.HasPrefix(digits, "55")
}
