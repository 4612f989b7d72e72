package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	"deskhand/sync/bundle"
)

const (
	silenceTimer = "hub.silence"
	silenceEvery = time.Minute
	// LiveKind is that of the live events about the fleet.
	LiveKind = "hub"
)

// Console is the hub as its people use it: with sign-in, an audit log of its own, and a drop folder.
type Console struct {
	*Hub
	Base   config.Base
	API    *api.API
	Timers *timer.Timers
	// Certificate is as in [bundle.Token], and Drop is nil without a drop folder. Both are set before Run.
	Certificate []byte
	Drop        *bundle.Drop
	changed     chan struct{}
}

// Register adds the console's routes and its timer.
func Register(c *Console) error {
	c.changed = make(chan struct{}, 1)
	c.registerSites()
	c.registerHistory()
	again := func(tx *store.Tx) error { return c.Timers.Set(tx, silenceTimer, "", c.Now().Add(silenceEvery)) }
	c.Timers.Handle(silenceTimer, func(context.Context, string) error {
		return errors.Join(c.NoticeSilence(), c.Base.DB.Write(again))
	})
	return c.Base.DB.Write(again)
}

// Courier carries the hub's bundles by hand.
func (c *Console) Courier() bundle.Courier {
	return bundle.Courier{Base: c.Base, Write: func(w io.Writer, _ *int64) error { return c.Export(w) }, Read: func(r io.Reader) (bundle.Imported, error) {
		defer c.Announce()
		return c.Import(r)
	}}
}

// Act makes a member's change to the store. It is audited before it commits, so no change can lack its entry.
func (c *Console) Act(change func(*Tx) (audit.Entry, error)) error {
	defer c.Announce()
	return c.Transact(func(tx *Tx) error {
		entry, err := change(tx)
		if err != nil {
			return err
		}
		return c.Base.DB.Write(func(own *store.Tx) error { return c.Base.Log.Append(own, entry) })
	})
}

// Announce has open pages look again, and the drop folder's bundle written anew.
func (c *Console) Announce() {
	c.Base.Hub.Publish(live.Event{Kind: LiveKind})
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// Run serves the drop folder, if there is one, until ctx ends.
func (c *Console) Run(ctx context.Context) error {
	if c.Drop == nil {
		return nil
	}
	running, ctx := errgroup.WithContext(ctx)
	audited := bundle.Courier{Base: c.Base, Read: c.Import} // and announced once for each scan, not for each file
	running.Go(func() error {
		return c.Drop.Watch(ctx, func(r io.Reader) (bundle.Imported, error) { return audited.Import("", r) }, c.Announce)
	})
	for c.Announce(); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-c.changed:
			if err := bundle.WriteFile(filepath.Join(c.Drop.Out(), "hub"+bundle.Extension), c.Export); err != nil && fault.Public(err) == nil {
				slog.Error("cannot write to the drop folder", "cause", err)
				time.AfterFunc(time.Minute, c.Announce)
			}
		}
	}
	return running.Wait()
}

func siteEntry(actor, act string, s *Site) audit.Entry {
	return audit.Entry{Actor: actor, Action: "hub_site." + act, Subject: "hub_site/" + s.ID, Detail: fmt.Sprintf("name=%q groups=%v expect_minutes=%d", s.Name, s.Groups, s.Expect)}
}
