package whatsapp

import (
	"cmp"
	"context"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// registerContent covers what belongs to no task: the numbers that are known, and the events that wait.
func (s *Line) registerContent() {
	s.Content.FreeTables("whatsapp", "whatsapp_seen")
	for _, kept := range []struct{ name, table, column string }{
		{"whatsapp_contact", "whatsapp_contacts", "number"}, {"whatsapp_link", "whatsapp_links", "ifnull(number, '')"}, {"whatsapp_event", "whatsapp_events", "event"},
	} {
		from := ` FROM ` + kept.table + ` WHERE id = ?`
		s.Content.Add(content.Kind{
			Name: kept.name, Tables: []string{kept.table}, Find: content.InKeys(s.DB, `SELECT id, `+kept.column+` FROM `+kept.table),
			Look: func(m *people.Member, key string) (*content.Look, error) {
				if there, err := store.Value[bool](s.DB, `SELECT 1`+from, key); !there {
					return nil, err
				}
				// An event may be on its way to a task that the member cannot read.
				return &content.Look{Open: m.Administers() && kept.column != "event", Title: "WhatsApp", Link: "/admin/whatsapp"}, nil
			},
			Export: func(_ context.Context, item content.Item, put content.Put) error {
				data, err := store.Value[[]byte](s.DB, `SELECT `+kept.column+from, item.Key)
				if len(data) == 0 {
					return err
				}
				return put(kept.name+".txt", data)
			},
			Erase: func(_ context.Context, actor string, _ *content.Person, key string) error {
				return s.DB.Write(func(tx *store.Tx) error {
					return cmp.Or(tx.Exec(`DELETE`+from, key), s.Base.Log.Append(tx, audit.Entry{Actor: actor, Action: kept.name + ".erased", Subject: kept.name + "/" + key}))
				})
			},
		})
	}
}
