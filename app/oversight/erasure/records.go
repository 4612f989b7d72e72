package erasure

import (
	"cmp"
	"context"
	"slices"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// rows is a table whose rows, known by their column id, each hold one text that admins may read.
type rows struct {
	name, table, text, link string
	// erase is a statement that takes the id.
	erase string
}

var smallKinds = []rows{
	{"invitation", "links", "invitee", "/admin/people", `DELETE FROM links WHERE id = ?`},
	{"directory_conflict", "directory_conflicts", "json_array(key, person)", "/admin/directory", `DELETE FROM directory_conflicts WHERE id = ?`},
	{"api_key", "api_keys", "name", "/admin/people", `UPDATE api_keys SET name = 'Key' WHERE id = ?`},
}

func (x *Eraser) kindOfRows(r rows) content.Kind {
	textOf := func(id string) (*string, error) {
		return store.One(x.DB, store.Column[string], `SELECT `+r.text+` FROM `+r.table+` WHERE id = ?`, id)
	}
	return content.Kind{
		Name: r.name, Tables: []string{r.table}, Find: content.InKeys(x.DB, `SELECT id, `+r.text+` FROM `+r.table),
		Look: func(m *people.Member, id string) (*content.Look, error) {
			if text, err := textOf(id); text == nil {
				return nil, err
			}
			return &content.Look{Open: m.Administers(), Link: r.link}, nil
		},
		Extract: func(_ context.Context, _ *content.Person, id string, put content.Put) error {
			text, err := textOf(id)
			if text == nil {
				return err
			}
			return put(r.name+".txt", []byte(*text))
		},
		Erase: func(_ context.Context, actor string, _ *content.Person, id string) error {
			return x.DB.Write(func(tx *store.Tx) error {
				return cmp.Or(tx.Exec(r.erase, id), x.Log.Append(tx, audit.Entry{Actor: actor, Action: r.name + ".erased", Subject: r.name + "/" + id}))
			})
		},
	}
}

// settings is every collection that no other kind claims. An admin can type a name into any of them,
// but to change a setting changes what the site does, so that is left to a person. A key is the collection and the record's id.
func (x *Eraser) settings() content.Kind {
	return content.Kind{
		Name: "setting", Find: x.findInSettings,
		Look: func(m *people.Member, key string) (*content.Look, error) {
			return &content.Look{Open: m.Administers(), Title: key, Link: "/admin/dashboard", Manual: content.EditIt}, nil
		},
	}
}

func (x *Eraser) findInSettings(_ context.Context, person *content.Person, found func(content.Item)) error {
	collections, err := x.DB.App().FindAllCollections(core.CollectionTypeBase)
	if err != nil {
		return err
	}
	for _, c := range collections {
		if c.System || slices.ContainsFunc(x.Content.All(), func(kind content.Kind) bool { return slices.Contains(kind.Tables, c.Name) }) {
			continue
		}
		records, err := x.DB.App().FindAllRecords(c)
		if err != nil {
			return err
		}
		for _, record := range records {
			if slices.ContainsFunc(c.Fields, func(f core.Field) bool {
				return (f.Type() == core.FieldTypeText || f.Type() == core.FieldTypeJSON) && !f.GetHidden() && person.InAny(record.GetString(f.GetName()))
			}) {
				found(content.Item{Key: c.Name + "/" + record.Id})
			}
		}
	}
	return nil
}

func (x *Eraser) registerRecords() {
	x.Content.Add(x.members())
	x.Content.Add(x.settings())
	for _, r := range smallKinds {
		x.Content.Add(x.kindOfRows(r))
	}
}
