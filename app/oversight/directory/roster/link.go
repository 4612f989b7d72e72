package roster

import (
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// link is a member together with what a directory last said of them. For a local member, that part is empty.
type link struct {
	people.Member
	key     string
	granted grant
	// suspended marks a deactivation as the directory's own, which is the only kind that it may undo.
	suspended bool
	// disabled is the directory's last word that the person may not come in, whoever deactivated the member.
	disabled bool
	// gone marks a person who is no longer in the directory at all.
	gone bool
}

// Members are read in the transaction, since the copy in memory does not yet show what it has changed.
const selectLink = `SELECT u.id, u.email, u.name, u.role, u.custom_roles, u.active, u.origin,
	coalesce(p.key, ''), coalesce(p.granted, '{}'), coalesce(p.suspended, 0), coalesce(p.disabled, 0), coalesce(p.gone, 0)
	FROM users u LEFT JOIN directory_people p ON p.member = u.id WHERE `

func linkFields(l *link) []any {
	return []any{&l.ID, &l.Email, &l.Name, &l.Role, store.JSON{To: &l.Roles}, &l.Active, &l.Origin,
		&l.key, store.JSON{To: &l.granted}, &l.suspended, &l.disabled, &l.gone}
}

func (b *Batch) own(member string) (*link, error) {
	return store.One(b.Tx, linkFields, selectLink+`u.id = ? AND p.origin = ?`, member, b.origin)
}

// holder returns the member who has an address. The index on addresses leaves out empty ones, so the query must too.
func (b *Batch) holder(email string) (*link, error) {
	return store.One(b.Tx, linkFields, selectLink+`u.email = ? AND u.email != ''`, email)
}

func (b *Batch) store(l *link) error {
	return b.Tx.Exec(`INSERT INTO directory_people (member, origin, key, granted, suspended, disabled, gone) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET key = ?3, granted = ?4, suspended = ?5, disabled = ?6, gone = ?7
		WHERE (key, granted, suspended, disabled, gone) != (?3, ?4, ?5, ?6, ?7)`,
		l.ID, b.origin, l.key, store.JSON{To: l.granted}, l.suspended, l.disabled, l.gone)
}

func unlink(tx *store.Tx, member string) error {
	return tx.Exec(`DELETE FROM directory_people WHERE member = ?`, member)
}

// Disabled reports whether the directory last said that a member may not come in.
func Disabled(q store.Querier, member string) (bool, error) {
	return store.Value[bool](q, `SELECT disabled FROM directory_people WHERE member = ?`, member)
}

// MemberOf returns the id of the member that the directory knows by a key, or the empty string.
func (b *Batch) MemberOf(key string) (string, error) {
	return store.Value[string](b.Tx, `SELECT member FROM directory_people WHERE origin = ? AND key = ?`, b.origin, key)
}

// Kept is a member that a directory keeps.
type Kept struct {
	Key, Member  string
	Active, Gone bool
}

// KeptBy lists a directory's members.
func KeptBy(q store.Querier, origin string) ([]Kept, error) {
	return store.All(q, func(k *Kept) []any { return []any{&k.Key, &k.Member, &k.Active, &k.Gone} },
		`SELECT p.key, p.member, u.active, p.gone FROM directory_people p JOIN users u ON u.id = p.member WHERE p.origin = ?`, origin)
}
