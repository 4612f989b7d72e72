package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"deskhand/app/core/audit"
	. "deskhand/appliance/harness"
)

func acknowledgeAll(hub *Site) {
	for _, id := range Strings(hub.Get("/api/hub/alerts?open=true").Get("items.#.id")) {
		hub.Must(post, "/api/hub/alerts/"+id+"/acknowledge", nil)
	}
}

func enrolAgain(hub, s *Site) {
	s.Must(post, "/api/sync/enroll", Object{"hub": hub.URL, "token": hub.Must(post, plant+"/token", nil).Get("token").Str})
}

func contractSetbacks(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 40)
	raises := func(frame []byte, kinds ...string) {
		t.Helper()
		sendFrame(hub, s, frame)
		assert.ElementsMatch(t, kinds, alertsOf(hub))
		acknowledgeAll(hub)
	}
	raises(s.Frame(0, 20))
	s.Truncate(30)
	raises(s.Frame(20, 30), "rollback") // of entries that the hub never had
	for range 2 {
		s.Truncate(10)
		raises(s.Frame(10, 10), "rollback")
		s.Work(5)
		raises(s.Frame(15, 15))
	}
	s.Epoch = "second"
	raises(s.Frame(0, 15), "epoch")
	s.Work(20)
	raises(s.Frame(30, 35), "gap")

	first := Simulate(t, "Plant", s.String())
	first.Work(40)
	first.Identity, first.Stamp = s.Identity, s.Stamp
	raises(first.Frame(30, 40), "rollback") // though it continues what the hub holds of that epoch
}

func contractLateEpoch(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 150)
	sendFrame(hub, s, s.Frame(0, 20))
	late, lost := [][]byte{s.Frame(100, 150), s.Frame(20, 60), s.Frame(60, 100)}, simulatedLog(s)
	ok(t, hub.Import(late[0]))
	s.Truncate(90)
	s.Work(40)
	s.Epoch = "second"
	sendFrame(hub, s, s.Frame(0, 130))
	assert.Equal(t, []string{"epoch"}, alertsOf(hub), "the gap went with its epoch")
	ok(t, hub.Import(late[1]))
	assert.EqualValues(t, 60, ok(t, hub.Import(late[2])).Get("entries").Int())
	assert.Equal(t, []string{lost, simulatedLog(s)}, heldLogs(t, hub))
	assert.Equal(t, `["ok",[0,90],["epoch"]]`, hub.Get(plant).Get("[health,epochs.#.shared,alerts.#.kind]").Raw)
	assert.Equal(t, 190, count(hub.Client, "/api/hub/audit?limit=1000"))
	assert.EqualValues(t, 190, hub.Get("/api/hub/usage?from=2026-01-01").Get("days.0.entries").Int())
}

func contractFormerKeys(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 10)
	thief := Simulate(t, "Plant", s.String())
	thief.Work(10)
	thief.Identity = s.Identity
	s.Work(30)
	late := [][]byte{s.Frame(20, 30), s.Frame(0, 10), s.Frame(8, 20)}
	s.Rotate()
	sendFrame(hub, s, s.Frame(30, 40))
	for i := range 30 {
		thief.Append(audit.Entry{Action: fmt.Sprint("forged.", i)})
	}
	for _, to := range []int64{15, 30, 40} {
		thief.Stamp = 0
		assert.Zero(t, ok(t, hub.Import(thief.Frame(0, to))).Get("entries").Int())
	}
	for _, file := range late {
		assert.Equal(t, []string{"gap"}, alertsOf(hub))
		ok(t, hub.Import(file))
	}
	assert.Equal(t, []string{simulatedLog(s)}, heldLogs(t, hub))
	assert.Empty(t, alertsOf(hub))

	thief.Stamp = s.Stamp
	_, err := thief.Send(hub.URL, thief.Frame(10, 10))
	assert.ErrorContains(t, err, "403")
	assert.Equal(t, `["locked_out",["wrong_key"]]`, hub.Get(plant).Get("[health,alerts.#.kind]").Raw)
}

func contractThreeEpochs(t *testing.T, hub *Site) {
	s := simulatedAt(hub, "Plant", 50)
	sendFrame(hub, s, s.Frame(0, 50))
	logs := []string{simulatedLog(s)}
	later := Simulate(t, "Plant", s.String()) // the same site, from a later backup
	later.Work(50)
	later.Identity, later.Stamp = s.Identity, 100
	for i, restored := range []*Simulated{s, later} {
		restored.Truncate(20 + 20*int64(i))
		restored.Append(audit.Entry{Action: "sync.epoch_declared"})
		restored.Epoch = fmt.Sprint("restored", i)
		sendFrame(hub, restored, restored.Frame(0, 10))
		sendFrame(hub, restored, restored.Frame(10, restored.Size()))
		logs = append(logs, simulatedLog(restored))
	}
	assert.Equal(t, logs, heldLogs(t, hub))
	assert.Equal(t, 52, count(hub.Client, "/api/hub/audit?limit=1000"))
}

func TestARestoredHubLearnsFromItsSitesWhatItForgot(t *testing.T) {
	hub, s := linked(t)
	s.Sync()
	restore := copyHome(t, hub)
	noticed := func(what string) {
		t.Helper()
		restore()
		s.Do(post, "/api/sync/now", nil)
		assert.Contains(t, hub.Get(plant).Get(`alerts.#(kind=="hub_restored")#.detail`).Raw, what)
	}
	grow(s, 3)
	s.Sync()
	noticed("has a receipt")
	s.Sync()
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))

	hub.Must(post, "/api/hub/rotate", nil)
	s.Sync()
	underLostKey := hub.Bundle()
	noticed("a later key")
	assert.Equal(t, "locked_out", s.Get("/api/sync").Get("state").Str)
	restore = copyHome(t, hub)
	enrolAgain(hub, s)
	ok(t, s.Import(underLostKey))
	assert.Equal(t, "ok", s.Sync().Get("state").Str)

	restore()
	refused(t, 409, s.Do(post, "/api/sync/now", nil))
	assert.Equal(t, "locked_out", s.Get("/api/sync").Get("state").Str)
	assert.Contains(t, alertsOf(hub), "wrong_key")
	enrolAgain(hub, s)

	restore = copyHome(t, hub)
	hub.Must(post, plant+"/revoke", nil)
	s.Sync()
	noticed("revoked again")
	assert.Equal(t, "revoked", hub.Get(plant).Get("health").Str)
}

func TestASiteThatLeavesTellsItsHubOnceItCan(t *testing.T) {
	hub, s := linked(t)
	s.Sync()
	hub.Stop()
	assert.Equal(t, `["off",true]`, s.Must(del, "/api/sync", nil).Get("[state,leaving]").Raw)
	owed := logOf(t, s)
	grow(s, 2)
	hub.Start()
	s.Restart()
	Until(t, func() bool { return !s.Get("/api/sync").Get("leaving").Bool() }, func() string { return s.Get("/api/sync").Body })
	assert.Equal(t, []string{owed}, heldLogs(t, hub))
	assert.NotEmpty(t, s.Get("/api/sync").Get("receipt").Str)
	hub.Advance(2 * time.Hour)
	assert.NoError(t, hub.Inner.Hub.NoticeSilence())
	assert.Equal(t, `["left",["left"]]`, hub.Get(plant).Get("[health,alerts.#.kind]").Raw)
	assert.Equal(t, "left", hub.Get("/api/hub/rollout").Get("items.0.state").Str)

	enrolAgain(hub, s)
	s.Sync()
	assert.Equal(t, "ok", hub.Get(plant).Get("health").Str)
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))
}

func TestASiteWithoutALinkKeepsItsKeyAndLeavesByFile(t *testing.T) {
	t.Parallel()
	hub, s := StartHub(t, ""), Start(t)
	token := Object{"token": hub.SiteToken("Plant")}
	hub.Advance(8 * 24 * time.Hour)
	assert.NoError(t, hub.Inner.Hub.NoticeSilence())
	assert.Equal(t, []string{"silence"}, alertsOf(hub), "of a site that was never heard from")
	key := s.Must(post, "/api/sync/enroll", token).Get("key").Str
	ok(t, hub.Import(s.Bundle()))
	ok(t, s.Import(hub.Bundle()))
	refused(t, 409, s.Do(post, "/api/sync/enroll", token))
	assert.Equal(t, key, s.Get("/api/sync").Get("key").Str)

	s.Must(del, "/api/sync", nil)
	ok(t, hub.Import(s.Bundle()))
	assert.Equal(t, []string{"left"}, alertsOf(hub))
	assert.False(t, s.Must(del, "/api/sync", nil).Get("leaving").Bool())
	refused(t, 409, s.Do(post, "/api/sync/export", Object{}))
}

func TestALeavingIsNoticedThoughTheSiteCameBackFirst(t *testing.T) {
	t.Parallel()
	hub, s := StartHub(t, ""), Start(t)
	token := Object{"token": hub.SiteToken("Plant"), "one_way": true}
	s.Must(post, "/api/sync/enroll", token)
	ok(t, hub.Import(s.Bundle()))
	for range 2 {
		s.Must(del, "/api/sync", nil)
		refused(t, 409, s.Do(post, "/api/sync/enroll", token))
	}
	enrolAgain(hub, s)
	s.Sync()
	assert.Equal(t, `["ok",["left"]]`, hub.Get(plant).Get("[health,alerts.#.kind]").Raw)
}

func TestADropFolderSendsARestoredHubWhatItLost(t *testing.T) {
	hub, s := unlinked(t, Object{})
	ok(t, hub.Import(s.Bundle()))
	restore := copyHome(t, hub)
	grow(s, 3)
	ok(t, hub.Import(s.Bundle()))
	ok(t, s.Import(hub.Bundle()))
	s.Drop = t.TempDir()
	s.Restart()
	dropped := func() (data []byte) {
		files, _ := filepath.Glob(filepath.Join(s.Drop, "out", "*.bundle"))
		for _, file := range files {
			data, _ = os.ReadFile(file)
		}
		return data
	}
	Until(t, func() bool { return dropped() != nil }, func() string { return "no file" })
	restore()
	s.Restart() // which lets the first file be noted
	ok(t, s.Import(hub.Bundle()))
	s.Advance(16 * time.Minute)
	Until(t, func() bool { hub.Import(dropped()); return heldLogs(t, hub)[0] == logOf(t, s) }, func() string { return hub.Get(plant).Body })
}
