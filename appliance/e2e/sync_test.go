package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

const plant = "/api/hub/sites/Plant"

// linked starts a hub and its site Plant.
func linked(t *testing.T, script ...Reply) (hub, s *Site) {
	t.Parallel()
	hub, s = StartHub(t, ""), Start(t, script...)
	s.Join(hub.Client, "Plant")
	return hub, s
}

// unlinked is linked for a site that has only files.
func unlinked(t *testing.T, more Object) (hub, s *Site) {
	t.Parallel()
	hub, s = StartHub(t, ""), Start(t)
	more["token"] = hub.SiteToken("Plant")
	s.Must(post, "/api/sync/enroll", more)
	return hub, s
}

func grow(s *Site, entries int) {
	for range entries {
		s.Must(put, "/api/brand", Object{})
	}
}

func logOf(t *testing.T, s *Site) string {
	var log strings.Builder
	require.NoError(t, s.Home.Read(func(db store.Querier) error { return audit.Export(db, &log) }))
	return log.String()
}

// held is what a hub has of each branch, as the site would export it.
func heldLogs(t *testing.T, hub *Site) (logs []string) {
	streams, err := hub.Inner.Hub.Streams()
	require.NoError(t, err)
	for _, stream := range streams {
		leaves, err := hub.Inner.Hub.Leaves(stream.ID, 0, stream.Size)
		require.NoError(t, err)
		logs = append(logs, string(bytes.Join(leaves, []byte("\n")))+"\n")
	}
	return logs
}

func alertsOf(hub *Site) []string { return Strings(hub.Get(plant).Get("alerts.#.kind")) }

func TestASitesLogReachesItsHubByItself(t *testing.T) {
	hub, s := linked(t, Say(planted))
	s.Must(put, "/api/secrets/erp", Object{"value": planted})
	private := s.Must(post, "/api/employees", Object{"name": planted, "instructions": planted, "level": "senior"}).Get("slug").Str
	s.Await(s.Assign(private, Object{"body": planted}), "done")
	s.Await(s.Add("joão", "member", "finance").Assign("clerk", Object{"body": planted, "files": []Object{Attach(planted+".txt", planted)}}), "done")
	var link Response
	Until(t, func() bool {
		link = s.Get("/api/sync")
		return link.Get("acknowledged").Int() == link.Get("log_size").Int()
	}, func() string { return link.Body })
	assert.Equal(t, `["ok","Plant"]`, link.Get("[state,name]").Raw)
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))
	assert.Equal(t, `["ok",`+link.Get("log_size").Raw+`,0,[]]`, hub.Get("/api/hub/sites").Get("items.0.[health,verified_size,lag,alerts]").Raw)
	checkpoint := strings.SplitAfterN(s.Get("/api/audit/checkpoint").Body, "\n", 4)
	assert.True(t, strings.HasPrefix(link.Get("receipt").Str, strings.Join(checkpoint[:3], "")), "the receipt is for the site's own root")

	found := hub.Get("/api/hub/audit?who=JOAO&action=task.").Get("items").Array()
	require.Len(t, found, 1)
	assert.Equal(t, "joão", found[0].Get("names."+found[0].Get("actor").Str).Str)
	assert.Equal(t, "[2,2]", hub.Get("/api/hub/usage").Get("[days.#(tasks_done>0).tasks_done,months.0.calls]").Raw)
	files, err := filepath.Glob(filepath.Join(string(hub.Home), "pb_data", "fleet.db*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		stored, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.False(t, bytes.Contains(stored, []byte(planted)) || bytes.Contains(stored, []byte("senior")), "%s holds something private", file)
	}
}

func TestATokenEnrolsOneKeyOnce(t *testing.T) {
	t.Parallel()
	hub, s, other := StartHub(t, ""), Start(t), Start(t)
	token := hub.SiteToken("Plant")
	enrol := func(s *Site, address, token string) Response {
		return s.Do(post, "/api/sync/enroll", Object{"hub": address, "token": token})
	}
	refused(t, 400, enrol(s, hub.URL, token[:40]))
	refused(t, 400, enrol(s, "http://hub.example.com", token))
	hub.Stop()
	refused(t, 502, enrol(s, hub.URL, token))
	hub.Start()
	assert.Equal(t, "off", s.Get("/api/sync").Get("state").Str)
	ok(t, enrol(s, hub.URL+"/", token[:50]+"\r\n "+token[50:]))
	assert.Contains(t, enrol(other, hub.URL, token).Body, "used or replaced")
	refused(t, 400, hub.Do(post, "/api/hub/sites", Object{"name": " Plant "}))

	late := hub.SiteToken("Late")
	hub.Advance(31 * 24 * time.Hour)
	assert.Contains(t, enrol(other, hub.URL, late).Body, "expired")
	admin := s.Add("admin", "admin")
	refused(t, 403, admin.Do(del, "/api/sync", nil))
	refused(t, 403, admin.Do(post, "/api/sync/enroll", Object{"token": late}))
	assert.Equal(t, "off", s.Must(del, "/api/sync", nil).Get("state").Str)
}

func TestKeysRotateAndASiteIsRevoked(t *testing.T) {
	hub, s := linked(t)
	before, stale := s.Sync(), s.Bundle()
	for range 2 {
		hub.Must(post, "/api/hub/rotate", nil)
		s.Must(post, "/api/sync/rotate", nil)
	}
	after := s.Sync()
	assert.Equal(t, hub.Get("/api/hub").Get("keys.2").Str, after.Get("hub_key").Str)
	assert.Equal(t, after.Get("key").Str, hub.Get(plant).Get("key").Str)
	assert.NotEqual(t, before.Get("key").Str, after.Get("key").Str)
	assert.Zero(t, ok(t, hub.Import(stale)).Get("entries").Int(), "a late file of what the hub holds")

	size := hub.Must(post, plant+"/revoke", nil).Get("verified_size").Int()
	grow(s, 1)
	assert.Equal(t, "revoked", s.Sync().Get("state").Str)
	assert.Contains(t, hub.Import(s.Bundle()).Body, "revoked")
	assert.Equal(t, size, hub.Get(plant).Get("verified_size").Int())

	enrolAgain(hub, s)
	assert.Equal(t, "ok", s.Sync().Get("state").Str)
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))
	assert.Empty(t, alertsOf(hub))
}

func TestARestoredSiteRaisesAlertsUntilItDeclaresAnEpoch(t *testing.T) {
	hub, s := linked(t)
	shared := s.Sync().Get("log_size").Int()
	restore := copyHome(t, s)
	grow(s, 5)
	s.Sync()
	lost := logOf(t, s)
	restore()

	assert.Equal(t, "diverged", s.Sync().Get("state").Str)
	assert.Equal(t, []string{"rollback"}, alertsOf(hub))
	for range 6 {
		s.Must(put, "/api/site", Object{})
	}
	s.Sync()
	assert.ElementsMatch(t, []string{"rollback", "fork"}, alertsOf(hub))
	assert.Equal(t, []string{lost}, heldLogs(t, hub), "nothing was overwritten")
	acknowledgeAll(hub)
	s.Sync()
	assert.Equal(t, `["diverged",[]]`, hub.Get(plant).Get("[health,alerts]").Raw)

	s.Must(post, "/api/sync/epoch", nil)
	assert.Equal(t, "ok", s.Sync().Get("state").Str)
	assert.Equal(t, []string{lost, logOf(t, s)}, heldLogs(t, hub))
	assert.Equal(t, []string{"epoch"}, alertsOf(hub))
	assert.Equal(t, shared, hub.Get(plant).Get("epochs.1.shared").Int())
	assert.Equal(t, 1, count(hub.Client, "/api/hub/audit?action=team.created"), "what the two share is found once")
}

func TestSilenceRaisesAnAlertThatAReplayDoesNotClose(t *testing.T) {
	hub, s := unlinked(t, Object{})
	first := s.Bundle()
	ok(t, hub.Import(first))
	hub.Must(patch, plant, Object{"expect_minutes": 90})
	hub.Advance(2 * time.Hour)
	Until(t, func() bool { return len(alertsOf(hub)) > 0 }, func() string { return hub.Get(plant).Body })
	ok(t, hub.Import(first))
	assert.Equal(t, `["silent",["silence"]]`, hub.Get(plant).Get("[health,alerts.#.kind]").Raw)
	s.Advance(-24 * time.Hour)
	ok(t, hub.Import(s.Bundle()))
	assert.Equal(t, `["ok",[]]`, hub.Get(plant).Get("[health,alerts]").Raw)
}

func TestFilesMayComeLateTwiceOutOfOrderOrHalfCopied(t *testing.T) {
	hub, s := unlinked(t, Object{})
	var files [][]byte
	for since := int64(0); len(files) < 3; grow(s, 3) {
		files = append(files, s.Bundle(Object{"since": since}))
		since = s.Get("/api/sync").Get("log_size").Int()
	}
	ok(t, hub.Import(files[2]))
	assert.Equal(t, []string{"gap"}, alertsOf(hub))
	for _, cut := range []int{0, 5, 100, len(files[0]) - 1} {
		assert.Contains(t, hub.Import(files[0][:cut]).Body, "ends early")
	}
	damaged := bytes.Clone(files[0])
	damaged[len(damaged)-10]++
	assert.Contains(t, hub.Import(damaged).Body, "damaged")
	assert.Contains(t, hub.Import([]byte("PK\x03\x04")).Body, "not a Deskhand bundle")
	assert.Contains(t, s.Import(files[0]).Body, "Import it at the hub")

	for _, i := range []int{0, 2, 1, 0} {
		ok(t, hub.Import(files[i]))
	}
	assert.Empty(t, alertsOf(hub))
	assert.True(t, strings.HasPrefix(logOf(t, s), heldLogs(t, hub)[0]))
	hub.SiteToken("Another")
	old := hub.Bundle()
	assert.EqualValues(t, 4, hub.Import(s.Bundle()).Get("entries").Int())
	assert.Equal(t, "enrolling", s.Get("/api/sync").Get("state").Str)
	for _, reply := range [][]byte{hub.Bundle(), old} {
		ok(t, s.Import(reply))
		link := s.Get("/api/sync")
		assert.Equal(t, `["ok",`+link.Get("log_size").Raw+`]`, link.Get("[state,acknowledged]").Raw)
	}
	stranger := StartHub(t, "")
	stranger.SiteToken("Plant")
	assert.Contains(t, s.Import(stranger.Bundle()).Body, "nothing for this site")
	refused(t, 400, stranger.Import(files[0]))
}

func TestADiodeLosesFilesAndNoEntries(t *testing.T) {
	hub, s := unlinked(t, Object{"one_way": true})
	hub.Drop, s.Drop = t.TempDir(), t.TempDir()
	hub.Restart()
	s.Restart()
	for round := range 4 {
		var made []string
		Until(t, func() bool { made, _ = filepath.Glob(filepath.Join(s.Drop, "out", "*.bundle")); return len(made) == 1 }, func() string { return "no file" })
		data, err := os.ReadFile(made[0])
		require.NoError(t, err)
		require.NoError(t, os.Remove(made[0]))
		if round < 3 { // which are lost
			grow(s, 2)
			s.Advance(16 * time.Minute)
			continue
		}
		arriving := filepath.Join(hub.Drop, "in", filepath.Base(made[0]))
		require.NoError(t, os.WriteFile(arriving, data[:len(data)/2], 0o600))
		Until(t, func() bool { return strings.Contains(hub.Get("/api/hub").Body, "ends early") }, func() string { return hub.Get("/api/hub").Body })
		require.NoError(t, os.WriteFile(arriving, data, 0o600))
	}
	Until(t, func() bool { return hub.Get(plant).Get("health").Str == "ok" }, func() string { return hub.Get(plant).Body })
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))
	assert.Empty(t, alertsOf(hub))
	Until(t, func() bool { return len(policyAudit(hub, "bundle.imported")) == 1 }, func() string { return hub.Get("/api/audit").Body })
}

func TestTheCommandsCarryBundlesWhetherOrNotTheServersRun(t *testing.T) {
	hub, s := unlinked(t, Object{})
	up, down := filepath.Join(t.TempDir(), "up.bundle"), filepath.Join(t.TempDir(), "down.bundle")
	run := func(at *Site, arguments ...string) {
		output, err := command(t, at.Home, arguments...)
		require.NoError(t, err, output)
	}
	hub.Stop()
	run(s, "sync", "export", up, "--since", "0")
	run(hub, "sync", "import", up)
	hub.Start()
	s.Stop()
	run(hub, "sync", "export", down)
	run(s, "sync", "import", down)
	s.Start()
	link := s.Get("/api/sync")
	assert.Equal(t, link.Get("log_size").Int(), link.Get("acknowledged").Int())
	for home, wrong := range map[*Site]string{hub: "serve", s: "hub"} {
		output, err := command(t, home.Home, wrong)
		require.Error(t, err)
		assert.Contains(t, output, "a folder of its own")
	}
}
