package project

import (
	"crypto/rand"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
)

type row struct {
	Project
	salt string
}

func rowFields(r *row) []any { return []any{store.JSON{To: &r.Project}, &r.salt} }

func find(q store.Querier, slugOrID string) (*row, error) {
	return store.One(q, rowFields, `SELECT project, salt FROM projects WHERE id = ?1 OR slug = ?1 ORDER BY id = ?1 DESC LIMIT 1`, slugOrID)
}

// In returns a project as a transaction sees it, or nil. The copy in memory follows only once a change is committed.
func In(q store.Querier, id string) (*Project, error) {
	r, err := find(q, id)
	if r == nil {
		return nil, err
	}
	return &r.Project, nil
}

func hasTasks(q store.Querier, id string) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM tasks WHERE project = ? AND project != '' LIMIT 1`, id)
}

// Save makes an edit in a transaction of its own.
func (s *Projects) Save(edit config.Edit[Project]) (saved *Project, err error) {
	err = s.base.DB.Write(func(tx *store.Tx) error {
		saved, err = s.SaveIn(tx, edit)
		return err
	})
	return saved, err
}

// SaveIn makes an edit as part of another change. Its key is a slug or an id.
func (s *Projects) SaveIn(tx *store.Tx, edit config.Edit[Project]) (*Project, error) {
	r, err := find(tx, edit.Key)
	c, id, slug, salt := config.Change[Project]{Tx: tx, Actor: edit.Actor}, core.GenerateDefaultRandomId(), edit.Key, rand.Text()
	switch {
	case err != nil:
		return nil, err
	case r != nil:
		c.Old, id, slug, salt = &r.Project, r.ID, r.Slug, r.salt
	case !edit.Create:
		return nil, fault.NotFound("project")
	}
	if c.New, err = edit.On(c.Old); err != nil {
		return nil, err
	}
	if c.New.ID, c.New.Slug = id, slug; c.Old == nil && c.New.Owner == "" {
		c.New.Owner = edit.Actor
	}
	err = s.Commit(c, func() (string, string, error) {
		return slug, salt, tx.Exec(`INSERT INTO projects (id, slug, project, salt, confidential, legal_hold) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT (id) DO UPDATE SET project = ?3, confidential = ?5, legal_hold = ?6`,
			id, slug, store.JSON{To: c.New}, salt, c.New.Confidential, c.New.LegalHold)
	})
	if c.Old != nil && c.New.Confidential {
		// The pages of those who lose it must let go of it too.
		tx.OnCommit(func() { s.base.Hub.Publish(live.Event{Kind: s.Noun, Audience: audience(c.Old)}) })
	}
	return c.New, err
}

// Delete removes a project that has no tasks.
func (s *Projects) Delete(actor, id string) error {
	return s.base.DB.Write(func(tx *store.Tx) error {
		r, err := find(tx, id)
		if r == nil && err == nil {
			err = fault.NotFound("project")
		}
		if err != nil {
			return err
		}
		return s.Commit(config.Change[Project]{Tx: tx, Actor: actor, Old: &r.Project}, func() (string, string, error) {
			return r.Slug, r.salt, tx.Exec(`DELETE FROM projects WHERE id = ?`, r.ID)
		})
	})
}
