package e2e

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
	"deskhand/sync/bundle"
	sitesync "deskhand/sync/site"
)

// keeping is a kind whose second format added Scope. A site erases below 30 days, and cannot keep 13.
type (
	keepingDays struct {
		Days int `json:"days"`
	}
	keeping struct {
		keepingDays
		Scope string `json:"scope"`
	}
)

func keepingKind[T any](days func(T) int, applied *atomic.Value) portable.Policy[T] {
	return portable.Policy[T]{
		Check: func(*T) error { return nil }, Combine: func(_, second T) T { return second }, Show: func(T) portable.Items { return nil },
		Erases: func(_ store.Querier, next T) (string, error) {
			if days(next) > 0 && days(next) < 30 {
				return "It erases " + planted + ".", nil
			}
			return "", nil
		},
		Apply: func(tx *store.Tx, next T) error {
			if days(next) == 1300 {
				return fault.Invalid("days", "is too long for this disk")
			}
			tx.OnCommit(func() { applied.Store(fmt.Sprint(next)) })
			return nil
		},
	}
}

// teachKeeping registers the kind in its newest format, and returns what was last applied.
func teachKeeping(s *Site) *atomic.Value {
	applied := &atomic.Value{}
	kind := keepingKind(func(k keeping) int { return k.Days }, applied)
	kind.Older = []func(keeping) any{func(k keeping) any { return k.keepingDays }}
	s.Inner.Kinds.Publish("keeping", kind)
	return applied
}

// sectionsFor opens what a hub with one site would send it.
func sectionsFor(t *testing.T, hub, s *Site) bundle.Sections {
	frame, err := bundle.One(bytes.NewReader(hub.Bundle()))
	require.NoError(t, err)
	body, err := frame.Open(s.Get("/api/sync").Get("hub_key").Str)
	require.NoError(t, err)
	var reply bundle.Reply
	require.NoError(t, json.Unmarshal(body, &reply))
	return reply.Sections
}

func TestAPolicyThatWouldEraseWaitsWholeAndHoldsNoOtherBack(t *testing.T) {
	hub, s := linked(t)
	teachKeeping(hub)
	applied := teachKeeping(s)
	s.Sync() // which tells the hub that the site knows the kind
	publishPolicy(hub, "records", Object{"keeping": Object{"days": 20}, "floor": demanding("read", "notify")})
	assert.Equal(t, "confirming", rolloutState(hub, s))
	stale := s.Get("/api/policy").Get("digest").Str
	publishPolicy(hub, "urgent", Object{"floor": demanding("financial", "never")})
	rollout := followPolicy(hub, s)
	assert.Equal(t, `["confirming",["urgent"]]`, rollout.Get("rollout.[state,in_force.#.name]").Raw)
	assert.NotContains(t, rollout.Body, planted)
	assert.Equal(t, []any{"never", "auto", nil}, []any{floorFor(s, "financial"), floorFor(s, "read"), applied.Load()})

	assert.Equal(t, `["policy_waits"]`, s.Get("/api/notices").Get("items.#.kind").Raw, "once")
	waiting := s.Get("/api/policy")
	assert.Contains(t, waiting.Get("held.0.detail").Str, planted)
	refused(t, 409, s.Do(post, "/api/policy/confirm", Object{"digest": stale}))
	admin := s.Add("admin", "admin")
	admin.Must(post, "/api/policy/confirm", Object{"digest": waiting.Get("digest").Str})
	assert.Equal(t, []any{"notify", "{{20} }"}, []any{floorFor(s, "read"), applied.Load()})
	assert.Equal(t, admin.ID, s.Get("/api/audit").Get(`items.#(detail%"*erases=true").actor`).Str)
	assert.Equal(t, "current", rolloutState(hub, s))

	publishPolicy(hub, "records", Object{"keeping": Object{"days": 1300}, "floor": demanding("read", "never")})
	assert.Equal(t, `["refused","days: is too long for this disk"]`, followPolicy(hub, s).Get("rollout.[state,held.0.detail]").Raw)
	assert.Equal(t, []any{"notify", "{{20} }"}, []any{floorFor(s, "read"), applied.Load()}, "the floor was applied first, and rolled back")
	publishPolicy(hub, "records", Object{"keeping": Object{"days": 10}})
	assert.Equal(t, "confirming", rolloutState(hub, s), "a confirmation is for one version")
}

func TestAnOlderSiteGetsWhatItKnowsAndTheRestAfterAnUpgrade(t *testing.T) {
	hub, s := linked(t)
	teachKeeping(hub)
	publishPolicy(hub, "base", Object{"keeping": Object{"days": 90, "scope": "chats"}, "floor": demanding("financial", "never")})
	assert.Equal(t, `["current",["keeping"]]`, followPolicy(hub, s).Get("rollout.[state,left_out]").Raw)
	assert.Equal(t, "never", floorFor(s, "financial"))

	older := &atomic.Value{}
	s.Inner.Kinds.Publish("keeping", keepingKind(func(k keepingDays) int { return k.Days }, older))
	assert.Equal(t, `["current",[]]`, followPolicy(hub, s).Get("rollout.[state,left_out]").Raw)
	assert.Equal(t, "{90}", older.Load())
	newer := teachKeeping(s)
	followPolicy(hub, s)
	assert.Equal(t, "{{90} chats}", newer.Load())
}

func TestGarbledSectionsHoldUpNeitherTheLogNorTheFloor(t *testing.T) {
	t.Parallel()
	hub, s := StartHub(t, ""), Start(t)
	publishPolicy(hub, "base", Object{"floor": demanding("read", "notify")})
	s.Must(post, "/api/sync/enroll", Object{"token": hub.SiteToken("Plant")})
	for _, name := range []string{"policy", "configuration"} {
		s.Inner.Link.Carry(name, sitesync.Section{Report: func() (any, error) { return Object{"serial": "x", "floor": 1}, nil }})
	}
	ok(t, hub.Import(s.Bundle()))
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))
	assert.Equal(t, `["pending",{}]`, hub.Get(plant+"/configuration").Get("[rollout.state,reported]").Raw)
	assert.Contains(t, string(sectionsFor(t, hub, s)["policy"]), "notify")
}
