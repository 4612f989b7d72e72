// Package knowledge gathers the company's documents from sources, and answers searches with the access of whoever asks.
//
// The database is the truth. The index follows it and may be behind, so every hit is checked against the database.
package knowledge

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/content"
	"deskhand/app/core/egress"
	"deskhand/app/core/folder"
	"deskhand/app/core/llm"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/formats/document"
	"deskhand/app/tools/knowledge/index"
)

// Services are what the knowledge base stands on.
type Services struct {
	config.Base
	// Home is the site's folder, which no source may reach into. Index is the index's own.
	Home, Index string
	// Folders, when set, are the only ones that a source may be in.
	Folders  []string
	Access   access.Checker
	Site     *site.Settings
	Tasks    *task.Tasks
	Models   *connection.Models
	LLM      *llm.Client
	Reader   document.Reader
	Egress   *egress.Guard
	Timers   *timer.Timers
	Registry *tool.Registry
	Content  *content.Kinds
	Mentions content.Mentions
	API      *api.API
	Now      func() time.Time
}

// Library is a site's knowledge base.
type Library struct {
	Services
	sources *config.Set[Source]
	kinds   sync.Map // by name: Kind
	index   *index.Index
	// parsing leaves half of the cores to chats.
	parsing *semaphore.Weighted
	// following is held while the index is brought up to date.
	following sync.Mutex
	// whole is the cursor at which a rebuild is done.
	whole     atomic.Int64
	gaps      unsavedGaps
	embedding embeddingState

	changed, indexed, wanted signal
}

// Register adds the sources, the routes and the tool. Run does the background work, and Close follows it.
func Register(services Services) (l *Library, err error) {
	l = &Library{
		Services: services, parsing: semaphore.NewWeighted(int64(max(runtime.GOMAXPROCS(0)/2, 1))),
		changed: newSignal(), indexed: newSignal(), wanted: newSignal(), gaps: unsavedGaps{added: newSignal()},
	}
	l.AddKind(uploads, Kind{Permissions: true})
	l.AddKind("folder", folderKind(folder.Policy{Home: l.Home, Only: l.Folders}))
	l.AddKind("web", webKind(l.Egress))
	if err := errors.Join(l.bindSources(), l.registerTool()); err != nil {
		return nil, err
	}
	l.Timers.Handle(syncTimer, func(_ context.Context, source string) error { return l.requestSync(source) })
	l.followModels()
	l.registerContent()
	l.registerSourceRoutes()
	l.registerDocumentRoutes()
	l.registerSearchRoute()
	l.registerGapRoutes()
	return l, l.openIndex()
}

// Run syncs, indexes and embeds until ctx ends.
func (l *Library) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { l.changed.serve(ctx, "update the search index", l.follow) })
	running.Go(func() { l.indexed.serve(ctx, "embed passages", l.embed) })
	running.Go(func() {
		l.gaps.added.serve(ctx, "save unanswered questions", func(context.Context) error { return l.saveGaps() })
	})
	running.Go(func() { l.keepSyncing(ctx) })
	running.Wait()
}

// Close lets go of the index.
func (l *Library) Close() error { return errors.Join(l.saveGaps(), l.index.Close()) }

// signal wakes a goroutine. Several that come while it works count as one.
type signal chan struct{}

const (
	firstRetry, slowestRetry = 250 * time.Millisecond, 30 * time.Second
	shortestRest             = 20 * time.Millisecond
	longestRest              = time.Second
)

func newSignal() signal { return make(signal, 1) }

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// serve runs work at once and after each signal, and again after a failure. It rests between runs, so that changes gather.
func (s signal) serve(ctx context.Context, what string, work func(context.Context) error) {
	for retry := firstRetry; ctx.Err() == nil; {
		started, again := time.Now(), (<-chan time.Time)(nil)
		if err := work(ctx); err == nil {
			retry = firstRetry
		} else if ctx.Err() == nil && !errors.Is(err, store.ErrClosed) {
			if retry == firstRetry {
				slog.Warn("cannot "+what+", and will try again", "cause", err)
			}
			again, retry = time.After(retry), min(2*retry, slowestRetry)
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(shortestRest+time.Since(started), longestRest)):
		}
		select {
		case <-ctx.Done():
		case <-again:
		case <-s:
		}
	}
}
