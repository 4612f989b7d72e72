package employee

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/store"
)

// Hire adds an employee, with a slug made from its name.
func (r *Roster) Hire(actor string, e Employee) (hired *Employee, err error) {
	r.defaults(&e)
	e.Manager = cmp.Or(e.Manager, actor)
	stem := config.Slug(e.Name, "employee")
	err = r.db.Transact(r.db.App(), func(tx *store.Tx) error {
		if e.Access == Private {
			// A numbered slug would tell the next hirer that a hidden employee has this name.
			e.ID, e.Slug, hired = core.GenerateDefaultRandomId(), stem+"-"+strings.ToLower(rand.Text()[:6]), &e
			return r.savePrivate(config.Change[Employee]{Tx: tx, Actor: actor, New: hired}, rand.Text())
		}
		if e.Slug, err = freeSlug(tx, stem); err != nil {
			return err
		}
		hired, err = r.SaveIn(tx, config.Edit[Employee]{Actor: actor, Key: e.Slug, Create: true, Apply: func(blank *Employee) error {
			*blank = e
			return nil
		}})
		return err
	})
	return hired, err
}

func freeSlug(tx *store.Tx, stem string) (string, error) {
	for slug, n := stem, 2; ; slug, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if taken, err := store.Value[bool](tx, `SELECT 1 FROM employees WHERE slug = ?`, slug); err != nil || !taken {
			return slug, err
		}
	}
}

// Save edits an employee, wherever it is kept.
func (r *Roster) Save(edit config.Edit[Employee]) (saved *Employee, err error) {
	err = r.db.Transact(r.db.App(), func(tx *store.Tx) error {
		saved, err = r.SaveIn(tx, edit)
		return err
	})
	return saved, err
}

// SaveIn is Save as part of another change.
func (r *Roster) SaveIn(tx *store.Tx, edit config.Edit[Employee]) (*Employee, error) {
	row, err := store.One(tx, privateFields, `SELECT employee, salt FROM private_employees WHERE slug = ?`, edit.Key)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return r.Set.SaveIn(tx, edit)
	}
	saved, err := edit.On(&row.Employee)
	if err != nil {
		return nil, err
	}
	return saved, r.savePrivate(config.Change[Employee]{Tx: tx, Actor: edit.Actor, Old: &row.Employee, New: saved}, row.salt)
}

type privateRow struct {
	Employee
	salt string
}

func privateFields(row *privateRow) []any { return []any{store.JSON{To: &row.Employee}, &row.salt} }

func (r *Roster) savePrivate(c config.Change[Employee], salt string) error {
	return r.Commit(c, func() (string, string, error) {
		return c.New.Slug, salt, c.Tx.Exec(`INSERT INTO private_employees (id, slug, employee, salt) VALUES (?, ?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET employee = excluded.employee`, c.New.ID, c.New.Slug, store.JSON{To: c.New}, salt)
	})
}

func (r *Roster) loadPrivate() error {
	return store.Each(r.db, privateFields, func(row privateRow) error {
		r.Adopt(row.Slug, &row.Employee)
		return nil
	}, `SELECT employee, salt FROM private_employees`)
}
