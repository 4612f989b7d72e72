package knowledge

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	"deskhand/app/tools/knowledge/index"
)

const (
	// copiedAtOnce lets several documents share a commit.
	copiedAtOnce  = 8
	removedAtOnce = 50
)

// copyFrom brings a source's documents in line with its origin, and returns the origin's new mark.
func (l *Library) copyFrom(ctx context.Context, origin Origin, source, mark string) (string, error) {
	held := map[string]*record{}
	err := store.Each(l.DB, recordFields, func(r record) error { held[r.key] = &r; return nil }, selectRecord+`source = ?`, source)
	if err != nil {
		return "", err
	}
	copying, copyCtx := errgroup.WithContext(ctx)
	copying.SetLimit(copiedAtOnce)
	seen, covering := map[string]bool{}, []string{}
	listing := &Listing{Mark: mark, Version: func(key string) string { return cmp.Or(held[key], &record{}).version }}
	listing.Found = func(item Item) {
		if seen[item.Key] {
			return
		}
		if seen[item.Key] = true; item.Covers {
			covering = append(covering, item.Key)
		}
		item.Readers, _ = l.resolve(item.Readers) // those who are nobody here may be somebody at a later sync
		if old := held[item.Key]; !item.matches(old) || !old.readers.Equal(&item.Readers) {
			copying.Go(func() error { return l.copyItem(copyCtx, source, old, item) })
		}
	}
	listErr := origin.List(copyCtx, listing)
	if err := cmp.Or(copying.Wait(), listErr); err != nil {
		return "", err
	}
	var gone []store.ID
	for key, r := range held {
		if !seen[key] && !slices.ContainsFunc(covering, func(above string) bool { return strings.HasPrefix(key, above) }) {
			gone = append(gone, r.id)
		}
	}
	if len(gone) > 0 {
		if err := l.keepReviews(source, gone); err != nil {
			return "", err
		}
	}
	return listing.Mark, l.removeAll(ctx, gone)
}

// keepReviews has a file that was only moved or renamed count as reviewed when it last was.
func (l *Library) keepReviews(source string, gone []store.ID) error {
	return l.DB.Write(func(tx *store.Tx) error {
		return tx.Exec(`UPDATE knowledge_documents AS d SET reviewed = old.reviewed FROM (
			SELECT digest, max(reviewed) AS reviewed FROM knowledge_documents WHERE id IN (SELECT CAST(value AS INTEGER) FROM json_each(?)) GROUP BY digest
		) old WHERE d.source = ? AND d.digest = old.digest AND d.digest != '' AND d.reviewed < old.reviewed`, store.JSON{To: gone}, source)
	})
}

func (item *Item) matches(old *record) bool {
	return old != nil && item.Version != "" && item.Version == old.version && item.Refused == ""
}

func (l *Library) copyItem(ctx context.Context, source string, old *record, item Item) error {
	r := &record{
		source: source, key: item.Key, version: item.Version, readers: item.Readers, problem: item.Refused, link: item.Link,
		title: oneLine(cmp.Or(item.Title, titleOf(item.Name))), location: oneLine(item.Location), date: l.Now(),
	}
	if !item.Modified.IsZero() && item.Modified.Before(r.date) {
		r.date = item.Modified
	}
	if erased, err := wasErased(l.DB, r); erased || err != nil {
		return err
	}
	if item.matches(old) {
		return l.keep(old, r, old.problem)
	}
	if item.Refused != "" {
		r.version = ""
		return l.replace(old, r, nil)
	}
	data, err := item.Read(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		if r.version, r.problem = "", err.Error(); old != nil {
			return l.keep(old, r, r.problem)
		}
		return l.replace(nil, r, nil)
	}
	r.digest = digestOf(source, data)
	samePlace := old != nil && old.passages > 0 && old.title == r.title && old.link == r.link && old.location == r.location
	if samePlace && old.digest == r.digest {
		return l.keep(old, r, "")
	}
	if err := l.DB.Reserve.Room(len(data)); err != nil {
		return err
	}
	passages, notes, err := l.split(ctx, item.Name, data)
	if r.notes = notes; ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		r.problem = err.Error()
	}
	// Many pages differ at each fetch, in a script or a token. That must not pass for a review.
	if samePlace && l.says(old, passages) {
		return l.keep(old, r, "")
	}
	return l.replace(old, r, passages)
}

// says reports whether a document is known to have these very passages.
func (l *Library) says(r *record, passages []index.Passage) bool {
	held, err := l.parts(r.id, 0, len(passages)+1)
	return err == nil && slices.EqualFunc(held, passages, func(a Part, b index.Passage) bool {
		return b == index.Passage{Heading: a.Heading, Page: a.Page, Text: a.Text}
	})
}

// keep leaves a document's text as it is, and notes the rest of what its origin says.
func (l *Library) keep(old, r *record, problem string) error {
	digest := cmp.Or(r.digest, old.digest)
	if old.version == r.version && old.digest == digest && old.problem == problem && old.readers.Equal(&r.readers) {
		return nil
	}
	return l.DB.Write(func(tx *store.Tx) error {
		present, err := recordByID(tx, old.id)
		if present == nil {
			return err
		}
		return cmp.Or(tx.Exec(`UPDATE knowledge_documents SET version = ?, digest = ?, problem = ? WHERE id = ?`, r.version, digest, problem, old.id),
			l.setReaders(tx, audit.System, present, r.readers))
	})
}

func (l *Library) replace(old, r *record, passages []index.Passage) error {
	if old != nil && old.passages == 0 && len(passages) == 0 && old.digest == r.digest {
		return l.keep(old, r, r.problem)
	}
	return l.DB.Write(func(tx *store.Tx) error {
		// Asked again, since an erasure may have come while the file was read.
		if erased, err := wasErased(tx, r); erased || err != nil {
			return err
		}
		present, err := recordByKey(tx, r.source, r.key)
		if err != nil {
			return err
		}
		return l.put(tx, audit.System, present, r, passages)
	})
}

func (l *Library) removeAll(ctx context.Context, ids []store.ID) error {
	for some := range slices.Chunk(ids, removedAtOnce) {
		err := l.DB.Write(func(tx *store.Tx) error {
			for _, id := range some {
				r, err := recordByID(tx, id)
				if r != nil {
					err = l.remove(tx, audit.System, "removed", r)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
