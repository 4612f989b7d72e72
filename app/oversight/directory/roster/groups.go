package roster

import (
	"log/slog"

	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

// groupsOf gives every name of every group that a member's directory has them in. A failure gives none, which opens nothing.
func (r *Roster) groupsOf(member string) []string {
	names, err := store.All(r.Base.DB, store.Column[string], `
		SELECT g.value FROM directory_people p, json_each(p.granted, '$.groups') g WHERE p.member = ?1
		UNION SELECT n.value FROM scim_seats s JOIN scim_groups g ON g.id = s.group_id, json_each(json_array(g.name, g.external_id)) n
		WHERE s.member = ?1 AND n.value != ''`, member)
	if err != nil {
		slog.Error("cannot read a member's groups", "cause", err)
		return nil
	}
	for i, name := range names {
		names[i] = label.NormalGroup(name)
	}
	return names
}
