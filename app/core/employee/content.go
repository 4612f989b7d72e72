package employee

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Content is what people wrote to set employees up, private and deleted ones too. knows tells who may see one.
func (r *Roster) Content(knows func(*people.Member, *Employee) bool) content.Kind {
	return content.Kind{
		Name: "employee", Tables: []string{"employees", "private_employees"},
		Find: func(_ context.Context, person *content.Person, found func(content.Item)) error {
			for _, e := range r.All() {
				if person.InAny(append([]string{e.Slug, e.Name, e.Description, e.Instructions}, e.Starters...)...) {
					found(content.Item{Key: e.ID})
				}
				if slices.ContainsFunc(e.Rules, func(rule authority.Rule) bool { return person.InAny(rule.When) }) {
					found(content.Item{Key: e.ID + rulesKey})
				}
			}
			return nil
		},
		Look: func(m *people.Member, key string) (*content.Look, error) {
			id, rules := strings.CutSuffix(key, rulesKey)
			e := r.ByID(id)
			look := &content.Look{Open: knows(m, e) || e.Access == Team && m.Administers(), Title: e.Name}
			if !e.Deleted {
				look.Link = "/employees/" + e.Slug
			}
			if rules && !e.Deleted {
				look.Manual = content.EditIt // to drop a rule could widen what the employee may do
			}
			return look, nil
		},
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			if item.Key == "" {
				return nil
			}
			data, err := json.MarshalIndent(r.ByID(strings.TrimSuffix(item.Key, rulesKey)), "", "  ")
			return errors.Join(err, put("employee.json", data))
		},
		Erase: func(_ context.Context, actor string, person *content.Person, key string) error {
			return r.db.Transact(r.db.App(), func(tx *store.Tx) error { return r.forget(tx, actor, person, strings.TrimSuffix(key, rulesKey)) })
		},
	}
}

const rulesKey = "/rules"

func (r *Roster) forget(tx *store.Tx, actor string, person *content.Person, id string) error {
	redact := func(e *Employee) string {
		if person.InAny(e.Name) {
			e.Name = "Employee"
		}
		if person.InAny(e.Slug) {
			e.Slug = "employee-" + strings.ToLower(rand.Text()[:6])
		}
		if e.Deleted {
			e.Rules = nil
		}
		e.Description, e.Instructions = person.Without(e.Description), person.Without(e.Instructions)
		e.Starters = slices.DeleteFunc(e.Starters, func(text string) bool { return person.InAny(text) })
		return e.Slug
	}
	row, err := store.One(tx, privateFields, `SELECT employee, salt FROM private_employees WHERE id = ?`, id)
	if err != nil {
		return err
	}
	if row == nil {
		return r.Redact(tx, actor, id, redact)
	}
	slug := redact(&row.Employee)
	err = tx.Exec(`UPDATE private_employees SET slug = ?, employee = ?, salt = ? WHERE id = ?`, slug, store.JSON{To: &row.Employee}, rand.Text(), id)
	return errors.Join(err, r.Redacted(tx, actor, slug, &row.Employee))
}
