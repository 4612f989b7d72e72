package roster

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// ConflictKind says why a person is not in Deskhand as the directory has them.
type ConflictKind string

// The kinds of conflict.
const (
	// EmailTaken keeps out a newcomer with another member's address, until an owner says that they are the same person.
	EmailTaken ConflictKind = "email_taken"
	// OwnersEmail keeps out a newcomer with an owner's address.
	OwnersEmail ConflictKind = "owners_email"
	// EmailKept leaves a member their old address, because the new one is another member's.
	EmailKept ConflictKind = "email_kept"
)

// Conflict is a directory's person whose e-mail address is another member's.
type Conflict struct {
	ID        store.ID     `json:"id"`
	Directory string       `json:"directory" enum:"ldap,scim"`
	Person    string       `json:"person" doc:"The distinguished name, or the SCIM user name"`
	Kind      ConflictKind `json:"kind" enum:"email_taken,owners_email,email_kept"`
	Member    string       `json:"member" doc:"Id of the member who has the address"`
	Approved  bool         `json:"approved" doc:"An owner has said that the two are the same person"`
}

const selectConflicts = `SELECT id, origin, person, kind, member, approved FROM directory_conflicts `

func conflictFields(c *Conflict) []any {
	return []any{&c.ID, &c.Directory, &c.Person, &c.Kind, &c.Member, &c.Approved}
}

// note records a conflict. One that has changed gets a new id, so an approval holds only for what the owner saw.
func (b *Batch) note(p Person, kind ConflictKind, member string) error {
	same, err := store.Value[bool](b.Tx, `SELECT (person, kind, member) = (?, ?, ?) FROM directory_conflicts WHERE origin = ? AND key = ?`,
		p.Label, kind, member, b.origin, p.Key)
	if same || err != nil {
		return err
	}
	b.roster.Announce(b.Tx)
	return b.Tx.Exec(`REPLACE INTO directory_conflicts (origin, key, person, kind, member) VALUES (?, ?, ?, ?, ?)`, b.origin, p.Key, p.Label, kind, member)
}

func (b *Batch) approved(key, member string) (bool, error) {
	return store.Value[bool](b.Tx, `SELECT approved FROM directory_conflicts WHERE origin = ? AND key = ? AND member = ?`, b.origin, key, member)
}

func (b *Batch) resolve(key string) error {
	resolved, err := store.Value[bool](b.Tx, `DELETE FROM directory_conflicts WHERE origin = ? AND key = ? RETURNING 1`, b.origin, key)
	if resolved {
		b.roster.Announce(b.Tx)
	}
	return err
}

// KeepConflicts forgets the directory's conflicts, but for those of the people with these keys.
func (b *Batch) KeepConflicts(keys []string) error {
	return b.Tx.Exec(`DELETE FROM directory_conflicts WHERE origin = ? AND key NOT IN (SELECT value FROM json_each(?))`,
		b.origin, store.JSON{To: append([]string{}, keys...)})
}

// ConflictPath names a conflict.
type ConflictPath struct {
	ID api.Param `path:"id"`
}

func (r *Roster) registerConflicts() {
	api.Handle(r.API, Admin("GET /api/directory/conflicts", "List the directories' people whose e-mail address is another member's"),
		func(_ context.Context, _ *people.Member, in *api.Paging) (*api.Body[api.Page[Conflict]], error) {
			all, err := store.All(r.Base.DB, conflictFields, selectConflicts+`WHERE id > ? ORDER BY id LIMIT ?`, in.After.ID, in.Limit+1)
			return api.Answer(api.PageOf(all, in.Limit, func(c Conflict) string { return c.ID.String() }), err)
		})
	api.Handle(r.API, InPerson("POST /api/directory/conflicts/{id}/link", "Say, as an owner, that the person and the member are the same"), r.link)
	api.Handle(r.API, Admin("DELETE /api/directory/conflicts/{id}", "Dismiss a conflict, until the directory brings it up again"),
		func(_ context.Context, m *people.Member, in *ConflictPath) (*api.None, error) {
			return nil, r.settle(m, in, "directory.conflict_dismissed", func(tx *store.Tx, c *Conflict) error {
				return tx.Exec(`DELETE FROM directory_conflicts WHERE id = ?`, c.ID)
			})
		})
}

// link is for owners, because it hands a member's private work, which admins may not read, to whoever has the directory's account.
func (r *Roster) link(_ context.Context, m *people.Member, in *ConflictPath) (*api.None, error) {
	return nil, r.settle(m, in, "directory.link_approved", func(tx *store.Tx, c *Conflict) error {
		switch {
		case !m.Is(people.Owner):
			return fault.Forbidden("Only an owner hands a member's account to a directory.")
		case c.Kind != EmailTaken:
			return fault.Conflict("These two cannot be linked. Change the address in the directory.")
		}
		if err := tx.Exec(`UPDATE directory_conflicts SET approved = 1 WHERE id = ?`, c.ID); err != nil {
			return err
		}
		return r.RefreshIn(tx, c.Directory, 0)
	})
}

func (r *Roster) settle(m *people.Member, in *ConflictPath, action string, change func(*store.Tx, *Conflict) error) error {
	return r.Base.DB.Write(func(tx *store.Tx) error {
		c, err := store.One(tx, conflictFields, selectConflicts+`WHERE id = ?`, in.ID.ID)
		if err != nil {
			return err
		}
		if c == nil {
			return fault.NotFound("conflict")
		}
		if err := change(tx, c); err != nil {
			return err
		}
		r.Announce(tx)
		return r.Base.Log.Append(tx, audit.Entry{Actor: m.ID, Action: action, Subject: "member/" + c.Member, Detail: "directory=" + c.Directory})
	})
}
