package site

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// Sync is how a site stands with its hub.
type Sync struct {
	Way
	State        string            `json:"state" enum:"off,enrolling,ok,offline,diverged,locked_out,revoked" doc:"enrolling has had no answer yet; diverged has a log that does not extend the hub's"`
	Leaving      bool              `json:"leaving,omitzero" doc:"The site has left, and its hub has not yet acknowledged that"`
	Problem      string            `json:"problem,omitempty" doc:"Why the last call failed"`
	Name         string            `json:"name" doc:"What the hub calls this site"`
	LogSize      int64             `json:"log_size"`
	Acknowledged int64             `json:"acknowledged" doc:"How many entries the hub holds, by its signed receipt"`
	Receipt      string            `json:"receipt"`
	Heard        time.Time         `json:"last_heard,omitzero"`
	Epoch        string            `json:"epoch"`
	Key          string            `json:"key" doc:"This site's public key for bundles"`
	HubKey       string            `json:"hub_key"`
	Drop         string            `json:"drop_folder,omitempty"`
	Refused      map[string]string `json:"drop_problems" doc:"By the name of a file in the drop folder"`
}

// Status describes the link.
func (l *Link) Status() (view Sync, err error) {
	s := l.state.Load()
	view = Sync{
		Way: s.Way, State: "ok", Leaving: s.Left, Name: s.Name, Acknowledged: s.Acknowledged, Receipt: s.Receipt, Heard: s.Heard,
		Epoch: s.Epoch, Key: s.Identity.Lineage.Key(), HubKey: s.HubKey, Refused: l.Drop.Problems(),
	}
	if s.Hub != "" {
		view.Problem = *l.problem.Load()
	}
	if l.Drop != nil {
		view.Drop = l.Drop.Dir
	}
	switch {
	case !s.enrolled():
		view.State = "off"
	case s.Revoked:
		view.State = "revoked"
	case view.Problem != "" && l.lockedOut.Load():
		view.State = "locked_out"
	case s.Diverged:
		view.State = "diverged"
	case view.Problem != "":
		view.State = "offline"
	case s.Secret != "" && !s.OneWay:
		view.State = "enrolling"
	}
	view.LogSize, err = l.Log.Size()
	return view, err
}

func handle[In any](l *Link, pattern, summary string, do func(context.Context, *people.Member, *In) error) {
	api.Handle(l.API, api.Route{Pattern: pattern, Summary: summary, Right: people.Configure}, func(ctx context.Context, m *people.Member, in *In) (*api.Body[Sync], error) {
		if err := do(ctx, m, in); err != nil {
			return nil, err
		}
		return api.Answer(l.Status())
	})
}

func (l *Link) registerRoutes() {
	plain := func(pattern, summary string, do func(*people.Member) error) {
		handle(l, pattern, summary, func(_ context.Context, m *people.Member, _ *api.None) error { return do(m) })
	}
	api.Handle(l.API, api.Route{Pattern: "GET /api/sync", Summary: "Tell how the site stands with its hub", Right: people.Audit},
		func(context.Context, *people.Member, *api.None) (*api.Body[Sync], error) {
			return api.Answer(l.Status())
		})
	handle(l, "POST /api/sync/enroll", "Join a hub, with its token. Without an address the site syncs by file",
		func(ctx context.Context, m *people.Member, in *api.Body[Enrolling]) error {
			return l.enrol(ctx, m, in.Body)
		})
	handle(l, "PUT /api/sync", "Change how the hub is reached, which allows its host", func(_ context.Context, m *people.Member, in *api.Body[api.Patch[Way]]) error {
		return l.change(m, "sync.changed", func(tx *store.Tx, s *state) (string, error) {
			if err := cmp.Or(in.Body.Apply(&s.Way), s.check()); err != nil {
				return "", err
			}
			return fmt.Sprintf("hub=%s proxy=%s one_way=%t", s.Hub, s.Proxy, s.OneWay), l.Egress.AllowSaved(tx, m.ID, s.Hub, s.Proxy)
		})
	})
	handle(l, "POST /api/sync/now", "Call the hub at once, and wait for it", func(ctx context.Context, _ *people.Member, _ *api.None) error { return l.CatchUp(ctx) })
	plain("POST /api/sync/epoch", "Declare that the site was restored from a backup. The hub keeps both histories", l.declareEpoch)
	plain("POST /api/sync/rotate", "Replace the site's key for bundles. The hub follows by itself", l.rotate)
	handle(l, "DELETE /api/sync", "Leave the hub, as an owner. A second time, stop trying to tell it",
		func(ctx context.Context, m *people.Member, _ *api.None) error { return l.leave(ctx, m) })
}

// Courier carries the site's bundles by hand.
func (l *Link) Courier() bundle.Courier {
	return bundle.Courier{Base: l.Base, Write: l.Export, Read: func(r io.Reader) (bundle.Imported, error) {
		defer l.Hub.Publish(live.Event{Kind: noun})
		return l.Import(r)
	}}
}
