package harness

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/router"
	"github.com/stretchr/testify/require"

	"deskhand/appliance"
	"deskhand/sandboxes/container"
)

// OwnerEmail is the address of every test site's owner.
const OwnerEmail = "owner@example.com"

// Site is a site in this process, on a clock that can be moved. As a client, it is the owner.
type Site struct {
	*Client
	Home   appliance.Home
	Inner  *appliance.Site
	Model  *Model
	System *System
	// Sandbox takes effect at the next start.
	Sandbox container.Config
	// IsHub, Database and Drop do too.
	IsHub          bool
	Database, Drop string
	// Prepare, if set, runs at each start, before the site serves.
	Prepare func()
	// Router is the one that serves, for listing its routes.
	Router *router.Router[*core.RequestEvent]
	ahead  atomic.Int64
	stop   func()
}

// Blank starts a site that nobody has set up.
func Blank(t testing.TB, prepare ...func(*Site)) *Site {
	s := &Site{Client: &Client{T: t, URL: "http://" + ReserveAddress(t)}, Home: appliance.Home(t.TempDir()), Sandbox: container.FromEnvironment()}
	s.Model, s.System = NewModel(t, Say("Done.")), NewSystem(t)
	for _, change := range prepare {
		change(s)
	}
	s.furnish()
	s.Start()
	t.Cleanup(s.Stop)
	return s
}

// Start starts a site with an owner, the scripted model, the team finance and its intern, whose slug is clerk.
func Start(t testing.TB, script ...Reply) *Site {
	s := Blank(t)
	if len(script) > 0 {
		s.Model.Script(Steps(script...))
	}
	require.NoError(t, s.Inner.Provide(appliance.Unattended{Email: OwnerEmail, Password: Password, OllamaURL: s.Model.URL, Model: "scripted"}))
	s.Client = s.SignIn("users", OwnerEmail)
	s.Staff()
	return s
}

// Staff adds the team finance and its intern, whose slug is clerk.
func (c *Client) Staff() {
	c.Must(http.MethodPost, "/api/teams", Object{"slug": "finance", "name": "Finance"})
	c.Must(http.MethodPost, "/api/employees", Object{"name": "Clerk", "instructions": "Keep the books.", "access": "team", "team": "finance"})
}

// Start opens the home and serves it, at the address that it had before.
func (s *Site) Start() {
	var err error
	if s.IsHub {
		s.Inner, err = appliance.OpenHub(s.Home, s.Database, s.Now)
	} else {
		s.Inner, err = appliance.Open(s.Home, s.Sandbox, s.Now)
	}
	require.NoError(s.T, err)
	require.NoError(s.T, s.Inner.UseDrop(s.Drop))
	if s.Prepare != nil {
		s.Prepare()
	}
	ctx, cancel := context.WithCancel(context.Background())
	listener, err := s.Home.Listen(ctx, appliance.Listening{Address: s.URL[len("http://"):], TLS: appliance.NoTLS})
	require.NoError(s.T, err)
	s.URL = listener.URL
	s.Inner.DB.App().OnServe().BindFunc(func(e *core.ServeEvent) error {
		s.Router = e.Router
		return e.Next()
	})
	served := make(chan error)
	go func() { served <- s.Inner.Serve(ctx, listener) }()
	s.stop = func() {
		connections.close(listener.Addr().String()) // first, since a server that shuts down waits for one that was never used
		cancel()
		require.NoError(s.T, <-served)
		require.NoError(s.T, s.Inner.Close())
	}
	s.Get("/api/health")
}

// Stop shuts the site down, if it is running.
func (s *Site) Stop() {
	if stop := s.stop; stop != nil {
		s.stop = nil
		stop()
	}
}

// Restart stops the site and starts it again.
func (s *Site) Restart() {
	s.Stop()
	s.Start()
}

// Now is the site's clock.
func (s *Site) Now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Advance moves the site's clock on.
func (s *Site) Advance(d time.Duration) {
	s.ahead.Add(int64(d))
	s.Inner.Timers.Wake()
}

// Tool defines an HTTP tool that takes any arguments to the system. more overrides its fields.
func (s *Site) Tool(name, action string, more ...Object) {
	s.T.Helper()
	s.Must(http.MethodPut, "/api/http-tools/"+name, Object{"description": "Calls " + name, "url": s.System.URL + "/" + name, "action_type": action})
	for _, fields := range more {
		s.Must(http.MethodPut, "/api/http-tools/"+name, fields)
	}
}
