// Package appliance wires Deskhand's parts into a site, and runs it.
package appliance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/gofrs/flock"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations" // PocketBase's own schema
	"golang.org/x/sync/errgroup"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/decision"
	"deskhand/app/core/egress"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/oversight/signin"
	"deskhand/app/tools/knowledge"
	"deskhand/app/tools/workspace"
	"deskhand/app/work/mywork"
	"deskhand/app/work/queues"
	_ "deskhand/pb_migrations" // ours
	"deskhand/sandboxes/container"
	"deskhand/sync/bundle"
	"deskhand/sync/hub"
	sitesync "deskhand/sync/site"
)

// Version is set when a release is built.
var Version = "dev"

// readers is the size of the pool of reading connections, each of which has its own page cache.
const readers = 8

// Site is one Deskhand, open on its home. As a hub it has Hub, and otherwise Desks and Link.
type Site struct {
	DB      *store.Store
	API     *api.API
	Egress  *egress.Guard
	Timers  *timer.Timers
	Kinds   *portable.Kinds
	Content content.Kinds
	Desks   *workspace.Desks
	Link    *sitesync.Link
	Hub     *hub.Console

	// These are nil at a hub.
	Items     *mywork.Items
	Queues    *queues.Queues
	Knowledge *knowledge.Library
	Tools     *tool.Registry
	Inbox     *decision.Inbox

	now     func() time.Time
	home    Home
	lock    *flock.Flock
	log     *audit.Log
	setup   *setup
	signIns *signin.SignIns
	courier bundle.Courier
	// background is what runs while the site serves.
	background []func(context.Context) error
}

func tireless(run func(context.Context)) func(context.Context) error {
	return func(ctx context.Context) error { run(ctx); return nil }
}

// Open migrates a home, making it if need be, and loads the site. now is its clock.
func Open(home Home, sandbox container.Config, now func() time.Time) (*Site, error) {
	if home.IsHub() {
		return nil, fmt.Errorf("%s holds a hub; run `deskhand hub`, or give the site a folder of its own with --home", home)
	}
	return open(home, now, func(s *Site, c *common) error { return s.wireWork(c, sandbox) })
}

func open(home Home, now func() time.Time, wire func(*Site, *common) error) (*Site, error) {
	lock, err := home.claim()
	if err != nil {
		return nil, err
	}
	app := core.NewBaseApp(core.BaseAppConfig{
		DataDir: home.data(), DBConnect: store.Connect, DataMaxOpenConns: readers, DataMaxIdleConns: readers,
	})
	if err = app.Bootstrap(); err == nil {
		err = app.RunAllMigrations()
	}
	if err != nil {
		return nil, errors.Join(err, app.ClearBootstrap(), lock.Unlock())
	}
	s := &Site{DB: store.Open(app), now: now, lock: lock, home: home}
	c, err := s.wireCommon()
	if err == nil {
		err = wire(s, c)
	}
	if err != nil {
		return nil, errors.Join(err, s.release())
	}
	s.courier.Register(s.API)
	return s, nil
}

// UseDrop has the site sync through a folder while it serves. The empty name is none.
func (s *Site) UseDrop(dir string) error {
	if dir == "" {
		return nil
	}
	drop := &bundle.Drop{Dir: dir}
	if s.Hub != nil {
		s.Hub.Drop = drop
	} else {
		s.Link.Drop = drop
	}
	return drop.Make()
}

// Serve answers on the listener and works on tasks until ctx ends.
func (s *Site) Serve(ctx context.Context, listener Listener) error {
	if s.Hub != nil {
		s.Hub.Certificate = listener.Own
	}
	if err := s.DB.Reserve.Room(0); err != nil {
		slog.Warn("no disk space could be reserved", "cause", err)
	}
	defer s.answerCommands(ctx, listener.URL)()
	app := s.DB.App()
	running, ctx := errgroup.WithContext(ctx)
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.Listener = listener
		e.Server.BaseContext = func(net.Listener) context.Context { return ctx }
		running.Go(func() error { return shutDown(ctx, e.Server) })
		return e.Next()
	})
	running.Go(func() error { return apis.Serve(app, apis.ServeConfig{HttpAddr: listener.Addr().String()}) })
	for _, run := range s.background {
		running.Go(func() error { return run(ctx) })
	}
	return running.Wait()
}

// shutDown stops a server when ctx ends, with a moment for the requests that are under way.
func shutDown(ctx context.Context, server *http.Server) error {
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// Close signs the audit log and lets go of the home.
func (s *Site) Close() error {
	if s.Desks != nil {
		s.Desks.Close()
	}
	if s.Knowledge != nil {
		if err := s.Knowledge.Close(); err != nil {
			slog.Error("cannot close the knowledge base", "cause", err)
		}
	}
	s.DB.Close()
	if err := s.log.Seal(); err != nil {
		slog.Error("cannot sign the audit log", "cause", err)
	}
	return s.release()
}

func (s *Site) release() error {
	s.DB.Close()
	app := s.DB.App()
	terminated := app.OnTerminate().Trigger(&core.TerminateEvent{App: app}, func(*core.TerminateEvent) error { return app.ClearBootstrap() })
	if s.Hub != nil {
		terminated = errors.Join(terminated, s.Hub.Close())
	}
	return errors.Join(terminated, s.lock.Unlock())
}
