package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	"deskhand/appliance"
	. "deskhand/appliance/harness"
	"deskhand/sandboxes/container"
)

const clockVariable = "DESKHAND_TEST_CLOCK"

// With the variable set, this test binary is a site whose clock is off by that much. The product has no such switch.
func init() {
	shift, err := time.ParseDuration(os.Getenv(clockVariable))
	if err != nil {
		return
	}
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	home := appliance.Home(os.Args[slices.Index(os.Args, "--home")+1])
	site, err := appliance.Open(home, container.FromEnvironment(), func() time.Time { return time.Now().Add(shift) })
	must(err)
	must(site.Provide(appliance.Unattended{Email: OwnerEmail, Password: Password}))
	listener, err := home.Listen(context.Background(), appliance.Listening{Address: os.Args[slices.Index(os.Args, "--http")+1], TLS: appliance.NoTLS})
	must(err)
	fmt.Println("Deskhand is running at", listener.URL)
	must(site.Serve(context.Background(), listener))
	os.Exit(1)
}

// machine is a process that comes back at the same address. As a client, it is the owner.
type machine struct {
	*Client
	process   *Process
	home      appliance.Home
	clock     time.Duration
	arguments []string
}

func startMachine(t *testing.T, home appliance.Home, clock time.Duration, arguments ...string) *machine {
	m := &machine{Client: &Client{T: t, URL: "http://" + ReserveAddress(t)}, home: home, clock: clock, arguments: arguments}
	m.restart()
	m.Client = m.process.Owner(t)
	return m
}

func (m *machine) kill() {
	if m.process != nil {
		m.process.End(syscall.SIGKILL)
	}
}

func (m *machine) restart() {
	m.kill()
	_, address, _ := strings.Cut(m.URL, "://")
	arguments := append([]string{"--home", string(m.home), "--http", address}, m.arguments...)
	if m.clock == 0 {
		m.process = Launch(m.T, Command(m.T, arguments...))
	} else {
		m.process = Launch(m.T, exec.CommandContext(m.T.Context(), os.Args[0], arguments...), clockVariable+"="+m.clock.String())
	}
	m.URL = m.process.URL
}

func freshHome(t *testing.T) appliance.Home { return appliance.Home(t.TempDir()) }

// addBacklog adds entries to the log of a site that is not running.
func addBacklog(t *testing.T, home appliance.Home, entries int) {
	site, err := appliance.Open(home, container.FromEnvironment(), time.Now)
	require.NoError(t, err)
	log, err := audit.Open(site.DB, home.Keys(), time.Now)
	require.NoError(t, err)
	require.NoError(t, site.DB.Write(func(tx *store.Tx) (err error) {
		for i := 0; i < entries && err == nil; i++ {
			err = log.Append(tx, audit.Entry{Action: "task.turn", Subject: fmt.Sprint("task/", i/10), Digest: audit.Digest(string(home), fmt.Append(nil, i))})
		}
		return err
	}))
	require.NoError(t, site.Close())
}

// holdsOnce checks that a hub which is not running holds exactly the sites' logs.
func holdsOnce(t *testing.T, home appliance.Home, logs []string) {
	stopped, err := appliance.OpenHub(home, "", time.Now)
	require.NoError(t, err)
	defer stopped.Close()
	assert.True(t, slices.Equal(slices.Sorted(slices.Values(logs)), slices.Sorted(slices.Values(heldLogs(t, &Site{Inner: stopped})))), "the hub's logs differ from the sites'")
}

func TestThreeSitesAndAHubOutlastCutLinksKillsAndClocksADayApart(t *testing.T) {
	t.Parallel()
	const midTransfer = 8000 // past the handshake and an enrolment
	hub := startMachine(t, freshHome(t), 0, "hub", "--tls", "on")
	var sites []*machine
	var links []*tcpRelay
	for i, clock := range []time.Duration{0, 24 * time.Hour, -24 * time.Hour} {
		home, link := freshHome(t), startRelay(t, hub.URL)
		addBacklog(t, home, 12_000) // more than a frame holds
		link.mishap.Store(&mishap{after: midTransfer, strike: func() {}})
		s := startMachine(t, home, clock, "serve")
		s.Must(post, "/api/sync/enroll", Object{"hub": link.URL, "token": hub.SiteToken(fmt.Sprint("Site", i))})
		sites, links = append(sites, s), append(links, link)
	}
	published := 0
	for i, s := range sites {
		cut := links[i].mishap.Load()
		for _, atAnswer := range []bool{false, true} {
			for _, victim := range []*machine{nil, s, hub} {
				s.Must(put, "/api/brand", Object{})
				published++
				hub.Must(put, "/api/hub/policies/base", Object{"content": Object{"floor": Object{"rules": []Object{{"action_type": "publish", "mode": []string{"never", "approve_2"}[published%2]}}}}})
				var struck atomic.Bool
				kill := func() error { return nil }
				if victim != nil {
					kill = victim.process.Process.Kill
				}
				links[i].mishap.Store(&mishap{midTransfer, atAnswer, func() { kill(); struck.Store(true) }})
				Until(t, func() bool { s.Try(post, "/api/sync/now", nil); return struck.Load() }, func() string { return s.Get("/api/sync").Body })
				if links[i].mishap.Store(cut); victim != nil {
					victim.restart()
				}
			}
		}
		held := hub.Get(fmt.Sprint("/api/hub/sites/Site", i)).Get("verified_size").Int()
		require.Greater(t, held, s.Get("/api/sync").Get("acknowledged").Int(), "the hub took frames whose answers were lost")
	}

	var logs []string
	for i, s := range sites {
		links[i].mishap.Store(nil)
		s.restart() // and from here on nobody asks it to call
	}
	Until(t, func() bool {
		return hub.Get("/api/hub/rollout").Get("items.#.state").Raw == `["current","current","current"]`
	}, func() string { return hub.Get("/api/hub/rollout").Body })
	for _, s := range sites {
		assert.EqualValues(t, published, s.Get("/api/policy").Get("in_force.0.version").Int())
		var link Response
		Until(t, func() bool {
			link = s.Get("/api/sync")
			return link.Get("acknowledged").Int() == link.Get("log_size").Int()
		}, func() string { return link.Body })
		logs = append(logs, logOf(t, &Site{Home: s.home}))
	}
	assert.Equal(t, `["ok","ok","ok"]`, hub.Get("/api/hub/sites").Get("items.#.health").Raw)
	assert.Zero(t, count(hub.Client, "/api/hub/alerts"))
	var counted int64
	for _, day := range hub.Get("/api/hub/usage").Get("days.#.entries").Array() {
		counted += day.Int()
	}
	assert.EqualValues(t, strings.Count(strings.Join(logs, ""), "\n"), counted)

	sites[0].kill()
	tamper(t, sites[0].home, `UPDATE audit SET leaf = replace(leaf, 'task.turn', 'task.tune') WHERE position = 77`)
	sites[1].kill()
	rewriteWithTheKey(t, sites[1].home, 11_990)
	for _, s := range sites {
		s.restart()
		s.Sync()
	}
	fleet := hub.Get("/api/hub/sites")
	assert.Equal(t, `[["fork"],["fork"],[]]`, fleet.Get("items.#.alerts.#.kind").Raw)
	assert.Contains(t, fleet.Get("items.0.alerts.0.detail").Str, "position 77 ")
	assert.Equal(t, "diverged", sites[1].Get("/api/sync").Get("state").Str)
	hub.kill()
	holdsOnce(t, hub.home, logs)
}

// rewriteWithTheKey replaces a log's end as root on its machine could, so that the site's own check passes.
func rewriteWithTheKey(t *testing.T, home appliance.Home, from int) {
	tamper(t, home, fmt.Sprint(`DELETE FROM audit WHERE position >= `, from))
	key, err := os.ReadFile(filepath.Join(string(home.Keys()), "audit.key"))
	require.NoError(t, err)
	signer, err := note.NewSigner(string(key))
	require.NoError(t, err)
	empty, err := note.Sign(&note.Note{Text: fmt.Sprintf("%s\n0\n%s\n", signer.Name(), tlog.Hash{})}, signer)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(string(home.Keys()), "checkpoint"), empty, 0o600))
	addBacklog(t, home, 200)
	_, err = home.VerifyAudit(nil)
	require.NoError(t, err)
}

func TestTwoIngestProcessesTakeAThousandSitesAndOneIsKilled(t *testing.T) {
	t.Parallel()
	const fleet, frames, perFrame = 1000, 3, 10
	postgres := StartPostgres(t)
	hub := StartHub(t, postgres.Database(t))
	var ingests [2]*Process
	key, err := os.ReadFile(filepath.Join(string(hub.Home.Keys()), "hub.key"))
	require.NoError(t, err)
	for i := range ingests {
		home := t.TempDir()
		require.NoError(t, store.WriteFile(filepath.Join(home, "keys", "hub.key"), key))
		ingests[i] = Launch(t, Command(t, "hub", "ingest", "--home", home, "--http", ReserveAddress(t)), "DESKHAND_HUB_DATABASE="+hub.Database)
	}
	sites, logs := make([]*Simulated, fleet), make([]string, fleet)
	for i := range sites {
		sites[i] = simulatedAt(hub, fmt.Sprint("Site ", i), frames*perFrame)
		logs[i] = simulatedLog(sites[i])
	}

	var running sync.WaitGroup
	var receipts, failures atomic.Int64
	calls := make(chan struct{}, 100)
	for i, s := range sites {
		running.Go(func() {
			for n := range int64(frames) {
				frame := s.Frame(n*perFrame, (n+1)*perFrame)
				calls <- struct{}{}
				at := (i + int(n)) % 2
				receipt, err := s.Send(ingests[at].URL, frame)
				if err != nil && at == 0 {
					failures.Add(1)
					receipt, err = s.Send(ingests[1].URL, frame)
				}
				<-calls
				if !assert.NoError(t, err) || !assert.Equal(t, tlog.Tree{N: (n + 1) * perFrame, Hash: s.Root((n + 1) * perFrame)}, receipt.Tree) {
					return
				}
				if receipts.Add(1) == fleet*frames/2 {
					ingests[0].Process.Kill()
				}
			}
		})
	}
	running.Wait()
	assert.Positive(t, failures.Load())

	// What was signed for also outlasts the database's crash, and the process that is left finds it again.
	postgres.Stop()
	left := &Client{T: t, URL: ingests[1].URL}
	refused(t, 503, left.Do("GET", "/api/health", nil))
	postgres.Start()
	Until(t, func() bool { _, err := sites[0].Send(left.URL, sites[0].Frame(0, 1)); return err == nil }, func() string { return "no answer" })
	assert.ElementsMatch(t, logs, heldLogs(t, hub))
	assert.Equal(t, slices.Repeat([]string{"ok"}, fleet), everyPage(hub.Client, "/api/hub/sites?limit=200", "health"))
	assert.Zero(t, count(hub.Client, "/api/hub/alerts"))
	assert.EqualValues(t, fleet*frames*perFrame, hub.Get("/api/hub/usage?from=2026-01-01").Get("days.0.entries").Int())
}
