// Package appliance wires Deskhand's parts into a site, and runs it.
package appliance

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"github.com/gofrs/flock"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations" // PocketBase's own schema
	"golang.org/x/sync/errgroup"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/egress"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	"deskhand/app/oversight/auditexport"
	"deskhand/app/oversight/mailnotices"
	"deskhand/app/oversight/signin"
	"deskhand/app/tools/workspace"
	"deskhand/hooks/runner"
	_ "deskhand/pb_migrations" // ours
	"deskhand/sandboxes/container"
)

// Version is set when a release is built.
var Version = "dev"

// readers is the size of the pool of reading connections, each of which has its own page cache.
const readers = 8

// Site is one Deskhand, open on its home.
type Site struct {
	DB     *store.Store
	API    *api.API
	Egress *egress.Guard
	Timers *timer.Timers
	Desks  *workspace.Desks

	now     func() time.Time
	lock    *flock.Flock
	log     *audit.Log
	runner  *runner.Runner
	setup   *setup
	home    Home
	signIns *signin.SignIns
	mail    *mailnotices.Mailer
	export  *auditexport.Exporter
}

// Open migrates a home, making it if need be, and loads the site. now is its clock.
func Open(home Home, sandbox container.Config, now func() time.Time) (*Site, error) {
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
	if err := s.wire(home, sandbox); err != nil {
		return nil, errors.Join(err, s.release())
	}
	return s, nil
}

// Serve answers on the listener and works on tasks until ctx ends.
func (s *Site) Serve(ctx context.Context, listener net.Listener) error {
	if err := s.DB.Reserve.Room(0); err != nil {
		slog.Warn("no disk space could be reserved", "cause", err)
	}
	defer s.answerCommands(ctx, "http://"+listener.Addr().String())()
	app := s.DB.App()
	running, ctx := errgroup.WithContext(ctx)
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.Listener = listener
		e.Server.BaseContext = func(net.Listener) context.Context { return ctx }
		running.Go(func() error {
			<-ctx.Done()
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
			if e.Server.Shutdown(grace) != nil {
				return e.Server.Close()
			}
			return nil
		})
		return e.Next()
	})
	running.Go(func() error { return apis.Serve(app, apis.ServeConfig{HttpAddr: listener.Addr().String()}) })
	running.Go(func() error { return s.runner.Run(ctx) })
	running.Go(func() error { s.Timers.Run(ctx); return nil })
	running.Go(func() error { s.mail.Run(ctx); return nil })
	running.Go(func() error { s.export.Run(ctx); return nil })
	running.Go(func() error { s.log.Run(ctx); return nil })
	return running.Wait()
}

// Close signs the audit log and lets go of the home.
func (s *Site) Close() error {
	s.Desks.Close()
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
	return errors.Join(terminated, s.lock.Unlock())
}
