package project

import (
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/store"
)

// Unconfirm shuts a member out of the confidential projects that they are in or have asked for work in,
// until someone inside confirms that the account is still theirs. Whoever resets a password could be the one who now holds it.
func (s *Projects) Unconfirm(tx *store.Tx, member string) error {
	ids, err := store.All(tx, store.Column[string], `SELECT id FROM projects p WHERE confidential AND (
		?1 IN (SELECT value FROM json_each(p.project, '$.members'))
		OR EXISTS (SELECT 1 FROM tasks t WHERE t.project = p.id AND t.project != '' AND t.requester = ?1))
		AND ?1 NOT IN (SELECT value FROM json_each(p.project, '$.unconfirmed') WHERE value IS NOT NULL)`, member)
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = s.SaveIn(tx, config.Edit[Project]{Key: ids[i], Apply: func(p *Project) error {
			p.Unconfirmed = append(p.Unconfirmed, member)
			return nil
		}})
	}
	return err
}

// AllUnconfirmed lists those who are unconfirmed in any project.
func (s *Projects) AllUnconfirmed() (ids []string) {
	for _, p := range s.Where(func(p *Project) bool { return len(p.Unconfirmed) > 0 }) {
		ids = append(ids, p.Unconfirmed...)
	}
	return ids
}

// SameReaders reports whether two versions of a project let the same people read its tasks.
func (p *Project) SameReaders(other *Project) bool {
	return p.Confidential == other.Confidential && p.Owner == other.Owner && slices.Equal(p.Members, other.Members) && slices.Equal(p.Unconfirmed, other.Unconfirmed)
}
