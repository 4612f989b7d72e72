// Package label describes how sensitive a task's content is, and where its restricted parts came from.
package label

import "slices"

// Level is a classification.
type Level string

// The levels, least sensitive first.
const (
	Public       Level = "public"
	Internal     Level = "internal"
	Confidential Level = "confidential"
	Restricted   Level = "restricted"
)

// Levels lists every level in order.
var Levels = []Level{Public, Internal, Confidential, Restricted}

// Above reports whether l is more sensitive than other.
func (l Level) Above(other Level) bool { return slices.Index(Levels, l) > slices.Index(Levels, other) }

// Source is something that only some teams may read.
type Source struct {
	Host  string   `json:"host" doc:"Where the content came from"`
	Teams []string `json:"teams" doc:"Ids of the teams whose members may read it"`
	// Readers is set for a document that has permissions of its own.
	Readers *Readers `json:"readers,omitzero"`
}

// Label is the classification of some content, and the restricted sources in it.
type Label struct {
	Level   Level    `json:"classification,omitempty" enum:"public,internal,confidential,restricted"`
	Sources []Source `json:"sources,omitempty"`
}

// Join returns the label of content that holds both. A label only ever rises.
func (l Label) Join(other Label) Label {
	if other.Level.Above(l.Level) {
		l.Level = other.Level
	}
	for _, source := range other.Sources {
		known := func(s Source) bool {
			return s.Host == source.Host && slices.Equal(s.Teams, source.Teams) && s.Readers.Equal(source.Readers)
		}
		if !slices.ContainsFunc(l.Sources, known) {
			l.Sources = append(slices.Clip(l.Sources), source)
		}
	}
	return l
}

// RestrictedFrom reports whether the content holds something restricted that did not come from host itself.
func (l Label) RestrictedFrom(host string) bool {
	return l.Level == Restricted || slices.ContainsFunc(l.Sources, func(s Source) bool { return s.Host != host })
}
