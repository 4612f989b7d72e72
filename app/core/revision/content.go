package revision

import (
	"context"
	"math"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// Content lets people's data be found in the items. page is where the UI shows them, as in /calculators/.
//
// What is drafted or in use is left to a person, since a blind edit would put unapproved content to work.
// Earlier versions, and items that are out of use, are erased.
func (s *Shelf[T]) Content(page string) content.Kind {
	return content.Kind{
		Name: s.Noun, Tables: []string{"revised", "revisions"},
		Find: s.find,
		Look: func(_ *people.Member, key string) (*content.Look, error) {
			item, part, err := s.byKey(s.services.DB, key)
			if item == nil {
				return nil, err
			}
			look := &content.Look{Open: true, Title: item.Name, Link: page + item.Name}
			if part == "" && item.State != Retired {
				look.Manual = map[bool]string{false: content.EditIt, true: content.AtTheSource}[item.FromHub]
			}
			return look, nil
		},
		Extract: func(_ context.Context, person *content.Person, key string, put content.Put) error {
			item, part, err := s.byKey(s.services.DB, key)
			if item == nil {
				return err
			}
			versions := item.present()
			if part == earlier {
				versions, err = s.earlier(item)
			}
			if err != nil {
				return err
			}
			return put(s.Noun+".json", portable.Encode(mentioning(person, item.Name, versions)))
		},
		Erase: s.erase,
	}
}

// earlier starts the key of an item's earlier versions.
const earlier = "earlier-"

func (s *Shelf[T]) byKey(q store.Querier, key string) (item *Item[T], part string, _ error) {
	found, err := s.stored(q, `? IN (id, ? || id)`, key, earlier)
	if len(found) == 0 || err != nil {
		return nil, "", err
	}
	if found[0].ID != key {
		part = earlier
	}
	return found[0], part, nil
}

func (item *Item[T]) present() []Version[T] {
	if item.Serving == nil || item.State == Approved {
		return []Version[T]{item.Latest}
	}
	return []Version[T]{item.Latest, *item.Serving}
}

func (s *Shelf[T]) earlier(item *Item[T]) ([]Version[T], error) {
	versions, err := s.Versions(item, 0, math.MaxInt32)
	return slices.DeleteFunc(versions, func(v Version[T]) bool {
		return slices.ContainsFunc(item.present(), func(present Version[T]) bool { return present.Number == v.Number })
	}), err
}

func mentioning[T any](person *content.Person, name string, versions []Version[T]) []Version[T] {
	return slices.DeleteFunc(versions, func(v Version[T]) bool { return !person.InAny(name, string(portable.Encode(v.Content))) })
}

func (s *Shelf[T]) find(_ context.Context, person *content.Person, found func(content.Item)) error {
	items, err := s.stored(s.services.DB, `TRUE`)
	for i := 0; err == nil && i < len(items); i++ {
		item := items[i]
		if len(mentioning(person, item.Name, item.present())) > 0 {
			found(content.Item{Key: item.ID})
		}
		var versions []Version[T]
		if versions, err = s.earlier(item); len(mentioning(person, "", versions)) > 0 {
			found(content.Item{Key: earlier + item.ID})
		}
	}
	return err
}

func (s *Shelf[T]) erase(_ context.Context, actor string, person *content.Person, key string) error {
	item, part, err := s.byKey(s.services.DB, key)
	if item == nil {
		return err
	}
	versions, err := s.earlier(item)
	if err != nil {
		return err
	}
	return s.services.DB.Write(func(tx *store.Tx) error {
		if part == "" {
			if item, _, err = s.byKey(tx, key); item == nil || item.State != Retired {
				return err
			}
			return s.commit(Change[T]{Tx: tx, Actor: actor, Old: item}, "erased")
		}
		for _, v := range mentioning(person, "", versions) {
			if err := tx.Exec(`DELETE FROM revisions WHERE item = ? AND number = ?`, item.ID, v.Number); err != nil {
				return err
			}
		}
		return s.services.Log.Append(tx, audit.Entry{Actor: actor, Action: s.Noun + ".erased", Subject: s.Noun + "/" + item.ID})
	})
}
