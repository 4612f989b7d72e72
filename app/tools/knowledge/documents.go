package knowledge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/formats/document"
	"deskhand/app/formats/text"
	"deskhand/app/tools/knowledge/index"
)

const (
	maxBytes     = 64 << 20
	longestTitle = 300
)

var tooLarge = fmt.Sprintf("is larger than %d MB; split it", maxBytes>>20)

// record is a document's row.
type record struct {
	id                                 store.ID
	source, key, version, digest, salt string
	title, location, link              string
	readers                            label.Readers
	date, reviewed                     time.Time
	problem, notes                     string
	first, passages                    int64
}

const selectRecord = `SELECT id, source, key, version, digest, salt, title, location, link, readers, date, reviewed, problem, notes, first, passages
	FROM knowledge_documents WHERE `

func recordFields(r *record) []any {
	return []any{&r.id, &r.source, &r.key, &r.version, &r.digest, &r.salt, &r.title, &r.location, &r.link, store.JSON{To: &r.readers},
		store.Millis{To: &r.date}, store.Millis{To: &r.reviewed}, &r.problem, &r.notes, &r.first, &r.passages}
}

func recordByID(q store.Querier, id store.ID) (*record, error) {
	return store.One(q, recordFields, selectRecord+`id = ?`, id)
}

func recordByKey(q store.Querier, source, key string) (*record, error) {
	return store.One(q, recordFields, selectRecord+`source = ? AND key = ?`, source, key)
}

// digestOf differs between sources, so that it does not show which of them hold the same thing.
func digestOf(source string, data []byte) string { return audit.Digest(source, data) }

func oneLine(title string) string {
	return text.Prefix(strings.Join(strings.Fields(norm.NFC.String(strings.ToValidUTF8(title, "\uFFFD"))), " "), 4*longestTitle)
}

func titleOf(name string) string { return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name) }

// split reads a file into passages. Its refusals are phrases that follow the file's name.
func (l *Library) split(ctx context.Context, name string, data []byte) (passages []index.Passage, notes string, err error) {
	if err := l.parsing.Acquire(ctx, 1); err != nil {
		return nil, "", err
	}
	defer l.parsing.Release(1)
	doc, err := l.Reader.Read(ctx, name, data, document.Options{})
	if err != nil {
		return nil, "", errors.New(strings.TrimSuffix(err.Error(), " and attach that"))
	}
	if passages, notes = index.Split(doc), strings.Join(doc.Notes, " "); len(passages) == 0 {
		return nil, "", errors.New(strings.TrimSpace("has no text. " + notes))
	}
	return passages, notes, nil
}

// put stores a document with new passages, in place of old, which may be nil. It sets r's id.
func (l *Library) put(tx *store.Tx, actor string, old, r *record, passages []index.Passage) (err error) {
	if there, err := store.Value[bool](tx, `SELECT 1 FROM knowledge_sources WHERE id = ?`, r.source); !there {
		return cmp.Or(err, fault.NotFound("knowledge source"))
	}
	action, id := "added", any(nil)
	if r.salt = rand.Text(); old != nil {
		action, id, r.salt = "changed", old.id, old.salt
		if err := l.dropContent(tx, old); err != nil {
			return err
		}
	}
	last, err := store.Value[int64](tx, `SELECT seq FROM sqlite_sequence WHERE name = 'knowledge_passages'`)
	if err != nil {
		return err
	}
	r.first, r.passages = last+1, int64(len(passages))
	r.id, err = tx.Insert(`REPLACE INTO knowledge_documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, r.source, r.key, r.version, r.digest, r.salt, r.title, r.location, r.link, store.JSON{To: r.readers},
		r.date.UnixMilli(), r.date.UnixMilli(), r.problem, r.notes, r.first, r.passages)
	for i := 0; i < len(passages) && err == nil; i++ {
		err = tx.Exec(`INSERT INTO knowledge_passages VALUES (?, ?, ?, ?, ?)`, r.first+int64(i), r.id, passages[i].Heading, passages[i].Page, passages[i].Text)
	}
	if err != nil {
		return err
	}
	return cmp.Or(l.reindex(tx, r), l.audit(tx, actor, action, r))
}

// dropContent deletes a document's passages, with their vectors.
func (l *Library) dropContent(tx *store.Tx, r *record) error {
	return cmp.Or(tx.Exec(`DELETE FROM knowledge_passages WHERE id >= ? AND id < ?`, r.first, r.first+r.passages), l.reindex(tx, r))
}

func (l *Library) remove(tx *store.Tx, actor, action string, r *record) error {
	return cmp.Or(l.dropContent(tx, r), tx.Exec(`DELETE FROM knowledge_documents WHERE id = ?`, r.id), l.audit(tx, actor, action, r))
}

func (l *Library) setReaders(tx *store.Tx, actor string, r *record, readers label.Readers) error {
	if r.readers.Equal(&readers) {
		return nil
	}
	r.readers = readers
	return cmp.Or(tx.Exec(`UPDATE knowledge_documents SET readers = ? WHERE id = ?`, store.JSON{To: readers}, r.id),
		l.reindex(tx, r), l.audit(tx, actor, "readers_changed", r))
}

// reindex has the index look at a document's passages again.
func (l *Library) reindex(tx *store.Tx, r *record) error {
	if r.passages == 0 {
		return nil
	}
	tx.OnCommit(l.changed.send)
	return tx.Exec(`REPLACE INTO knowledge_changes (first, passages, document) VALUES (?, ?, ?)`, r.first, r.passages, r.id)
}

func (l *Library) audit(tx *store.Tx, actor, action string, r *record) error {
	detail := "source=" + r.source
	if readers := r.readers; !readers.Equal(&label.Readers{}) {
		detail += fmt.Sprintf(" everyone=%t members=%v teams=%v groups=%d", readers.Everyone, readers.Members, readers.Teams, len(readers.Groups))
	}
	return l.Log.Append(tx, audit.Entry{
		Actor: actor, Action: "knowledge_document." + action, Subject: "knowledge_document/" + r.id.String(),
		Detail: detail, Digest: audit.Digest(r.salt, []byte(r.digest)),
	})
}

func (l *Library) outdated(s *Source, reviewed time.Time) bool {
	return s.ReviewDays > 0 && reviewed.Before(l.reviewedBy(s))
}

// reviewedBy is the moment since which a source's documents must have been reviewed.
func (l *Library) reviewedBy(s *Source) time.Time { return l.Now().AddDate(0, 0, -s.ReviewDays) }

func linkTo(id store.ID, original string) string {
	return cmp.Or(original, "/knowledge/documents/"+id.String())
}
