package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

func awaitErased(c *Client, task string) {
	c.T.Helper()
	Until(c.T, func() bool { return isErased(c, task) }, func() string { return c.Get(task).Body })
}

// awaitTimersBefore waits until all that is due, and is allowed to run, has run.
func awaitTimersBefore(s *Site) {
	var fired bool
	require.NoError(s.T, s.Inner.DB.Write(func(tx *store.Tx) error { return s.Inner.Timers.Set(tx, "leavers.left", "probe", s.Now()) }))
	Until(s.T, func() bool {
		fired, _ = store.Value[bool](s.Inner.DB, `SELECT NOT EXISTS (SELECT 1 FROM timers WHERE key = 'probe')`)
		return fired
	}, func() string { return "the timers do not run" })
}

func TestRetentionErasesWhatThePreviewShowedAndNoMore(t *testing.T) {
	t.Parallel()
	s := Start(t)
	author, driver := s.Add("author", "member", "finance"), Drive(s.Model)
	s.Tool("pay", "write_internal")
	old := author.Assign("clerk", Object{"body": driver.Plan(Use{Tool: "pay", Arguments: Object{"to": markerName}}), "files": []Object{Attach("a.txt", markerName)}})
	ok(t, author.Decide(author.Decision(old), "approve", Object{"note": markerName}))
	author.Await(old, "done")
	chat := finishedTask(author, "clerk", Object{"body": markerName, "chat": true})
	held, higher := finishedTask(author, "clerk", work), finishedTask(author, "clerk", Object{"body": "Work.", "classification": "restricted"})
	s.Must(put, "/api/site", Object{"expire_hours": 8760})
	open := author.Assign("clerk", Object{"body": driver.Plan(Use{Tool: "pay", Arguments: Object{}})})
	author.Decision(open)
	s.Advance(20 * day)
	refused(t, 403, author.Do(put, held+"/legal-hold", Object{"legal_hold": true}))
	s.Must(put, held+"/legal-hold", Object{"legal_hold": true})
	recent := finishedTask(author, "clerk", work)

	for _, wrong := range []Object{{"secret": 1}, {"public": -1}, {"public": 40000}} {
		refused(t, 400, s.Do(put, "/api/governance", Object{"retention_days": wrong}))
	}
	periods := Object{"retention_days": Object{"internal": 10, "restricted": 0}}
	preview := s.Must(post, "/api/governance/preview", periods)
	assert.JSONEq(t, `[{"classification":"internal","days":10,"tasks":2,"held":1}]`, preview.Get("levels").Raw)
	assert.Equal(t, []string{number(old)}, Strings(preview.Get("tasks.#.id")))
	s.Must(put, "/api/governance", periods)
	awaitTimersBefore(s)
	assert.False(t, isErased(author, old), "within the hour")
	s.Advance(time.Hour)
	awaitErased(author, chat)
	Until(t, func() bool { return len(markerTraces(s)) == 0 }, func() string { return "the bytes stay" })
	for _, task := range []string{held, higher, open, recent} {
		assert.False(t, isErased(author, task), task)
	}

	assert.Equal(t, `["An erased task","done","retention",false]`, author.Get(old).Get("[title,status,erased.why,can_steer]").Raw)
	assert.Equal(t, `["approve","`+author.ID+`"]`, author.Get("/api/decisions?status=decided").Get("items.0.[choice,decided_by]").Raw)
	assert.Empty(t, author.Get(old+"/files").Get("items").Array())
	for _, route := range []string{"/messages", "/request-approval"} {
		refused(t, 409, author.Do(post, old+route, map[string]Object{"/messages": {"text": "Go on."}, "/request-approval": {}}[route]))
	}
	output, err := checkPack(t, author.Get(old+"/evidence").Body, "--site-key", auditKey(s))
	require.NoError(t, err, output)
	assert.Contains(t, output, "Its content was erased")
	assert.True(t, s.Get("/api/audit/verify").Get("intact").Bool())

	s.Must(put, held+"/legal-hold", Object{"legal_hold": false})
	s.Advance(day)
	awaitErased(author, held)
}

func TestAfterALeapOfTheClockNothingIsDestroyedUntilTheDateIsConfirmed(t *testing.T) {
	t.Parallel()
	s := Start(t)
	task := finishedTask(s.Client, "clerk", work)
	helper := s.Must(post, "/api/employees", Object{"name": "Helper", "team": "finance"}).Get("id").Str
	held := finishedTask(s.Client, "helper", work)
	s.Must(put, held+"/legal-hold", Object{"legal_hold": true})
	desk := filepath.Join(string(s.Home), "desks", helper)
	home, folder := filepath.Join(desk, "home"), filepath.Join(desk, "tasks", number(held))
	require.NoError(t, os.MkdirAll(home, 0o700))
	require.NoError(t, os.MkdirAll(folder, 0o700))
	s.Must(put, "/api/governance", Object{"retention_days": Object{"internal": 365}})
	s.Stop()
	s.Advance(3650 * day)
	s.Start()
	s.Must(del, "/api/employees/helper", nil)
	awaitTimersBefore(s)
	s.Restart()
	awaitTimersBefore(s)
	assert.True(t, s.Get("/api/clock").Get("leapt_from").Exists())
	assert.False(t, isErased(s.Client, task))
	assert.DirExists(t, home)

	refused(t, 400, s.Do(post, "/api/clock/confirm", Object{"date": time.Now().UTC().Format(time.DateOnly)}))
	Until(t, func() bool { // again, should midnight fall between
		return s.Do(post, "/api/clock/confirm", Object{"date": s.Now().UTC().Format(time.DateOnly)}).Status == 200
	}, func() string { return s.Get("/api/clock").Body })
	awaitErased(s.Client, task)
	Until(t, func() bool { _, err := os.Stat(home); return err != nil }, func() string { return "the home stays" })
	assert.DirExists(t, folder)
	assert.Len(t, policyAudit(s, "clock.confirmed"), 1)
}

func TestASiteCanOnlyBeStricterThanItsHubAndConfirmsWhatErases(t *testing.T) {
	hub, s := linked(t)
	inForce := func() string { return s.Get("/api/governance").Get("[dlp,retention_days]").Raw }
	s.Must(put, "/api/governance", Object{"dlp": Object{"mask": []string{"card"}}, "retention_days": Object{"public": 30, "internal": 900}})
	own := inForce()
	publishPolicy(hub, "data", Object{"governance": Object{"dlp": Object{"mask": []string{"cpf"}}, "retention_days": Object{"public": 60}}})
	assert.Equal(t, "current", rolloutState(hub, s))
	publishPolicy(hub, "records", Object{"governance": Object{"retention_days": Object{"internal": 400}}})
	assert.Equal(t, "confirming", rolloutState(hub, s))
	assert.JSONEq(t, `[{"mask":["card","cpf"],"block_outbound":false},{"public":30,"internal":900}]`, inForce())
	s.Must(post, "/api/policy/confirm", Object{"digest": s.Get("/api/policy").Get("digest").Str})

	refused(t, 403, s.Do(put, "/api/governance", Object{"dlp": Object{"mask": []string{"card"}}}))
	refused(t, 403, s.Do(put, "/api/governance", Object{"retention_days": Object{"public": 30}}))
	refused(t, 403, s.Do(put, "/api/governance", Object{"retention_days": Object{"public": 61, "internal": 400}}))
	s.Must(put, "/api/governance", Object{"dlp": Object{"block_outbound": true}})
	assert.JSONEq(t, `[{"mask":["card","cpf"],"block_outbound":true},{"public":30,"internal":400}]`, inForce())
	s.Must(put, "/api/governance", s.Get("/api/governance").Body)
	s.Must(put, "/api/governance", Object{"dlp": Object{"block_outbound": false}})

	hub.Must(del, hubPolicies+"data", nil)
	hub.Must(del, hubPolicies+"records", nil)
	followPolicy(hub, s)
	assert.JSONEq(t, own, inForce())
}
