package knowledge

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"path/filepath"
	"strings"

	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

func (l *Library) registerContent() {
	l.Content.FreeTables("knowledge_sources", "knowledge_syncs", "knowledge_changes", "knowledge_erased")
	l.Content.Add(content.Kind{
		Name: "knowledge_document", Folders: []string{filepath.Base(l.Index)},
		Tables: []string{"knowledge_documents", "knowledge_passages", "knowledge_vectors", "knowledge_files"},
		Find:   l.findDocuments, Look: l.lookAtDocument, Export: l.exportDocument, Erase: l.eraseDocument, Purge: l.purge,
	})
	l.Content.Add(content.Kind{
		Name: "knowledge_gap", TaskTables: []string{"knowledge_gaps"}, Look: l.lookAtQuestion, Export: l.exportQuestion,
		// A task's questions are in its journal too, and go with it.
		Find: func(ctx context.Context, person *content.Person, found func(content.Item)) error {
			return cmp.Or(l.saveGaps(), content.InKeys(l.DB, `SELECT id, question FROM knowledge_gaps WHERE task = 0`)(ctx, person, found))
		},
		Erase: func(_ context.Context, actor string, _ *content.Person, key string) error {
			return l.closeGap(actor, "erased", idOf(key))
		},
		EraseTasks: func(_ context.Context, tasks []store.ID) error {
			return cmp.Or(l.saveGaps(), l.DB.Write(func(tx *store.Tx) error {
				return tx.Exec(`DELETE FROM knowledge_gaps WHERE task IN (SELECT CAST(value AS INTEGER) FROM json_each(?))`, store.JSON{To: tasks})
			}))
		},
	})
}

// idOf gives 0, which nothing has, for a key that is no id.
func idOf(key string) (id store.ID) {
	_ = id.UnmarshalText([]byte(key))
	return id
}

func (l *Library) findDocuments(ctx context.Context, person *content.Person, found func(content.Item)) error {
	// Passages are joined, since a name may run from one into the next.
	err := content.InKeys(l.DB, `SELECT id, concat_ws(char(10), key, title, location, link, problem, notes,
		(SELECT group_concat(DISTINCT heading) FROM knowledge_passages p WHERE p.id >= first AND p.id < first + passages),
		(SELECT group_concat(text, char(10)) FROM knowledge_passages p WHERE p.id >= first AND p.id < first + passages)) FROM knowledge_documents`)(ctx, person, found)
	if err != nil {
		return err
	}
	type file struct {
		document, name string
		data           []byte
	}
	// A file's comments and properties are not in its text. Only a zipped one has to be opened again to see them.
	return store.Each(l.DB, func(f *file) []any { return []any{&f.document, &f.name, &f.data} }, func(f file) (err error) {
		mentions, read := person.InBytes(f.data), true
		if !mentions && bytes.HasPrefix(f.data, []byte("PK")) {
			mentions, read, err = l.Mentions(ctx, person, 0, f.name, f.data)
		}
		if mentions || !read {
			found(content.Item{Key: f.document, Unread: !mentions})
		}
		return cmp.Or(err, ctx.Err())
	}, `SELECT f.document, d.location, f.data FROM knowledge_files f JOIN knowledge_documents d ON d.id = f.document`)
}

func (l *Library) lookAtDocument(m *people.Member, key string) (*content.Look, error) {
	r, err := recordByID(l.DB, idOf(key))
	if r == nil {
		return nil, err
	}
	return &content.Look{Open: l.reads(m, l.sources.ByID(r.source), &r.readers), Title: r.title, Link: linkTo(r.id, "")}, nil
}

func (l *Library) exportDocument(_ context.Context, item content.Item, put content.Put) error {
	r, err := recordByID(l.DB, idOf(item.Key))
	if r == nil {
		return err
	}
	parts, partsErr := l.parts(r.id, 0, math.MaxInt32)
	original, fileErr := l.original(r.id)
	blocks, heading := []string{"# " + r.title}, ""
	for _, p := range parts {
		if p.Heading != heading && p.Heading != "" {
			blocks = append(blocks, "## "+p.Heading)
		}
		blocks, heading = append(blocks, p.Text), p.Heading
	}
	if err := cmp.Or(partsErr, fileErr, put("text.md", []byte(strings.Join(blocks, "\n\n")+"\n"))); err != nil || len(original) == 0 {
		return err
	}
	return put("original/"+r.location, original)
}

// eraseDocument takes the whole document. Of one that a sync would bring back, it keeps digests to know it by.
func (l *Library) eraseDocument(_ context.Context, actor string, _ *content.Person, key string) error {
	return l.DB.Write(func(tx *store.Tx) error {
		r, err := recordByID(tx, idOf(key))
		if r == nil {
			return err
		}
		if s := l.sources.ByID(r.source); s != nil && s.Kind != uploads {
			err = tx.Exec(`REPLACE INTO knowledge_erased VALUES (?, ?, ?)`, r.source, digestOf(r.source, []byte(r.key)), r.digest)
		}
		return cmp.Or(err, l.remove(tx, actor, "erased", r))
	})
}

// wasErased knows an erased document by its place or, once it has been read, by its content.
func wasErased(q store.Querier, r *record) (bool, error) {
	return store.Value[bool](q, `SELECT 1 FROM knowledge_erased WHERE source = ? AND (key = ? OR content = ? AND content != '') LIMIT 1`,
		r.source, digestOf(r.source, []byte(r.key)), r.digest)
}

func (l *Library) purge(ctx context.Context) error {
	if err := l.follow(ctx); err != nil {
		return err
	}
	return l.index.Purge(ctx)
}

func (l *Library) savedQuestion(key string) (*question, error) {
	return store.One(l.DB, questionFields, selectQuestions+`WHERE id = ?`, idOf(key))
}

func (l *Library) lookAtQuestion(m *people.Member, key string) (*content.Look, error) {
	q, err := l.savedQuestion(key)
	if q == nil {
		return nil, err
	}
	return &content.Look{Open: l.seesQuestion(m, *q), Title: q.text, Link: "/knowledge?tab=gaps"}, nil
}

func (l *Library) exportQuestion(_ context.Context, item content.Item, put content.Put) error {
	q, err := l.savedQuestion(item.Key)
	if q == nil {
		return err
	}
	return put("question.txt", []byte(q.text+"\n"))
}
