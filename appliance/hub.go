package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	"golang.org/x/sync/errgroup"

	"deskhand/app/core/api"
	"deskhand/app/core/authority"
	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/governance"
	"deskhand/app/tools/calculators"
	"deskhand/app/work/outreach/templates"
	"deskhand/sync/bundle"
	"deskhand/sync/hub"
	"deskhand/sync/policy"
)

const (
	bundlePattern = "POST " + bundle.Path
	healthPattern = "GET /api/health"
)

// notAtAHub lists the collections that only work needs.
var notAtAHub = []string{"employees", "models", "http_tools", "folders", "knowledge_sources", "brand", "calendar", "calendar_service", "floor", "governance", "starting_roles", "team_tasks", "open_projects"}

func (h Home) hubKey() string      { return h.path("keys", "hub.key") }
func (h Home) hubDatabase() string { return h.path("keys", "hub.database") }

// IsHub reports whether a hub has run in the home.
func (h Home) IsHub() bool {
	_, err := os.Stat(h.hubKey())
	return err == nil
}

// OpenHub opens a home as a hub, making it if need be. database is a PostgreSQL URL, which the home then remembers,
// or empty for the one that it remembers, or else its own SQLite file.
func OpenHub(home Home, database string, now func() time.Time) (*Site, error) {
	if _, err := home.existing(); err == nil && !home.IsHub() {
		return nil, fmt.Errorf("%s holds a site; give the hub a folder of its own with --home", home)
	}
	// The key marks the home, so it comes before the database that would make it look like a site's.
	if _, err := vault.OpenKey(home.hubKey()); err != nil {
		return nil, fmt.Errorf("%w; choose another folder with --home", err)
	}
	return open(home, now, func(s *Site, c *common) error { return s.wireHub(c, database) })
}

// openFleet connects to the hub's store. Only a home that has never reached one may start a new hub in it.
func (h Home) openFleet(database string, mayFound bool, now func() time.Time) (*hub.Hub, error) {
	if database != "" && !hub.IsPostgres(database) {
		return nil, errors.New("--database is a URL that starts with postgres://")
	}
	remembered, err := os.ReadFile(h.hubDatabase())
	first := errors.Is(err, fs.ErrNotExist)
	if err != nil && !first {
		return nil, err
	}
	wrap, err := vault.OpenKey(h.hubKey())
	if err != nil {
		return nil, err
	}
	database = cmp.Or(database, string(remembered))
	db, err := hub.OpenStore(cmp.Or(database, h.path("pb_data", "fleet.db")))
	if err != nil {
		return nil, err
	}
	fleet, err := hub.Open(db, wrap, first && mayFound, now)
	if errors.Is(err, hub.ErrNoIdentity) {
		err = fmt.Errorf("%w; name the one that this hub has used with --database, or start a new hub in an empty home", err)
	}
	if err == nil && mayFound {
		err = store.WriteFile(h.hubDatabase(), []byte(database))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	exchanges(fleet)
	return fleet, nil
}

// exchanges registers what travels beside the audit log, for every process that takes bundles.
func exchanges(fleet *hub.Hub) { policy.Exchange(fleet) }

func (s *Site) wireHub(c *common, database string) error {
	fleet, err := s.home.openFleet(database, true, s.now)
	if err != nil {
		return err
	}
	s.Hub = &hub.Console{Hub: fleet, Base: c.Base, API: s.API, Timers: s.Timers}
	s.background, s.courier = append(s.background, s.Hub.Run), s.Hub.Courier()
	c.employees.Vet(func(config.Change[employee.Employee]) error { return fault.Forbidden("A hub runs no employees.") })
	s.DB.App().OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.Router.POST(bundle.Path, apis.WrapStdHandler(fleet))
		return e.Next()
	})
	s.Kinds.Publish(authority.FloorKind, authority.FloorPolicy())
	s.Kinds.Publish(employee.RolesKind, employee.RolesPolicy())
	s.Kinds.Publish(calendar.Kind, calendar.Policy())
	s.Kinds.Publish(templates.PolicyKind, templates.Kind.Policy())
	api.Countries(s.API)
	s.Kinds.Publish(governance.Kind, governance.Policy())
	calculators.RegisterHub(s.Kinds, s.API)
	policy.RegisterHub(s.Hub, c.directory, "calculators", templates.PolicyKind)
	return errors.Join(hub.Register(s.Hub), s.wireExport(c, fleet))
}

// Ingest takes sites' bundles into a hub's PostgreSQL until ctx ends, and serves nothing else.
// It reads keys/hub.key from the home and keeps nothing there. ready is called once it can answer.
func (h Home) Ingest(ctx context.Context, database string, listening Listening, ready func(Listener)) (err error) {
	if !h.IsHub() || database == "" {
		return fmt.Errorf("name the hub's PostgreSQL with --database, and copy keys/hub.key from the hub's home to %s", h.hubKey())
	}
	fleet, err := h.openFleet(database, false, time.Now)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, fleet.Close()) }()
	listening.copied = true
	listener, err := h.Listen(ctx, listening)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle(bundlePattern, fleet)
	routes.HandleFunc(healthPattern, func(w http.ResponseWriter, _ *http.Request) {
		if _, err := store.Value[int](fleet, `SELECT 1`); err != nil {
			http.Error(w, "The database cannot be reached.", http.StatusServiceUnavailable)
		}
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute, ReadTimeout: 5 * time.Minute, WriteTimeout: 5 * time.Minute}
	running, ctx := errgroup.WithContext(ctx)
	running.Go(func() error { return shutDown(ctx, server) })
	running.Go(func() error { return server.Serve(listener) })
	ready(listener)
	if err := running.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
