package mywork

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"deskhand/app/core/content"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

func (s *Items) registerContent() {
	s.Content.FreeTables("work_tallies")
	s.Content.Add(content.Kind{
		Name: noun, Tables: []string{"work_items", "work_events"},
		Find: content.Together(s.findInFiles, content.InKeys(s.DB, `SELECT id, json_extract(terms, '$.title', '$.origin.title') FROM work_items
			UNION ALL SELECT w.id, t.value FROM work_items w, json_each(w.texts) t
			UNION ALL SELECT item, event ->> 'text' FROM work_events WHERE event ->> 'text' != ''`)),
		Look: s.describe, Export: s.export,
		Erase: func(_ context.Context, actor string, _ *content.Person, key string) error {
			return s.DB.Write(func(tx *store.Tx) error {
				it, err := byKey(tx, key)
				if it == nil {
					return err
				}
				return s.editOf(tx, it, actor).Erase()
			})
		},
		EraseTasks: s.eraseWithTasks, Expire: s.expire,
	})
}

func byKey(q store.Querier, key string) (*Item, error) {
	return store.One(q, (*Item).fields, selectWhole+`WHERE id = ?`, key)
}

func (s *Items) findInFiles(ctx context.Context, person *content.Person, found func(content.Item)) error {
	ids, err := store.All(s.DB, store.Column[store.ID],
		`SELECT DISTINCT CAST(substr(holder, length(?1) + 1) AS INTEGER) FROM held_files WHERE holder GLOB ?1 || '*'`, noun+"/")
	for i := 0; err == nil && i < len(ids); i++ {
		err = s.eachFile(ids[i], func(f *file.File, data []byte) error {
			mentions, read, err := s.Mentions(ctx, person, 0, f.Name, data)
			if mentions || !read {
				found(content.Item{Key: ids[i].String(), Unread: !mentions})
			}
			return err
		})
	}
	return err
}

func (s *Items) eachFile(id store.ID, visit func(*file.File, []byte) error) error {
	files, err := everyVersion(s.DB, id)
	for i := 0; err == nil && i < len(files); i++ {
		var data []byte
		if data, err = s.Files.Bytes(&files[i]); err == nil {
			err = visit(&files[i], data)
		} else if errors.Is(err, fs.ErrNotExist) { // it has just been erased
			err = nil
		}
	}
	return err
}

// held reports whether a legal hold on the item's project or task covers it.
func (s *Items) held(q store.Querier, it *Item) (bool, error) {
	if held := s.Access.Projects.ByID(it.Project).Held(); held || it.Task == 0 {
		return held, nil
	}
	return store.Value[bool](q, `SELECT 1 FROM tasks WHERE id = ? AND state ->> 'legal_hold'`, it.Task)
}

func (s *Items) describe(m *people.Member, key string) (*content.Look, error) {
	it, err := byKey(s.DB, key)
	if it == nil {
		return nil, err
	}
	held, err := s.held(s.DB, it)
	return &content.Look{Open: s.Reads(m, it) && s.inside(m, it), Title: it.Title, Link: it.Page(), Held: held}, err
}

func (s *Items) export(_ context.Context, item content.Item, put content.Put) error {
	it, err := byKey(s.DB, item.Key)
	if it == nil {
		return err
	}
	history, err := Events(s.DB, it.ID, 0, -1)
	return cmp.Or(err, put("item.json", portable.Encode(it)), put("history.json", portable.Encode(history)),
		s.eachFile(it.ID, func(f *file.File, data []byte) error { return put(fmt.Sprintf("files/%d/%s", f.ID, f.Name), data) }))
}

// eraseWithTasks lets go of closed items, whose results and files are copies of their tasks'.
func (s *Items) eraseWithTasks(_ context.Context, tasks []store.ID) error {
	return s.DB.Write(func(tx *store.Tx) error {
		items, err := store.All(tx, (*Item).fields, selectWhole+`WHERE task != 0 AND task IN (SELECT CAST(value AS INTEGER) FROM json_each(?))`, store.JSON{To: tasks})
		for i := 0; err == nil && i < len(items); i++ {
			if items[i].Status == Done || items[i].Status == Cancelled {
				err = s.editOf(tx, &items[i], "").Erase()
			}
		}
		return err
	})
}

func (s *Items) expire(ctx context.Context, days map[label.Level]int, now time.Time) (erased bool, _ error) {
	outlived := func(it *Item) bool {
		return (it.Status == Done || it.Status == Cancelled) && !it.Erased && days[it.Level] > 0 && it.Closed.Before(now.AddDate(0, 0, -days[it.Level]))
	}
	// A page at a time, since a long read keeps the database's log from being emptied.
	for after := store.ID(0); ; {
		page, err := store.All(s.DB, (*Item).fields, selectBrief+`WHERE id > ? ORDER BY id LIMIT 1000`, after)
		if err = cmp.Or(err, ctx.Err()); err != nil || len(page) == 0 {
			return erased, err
		}
		after = page[len(page)-1].ID
		err = s.editEach(slices.DeleteFunc(page, func(it Item) bool { return !outlived(&it) }), func(e *Edit) (err error) {
			if outlived(e.Item) {
				err = e.Erase()
				erased = erased || e.Erased
			}
			return err
		})
		if err != nil {
			return erased, err
		}
	}
}

// Erase cancels the item if it is not over, and leaves only its record: who, when and how it ended.
// It does nothing under a legal hold. The files leave the disk with the next erasure's sweep.
func (e *Edit) Erase() error {
	if held, err := e.items.held(e.Tx, e.Item); held || err != nil || e.Erased {
		return err
	}
	if e.Status != Done {
		e.Status = Cancelled
	}
	if e.Title = "An erased item"; e.items.Inbox.Site.Only().Language == "pt-BR" {
		e.Title = "Um item apagado"
	}
	e.Texts, e.Origin.Title, e.Erased, e.salt = Texts{}, "", true, rand.Text()
	return cmp.Or(
		e.Tx.Exec(`UPDATE work_events SET event = json_remove(event, '$.text') WHERE item = ?`, e.ID),
		file.Release(e.Tx, subject(e.ID)), file.Release(e.Tx, givenTo(e.ID)), e.record(Erase, ""))
}
