package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/audit"
	. "deskhand/appliance/harness"
	"deskhand/sync/bundle"
	hubstore "deskhand/sync/hub"
)

func TestTheHubsStoreKeepsOneContractOnBothDatabases(t *testing.T) {
	t.Parallel()
	postgres := StartPostgres(t)
	for name, contract := range map[string]func(*testing.T, *Site){
		"any order": contractAnyOrder, "gaps": contractGaps, "forks and epochs": contractForks, "alerts": contractAlerts, "search": contractSearch,
		"odd words": contractOddWords, "usage": contractUsage, "keys and export": contractKeys, "at once": contractAtOnce, "all or nothing": contractAllOrNothing,
		"setbacks": contractSetbacks, "late across an epoch": contractLateEpoch, "former keys": contractFormerKeys, "three epochs": contractThreeEpochs,
	} {
		t.Run("sqlite/"+name, func(t *testing.T) { contract(t, StartHub(t, "")) })
		t.Run("postgresql/"+name, func(t *testing.T) { contract(t, StartHub(t, postgres.Database(t))) })
	}
}

func simulatedAt(hub *Site, name string, entries int64) *Simulated {
	s := Simulate(hub.T, name, hub.SiteToken(name))
	s.Work(entries)
	return s
}

// sendFrame returns the size that the hub's receipt is for.
func sendFrame(hub *Site, s *Simulated, frame []byte) int64 {
	hub.T.Helper()
	receipt, err := s.Send(hub.URL, frame)
	require.NoError(hub.T, err)
	return receipt.N
}

func simulatedLog(s *Simulated) string { return string(bytes.Join(s.Leaves, []byte("\n"))) + "\n" }

func contractAnyOrder(t *testing.T, hub *Site) {
	const size = 120
	var logs []string
	for seed := range uint64(8) {
		random, s := rand.New(rand.NewPCG(seed, 0)), simulatedAt(hub, fmt.Sprint("Site ", seed), size)
		var frames [][]byte
		for at := int64(0); at < size; {
			from, to := max(0, at-random.Int64N(3)*random.Int64N(20)), min(size, at+random.Int64N(30))
			frames, at = append(frames, slices.Repeat([][]byte{s.Frame(from, to)}, 1+random.IntN(2))...), to
		}
		random.Shuffle(len(frames), func(i, j int) { frames[i], frames[j] = frames[j], frames[i] })
		require.EqualValues(t, size, ok(t, hub.Import(bytes.Join(frames, nil))).Get("entries").Int(), "seed %d", seed)
		require.JSONEq(t, fmt.Sprintf(`["ok",[],%q]`, s.Root(size)), hub.Get("/api/hub/sites/"+s.Site).Get("[health,alerts,epochs.0.root]").Raw, "seed %d", seed)
		logs = append(logs, simulatedLog(s))
	}
	assert.Equal(t, logs, heldLogs(t, hub))
	assert.EqualValues(t, 8*size, hub.Get("/api/hub/usage?from=2026-01-01").Get("days.0.entries").Int())
}

func contractGaps(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 50)
	for _, step := range []struct {
		from, to, held int64
		gap            string
	}{{40, 50, 0, "--since 0 "}, {20, 30, 0, "--since 0 "}, {0, 20, 30, "--since 30 "}, {25, 45, 50, ""}} {
		assert.Equal(t, step.held, sendFrame(hub, s, s.Frame(step.from, step.to)))
		view := hub.Get(plant)
		assert.Equal(t, 50-step.held, view.Get("lag").Int())
		assert.Len(t, view.Get("alerts").Array(), min(1, len(step.gap)))
		assert.Contains(t, view.Get("alerts.0.detail").Str, step.gap)
	}
	assert.Equal(t, []string{simulatedLog(s)}, heldLogs(t, hub))
}

func contractForks(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 40)
	sendFrame(hub, s, s.Frame(0, 40))
	logs := []string{simulatedLog(s)}
	for i, shared := range []int64{25, 10, 30} {
		held := s.Size()
		s.Truncate(shared)
		assert.Equal(t, held, sendFrame(hub, s, s.Frame(shared, shared)))
		s.Work(60 + 30*int64(i))
		for _, from := range []int64{0, held} { // once by its entries, and once by its root alone
			assert.Equal(t, held, sendFrame(hub, s, s.Frame(from, s.Size())))
		}
		assert.Equal(t, "diverged", hub.Get(plant).Get("health").Str)
		assert.Equal(t, logs, heldLogs(t, hub))

		s.Epoch = fmt.Sprint("restored", i)
		sendFrame(hub, s, s.Frame(0, 7))
		assert.Equal(t, s.Size(), sendFrame(hub, s, s.Frame(7, s.Size())))
		logs = append(logs, simulatedLog(s))
		assert.ElementsMatch(t, slices.Repeat([]string{"rollback", "fork", "epoch"}, i+1), alertsOf(hub))
	}
	assert.Equal(t, logs, heldLogs(t, hub))
	assert.Equal(t, `["ok",[0,25,10,30],[false,false,false,true]]`, hub.Get(plant).Get("[health,epochs.#.shared,epochs.#.current]").Raw)
	assert.Equal(t, 40+60+90+120, count(hub.Client, "/api/hub/audit?site=Plant&limit=1000"))
}

// everyPage follows a list to its end.
func everyPage(c *Client, path, field string) []string {
	all := []string{}
	for after := ""; ; {
		page := c.Get(path + after)
		if all = append(all, Strings(page.Get("items.#."+field))...); page.Get("next").Str == "" {
			return all
		}
		after = "&after=" + url.QueryEscape(page.Get("next").Str)
	}
}

func contractAlerts(t *testing.T, hub *Site) {
	var sites []*Simulated
	for _, name := range []string{"Plant", "Port", "mine", "Ápice"} {
		s := simulatedAt(hub, name, 1)
		sendFrame(hub, s, s.Frame(0, 1))
		sites = append(sites, s)
	}
	assert.ElementsMatch(t, []string{"Plant", "Port", "mine", "Ápice"}, everyPage(hub.Client, "/api/hub/sites?limit=3", "name"))
	hub.Advance(2 * time.Hour)
	Until(t, func() bool { return count(hub.Client, "/api/hub/alerts") == 4 }, func() string { return hub.Get("/api/hub/alerts").Body })
	assert.ElementsMatch(t, []string{"Plant", "Port", "mine", "Ápice"}, everyPage(hub.Client, "/api/hub/alerts?limit=3", "site_name"))

	sendFrame(hub, sites[0], sites[0].Frame(1, 1))
	hub.Must(patch, "/api/hub/sites/Port", Object{"expect_minutes": 600, "groups": []string{"South"}})
	acknowledge := "/api/hub/alerts/" + hub.Get("/api/hub/alerts?site=mine").Get("items.0.id").Str + "/acknowledge"
	hub.Must(post, acknowledge, nil)
	refused(t, 404, hub.Do(post, acknowledge, nil))
	require.NoError(t, hub.Inner.Hub.NoticeSilence())
	assert.Equal(t, []string{"Ápice"}, everyPage(hub.Client, "/api/hub/alerts?open=true", "site_name"))
	assert.Equal(t, []string{hub.ID}, everyPage(hub.Client, "/api/hub/alerts?site=mine", "closed_by"))
	refused(t, 400, hub.Do(patch, "/api/hub/sites/Port", Object{"name": "Plant"}))
}

// contractSearch holds each search against plain filtering. Small pages walk the index of time, and large ones read spans.
func contractSearch(t *testing.T, hub *Site) {
	type known struct {
		audit.Entry
		site  int
		actor string
	}
	var all []known
	var sites []*Simulated
	for i := range 3 {
		s := simulatedAt(hub, fmt.Sprint("Site", i), 150)
		s.Append(audit.Entry{Actor: "system", Action: "floor.changed", Subject: "floor", At: time.Date(2026, 3, 2, 0, 30, 0, 0, time.UTC)}) // clocks go back, and agree
		s.Append(audit.Entry{Actor: s.Members[1], Action: "floor_x.changed", Subject: "floor", At: s.At})
		s.Work(50)
		names := map[string]string{s.Members[1]: "João 100%"}
		for j, id := range s.Employees {
			names[id] = fmt.Sprintf("Clerk %d-%d", i, j)
		}
		sendFrame(hub, s, s.Report(bundle.Names, map[string]string{s.Members[1]: "Before"}))
		sendFrame(hub, s, s.Report(bundle.Names, names))
		sendFrame(hub, s, s.Report(bundle.Names, map[string]string{})) // which forgets none
		for from := int64(0); from < s.Size(); from += 37 {
			sendFrame(hub, s, s.Frame(from, min(from+37, s.Size())))
		}
		for _, leaf := range s.Leaves {
			e := known{site: i}
			require.NoError(t, json.Unmarshal(leaf, &e.Entry))
			e.actor = names[e.Actor]
			all = append(all, e)
		}
		sites = append(sites, s)
	}
	slices.SortFunc(all, func(a, b known) int { return cmp.Or(b.At.Compare(a.At), b.site-a.site, int(b.Position-a.Position)) })
	from, to := time.Date(2026, 3, 2, 0, 30, 0, 0, time.UTC), time.Date(2026, 3, 2, 0, 50, 0, 0, time.UTC)
	period := "from=" + from.Format(time.RFC3339) + "&to=" + to.Format(time.RFC3339)
	for query, matches := range map[string]func(known) bool{
		"":                                func(known) bool { return true },
		"site=Site1":                      func(e known) bool { return e.site == 1 },
		"who=clerk":                       func(e known) bool { return strings.HasPrefix(e.actor, "Clerk") },
		"who=clerk&site=" + sites[2].Site: func(e known) bool { return strings.HasPrefix(e.actor, "Clerk") && e.site == 2 },
		"who=+JOAO":                       func(e known) bool { return e.actor == "João 100%" },
		"who=%25":                         func(e known) bool { return e.actor == "João 100%" },
		"who=system":                      func(e known) bool { return e.Actor == "system" },
		"action=task.":                    func(e known) bool { return strings.HasPrefix(e.Action, "task.") },
		"action=Floor_":                   func(e known) bool { return e.Action == "floor_x.changed" },
		"subject=task/3":                  func(e known) bool { return e.Subject == "task/3" },
		"subject=floor&who=system":        func(e known) bool { return e.Action == "floor.changed" },
		period:                            func(e known) bool { return !e.At.Before(from) && e.At.Before(to) },
		"action=task.turn&who=k+1-&" + period: func(e known) bool {
			return e.Action == "task.turn" && e.site == 1 && !e.At.Before(from) && e.At.Before(to)
		},
	} {
		var want []string
		for _, e := range all {
			if matches(e) {
				want = append(want, fmt.Sprintf(`["Site%d",%d]`, e.site, e.Position))
			}
		}
		require.NotEmpty(t, want, query)
		for _, limit := range []int{1 + len(want)/30, 100} {
			assert.Equal(t, want, everyPage(hub.Client, fmt.Sprint("/api/hub/audit?limit=", limit, "&", query), "[site_name,position]"), "%s by %d", query, limit)
		}
	}
	for _, query := range []string{"who=Before", "who=_", "action=task.x", "subject=task/", "subject=floor&action=task."} {
		assert.Zero(t, count(hub.Client, "/api/hub/audit?"+query), query)
	}
	assert.Equal(t, "João 100%", hub.Get("/api/hub/audit?site=Site0&action=floor_").Get("items.0.names."+sites[0].Members[1]).Str)
}

func contractOddWords(t *testing.T, hub *Site) {
	s := simulatedAt(hub, `O'Neil? "$1"; --`, 0)
	s.Append(audit.Entry{Actor: "a\x00b", Action: "odd.made", Subject: "x" + strings.Repeat("é", 5000), Detail: "\x00?"})
	assert.EqualValues(t, 1, sendFrame(hub, s, s.Frame(0, 1)), "no entry's words hold up a log")
	sendFrame(hub, s, s.Report(bundle.Names, map[string]string{"a": "\x00", "\x00": "b"}))
	sendFrame(hub, s, s.Report(bundle.Usage, "garbled\x00"))
	assert.Equal(t, []string{simulatedLog(s)}, heldLogs(t, hub))
	assert.Equal(t, "a\x00b", hub.Get("/api/hub/audit?site="+url.QueryEscape(s.Name)).Get("items.0.actor").Str)
	hub.Get("/api/hub/usage")
	for _, odd := range []string{"%00", "%ff"} {
		for _, field := range []string{"who", "action", "subject", "after"} {
			refused(t, 400, hub.Do("GET", "/api/hub/audit?"+field+"="+odd, nil))
		}
		for _, path := range []string{"sites/", "audit?site=", "usage?site=", "alerts?site="} {
			refused(t, 404, hub.Do("GET", "/api/hub/"+path+odd, nil))
		}
	}
}

func contractUsage(t *testing.T, hub *Site) {
	for i, name := range []string{"Plant", "Port"} {
		s := simulatedAt(hub, name, 0)
		for j, action := range []string{"task.turn", "task.intent", "task.decided", "task.ended", "task.turn"} {
			s.Append(audit.Entry{Action: action, Detail: []string{"done", "failed"}[i], At: time.Date(2026, 3, 1, 20+j, 0, 0, 0, time.UTC)})
			sendFrame(hub, s, s.Frame(0, s.Size()))
		}
		for _, calls := range []int64{1, 2} {
			sendFrame(hub, s, s.Report(bundle.Usage, []bundle.ModelUse{{Month: "2026-03", Calls: calls, InputTokens: 5e9, OutputTokens: 7}}))
		}
	}
	const columns = "[days.#.[day,entries,tasks_done,tasks_failed,turns,writes,decisions],months.0.[calls,input_tokens]]"
	assert.JSONEq(t, `[[["2026-03-01",8,1,1,2,2,2],["2026-03-02",2,0,0,2,0,0]],[4,10000000000]]`, hub.Get("/api/hub/usage?from=2026-03-01").Get(columns).Raw)
	assert.JSONEq(t, `[[["2026-03-01",4,0,1,1,1,1]],[2,5000000000]]`, hub.Get("/api/hub/usage?from=2026-01-01&to=2026-03-01&site=Port").Get(columns).Raw)
}

func contractKeys(t *testing.T, hub *Site) {
	s, other := simulatedAt(hub, "Plant", 20), simulatedAt(hub, "Port", 5)
	sendFrame(hub, s, s.Frame(0, 5))
	sendFrame(hub, other, other.Frame(0, 5))
	s.Secret = ""
	stale := s.Frame(5, 10)
	s.Rotate()
	hub.Must(post, "/api/hub/rotate", nil)
	hub.Restart()
	assert.EqualValues(t, 10, sendFrame(hub, s, s.Frame(5, 10)))
	assert.Len(t, hub.Get("/api/hub").Get("keys").Array(), 2)
	other.Site, other.Secret = s.Site, ""
	for _, frame := range [][]byte{stale, other.Frame(0, 5)} {
		_, err := s.Send(hub.URL, frame)
		assert.ErrorContains(t, err, "403")
	}
	held := map[int64]string{}
	for frame, err := range bundle.Frames(bytes.NewReader(hub.Bundle())) {
		require.NoError(t, err)
		receipt, err := s.Receipt(frame)
		require.NoError(t, err)
		held[receipt.N] = receipt.Hash.String()
	}
	assert.Equal(t, map[int64]string{10: s.Root(10).String(), 5: other.Root(5).String()}, held)

	hub.Must(post, plant+"/revoke", nil)
	assert.Contains(t, hub.Import(s.Frame(10, 20)).Body, "revoked")
	again := Simulate(t, "Plant", hub.Must(post, plant+"/token", nil).Get("token").Str)
	s.Token, s.Identity = again.Token, again.Identity
	assert.EqualValues(t, 20, sendFrame(hub, s, s.Frame(10, 20)))
}

// contractAtOnce races from the very first frame, which enrols the site.
func contractAtOnce(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 400)
	var senders sync.WaitGroup
	for step := range int64(12) {
		var frames [][]byte
		for from := int64(0); from < 400; from += 30 + step {
			frames = append(frames, s.Frame(from, min(400, from+30+step)))
		}
		senders.Go(func() {
			for _, frame := range frames {
				_, err := s.Send(hub.URL, frame)
				assert.NoError(t, err)
			}
		})
	}
	senders.Wait()
	assert.Equal(t, []string{simulatedLog(s)}, heldLogs(t, hub))
	assert.Zero(t, count(hub.Client, "/api/hub/alerts"))
	assert.EqualValues(t, 400, hub.Get("/api/hub/usage?from=2026-01-01").Get("days.0.entries").Int())
}

// On SQLite these share commits, and one that fails or panics must take no other with it.
func contractAllOrNothing(t *testing.T, hub *Site) {
	fleet := hub.Inner.Hub
	var writers sync.WaitGroup
	var want []string
	for i := range 90 {
		name := fmt.Sprint("Site ", i)
		if i%3 == 0 {
			want = append(want, name)
		}
		writers.Go(func() {
			defer func() { assert.Equal(t, i%3 == 2, recover() != nil) }()
			err := fleet.Transact(func(tx *hubstore.Tx) error {
				_, err := fleet.AddSite(tx, hubstore.Terms{Name: name}, nil)
				switch i % 3 {
				case 1:
					return tx.Exec(`INSERT INTO migrations (step) VALUES (0)`)
				case 2:
					panic("a fault")
				}
				return err
			})
			assert.Equal(t, i%3 == 0, err == nil, err)
		})
	}
	writers.Wait()
	hub.Restart()
	assert.ElementsMatch(t, want, everyPage(hub.Client, "/api/hub/sites?limit=100", "name"))
}
