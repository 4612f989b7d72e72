package erasure

import (
	"context"
	"encoding/json"
	"errors"

	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// aboutMembers gives each text that is kept about a member, with the member's id.
const aboutMembers = `SELECT id AS member, json_array(name, email) AS text FROM users
	UNION ALL SELECT member, json_quote(key) FROM directory_people
	UNION ALL SELECT id, json_array(name, external_id, json(attributes)) FROM scim_users
	UNION ALL SELECT recordRef, json_quote(providerId) FROM _externalAuths WHERE recordRef IN (SELECT id FROM users)
	UNION ALL SELECT member, json_array(address, problem) FROM notice_mail`

// members is the accounts. History names a member by id, so one who has left stays, with no name and no address.
func (x *Eraser) members() content.Kind {
	directory := x.Access.Directory
	return content.Kind{
		Name: "member", Tables: []string{"users", "_superusers", "_externalAuths", "directory_people", "scim_users", "scim_emails", "notice_mail"},
		Find: content.InKeys(x.DB, aboutMembers),
		Look: func(m *people.Member, id string) (*content.Look, error) {
			member := directory.Members.ByID(id)
			look := &content.Look{Open: m.Present(), Title: member.Name, Link: "/admin/people"}
			listed, err := store.Value[bool](x.DB, `SELECT 1 FROM directory_people WHERE member = ?1 AND NOT gone UNION SELECT 1 FROM scim_users WHERE id = ?1`, id)
			if listed {
				look.Manual = content.AtTheSource
			} else if member.Active {
				look.Manual = content.Deactivate
			}
			return look, err
		},
		Extract: func(_ context.Context, _ *content.Person, id string, put content.Put) error {
			elsewhere, err := store.All(x.DB, func(text *json.RawMessage) []any { return []any{store.JSON{To: text}} }, `SELECT text FROM (`+aboutMembers+`) WHERE member = ?`, id)
			data, encodeErr := json.MarshalIndent(map[string]any{"account": directory.Members.ByID(id), "identifiers": elsewhere}, "", "  ")
			return errors.Join(err, encodeErr, put("member.json", data))
		},
		Erase: func(_ context.Context, actor string, _ *content.Person, id string) error {
			return x.DB.Transact(x.DB.App(), func(tx *store.Tx) error {
				return errors.Join(
					tx.Exec(`DELETE FROM directory_people WHERE member = ?`, id),
					tx.Exec(`DELETE FROM _externalAuths WHERE recordRef = ?`, id),
					tx.Exec(`DELETE FROM notice_mail WHERE member = ?`, id),
					directory.Members.Redact(tx, actor, id, func(m *people.Member) string {
						m.Name, m.Email, m.Origin = "Former member", id+people.StandInDomain, ""
						return m.Email
					}))
			})
		},
	}
}
