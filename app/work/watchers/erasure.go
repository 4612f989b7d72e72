package watchers

import (
	"cmp"
	"context"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

func (s *Watchers) registerContent() {
	s.Content.Add(content.Kind{
		Name: noun, Tables: []string{"watchers", "watcher_texts", "watcher_events"},
		Find: content.InKeys(s.DB, `SELECT id, watcher || state FROM watchers
			UNION ALL SELECT watcher, text FROM watcher_texts UNION ALL SELECT watcher, text FROM watcher_events`),
		Look: s.describe, Export: s.export, Erase: s.erase,
		// The log has a copy of what each task was told.
		EraseTasks: func(_ context.Context, tasks []store.ID) error {
			return s.DB.Write(func(tx *store.Tx) error {
				return tx.Exec(`UPDATE watcher_events SET text = '' WHERE task IN (SELECT CAST(value AS INTEGER) FROM json_each(?))`, store.JSON{To: tasks})
			})
		},
	})
}

// whole is all that is stored of a watcher.
type whole struct {
	Watcher  Watcher  `json:"watcher"`
	Progress Progress `json:"progress"`
	Text     string   `json:"last_text"`
	Events   []Event  `json:"events"`
	label    label.Label
}

func wholeOf(q store.Querier, key string) (*record, *whole, error) {
	r, err := load(q, key)
	if r == nil {
		return nil, nil, err
	}
	text, textErr := store.Value[string](q, `SELECT text FROM watcher_texts WHERE watcher = ?`, r.id)
	events, err := store.All(q, (*Event).fields, selectEvents+`WHERE watcher = ? ORDER BY id`, r.id)
	all := &whole{r.Watcher, r.state.Progress, text, events, r.state.Label}
	for i, e := range events {
		all.label, events[i].Readable = all.label.Join(e.label), true
	}
	return r, all, cmp.Or(textErr, err)
}

func (s *Watchers) describe(m *people.Member, key string) (*content.Look, error) {
	r, all, err := wholeOf(s.DB, key)
	if r == nil || err != nil {
		return nil, err
	}
	return &content.Look{Open: s.sees(m, &r.Watcher) && s.Access.ReadsLabel(m, all.label), Title: r.Name, Link: "/watchers/" + key}, nil
}

func (s *Watchers) export(_ context.Context, item content.Item, put content.Put) error {
	r, all, err := wholeOf(s.DB, item.Key)
	if r == nil || err != nil {
		return err
	}
	return put("watcher.json", portable.Encode(all))
}

// erase deletes a watcher that is about the person. Any other only loses what it read of them.
func (s *Watchers) erase(ctx context.Context, actor string, person *content.Person, key string) error {
	var id store.ID
	if err := id.UnmarshalText([]byte(key)); err != nil {
		return err
	}
	done, err := s.takeTurn(ctx, id)
	if err != nil {
		return err
	}
	defer done()
	return s.DB.Write(func(tx *store.Tx) error {
		r, all, err := wholeOf(tx, key)
		if r == nil || err != nil {
			return err
		}
		if person.In(portable.Encode(r.Watcher)) {
			return s.remove(tx, r, actor)
		}
		for _, e := range all.Events {
			if person.InAny(e.Text) {
				err = cmp.Or(err, tx.Exec(`UPDATE watcher_events SET text = '' WHERE id = ?`, e.ID))
			}
		}
		if person.InAny(all.Text, r.state.Value, r.state.LastError) {
			r.state.forget()
			r.state.LastError = ""
		}
		return cmp.Or(err, s.putState(tx, r), s.audit(tx, r, audit.Entry{Actor: actor, Action: "erased"}, nil))
	})
}
