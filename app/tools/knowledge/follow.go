package knowledge

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/tools/knowledge/index"
)

const batchPassages = 1000

// openIndex throws away an index that is ahead of the database, as after a restore.
func (l *Library) openIndex() (err error) {
	if l.index, err = index.Open(l.Index); err == nil {
		err = l.expectAll()
	}
	if err != nil {
		return err
	}
	if cursor, err := l.index.Cursor(); err == nil && cursor <= l.whole.Load() {
		return nil
	}
	return l.index.Reset()
}

func (l *Library) expectAll() error {
	latest, err := store.Value[int64](l.DB, `SELECT coalesce(max(seq), 0) FROM knowledge_changes`)
	l.whole.Store(latest)
	return err
}

// rebuilding reports whether the index still lacks some of what was stored when it was opened or emptied.
func (l *Library) rebuilding() bool {
	cursor, err := l.index.Cursor()
	return err != nil || cursor < l.whole.Load()
}

// mend empties an index whose files were harmed, and has it filled again.
func (l *Library) mend() error {
	if l.index.Sound() {
		return nil
	}
	l.following.Lock()
	defer l.following.Unlock()
	if l.index.Sound() {
		return nil
	}
	slog.Warn("the search index is damaged, and is being rebuilt")
	defer l.changed.send()
	return cmp.Or(l.expectAll(), l.index.Reset())
}

// follow applies the changes that the index has not seen.
func (l *Library) follow(ctx context.Context) error {
	if err := l.mend(); err != nil {
		return err
	}
	l.following.Lock()
	defer l.following.Unlock()
	for ctx.Err() == nil {
		cursor, err := l.index.Cursor()
		if err != nil {
			return err
		}
		batch, err := l.nextBatch(cursor)
		if err != nil || batch.Cursor == cursor {
			return err
		}
		if err := l.index.Apply(batch); err != nil {
			return err
		}
		l.indexed.send()
		if len(batch.Put)+len(batch.Delete) < batchPassages {
			break // that was all, and whatever came meanwhile has sent a signal
		}
	}
	return ctx.Err()
}

type change struct{ seq, first, passages int64 }

func (l *Library) nextBatch(cursor int64) (index.Batch, error) {
	batch := index.Batch{Cursor: cursor}
	changes, err := store.All(l.DB, func(c *change) []any { return []any{&c.seq, &c.first, &c.passages} },
		`SELECT seq, first, passages FROM knowledge_changes WHERE seq > ? ORDER BY seq LIMIT ?`, cursor, batchPassages)
	if err != nil {
		return batch, err
	}
	var ids []int64
	for _, c := range changes {
		for i := range c.passages {
			ids = append(ids, c.first+i)
		}
		if batch.Cursor = c.seq; len(ids) >= batchPassages {
			break
		}
	}
	stored, err := l.passages(ids)
	for _, id := range ids {
		if p := stored[id]; p != nil {
			batch.Put = append(batch.Put, p.entry())
		} else {
			batch.Delete = append(batch.Delete, id)
		}
	}
	return batch, err
}

// passage is a stored one, with what its document says of it now.
type passage struct {
	index.Passage
	id                  int64
	document            store.ID
	source, title, link string
	readers             label.Readers
	date, reviewed      time.Time
}

// passages leaves out those that are gone.
func (l *Library) passages(ids []int64) (map[int64]*passage, error) {
	found := make(map[int64]*passage, len(ids))
	if len(ids) == 0 {
		return found, nil
	}
	err := store.Each(l.DB, func(p *passage) []any {
		return []any{&p.id, &p.Heading, &p.Page, &p.Text, &p.document, &p.source, &p.title, &p.link, store.JSON{To: &p.readers},
			store.Millis{To: &p.date}, store.Millis{To: &p.reviewed}}
	}, func(p passage) error {
		found[p.id] = &p
		return nil
	}, `SELECT p.id, p.heading, p.page, p.text, d.id, d.source, d.title, d.link, d.readers, d.date, d.reviewed
		FROM json_each(?) wanted CROSS JOIN knowledge_passages p ON p.id = wanted.value CROSS JOIN knowledge_documents d ON d.id = p.document`, store.JSON{To: ids})
	return found, err
}

// entry has no key for its source's teams, so a change to those takes effect with no indexing.
func (p *passage) entry() index.Entry {
	return index.Entry{ID: p.id, Title: p.title, Heading: p.Heading, Text: p.Text, Keys: append(readerKeys(p.readers), sourceKey(p.source), monthKey(p.date))}
}

func monthKey(date time.Time) string { return date.UTC().Format("month/2006-01") }
