package knowledge

import (
	"cmp"
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Document is a document as a member sees it.
type Document struct {
	ID        store.ID       `json:"id"`
	Source    string         `json:"source" doc:"The source's name"`
	Title     string         `json:"title"`
	Location  string         `json:"location,omitempty" doc:"The file's name or path, or the page's address"`
	Link      string         `json:"link"`
	Date      time.Time      `json:"date" doc:"When it last changed"`
	Reviewed  time.Time      `json:"reviewed" doc:"When it last changed or was marked as reviewed"`
	Outdated  bool           `json:"outdated"`
	Passages  int64          `json:"passages"`
	Problem   string         `json:"problem,omitempty" doc:"Why it could not be read at the last sync. Any passages are from before"`
	Notes     string         `json:"notes,omitempty" doc:"What was not read, and what was read by OCR"`
	Readers   *label.Readers `json:"readers,omitzero" doc:"Where permissions are inherited, for those who look after the source"`
	CanManage bool           `json:"can_manage"`
	Uploaded  bool           `json:"uploaded" doc:"It is kept here, and not copied from elsewhere"`
}

// Part is a passage in its document.
type Part struct {
	ID      store.ID `json:"id"`
	Heading string   `json:"heading,omitempty"`
	Page    int      `json:"page,omitzero"`
	Text    string   `json:"text"`
}

func (l *Library) viewDocument(m *people.Member, s *Source, r *record) Document {
	d := Document{
		ID: r.id, Source: s.Name, Title: r.title, Location: r.location, Link: linkTo(r.id, r.link), Date: r.date, Reviewed: r.reviewed, Uploaded: s.Kind == uploads,
		Outdated: r.passages > 0 && l.outdated(s, r.reviewed), Passages: r.passages, Problem: r.problem, Notes: r.notes, CanManage: l.manages(m, s),
	}
	if d.CanManage && s.Mode == inherited {
		d.Readers = &r.readers
	}
	return d
}

// reading runs read for a member who may read a document. It checks afterwards, so that what was read is no newer than the check.
func reading[T any](l *Library, m *people.Member, id store.ID, read func() (T, error)) (value T, s *Source, r *record, err error) {
	got, readErr := read()
	if r, err = recordByID(l.DB, id); r != nil {
		if s = l.sources.ByID(r.source); l.reads(m, s, &r.readers) {
			return got, s, r, readErr
		}
	}
	return value, nil, nil, cmp.Or(err, fault.NotFound("document"))
}

// editing changes a document for a member who looks after its source, and who need not be among its readers.
func (l *Library) editing(m *people.Member, id store.ID, edit func(*store.Tx, *Source, *record) error) (*api.None, error) {
	return nil, l.DB.Write(func(tx *store.Tx) error {
		r, err := recordByID(tx, id)
		if r == nil {
			return cmp.Or(err, fault.NotFound("document"))
		}
		s := l.sources.ByID(r.source)
		if !l.manages(m, s) && !l.reads(m, s, &r.readers) {
			return fault.NotFound("document")
		}
		if err := l.mustManage(m, s); err != nil {
			return err
		}
		return edit(tx, s, r)
	})
}

var errCopied = fault.Conflict("This document is copied from elsewhere, so the next sync would undo that. Change it there.")

func (l *Library) registerDocumentRoutes() {
	const one = " /api/knowledge/documents/{id}"
	api.Handle(l.API, api.Route{Pattern: "POST /api/knowledge/sources/{name}/documents", Summary: "Add a text or a file to a source of uploads", Upload: true}, l.upload)
	api.Handle(l.API, api.Route{Pattern: "GET /api/knowledge/sources/{name}/documents", Summary: "List a source's documents that the caller may read, newest first"}, l.listDocuments)
	api.Handle(l.API, api.Route{Pattern: "GET /api/knowledge/stale", Summary: "List the outdated documents of the sources that the caller looks after"}, l.listStale)
	api.Handle(l.API, api.Route{Pattern: "GET" + one, Summary: "Get a document"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.Body[Document], error) {
			_, s, r, err := reading(l, m, in.Key.ID, func() (api.None, error) { return api.None{}, nil })
			if err != nil {
				return nil, err
			}
			return api.Answer(l.viewDocument(m, s, r), nil)
		})
	api.Handle(l.API, api.Route{Pattern: "GET" + one + "/passages", Summary: "List a document's passages, in order"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			api.Paging
		}) (*api.Body[api.Page[Part]], error) {
			parts, _, _, err := reading(l, m, in.Key.ID, func() ([]Part, error) { return l.parts(in.Key.ID, in.After.ID, in.Limit+1) })
			return api.Answer(api.PageOf(parts, in.Limit, func(p Part) string { return p.ID.String() }), err)
		})
	api.Handle(l.API, api.Route{Pattern: "GET" + one + "/file", Summary: "Download an uploaded file"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.Download, error) {
			data, _, r, err := reading(l, m, in.Key.ID, func() ([]byte, error) { return l.original(in.Key.ID) })
			if len(data) == 0 {
				return nil, cmp.Or(err, fault.NotFound("file"))
			}
			return api.Attachment(r.location, data, err)
		})
	api.Handle(l.API, api.Route{Pattern: "POST" + one + "/review", Summary: "Mark a document as reviewed today"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
			return l.editing(m, in.Key.ID, func(tx *store.Tx, _ *Source, r *record) error {
				return cmp.Or(tx.Exec(`UPDATE knowledge_documents SET reviewed = ? WHERE id = ?`, l.Now().UnixMilli(), r.id), l.audit(tx, m.ID, "reviewed", r))
			})
		})
	api.Handle(l.API, api.Route{Pattern: "PUT" + one + "/readers", Summary: "Say who reads an uploaded document, in a source whose permissions are inherited"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Body label.Readers
		}) (*api.None, error) {
			return l.editing(m, in.Key.ID, func(tx *store.Tx, s *Source, r *record) error {
				readers, err := l.checkedReaders(s, in.Body)
				if err != nil || s.Kind != uploads {
					return cmp.Or(err, errCopied)
				}
				return l.setReaders(tx, m.ID, r, readers)
			})
		})
	api.Handle(l.API, api.Route{Pattern: "DELETE" + one, Summary: "Delete an uploaded document"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
			return l.editing(m, in.Key.ID, func(tx *store.Tx, s *Source, r *record) error {
				if s.Kind != uploads {
					return errCopied
				}
				return l.remove(tx, m.ID, "removed", r)
			})
		})
}

func (l *Library) parts(document, after store.ID, limit int) ([]Part, error) {
	return store.All(l.DB, func(p *Part) []any { return []any{&p.ID, &p.Heading, &p.Page, &p.Text} },
		`SELECT p.id, p.heading, p.page, p.text FROM knowledge_documents d CROSS JOIN knowledge_passages p ON p.id >= max(d.first, ? + 1) AND p.id < d.first + d.passages
		WHERE d.id = ? ORDER BY p.id LIMIT ?`, after, document, limit)
}

func (l *Library) original(document store.ID) ([]byte, error) {
	return store.Value[[]byte](l.DB, `SELECT data FROM knowledge_files WHERE document = ?`, document)
}

func (l *Library) listDocuments(_ context.Context, m *people.Member, in *struct {
	api.Named
	api.Paging
	Unread bool `query:"unread" doc:"Only the files that could not be read"`
}) (*api.Body[api.Page[Document]], error) {
	s := l.sources.ByKey(in.Name)
	if !l.knows(m, s) {
		return nil, fault.NotFound("knowledge source")
	}
	return l.documents(m, in.Paging, `source = ?3 AND (problem != '' OR NOT ?4)`, s.ID, in.Unread)
}

func (l *Library) listStale(_ context.Context, m *people.Member, in *api.Paging) (*api.Body[api.Page[Document]], error) {
	limits := map[string]int64{}
	for _, s := range l.sources.All() {
		if s.ReviewDays > 0 && l.manages(m, s) {
			limits[s.ID] = l.reviewedBy(s).UnixMilli()
		}
	}
	return l.documents(m, *in, `passages > 0 AND reviewed < ?3 ->> ('$."' || source || '"')`, store.JSON{To: limits})
}

// documents pages those that meet a condition and that a member may read. The condition's arguments are numbered from 3.
func (l *Library) documents(m *people.Member, paging api.Paging, condition string, arguments ...any) (*api.Body[api.Page[Document]], error) {
	const chunk = 500
	found := []Document{}
	for below := paging.After.Below(); len(found) <= paging.Limit; {
		records, err := store.All(l.DB, recordFields, selectRecord+`id < ?1 AND `+condition+` ORDER BY id DESC LIMIT ?2`, append([]any{below, chunk}, arguments...)...)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			below = r.id
			if s := l.sources.ByID(r.source); l.reads(m, s, &r.readers) {
				found = append(found, l.viewDocument(m, s, &r))
			}
		}
		if len(records) < chunk {
			break
		}
	}
	return api.Answer(api.PageOf(found, paging.Limit, func(d Document) string { return d.ID.String() }), nil)
}
