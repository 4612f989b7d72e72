package access

import (
	"slices"

	"deskhand/app/core/label"
	"deskhand/app/core/people"
)

// Among reports whether a member is one of a document's readers.
func (c Checker) Among(m *people.Member, r *label.Readers) bool {
	if !m.Present() {
		return false
	}
	inTeam := func(id string) bool { return c.Directory.InTeam(m, id) }
	return r.Everyone || slices.Contains(r.Members, m.ID) || slices.ContainsFunc(r.Teams, inTeam) ||
		len(r.Groups) > 0 && Meet(c.Directory.GroupsOf(m), r.Groups)
}

// ReadsLabel reports whether a member may read every restricted source in a label.
func (c Checker) ReadsLabel(m *people.Member, l label.Label) bool {
	return !slices.ContainsFunc(l.Sources, func(source label.Source) bool { return !c.readsFrom(m, source) })
}

// readsFrom reports whether a member may read what came from a source in a label.
func (c Checker) readsFrom(m *people.Member, source label.Source) bool {
	return c.ReadsSource(m, source.Teams) && (source.Readers == nil || c.Among(m, source.Readers))
}
