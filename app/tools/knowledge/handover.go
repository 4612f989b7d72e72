package knowledge

import (
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/leavers"
)

// Owned is the sources as a leaver's belongings. A successor takes over those that they may read.
func (l *Library) Owned() leavers.Belonging {
	owned := func(member string) []*Source {
		return slices.DeleteFunc(l.sources.All(), func(s *Source) bool { return s.Owner != member })
	}
	return leavers.Belonging{
		Name: "knowledge_sources", Count: func(member string) int { return len(owned(member)) },
		Move: func(tx *store.Tx, admin, from, to *people.Member) (moved bool, _ error) {
			for _, s := range slices.DeleteFunc(owned(from.ID), func(s *Source) bool { return !l.knows(to, s) }) {
				edit := config.Edit[Source]{Actor: admin.ID, Key: s.Name, Apply: func(next *Source) error { next.Owner = to.ID; return nil }}
				if _, err := l.sources.SaveIn(tx, edit); err != nil {
					return false, err
				}
				moved = true
			}
			return moved, nil
		},
	}
}
