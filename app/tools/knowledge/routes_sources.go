package knowledge

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// SourceView is a source as a member sees it. Its config, and its counts where documents have readers of their own, are for those who look after it.
type SourceView struct {
	Source
	CanManage      bool      `json:"can_manage"`
	Documents      int       `json:"documents"`
	Pending        int       `json:"pending" doc:"The documents that are not yet searchable. At least 1 while a sync is under way"`
	Unread         int       `json:"unread" doc:"The files that could not be read"`
	Outdated       int       `json:"outdated"`
	Erased         int       `json:"erased" doc:"The files that a sync passes over, since they were erased here"`
	Unembedded     int       `json:"unembedded" doc:"The passages that wait for the embedding model. Keywords find them meanwhile"`
	EmbeddingError string    `json:"embedding_error,omitempty"`
	Syncing        bool      `json:"syncing"`
	Synced         time.Time `json:"synced,omitzero" doc:"The end of the last complete sync"`
	SyncError      string    `json:"sync_error,omitempty" doc:"Why the last sync failed. Nothing was deleted"`
}

func (l *Library) viewSource(m *people.Member, s *Source) (SourceView, error) {
	v := SourceView{Source: *s, CanManage: l.manages(m, s)}
	if !v.CanManage {
		if v.Config = (Config{}); s.Mode == inherited {
			return v, nil
		}
	}
	// Taken first, so that whatever it does not cover is counted as pending.
	cursor, err := l.index.Cursor()
	if err != nil {
		return v, err
	}
	var synced int64
	_, err = store.One(l.DB, func(*struct{}) []any {
		return []any{&v.Syncing, &synced, &v.SyncError, &v.Documents, &v.Unread, &v.Outdated, &v.Pending, &v.Erased}
	}, `SELECT wanted > done, synced, error, counts.*,
			(SELECT count(DISTINCT d.id) FROM knowledge_changes c CROSS JOIN knowledge_documents d ON d.id = c.document WHERE c.seq > ?2 AND d.source = ?1),
			(SELECT count(*) FROM knowledge_erased WHERE source = ?1)
		FROM knowledge_syncs, (SELECT count(*) FILTER (WHERE passages > 0), count(*) FILTER (WHERE problem != ''),
			count(*) FILTER (WHERE passages > 0 AND ?3 AND reviewed < ?4) FROM knowledge_documents WHERE source = ?1) counts
		WHERE source = ?1`, s.ID, cursor, s.ReviewDays > 0, l.reviewedBy(s).UnixMilli())
	if synced > 0 {
		v.Synced = time.UnixMilli(synced).UTC()
	}
	if v.Syncing {
		v.Pending = max(v.Pending, 1)
	}
	if err == nil {
		v.Unembedded, v.EmbeddingError, err = l.awaitingVectors(s)
	}
	if !v.CanManage {
		v.SyncError, v.EmbeddingError = "", ""
	}
	return v, err
}

func (l *Library) answerSource(m *people.Member, s *Source, err error) (*api.Tagged[SourceView], error) {
	if err != nil {
		return nil, err
	}
	view, err := l.viewSource(m, s)
	return &api.Tagged[SourceView]{ETag: `"` + s.Version + `"`, Body: view}, err
}

type sourceEdit struct {
	api.Guarded
	IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
	Body        api.Patch[Source]
}

func (l *Library) registerSourceRoutes() {
	const sources = " /api/knowledge/sources"
	api.Handle(l.API, api.Route{Pattern: "GET" + sources, Summary: "List the knowledge sources that the caller may know of"}, l.listSources)
	api.Handle(l.API, api.Route{Pattern: "PUT" + sources, Summary: "Create or change the knowledge source that the body names"}, l.putSource)
	api.Handle(l.API, api.Route{Pattern: "GET" + sources + "/{name}", Summary: "Get a knowledge source"},
		func(_ context.Context, m *people.Member, in *api.Named) (*api.Tagged[SourceView], error) {
			if s := l.sources.ByKey(in.Name); l.knows(m, s) {
				return l.answerSource(m, s, nil)
			}
			return nil, fault.NotFound("knowledge source")
		})
	api.Handle(l.API, api.Route{Pattern: "DELETE" + sources + "/{name}", Summary: "Delete a knowledge source and its copies of documents. The originals stay"},
		func(_ context.Context, m *people.Member, in *api.Named) (*api.None, error) {
			return nil, l.sources.Delete(m.ID, in.Name)
		})
	api.Handle(l.API, api.Route{Pattern: "POST" + sources + "/{name}/sync", Summary: "Start a sync, which also tries unread files again"},
		func(_ context.Context, m *people.Member, in *api.Named) (*api.Tagged[SourceView], error) {
			return l.syncAfter(m, in.Name, "sync_asked", `UPDATE knowledge_documents SET version = '' WHERE source = ? AND problem != ''`)
		})
	api.Handle(l.API, api.Route{Pattern: "DELETE" + sources + "/{name}/erased", Summary: "Let a sync read the files that were erased here again", Right: people.Configure},
		func(_ context.Context, m *people.Member, in *api.Named) (*api.Tagged[SourceView], error) {
			return l.syncAfter(m, in.Name, "erased_readmitted", `DELETE FROM knowledge_erased WHERE source = ?`)
		})
}

func (l *Library) listSources(_ context.Context, m *people.Member, in *api.Names) (_ *api.Body[api.Page[SourceView]], err error) {
	known := api.PageByName(slices.DeleteFunc(l.sources.All(), func(s *Source) bool { return !l.knows(m, s) }), in, func(s *Source) string { return s.Name })
	page := api.Page[SourceView]{Items: make([]SourceView, len(known.Items)), Next: known.Next}
	for i := 0; i < len(page.Items) && err == nil; i++ {
		page.Items[i], err = l.viewSource(m, known.Items[i])
	}
	return api.Answer(page, err)
}

func (l *Library) putSource(_ context.Context, m *people.Member, in *sourceEdit) (*api.Tagged[SourceView], error) {
	var named Source
	if err := in.Body.Apply(&named); err != nil {
		return nil, err
	}
	name := norm.NFC.String(named.Name)
	if name == "" {
		return nil, fault.Invalid("name", "is required")
	}
	s, err := l.sources.Save(config.Edit[Source]{Actor: m.ID, Key: name, Create: true, IfMatch: in.IfMatch, Apply: func(s *Source) error {
		switch {
		case s.ID == "":
			s.Owner, s.ReviewDays = m.ID, usualReviewDays
		case in.IfNoneMatch == "*":
			return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
		default:
			if err := l.mustManage(m, s); err != nil {
				return err
			}
		}
		err := in.Body.Apply(s)
		l.sourceDefaults(s)
		return err
	}})
	return l.answerSource(m, s, err)
}

// syncAfter runs a statement about a source, and then has it synced.
func (l *Library) syncAfter(m *people.Member, name, action, statement string) (*api.Tagged[SourceView], error) {
	s, err := l.managed(m, name)
	if err == nil && s.Kind != uploads {
		err = l.DB.Write(func(tx *store.Tx) error {
			return cmp.Or(tx.Exec(statement, s.ID), l.want(tx, s.ID),
				l.Log.Append(tx, audit.Entry{Actor: m.ID, Action: "knowledge_source." + action, Subject: "knowledge_source/" + s.ID}))
		})
	}
	return l.answerSource(m, s, err)
}
