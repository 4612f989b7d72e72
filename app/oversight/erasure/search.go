package erasure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/content"
	"deskhand/app/core/store"
)

// find asks every kind. An item is unread only if no part of it mentions the person.
func (x *Eraser) find(ctx context.Context, person *content.Person) ([]match, error) {
	var mu sync.Mutex
	mentions := map[match]bool{}
	var finders []content.Finder
	for _, kind := range x.Content.All() {
		if kind.Find == nil {
			continue
		}
		finders = append(finders, func(ctx context.Context, person *content.Person, _ func(content.Item)) error {
			err := kind.Find(ctx, person, func(item content.Item) {
				m := match{kind: kind.Name, Item: content.Item{Key: item.Key}}
				if item.Task != 0 {
					m = match{kind: taskKind, Item: content.Item{Task: item.Task}}
				}
				mu.Lock()
				defer mu.Unlock()
				mentions[m] = mentions[m] || !item.Unread
			})
			if err != nil {
				return fmt.Errorf("%s: %w", kind.Name, err)
			}
			return nil
		})
	}
	if err := content.Together(finders...)(ctx, person, nil); err != nil {
		return nil, err
	}
	matches := slices.SortedFunc(maps.Keys(mentions), func(a, b match) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(b.Task, a.Task), cmp.Compare(a.Key, b.Key))
	})
	for i := range matches {
		matches[i].Unread = !mentions[matches[i]]
	}
	return matches, nil
}

// note stores matches with their prospects. One that is known keeps its outcome, unless that was to be gone.
func (x *Eraser) note(ctx context.Context, r *Request, matches []match, erasable string) error {
	for batch := range slices.Chunk(matches, 16*atOnce) {
		for i := range batch {
			outcome, err := x.prospect(r, &batch[i])
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if batch[i].outcome = outcome; outcome == toErase {
				batch[i].outcome = erasable
			}
		}
		err := x.DB.Write(func(tx *store.Tx) (err error) {
			for i := 0; err == nil && i < len(batch); i++ {
				m := &batch[i]
				err = tx.Exec(`INSERT INTO subject_matches (request, kind, task, key, outcome) VALUES (?, ?, ?, ?, ?)
					ON CONFLICT DO UPDATE SET outcome = excluded.outcome WHERE outcome = 'erased' AND excluded.outcome != 'unread'`, r.ID, m.kind, m.Task, m.Key, m.outcome)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *Eraser) searchAll(ctx context.Context) (waits bool, err error) {
	requests, err := x.requestsThatAre(searching)
	for i := range requests {
		err = cmp.Or(x.search(ctx, &requests[i]), err)
	}
	return false, err
}

func (x *Eraser) search(ctx context.Context, r *Request) error {
	person, err := x.personOf(r)
	if err != nil {
		return err
	}
	matches, err := x.find(ctx, person)
	if err == nil {
		err = x.note(ctx, r, matches, toErase)
	}
	if err != nil {
		return err
	}
	anything := slices.ContainsFunc(matches, func(m match) bool { return !m.Unread })
	if anything && r.erase {
		if err := x.ask(r.ID, searching, r.Requester, nil); !errors.Is(err, errMovedOn) {
			return err
		}
		return nil // it was withdrawn meanwhile
	}
	return x.DB.Write(func(tx *store.Tx) error {
		r, err := requestOf(tx, r.ID)
		if err != nil || r.Status != searching {
			return err
		}
		if !anything {
			// What was deleted in the ordinary way may still lie in unused space.
			return cmp.Or(x.move(tx, r, nothingFound, ""), x.owe(tx, purgeChore))
		}
		due := x.Now().Add(time.Duration(x.Site.Only().ExpireHours) * time.Hour)
		return cmp.Or(x.move(tx, r, found, ""), x.Timers.Set(tx, lapseTimer, r.ID.String(), due))
	})
}
