package project

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Content is the projects' names, and the reasons for emergency accesses. A project's legal hold covers both.
func (s *Projects) Content() []content.Kind {
	db := s.base.DB
	look := func(p *Project, open bool) *content.Look {
		if p == nil {
			return nil
		}
		return &content.Look{Open: open, Link: "/projects/" + p.ID, Held: p.LegalHold}
	}
	extract := func(name, query string) func(context.Context, *content.Person, string, content.Put) error {
		return func(_ context.Context, _ *content.Person, id string, put content.Put) error {
			text, err := store.Value[string](db, query, id)
			return cmp.Or(err, put(name, []byte(text)))
		}
	}
	return []content.Kind{{
		Name: "project", Tables: []string{"projects"}, Find: content.InKeys(db, `SELECT id, json_extract(project, '$.slug', '$.name') FROM projects`),
		Look: func(m *people.Member, id string) (*content.Look, error) {
			return look(s.ByID(id), s.Shows(m, s.ByID(id))), nil
		},
		Extract: extract("name.txt", `SELECT project ->> 'name' FROM projects WHERE id = ?`),
		Erase: func(_ context.Context, actor string, person *content.Person, id string) error {
			return db.Write(func(tx *store.Tx) error { return s.forget(tx, actor, person, id) })
		},
	}, {
		Name: "emergency_access", Tables: []string{"emergency_accesses"}, Find: content.InKeys(db, `SELECT id, reason FROM emergency_accesses`),
		Look: func(m *people.Member, id string) (*content.Look, error) {
			project, err := store.Value[string](db, `SELECT project FROM emergency_accesses WHERE id = ?`, id)
			return cmp.Or(look(s.ByID(project), s.Oversees(m)), &content.Look{Open: s.Oversees(m)}), err
		},
		Extract: extract("reason.txt", `SELECT reason FROM emergency_accesses WHERE id = ?`),
		Erase: func(_ context.Context, actor string, _ *content.Person, id string) error {
			return db.Write(func(tx *store.Tx) error {
				return cmp.Or(tx.Exec(`UPDATE emergency_accesses SET reason = '', salt = '' WHERE id = ?`, id),
					s.base.Log.Append(tx, audit.Entry{Actor: actor, Action: "emergency_access.erased", Subject: "emergency_access/" + id}))
			})
		},
	}}
}

func (s *Projects) forget(tx *store.Tx, actor string, person *content.Person, id string) error {
	p, err := In(tx, id)
	if p == nil {
		return err
	}
	if person.InAny(p.Slug) {
		p.Slug = "project-" + strings.ToLower(rand.Text()[:6])
	}
	if person.InAny(p.Name) {
		p.Name = p.Slug
	}
	return cmp.Or(tx.Exec(`UPDATE projects SET slug = ?, project = ?, salt = ? WHERE id = ?`, p.Slug, store.JSON{To: p}, rand.Text(), id), s.Redacted(tx, actor, p.Slug, p))
}
